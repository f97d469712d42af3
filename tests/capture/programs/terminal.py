"""Types into an interactive shell on a terminal of its own: terminal.py TEXT AWAITED [...]"""

import os
import pty
import signal
import sys
import time

pid, terminal = pty.fork()
if pid == 0:
    os.execvp("bash", ["bash", "--norc", "-i"])
signal.alarm(20)
for text, awaited in zip(sys.argv[1::2], sys.argv[2::2]):
    # A control key is for the job, which `fg` names before it gives it the terminal.
    while text < " " and os.tcgetpgrp(terminal) == pid:
        time.sleep(0.01)
    os.write(terminal, text.encode())
    shown = b""
    while awaited.encode() not in shown:
        shown += os.read(terminal, 4096)
    sys.stdout.buffer.write(shown)
