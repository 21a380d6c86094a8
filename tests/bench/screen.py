"""screen.py TEXT KEY TEXT_AFTER COMMAND...

Runs the command on an 80x24 pty, and prints the milliseconds until TEXT is drawn and then those
from pressing KEY until TEXT_AFTER is. With an empty KEY it prints only the first.
"""

import fcntl
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
import time

first_text, key, next_text, *command = sys.argv[1:]
signal.alarm(10)  # the text may never come
ours, theirs = pty.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))


def milliseconds_until(text, start):
    seen = b""
    while text.encode() not in seen:
        seen += os.read(ours, 65536)
    return 1000 * (time.perf_counter() - start)


start = time.perf_counter()
with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs,
                      env={**os.environ, "TERM": "xterm"}) as program:
    os.close(theirs)
    figures = [milliseconds_until(first_text, start)]
    if key:
        time.sleep(0.05)  # so that the key meets any reading that is under way
        start = time.perf_counter()
        os.write(ours, key.encode())
        figures.append(milliseconds_until(next_text, start))
    program.terminate()
print(*figures)
