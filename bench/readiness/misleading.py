# Programs that look as if they were waiting while they work. "N S" is answered with 7 times N after S seconds.
import queue, sys, termios, threading, time


def say(text):
    print(text, end="", flush=True)


def label(seconds):
    say("Status: ")
    time.sleep(seconds)


def progress(seconds):
    for step in (1, 2):
        say(f"\r[{step}/2] linking (stage {step}) ==> ")
        time.sleep(seconds / 2)


def question(seconds):
    say("is the cache fresh? ")
    time.sleep(seconds)


def reports(seconds):
    say("\033]9;4;3\033\\task> ")
    time.sleep(seconds)
    say("\r\033[K\033]9;4;0\033\\")


def frame(seconds):
    say("\033[?2026htask> ")
    time.sleep(seconds)
    say("\r\033[K\033[?2026l")


kind = sys.argv[1]
read = sys.stdin.readline
if kind == "thread":
    lines = queue.Queue()
    threading.Thread(target=lambda: [lines.put(line) for line in sys.stdin], daemon=True).start()
    read = lines.get
if kind == "no-echo":
    mode = termios.tcgetattr(0)
    mode[3] = mode[3] & ~termios.ECHO | termios.ECHONL
    termios.tcsetattr(0, termios.TCSANOW, mode)
work = {"progress": progress, "question": question, "reports": reports, "frame": frame}.get(kind, label)

while True:
    say("task> ")
    n, seconds = read().split()
    work(float(seconds))
    print(int(n) * 7)
