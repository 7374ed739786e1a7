# A menu on the normal screen whose selection shows only by its look: colour.py CHOSEN OTHERS [options].
# CHOSEN and OTHERS are SGR parameters. Options: cursor (leave it showing), row (side by side), two (two items),
# full (use the alternate screen).
import os, sys, termios, tty

chosen, others, *options = sys.argv[1:]
items = ["apple", "banana", "cherry", "date"][: 2 if "two" in options else 4]
saved = termios.tcgetattr(0)
tty.setcbreak(0)
out = lambda text: os.write(1, text.encode())
out(("\033[?1049h\033[H" if "full" in options else "") + ("" if "cursor" in options else "\033[?25l") + "Pick a fruit:\n")
at = 0
while True:
    looks = [f"\033[{chosen if n == at else others}m{item}\033[0m" for n, item in enumerate(items)]
    lines = ["  ".join(looks)] if "row" in options else looks
    out("".join(f"\r\033[K  {line}\n" for line in lines))
    key = os.read(0, 3)
    if key == b"\n":
        break
    at = (at + (1 if key[-1:] in b"BC" else -1)) % len(items)
    out(f"\033[{len(lines)}A")
termios.tcsetattr(0, termios.TCSANOW, saved)
out(("\033[?1049l" if "full" in options else "") + f"\033[?25hpicked: {items[at]}\n")
