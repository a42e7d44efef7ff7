"""F3D's plain raster picture, drawn by Mesa on the CPU."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..track import THREADS, Absent, Runner, Track, installed, output_of


class F3d:
    def __init__(self, display: str) -> None:
        self.command = ["env", f"DISPLAY=:{display}", "LIBGL_ALWAYS_SOFTWARE=1", f"LP_NUM_THREADS={THREADS}", installed("f3d")]
        version = re.search(r"\d+\.\d+\.\d+", output_of([*self.command, "--version"]).stdout)
        self.title = f"F3D {version[0]}" if version else "F3D"

    def runner(self, track: Track, model: Path, size: tuple[int, int], output: Path) -> Runner:
        # A dry run is one without the configuration file, which would add a grid, axes and effects.
        options = f"--dry-run --up=+Z --resolution={size[0]},{size[1]}"
        return track.runner(*self.command, model, *options.split(), f"--output={output}")


@contextmanager
def f3d() -> Iterator[F3d]:
    """Debian's build needs an X server, whose start is not counted."""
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
