#!/usr/bin/env python3
"""Compares the values that `--values` reads from a core with gdb's, for each compiler and level.

It needs cores that are written where a program runs.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from measure import CRASHFOLD

PROGRAM = """
#define KEEP __attribute__((noinline))
struct Cell { int row; double mass; };
int* volatile nowhere;
volatile int seed = 3;
KEEP int touch(int x) { return x + seed; }
KEEP long split(int depth, const char* name, double ratio, struct Cell cell, unsigned char flag) {
  long total = touch(depth) * 1000L;
  float share = ratio * seed;
  short rest = touch(flag);
  *nowhere = total;
  return total + share + rest + depth + name[0] + cell.row + cell.mass + flag;
}
KEEP long refine(int level, long cells, double width, const char* mesh) {
  struct Cell cell = {touch(level), width * 2};
  int next = touch(level + 1);
  unsigned long mask = cells << seed;
  return split(next, mesh, width / 4, cell, seed + 4) + next + mask + level + cells;
}
KEEP long solve(int steps, double omega) {
  int spent = touch(steps);
  long cells = spent * 512L;
  return refine(steps - 1, cells, omega + 1, "coast") + spent + cells + steps;
}
int main(void) { return solve(seed + 9, seed * 0.5) + 1; }
"""

GDB = """
frame = gdb.newest_frame()
while frame.name() != "main":
    for symbol in frame.block():
        print(f"{frame.name()}.{symbol.name}={symbol.value(frame)}")
    frame = frame.older()
"""


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


def our_values() -> dict[str, str]:
    values = {}
    function = ""
    for line in output(CRASHFOLD, "symbolize", "--values", "core").splitlines():
        if frame := re.match(r"[ >]+\d+  (\w+) ", line):
            function = frame[1]
        elif variable := re.match(r" +(\w+) += (.*)", line):
            values[f"{function}.{variable[1]}"] = variable[2]
    return values


def main() -> None:
    Path("a.c").write_text(PROGRAM)
    Path("values.py").write_text(GDB)
    print("| Build | gdb shows | The same here | Different |\n|---|--:|--:|--:|")
    for build in ("gcc -O0", "clang -O0", "gcc -O2", "clang -O2"):
        subprocess.run(f"{build} -g a.c -o a; ulimit -c unlimited; ./a; mv core.* core",
                       shell=True, capture_output=True)
        lines = output("gdb", "-batch", "-x", "values.py", "a", "core").splitlines()
        theirs = dict(line.split("=", 1) for line in lines
                      if re.match(r"\w+\.\w+=(?!<optimized out>)", line))
        ours = our_values()
        both = theirs.keys() & ours.keys()
        different = [f"{name}: {ours[name]} for {theirs[name]}"
                     for name in both if ours[name] != theirs[name]]
        print(f"| {build} | {len(theirs)} | {len(both) - len(different)} | {different or 0} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
