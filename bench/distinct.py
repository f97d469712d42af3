#!/usr/bin/env python3
"""What many distinct bugs cost to store, and a crash that teaches a rule, in processor time."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import CRASHFOLD
from similar import children_cpu_seconds, trace
from traces import ucx_trace

CRASHES = 10_000
ROUNDS = 7


def cpu_ms(db: Path, log: Path) -> float:
    before = children_cpu_seconds()
    subprocess.run([CRASHFOLD, "ingest", "--db", db, log], check=True, stdout=subprocess.DEVNULL)
    return (children_cpu_seconds() - before) * 1000


def abort_in(function: str) -> str:
    """A function that takes a complaint and aborts teaches that it is a fail helper."""
    names = ["abort ()", f"{function} ()", "load ()", "main ()"]
    return "Program received signal SIGABRT, Aborted.\n" + "".join(
        f"#{depth}  {0x401000 + depth * 52:#018x} in {name}\n" for depth, name in enumerate(names))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        storm, distinct, one = (Path(folder, name) for name in ("storm", "distinct", "one"))
        storm.write_bytes(b"".join(map(ucx_trace, range(CRASHES))))
        distinct.write_text("".join(trace(f"bug{bug}", bug) for bug in range(CRASHES)))
        costs: dict[str, list[float]] = {"storm": [], "distinct": [], "plain": [], "teaching": []}
        for turn in range(ROUNDS):
            db = Path(folder, f"{turn}.db")
            costs["storm"].append(cpu_ms(Path(folder, f"storm-{turn}.db"), storm))
            costs["distinct"].append(cpu_ms(db, distinct))
            for kind, function in [("plain", "save"), ("teaching", "gripe(char const*, ...)")]:
                one.write_text(abort_in(function))
                costs[kind].append(cpu_ms(db, one))
            rules = subprocess.check_output([CRASHFOLD, "explain", "--rules", "--json", "--db", db])
            assert "gripe" in json.loads(rules)["learnt"]
    ms = {kind: statistics.median(taken) for kind, taken in costs.items()}
    print("| Stored by one `ingest` | Processor time | Ratio |\n|---|--:|--:|")
    for name, kind, base in [(f"A storm of {CRASHES:,} crashes", "storm", "storm"),
                             (f"{CRASHES:,} distinct bugs", "distinct", "storm"),
                             ("One more bug", "plain", "plain"),
                             ("One that teaches a rule", "teaching", "plain")]:
        print(f"| {name} | {ms[kind]:,.0f} ms | {ms[kind] / ms[base]:.1f}× |")


if __name__ == "__main__":
    main()
