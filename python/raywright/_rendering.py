"""From scenes to pictures and videos."""

from __future__ import annotations

import pathlib
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from ._calls import run
from ._objects import Path, Source, are_paths, for_reading, read_options, scene_of, things_in
from ._picture import Picture, Video
from ._process import renderers
from ._progress import Meter, Progress
from .lib import _core
from .lib._core import Purpose

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._schema import Options, TurntableOptions, VideoOptions


def _open(purpose: Purpose, function: str, source: Source, keywords: Mapping[str, object]) -> _core.Renderer:
    options = read_options(purpose, function, keywords)
    renderer = _core.Renderer(scene_of(source, keywords, options))
    renderers.add(renderer)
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
        self._things = things_in(scene)
        self._defaults = dict(options)
        self._lock = threading.Lock()
        self._latest: tuple[str, _core.Renderer] | None = None
        self._renderer_for("Session", options)

    def render(self, *, progress: Progress = None, **options: Unpack[Options]) -> Picture:
        """The picture that `raywright.render` gives with the same options."""
        keywords = {**self._defaults, **options}
        own = read_options(Purpose.PICTURE, "render", keywords)
        renderer = self._renderer_for("render", keywords)

        def work(call: _core.Call) -> _core.Layers:
            with self._lock:
                renderer.set_up(call, own)
                return renderer.render(call)

        with closing(Meter(progress)) as meter:
            return Picture(run(work, meter))

    def _renderer_for(self, function: str, keywords: Mapping[str, object]) -> _core.Renderer:
        """Reads the files again if they are to be read in another way."""
        way = for_reading(keywords)
        if are_paths(self._things):
            # Objects choose a slicer project's plate, and what is up says how files are arranged.
            way |= {name: keywords.get(name) for name in ["object", *(["up", "rotate"] if "arrange" in way else [])]}
        if self._latest and self._latest[0] == repr(way):
            return self._latest[1]
        # A later view may show what this one hides.
        options = read_options(Purpose.PICTURE, function, {**keywords, "hide": None})
        renderer = _core.Renderer(scene_of(self._things, keywords, options))
        renderers.add(renderer)
        self._latest = repr(way), renderer
        return renderer
