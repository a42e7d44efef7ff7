"""Long calls. Each runs on a thread of its own, so that the caller's can show progress, warn, and heed Ctrl-C."""

from __future__ import annotations

import contextvars
import os
import sys
import threading
import warnings
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from ._errors import Warning
from ._progress import Meter
from .lib import _core

_Result = TypeVar("_Result")

_SECONDS_BETWEEN_LOOKS = 0.05

# A child has none of its parent's threads, and must not count on them.
os.register_at_fork(before=_core.end_idle_threads)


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
            results.append(work(call))
        except BaseException as error:
            errors.append(error)
        is_over.set()

    # Python waits for this one before it exits, which it does not for a daemon.
    thread = threading.Thread(target=contextvars.copy_context().run, args=[attempt], name="raywright", daemon=False)
    try:
        thread.start()
        while True:
            was_over = is_over.wait(_SECONDS_BETWEEN_LOOKS)
            _pass_on_messages(call, meter, warned)
            meter.show(call.done)
            if was_over:
                break
    finally:
        call.cancel()
        _wait_for_end(thread, is_over)
    if errors:
        raise errors.pop()
    return results.pop()


def _wait_for_end(thread: threading.Thread, is_over: threading.Event) -> None:
    """Even through a second Ctrl-C, as the next call may use what this one is still changing."""
    while thread.is_alive():
        try:
            is_over.wait()
            thread.join()
        except KeyboardInterrupt:
            continue
