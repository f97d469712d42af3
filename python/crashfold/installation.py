"""Where pip has put the program and the handler."""

import functools
import importlib.metadata
from pathlib import Path


@functools.lru_cache(maxsize=None)
def program_path() -> Path:
    files = importlib.metadata.files("crashfold") or []
    program = next(file for file in files if file.parts[-2:] == ("bin", "crashfold"))
    return Path(program.locate()).resolve()


def handler_path() -> Path:
    return program_path().parent.parent / "lib/libcrashfold.so"
