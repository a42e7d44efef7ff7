"""Keeps a path tracer in a process of its own: each brings its own Embree and TBB, and starts only once.

The rival's module has `start()`, which returns its version and the names of its settings that are worth trying,
and `render(job, settings)`, which returns the seconds that count and the picture.
"""

import copyreg
import importlib
import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .pictures import Array, write_pfm
from .staging import FileJob, Job
from .track import ROOT, Absent, Cost, Track

PATH_TRACERS = {"OSPRay": "ospray", "Cycles": "cycles", "Mitsuba": "mitsuba"}


def array_from(values: bytes, kind: str, shape: tuple[int, ...]) -> Array:
    return np.frombuffer(values, kind).reshape(shape)


# Debian's Blender has an older NumPy, which cannot read a newer one's own pickles.
copyreg.pickle(np.ndarray, lambda array: (array_from, (array.tobytes(), array.dtype.str, array.shape)))


def serve(module: str, channel: int) -> None:
    """Answers go down a channel of their own, as renderers print."""
    with open(channel, "wb") as answers:

        def answer(value: object) -> None:
            pickle.dump(value, answers)
            answers.flush()

        try:
            rival = importlib.import_module(f"{__package__}.rivals.{module}")
            answer(rival.start())
        except (ImportError, OSError) as error:
            answer(Absent(error))
            return
        while request := pickle.load(sys.stdin.buffer):
            answer(rival.render(*request))


class Worker:
    def __init__(self, track: Track, name: str) -> None:
        module = PATH_TRACERS[name]
        interpreter, variables = [sys.executable, "-c"], {"PYTHONPATH": str(ROOT / "bench")}
        if module == "cycles" and not importlib.util.find_spec("bpy") and (blender := shutil.which("blender")):
            interpreter = [blender, "--background", "--factory-startup", "--python-use-system-env", "--python-expr"]
            # Debian's takes its libraries from the first Python on the path.
            variables["PATH"] = os.defpath
        if module == "ospray":
            # Or NumPy would load the system's C++ library first, which may be too old for it.
            variables["LD_LIBRARY_PATH"] = os.pathsep.join(
                [str(ROOT / ".deps/ospray/lib"), *filter(None, [os.getenv("LD_LIBRARY_PATH")])]
            )
        self.name, self.log = name, track.file(f"logs/{module}.txt")
        reading, writing = os.pipe()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*interpreter, f"from {__name__} import serve; serve({module!r}, {writing})"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[writing],
                env=os.environ | variables,
            )
        os.close(writing)
        self.answers = os.fdopen(reading, "rb")
        try:
            version, self.settings = self.receive()
        except Absent as reason:
            self.close()
            raise Absent(f"{name}: {reason}") from None
        self.title = f"{name} {version}"

    def receive(self) -> Any:
        try:
            answer = pickle.load(self.answers)
        except EOFError:
            sys.exit(f"error: {self.name} stopped; see {self.log}")
        if isinstance(answer, Absent):
            raise answer
        return answer

    def render(self, job: Job | FileJob, settings: str, output: Path) -> Cost:
        assert self.process.stdin
        pickle.dump((job, settings), self.process.stdin)
        self.process.stdin.flush()
        seconds, picture = self.receive()
        write_pfm(output, picture)
        return Cost(seconds)

    def warm_up(self, job: Job | FileJob, settings: str) -> None:
        """So that nothing is compiled on the clock. Mitsuba's kernel depends on the picture's size."""
        self.render(job if self.name == "Mitsuba" else replace(job, size=(16, 16)), settings, self.log.with_suffix(".pfm"))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.answers.close()


@contextmanager
def workers(track: Track, names: list[str], absent: list[str]) -> Iterator[list[Worker]]:
    """Those that start. The reasons for the rest are added to `absent`."""
    with ExitStack() as stack:
        started = []
        for name in [] if track.ours_only else names:
            try:
                started.append(Worker(track, name))
                stack.callback(started[-1].close)
            except Absent as reason:
                absent.append(str(reason))
        yield started
