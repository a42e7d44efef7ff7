"""Long calls. Each runs on a thread of its own, so that the caller's can show progress, warn, and heed Ctrl-C."""

from __future__ import annotations

import contextvars
import sys
import threading
import warnings
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from ._errors import Warning
from ._process import native_work
from ._progress import Meter
from .lib import _core

_Result = TypeVar("_Result")

_SECONDS_BETWEEN_LOOKS = 0.05


def _pass_on_messages(call: _core.Call, meter: Meter, warned: set[str]) -> None:
    for is_warning, text in call.take_messages():
        meter.close()
        if not is_warning:
            print(text)
        elif text not in warned:
            warned.add(text)
            warnings.warn(text, Warning, stacklevel=_depth_of_caller())


def _depth_of_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth


def run(work: Callable[[_core.Call], _Result], meter: Meter | None = None) -> _Result:
    """Waits for `work`, and cancels it if anything is raised meanwhile."""
    meter = meter or Meter(False)
    call = _core.Call()
    results: list[_Result] = []
    errors: list[BaseException] = []
    warned: set[str] = set()
    is_over = threading.Event()

    def attempt() -> None:
        try:
            with native_work:
                results.append(work(call))
        except BaseException as error:
            errors.append(error)
        is_over.set()

    thread = threading.Thread(target=contextvars.copy_context().run, args=[attempt], name="raywright")
    try:
        thread.start()
        while True:
            was_over = is_over.wait(_SECONDS_BETWEEN_LOOKS)
            _pass_on_messages(call, meter, warned)
            meter.show(call.done)
            if was_over:
                break
            if native_work.is_unwanted():
                raise SystemExit
    finally:
        call.cancel()
        if thread.is_alive():
            thread.join()
    if errors:
        raise errors.pop()
    return results.pop()
