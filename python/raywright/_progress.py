"""Showing how far a long call has come."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TextIO, TypeAlias

Progress: TypeAlias = bool | Callable[[float], object] | None
"""A function that is told the share done; or whether to show a bar, which by default a terminal or a notebook gets."""

_CELLS = 30
_SECONDS_BEFORE_SHOWING = 0.5


def _stream(progress: Progress) -> TextIO | None:
    # A notebook paints standard error red.
    if type(sys.stdout).__module__.startswith("ipykernel"):
        return sys.stdout
    return sys.stderr if progress or (sys.stderr and sys.stderr.isatty()) else None


class Meter:
    """Passes progress on as it is asked to. A bar shows only once it is worth it, and is wiped at the end."""

    def __init__(self, progress: Progress) -> None:
        self._function = progress if callable(progress) else None
        self._stream = None if self._function or progress is False else _stream(progress)
        self._start = time.monotonic()
        self._done = 0.0
        self._line = ""

    def show(self, done: float) -> None:
        if done <= self._done:
            return
        self._done = done
        seconds = time.monotonic() - self._start
        if self._function:
            self._function(done)
        elif seconds > _SECONDS_BEFORE_SHOWING:
            self._draw(f"[{'#' * int(done * _CELLS):<{_CELLS}}] {done:4.0%}  {seconds * (1 - done) / done:.0f} s left")

    def close(self) -> None:
        if self._line:
            self._draw("")

    def _draw(self, line: str) -> None:
        if self._stream and line != self._line:
            self._stream.write(f"\r{line:<{len(self._line)}}" + ("" if line else "\r"))
            self._stream.flush()
            self._line = line
