"""Types into an interactive shell on a terminal of its own: terminal.py TEXT AWAITED [...]"""

import os
import pty
import sys

pid, terminal = pty.fork()
if pid == 0:
    os.execvp("bash", ["bash", "--norc", "-i"])
for text, awaited in zip(sys.argv[1::2], sys.argv[2::2]):
    os.write(terminal, text.encode())
    shown = b""
    while awaited.encode() not in shown:
        shown += os.read(terminal, 4096)
    sys.stdout.buffer.write(shown)
