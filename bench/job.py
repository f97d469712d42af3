#!/usr/bin/env python3
"""Compares `why` with `symbolize` on the log of a job in which one of 10,000 ranks fails."""

import os
import tempfile
from pathlib import Path

from measure import CRASHFOLD, print_table, run

RANKS = 10_000


def output_of(rank: int) -> str:
    function, error = ("load_shard", "ValueError: empty shard") if rank == 7041 else (
        "all_reduce", f"RuntimeError: Connection closed by peer [10.0.0.{rank % 250}]:{rank}")
    lines = ["Traceback (most recent call last):", '  File "train.py", line 90, in <module>',
             '  File "train.py", line 61, in step', f'  File "train.py", line 20, in {function}',
             error]
    return "".join(f"[rank{rank}]: {line}\n" for line in lines)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        log, answer = Path(folder, "job.log"), Path(folder, "answer")
        log.write_text("".join(map(output_of, range(RANKS))))
        costs = {command: min((run([CRASHFOLD, command], log, answer) for _ in range(5)),
                              key=lambda cost: cost.seconds) for command in ("symbolize", "why")}
        print(answer.read_text().splitlines()[0])
        print_table(f"{RANKS:,} ranks", costs)


if __name__ == "__main__":
    main()
