"""F3D's plain raster picture, drawn by Mesa on the CPU."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from ..track import THREADS, Absent, Runner, Track, installed

# The wheel has no program. This does what that does without its configuration, which adds a grid, axes and effects.
SCRIPT = """
import sys, f3d
model, width, height, output = sys.argv[1:]
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_glx(True)
engine.options["scene.up_direction"] = "+Z"
engine.window.size = int(width), int(height)
engine.scene.add(model)
engine.window.render_to_image().save(output)
"""


class F3d:
    def __init__(self, display: str) -> None:
        try:
            self.title = f"F3D {metadata.version('f3d')}"
        except metadata.PackageNotFoundError as error:
            raise Absent("the Python package f3d is not installed") from error
        self.environment = [f"DISPLAY=:{display}", "LIBGL_ALWAYS_SOFTWARE=1", f"LP_NUM_THREADS={THREADS}"]

    def runner(self, track: Track, model: Path, size: tuple[int, int], output: Path) -> Runner:
        return track.runner("env", *self.environment, sys.executable, "-c", SCRIPT, model, *size, output)


@contextmanager
def f3d() -> Iterator[F3d]:
    """The X server's start is not counted."""
    command = [installed("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            display = server.stdout.readline().strip()
            if not display:
                raise Absent("Xvfb does not start")
            yield F3d(display)
        finally:
            server.terminate()
