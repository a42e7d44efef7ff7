"""From scenes to pictures and videos."""

from __future__ import annotations

import pathlib
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from ._calls import run
from ._objects import Path, Source, read_options, refuse_options_for_reading, scene_of
from ._picture import Picture, Video
from ._progress import Meter, Progress
from .lib import _core
from .lib._core import Purpose

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._schema import Options, TurntableOptions, VideoOptions


def _open(purpose: Purpose, function: str, source: Source, keywords: Mapping[str, object]) -> _core.Renderer:
    options = read_options(purpose, function, keywords)
    renderer = _core.Renderer(scene_of(source, keywords, options))
    run(lambda call: renderer.open(call, options, purpose != Purpose.PICTURE))
    return renderer


def _write(renderer: _core.Renderer, path: Path, progress: Progress) -> Video:
    with closing(Meter(progress)) as meter:
        run(lambda call: renderer.write(call, path), meter)
    return Video(pathlib.Path(path))


def render(scene: Source, *, progress: Progress = None, **options: Unpack[Options]) -> Picture:
    """The picture that `raywright render` makes. `help(raywright.Options)` lists the options."""
    renderer = _open(Purpose.PICTURE, "render", scene, options)
    with closing(Meter(progress)) as meter:
        return Picture(run(renderer.render, meter))


def turntable(scene: Source, path: Path, *, progress: Progress = None, **options: Unpack[TurntableOptions]) -> Video:
    """Writes the scene turning once, as .mp4, .webm, .gif, or frames such as turn_####.png."""
    return _write(_open(Purpose.TURN, "turntable", scene, options), path, progress)


def video(scene: Source, path: Path, *, progress: Progress = None, **options: Unpack[VideoOptions]) -> Video:
    """Likewise for an animation, an explosion or a camera's path."""
    return _write(_open(Purpose.FRAMES, "video", scene, options), path, progress)


def frames(
    scene: Source, *, turntable: bool = False, progress: Progress = None, **options: Unpack[TurntableOptions]
) -> Iterator[Picture]:
    """The frames of `video`, or of a turntable. Each is rendered when it is asked for."""
    renderer = _open(Purpose.TURN if turntable else Purpose.FRAMES, "frames", scene, options)

    def pictures() -> Iterator[Picture]:
        with closing(Meter(progress)) as meter:
            for frame in range(renderer.frames):
                yield Picture(run(partial(renderer.render, frame=frame), meter))

    return pictures()


class Session:
    """Renders many views of one scene, and compiles it again only where an option changes its shapes.

    Its options are the defaults of each `render`. Threads that share one take turns.
    """

    def __init__(self, scene: Source, **options: Unpack[Options]) -> None:
        self._defaults = dict(options)
        read_options(Purpose.PICTURE, "Session", options)
        # A later view may show what this one hides.
        for_reading = {**options, "hide": None}
        self._renderer = _core.Renderer(scene_of(scene, for_reading, read_options(Purpose.PICTURE, "Session", for_reading)))
        self._lock = threading.Lock()

    def render(self, *, progress: Progress = None, **options: Unpack[Options]) -> Picture:
        """The picture that `raywright.render` gives with the same options."""
        own = read_options(Purpose.PICTURE, "render", {**self._defaults, **options})
        refuse_options_for_reading(options)

        def work(call: _core.Call) -> _core.Layers:
            self._renderer.set_up(call, own)
            return self._renderer.render(call)

        with self._lock, closing(Meter(progress)) as meter:
            return Picture(run(work, meter))
