"""crashfold from Python: turn the handler on, label and report crashes, and read a log's."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from types import TracebackType
from typing import Any

from crashfold.installation import handler_path, program_path

__all__ = ["Crash", "Error", "Frame", "enable", "read_crashes", "report_exception", "set_labels"]


class Error(Exception):
    """A log that can't be read."""


@dataclasses.dataclass(frozen=True)
class Frame:
    function: str | None
    file: str | None
    line: int | None


@dataclasses.dataclass(frozen=True)
class Crash:
    group: str
    signature: str
    culprit: Frame
    frames: list[Frame]
    """The innermost first."""
    fields: dict[str, Any]
    """All that `crashfold symbolize --json` prints."""


@functools.lru_cache(maxsize=None)
def _handler() -> ctypes.PyDLL:
    """Loading it installs it. PyDLL keeps the interpreter's lock, which a report needs."""
    return ctypes.PyDLL(str(handler_path()))


def enable(*, exceptions: bool = False) -> None:
    """Report this process's native crashes from now on, and if asked its uncaught exceptions."""
    _handler().crashfold_install()
    if not exceptions:
        return
    earlier = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        report_exception(error)
        earlier(kind, error, trace)

    sys.excepthook = hook


def set_labels(*, project: str | None = None, release: str | None = None,
               tags: Mapping[str, str] | None = None) -> None:
    """Label every later report. A label that isn't given stays as it is."""
    handler = _handler()
    if project is not None and handler.crashfold_set_project(project.encode()) != 0:
        raise ValueError("a project's name has at most 255 bytes")
    if release is not None and handler.crashfold_set_release(release.encode()) != 0:
        raise ValueError("a release's name has at most 255 bytes")
    for key, value in (tags or {}).items():
        if handler.crashfold_set_tag(key.encode(), value.encode()) != 0:
            raise ValueError(f"the tag {key!r} has '=' in its key, is too long, or is the 33rd")


def report_exception(error: BaseException) -> bool:
    """Report an exception that was caught. True if the report was sent or spooled."""
    return bool(_handler().crashfold_report_python(ctypes.py_object(error)) == 0)


def _frame(fields: Mapping[str, Any]) -> Frame:
    return Frame(fields.get("function"), fields.get("file"), fields.get("line"))


def read_crashes(log: str | os.PathLike[str]) -> list[Crash]:
    """The crashes in a log, a core or a folder of them. Nothing is stored."""
    done = subprocess.run([program_path(), "symbolize", "--json", "--", os.path.abspath(log)],
                          capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1):
        raise Error(done.stderr.strip())
    return [Crash(crash["group"], crash["signature"], _frame(crash.get("culprit", {})),
                  [_frame(frame) for frame in crash.get("frames", [])], crash)
            for crash in map(json.loads, done.stdout.split("\n")[:-1])]
