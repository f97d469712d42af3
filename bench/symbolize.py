#!/usr/bin/env python3
"""Times `crashfold addr2line -afiC` beside llvm-symbolizer and GNU addr2line.

It asks for random code addresses, and counts the answers whose files and lines are those of
llvm-symbolizer. It exits with 1 if a peer is faster or smaller.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import CRASHFOLD, compare, print_table

Chain = list[tuple[str, str]]


def ceph_library() -> Path:
    """The debug file of libceph-common, which is the largest in its package."""
    listing = subprocess.run(["dpkg", "-L", "librados2-dbg"], capture_output=True, text=True,
                             check=False)
    files = [Path(name) for name in listing.stdout.splitlines() if name.endswith(".debug")]
    if not files:
        sys.exit("Ceph's debug info is missing. Install librados2-dbg, or name another ELF file.")
    return max(files, key=lambda file: file.stat().st_size)


def code_addresses(elf: Path, count: int) -> str:
    sections = subprocess.run(["readelf", "-SW", elf], capture_output=True, text=True, check=False)
    text = re.search(r"\.text +\w+ +(\w+) +\w+ +(\w+)", sections.stdout)
    if text is None:
        sys.exit(f"{elf}: no .text section")
    start, size = int(text[1], 16), int(text[2], 16)
    generator = random.Random(count)
    return "".join(f"{start + generator.randrange(size):#x}\n" for _ in range(count))


def chains(output: Path) -> list[Chain]:
    """For each address, the file and line of each function that has one."""
    answers: list[Chain] = []
    for line in output.read_text(errors="replace").splitlines():
        if re.fullmatch(r"0x[0-9a-f]+", line):
            answers.append([])
        elif place := re.fullmatch(r"(.*):([1-9]\d*)( \(discriminator \d+\))?", line):
            answers[-1].append((os.path.normpath(place[1]), place[2]))
    return answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("elf", nargs="?", type=Path, help="default: Ceph's library")
    parser.add_argument("--counts", nargs="+", type=int, default=[20, 100_000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--llvm", default="llvm-symbolizer-19", help="the llvm-symbolizer to run")
    options = parser.parse_args()
    elf = options.elf or ceph_library()
    commands = {
        "crashfold": [CRASHFOLD, "addr2line", "-afiC", "-e", str(elf)],
        "llvm-symbolizer": [options.llvm, "--output-style=GNU", "-a", "-f", "-i", "-C",
                            f"--obj={elf}"],
        "GNU addr2line": ["addr2line", "-afiC", "-e", str(elf)],
    }
    is_beaten = False
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for count in options.counts:
            (folder / "addresses").write_text(code_addresses(elf, count))
            costs = compare(commands, folder / "addresses", folder, options.rounds)
            print_table(f"{count:,} addresses", costs)
            pairs = zip(chains(folder / "crashfold"), chains(folder / "llvm-symbolizer"),
                        strict=True)
            same = sum(mine == theirs for mine, theirs in pairs)
            print(f"\n{same:,} of {count:,} chains of files and lines are llvm-symbolizer's.")
            ours = costs.pop("crashfold")
            is_beaten |= any(peer.seconds < ours.seconds or peer.megabytes < ours.megabytes
                             for peer in costs.values())
    return 1 if is_beaten else 0


if __name__ == "__main__":
    sys.exit(main())
