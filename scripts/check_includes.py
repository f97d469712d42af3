#!/usr/bin/env python3
"""Check that each folder includes only what the table in docs/architecture.md allows it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROW = re.compile(r"^\| `(\w+)/` \|.*\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def allowed_includes() -> dict[str, tuple[str, ...]]:
    """For each folder, what its includes may start with."""
    allowed: dict[str, tuple[str, ...]] = {}
    for folder, bases in ROW.findall((ROOT / "docs/architecture.md").read_text()):
        inherited = (name for base in re.findall(r"`(\w+)/`", bases) for name in allowed[base])
        allowed[folder] = (f"{folder}/", "proto/", *inherited)
    return allowed


def violations() -> Iterator[str]:
    allowed = allowed_includes()
    others = {"bench", "examples", "fuzz", "packaging", "systemd", "tests"}
    for cmake in ROOT.glob("*/CMakeLists.txt"):
        if cmake.parent.name not in {*allowed, *others}:
            yield f"{cmake.parent.name}/ is not in the table"
    for folder, prefixes in allowed.items():
        for source in (ROOT / folder).rglob("*"):
            if source.suffix not in (".c", ".cpp", ".h"):
                continue
            for header in INCLUDE.findall(source.read_text()):
                if not header.startswith(prefixes):
                    yield f"{source.relative_to(ROOT)}: {folder}/ may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
