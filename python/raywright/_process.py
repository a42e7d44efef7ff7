"""Keeping native work out of the way of a fork, and of the interpreter's end."""

from __future__ import annotations

import atexit
import os
import threading
import weakref

from ._errors import Error
from .lib import _core

#: Each may hold a denoiser, which has threads of its own.
renderers: weakref.WeakSet[_core.Renderer] = weakref.WeakSet()


class _NativeWork:
    """A context around all that releases the GIL."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._count = 0
        self._is_ending = False
        self._was_cut_off = False

    def __enter__(self) -> None:
        if self._was_cut_off:
            raise Error("this process was forked while another thread was in a call; start it with the method 'spawn'")
        with self._changed:
            # A thread that took the GIL back after the interpreter's end would abort the process. Work that has begun may
            # need more to finish, as an animation does.
            while self.is_unwanted() and self._count == 0:
                self._changed.wait()
            self._count += 1

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._count -= 1
            self._changed.notify_all()

    def is_unwanted(self) -> bool:
        """Whether the interpreter is ending, and will not wait for the calling thread."""
        return self._is_ending and threading.current_thread().daemon

    def before_end(self) -> None:
        with self._changed:
            self._is_ending = True
            self._changed.wait_for(lambda: self._count == 0 or self._was_cut_off)

    def before_fork(self) -> None:
        """A child has none of its parent's threads, and must not count on them."""
        self._changed.acquire()
        if self._count == 0:
            for renderer in renderers:
                renderer.rest()
            _core.end_idle_threads()

    def in_parent(self) -> None:
        self._changed.release()

    def in_child(self) -> None:
        self._changed = threading.Condition()
        self._was_cut_off = self._count > 0


native_work = _NativeWork()
atexit.register(native_work.before_end)
os.register_at_fork(before=native_work.before_fork, after_in_parent=native_work.in_parent, after_in_child=native_work.in_child)
