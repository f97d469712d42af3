#!/usr/bin/env python3
"""What a suggestion costs among 1,000 and 100,000 groups, in a daemon and from a new process."""

import itertools
import json
import random
import resource
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import CRASHFOLD

SIZES = (1_000, 100_000)
QUESTIONS = 500
CALLERS = range(20_000)
# As in real programs, a few callers are on most stacks, and most are on few.
POPULARITY = list(itertools.accumulate(1 / (rank + 1) for rank in CALLERS))


def callers(bug: int) -> list[int]:
    return random.Random(bug).choices(CALLERS, cum_weights=POPULARITY, k=7)


def trace(culprit: str, bug: int) -> str:
    """What gdb prints for a crash in `culprit`, by the call path of `bug`."""
    frames = [(culprit, bug), *((f"step{caller}", caller) for caller in callers(bug))]
    return "".join(
        f"#{depth}  {0x400000 + number * 52:#018x} in {name} () at src/part{number % 900}.c:7\n"
        for depth, (name, number) in enumerate(frames)) + "\n"


def cpu_seconds(pid: int) -> float:
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cold_ms(command: list[str], text: str) -> float:
    """The CPU time of a new process: the median of 15."""
    costs = []
    for _ in range(15):
        before = children_cpu_seconds()
        subprocess.run([CRASHFOLD, *command], input=text, text=True, check=True,
                       capture_output=True)
        costs.append(children_cpu_seconds() - before)
    return statistics.median(costs) * 1000


def daemon_ms(db: str, size: int) -> tuple[float, int]:
    """The daemon's CPU time for a whole request, and how often the right group came first."""
    bugs = random.Random(1).sample(range(size), QUESTIONS)
    crashes = subprocess.check_output(
        [CRASHFOLD, "symbolize", "--json"], text=True,
        input="".join(trace(f"unseen{bug}", bug) for bug in bugs)).splitlines()
    found = 0
    with subprocess.Popen([CRASHFOLD, "serve", "--db", db, "--socket", f"{db}.sock"],
                          stderr=subprocess.PIPE) as daemon:
        try:
            assert daemon.stderr and b"listening" in daemon.stderr.readline()
            before = cpu_seconds(daemon.pid)
            for bug, crash in zip(bugs, crashes, strict=True):
                with socket.socket(socket.AF_UNIX) as client:
                    client.connect(f"{db}.sock")
                    request = f'crashfold: {{"request": "match", "stacks": [{crash}]}}\n'
                    client.sendall(request.encode())
                    client.shutdown(socket.SHUT_WR)
                    [match] = json.loads(client.makefile().readline())["matches"]
                found += match["similar"][0]["signature"] == f"bug{bug}"
            return (cpu_seconds(daemon.pid) - before) * 1000 / QUESTIONS, found
        finally:
            daemon.terminate()


def main() -> None:
    print("| Groups | `ingest` | A suggestion in a daemon | Right group first "
          "| `match`, new process | Ratio |\n|--:|--:|--:|--:|--:|--:|")
    matches = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            db, log = f"{scratch}/db", Path(scratch, "log")
            log.write_text("".join(trace(f"bug{bug}", bug) for bug in range(size)))
            start = time.perf_counter()
            summary = subprocess.check_output([CRASHFOLD, "ingest", "--db", db, log], text=True)
            seconds = time.perf_counter() - start
            assert f"in {size:,} groups" in summary, summary
            matches.append(cold_ms(["match", "--db", db], trace("unseen", 7)))
            suggestion, found = daemon_ms(db, size)
        print(f"| {size:,} | {seconds:.1f} s | {suggestion:.2f} ms | {found / QUESTIONS:.0%} "
              f"| {matches[-1]:.1f} ms | {matches[-1] / matches[0]:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
