#!/usr/bin/env python3
"""Run clang-tidy on every source file that the build compiles, largest first, on all cores."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


def passes(source: Path) -> bool:
    command = ["clang-tidy-19", "-p", str(BUILD), "--quiet", str(source)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout, done.stderr, sep="", flush=True)
    return done.returncode == 0


def main() -> None:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    compiled = {Path(entry["file"]) for entry in entries}
    sources = [Path(name) for name in sys.argv[1:]] or [
        source for source in compiled if not source.is_relative_to(BUILD)
    ]
    sources.sort(key=lambda source: -source.stat().st_size)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {len(sources)} files, {failures} with findings")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
