#!/usr/bin/env python3
"""Times the parser on a large CI log beside `wc -l`, and on the texts that it likes least."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import CRASHFOLD, Cost, print_table, run
from traces import ucx_trace

MEGABYTE = 1 << 20
TRACES_A_GIGABYTE = 200
LINES = [
    "[{n}/4096] Building CXX object src/{word}/CMakeFiles/{word}.dir/{other}.cpp.o",
    "/usr/bin/c++ -DNDEBUG -I/builds/mesh/src/{word} -O2 -g -std=c++20 -c src/{word}/{other}.cpp",
    "src/{word}/{other}.cpp:{n}:17: warning: unused variable '{other}' [-Wunused-variable]",
    "[ RUN      ] {word}.{other}/{n}",
    "[       OK ] {word}.{other}/{n} ({n} ms)",
    "tests/{word}/test_{other}.py::test_{word}[{n}] PASSED                              [ 42%]",
    "INFO {word}: step {n} converged, residual 0.{n}e-09, buffer at {address:#x}",
    "Get:{n} http://mirror.example.org/debian bookworm/main amd64 lib{word} [{n} kB]",
    "ok  \texample.org/{word}/{other}\t0.{n}s",
]
WORDS = "grid cell solver kernel reader writer halo matrix partition checkpoint stencil".split()


def ci_megabyte(rng: random.Random) -> bytes:
    lines: list[str] = []
    size = 0
    while size < MEGABYTE:
        text = rng.choice(LINES).format(n=rng.randrange(4096), word=rng.choice(WORDS),
                                        other=rng.choice(WORDS), address=rng.getrandbits(47))
        lines.append(f"2026-03-01T12:{size % 60:02}:00.{size:07}Z {text}\n")
        size += len(lines[-1])
    return "".join(lines).encode()


def write_ci_log(path: Path, megabytes: int) -> int:
    """Returns how many traces are in it."""
    rng = random.Random(1)
    blocks = [ci_megabyte(rng) for _ in range(16)]
    traces = megabytes * TRACES_A_GIGABYTE // 1024
    with path.open("wb") as log:
        for megabyte in range(megabytes):
            log.write(rng.choice(blocks))
            if megabyte * traces // megabytes != (megabyte + 1) * traces // megabytes:
                log.write(ucx_trace(megabyte))
    return traces


def repeating(text: bytes) -> Callable[[Path, int], int]:
    def write(path: Path, megabytes: int) -> int:
        with path.open("wb") as log:
            for _ in range(megabytes):
                log.write(text * (MEGABYTE // len(text)))
        return 0
    return write


def measure(write: Callable[[Path, int], int], megabytes: int, rounds: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        traces = write(log, megabytes)
        subprocess.run(["sync", str(log)], check=True)
        commands = {"wc -l": ["wc", "-l", str(log)],
                    "crashfold": [CRASHFOLD, "symbolize", "--json", str(log)]}
        runs = [{name: run(command, Path("/dev/null"), Path(scratch, name))
                 for name, command in commands.items()} for _ in range(rounds)]
        costs = {name: sorted((each[name] for each in runs), key=lambda cost: cost.seconds)[
            rounds // 2] for name in commands}
        if (found := len(Path(scratch, "crashfold").read_bytes().splitlines())) != traces:
            sys.exit(f"found {found} crashes, not {traces}")
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", type=int, default=10240, metavar="MB",
                        help="the size of the second CI log (default: 10240)")
    large = parser.parse_args().large
    first = measure(write_ci_log, 1024, 5)
    print_table("1 GB CI log", first)

    markers = b"Stack trace: [bt] Caught signal #1 0x panicked at Traceback (most recent call"
    print("\n| Text | Size | Time a byte | Peak memory |\n|---|--:|--:|--:|")
    for name, write, sizes in [("CI log", write_ci_log, (1024, large)),
                               ("Markers", repeating(markers + b"\n"), (2, 20)),
                               ("One line of markers", repeating(markers + b" "), (2, 20)),
                               ("One line", repeating(b"x" * 64), (100, 1000))]:
        for size in sizes:
            costs = first if size == 1024 else measure(write, size, 1)
            cost = costs["crashfold"]
            print(f"| {name} | {size:,} MB | {cost.seconds * 1e9 / size / MEGABYTE:,.2f} ns "
                  f"| {cost.megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
