target=$(whiptail --default-item staging --menu "Deploy to" 12 50 3 local "" staging "" production "" 3>&1 1>&2 2>&3)
echo "deploying to $target"
