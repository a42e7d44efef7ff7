"""What scenes are made of. None of it ever changes."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._calls import run
from ._errors import Error
from ._process import native_work
from .lib import _core

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._schema import LoadOptions, MeasureOptions


class MeshLike(Protocol):
    """Anything with `vertices` and `faces`, such as a trimesh."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class _Object(_core.Object):
    __slots__ = ()

    def __repr__(self) -> str:
        return f"<raywright.{type(self).__name__}: {self._describe()}>"


class _Shapes(_Object):
    __slots__ = ()

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The least and the greatest corner of its box: 2 x 3."""
        return np.reshape(self._bounds(), (2, 3))

    @property
    def parts(self) -> list[str]:
        """The names in it."""
        return self._parts()

    def info(self, **options: Unpack[LoadOptions]) -> dict[str, Any]:
        """See `raywright.info`."""
        return info(self, **options)

    def measure(self, **options: Unpack[MeasureOptions]) -> dict[str, Any]:
        """See `raywright.measure`."""
        return measure(self, **options)


class Item(_Shapes):
    """A shape, a light or a group."""


class Scene(_Shapes):
    """What `load`, `scene` and `studio` give."""

    @property
    def seconds(self) -> float:
        """How long it moves for; 0 if it holds still."""
        return self._seconds()


class Animation(Scene):
    """What `animation` gives. As a still, it is its first frame."""


class Material(_Object):
    """How a surface looks."""


class Texture(_Object):
    """What varies over a surface."""


class Medium(_Object):
    """Fog, smoke, or what fills a solid."""


class Volume(_Object):
    """A grid of values, for a medium."""


class Camera(_Object):
    """For a scene, or for the option `camera`."""


class Environment(_Object):
    """Light from all around."""


Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Path | _Shapes | MeshLike | Iterable[Path] | Iterable[_Shapes | MeshLike | Environment | Camera]
"""A scene, a shape, a mesh or a file; or a list of shapes, or of files."""

CONSTRUCTORS = {constructor.name: constructor for constructor in _core.constructors()}
_KINDS = {kind.__name__: kind for kind in (Item, Scene, Animation, Material, Texture, Medium, Volume, Camera, Environment)}
#: Those that read a file, or work through all of a model.
_SLOW = {name for name, own in CONSTRUCTORS.items() if any(each.type in ("File", "Item") for each in own.parameters)}
_FOR_READING = {option.name for option in _core.options_for(_core.Purpose.LOAD)} - {"object", "hide", "threads"}

#: An animation keeps one, so that its frames share the files that they read.
_builder: ContextVar[_core.Builder | None] = ContextVar("builder", default=None)


def _is_mesh(value: object) -> bool:
    return hasattr(value, "vertices") and hasattr(value, "faces")


def _mesh_of(mesh: Any) -> Any:
    """Shaded as a file's would be, and with a trimesh's colours."""
    keys = {"vertices": mesh.vertices, "faces": mesh.faces, "smooth": _core.crease_angle}
    visual: Any = getattr(mesh, "visual", None)
    if (kind := getattr(visual, "kind", None)) in ("vertex", "face"):
        levels = visual.vertex_colors if kind == "vertex" else np.repeat(visual.face_colors, 3, axis=0)
        keys["colors"] = np.array(_core.linear_levels)[levels[:, :3]]
    return construct("mesh", (), keys)


def _simplified(value: Any) -> object:
    """For the native code, which reads only numbers, strings, lists, arrays of doubles and our own objects."""
    if isinstance(value, _core.Object):
        return value._as_item() if value._is_loaded() else value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if _is_mesh(value):
        return _mesh_of(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return np.require(array, np.float64, "A") if array.ndim and array.dtype.kind in "fiu" else array.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | list | tuple):
        return tuple(value)
    return value


def _frame_of(function: Any, builder: _core.Builder, seconds: float) -> Scene:
    token = _builder.set(builder)
    try:
        return scene_of(function(seconds), {}, read_options(_core.Purpose.LOAD, "", {}))
    finally:
        _builder.reset(token)


def construct(name: str, items: tuple[object, ...], keywords: dict[str, object]) -> Any:
    constructor, builder = CONSTRUCTORS[name], _builder.get() or _core.Builder()
    if name == "animation":
        items = tuple(partial(_frame_of, item, _core.Builder()) if callable(item) else item for item in items)
    make = partial(constructor.make, builder=builder, simplify=_simplified, items=items, keywords=keywords)
    if name in _SLOW:
        return _KINDS[constructor.result_type](run(make))
    with native_work:
        return _KINDS[constructor.result_type](make(None))


def _as_text(value: object) -> str:
    """As it would be typed on a command line."""
    value = _simplified(value)
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(_as_text, value))
    if not isinstance(value, str | int | float):
        raise Error(f"an option's dict takes text and numbers, not {value!r:.80}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_options(purpose: _core.Purpose, function: str, keywords: Mapping[str, object]) -> _core.Options:
    def spelt(value: object) -> object:
        if not isinstance(value, Mapping):
            return value
        return [f"{key}={_as_text(item)}" for key, item in value.items() if item is not None]

    return _core.Options(purpose, function, _simplified, {name: spelt(value) for name, value in keywords.items()})


def for_reading(keywords: Mapping[str, object]) -> dict[str, object]:
    """Those that count only while a file is read."""
    return {
        name: value
        for name, value in keywords.items()
        if name in _FOR_READING and value is not None and value is not False and not isinstance(value, Camera)
    }


def things_in(source: Any) -> list[Any]:
    return list(source) if isinstance(source, Iterable) and not isinstance(source, str) and not _is_mesh(source) else [source]


def are_paths(things: list[Any]) -> bool:
    return bool(things) and all(isinstance(thing, str | os.PathLike) for thing in things)


def scene_of(source: Any, keywords: Mapping[str, object], options: _core.Options) -> Scene:
    """`options` are those of the keywords."""
    things = things_in(source)
    if are_paths(things):
        return Scene(run(lambda call: _core.load(call, things, options)))
    for thing in things:
        if not isinstance(thing, _core.Object) and not _is_mesh(thing):
            hint = "; its to_mesh() is one" if hasattr(thing, "to_mesh") else ""
            raise TypeError(f"expected a scene, a shape, a path, or an object with vertices and faces, not {thing!r:.80}{hint}")
    for name in for_reading(keywords):
        raise Error(f"'{name}' is for reading a file, so it goes with the file's name, as in rw.load")
    if len(things) == 1 and isinstance(things[0], Scene):
        return things[0]
    ups = [thing._up() for thing in things if isinstance(thing, Scene)]
    scene: Scene = construct("studio", tuple(things), {"up": ups[0] if ups else None})
    return scene


def load(path: Path | Iterable[Path], **options: Unpack[LoadOptions]) -> Scene:
    """Reads a model or a scene of any format, a Lua scene too. Several files need `combine` or `arrange`."""
    return scene_of(path, options, read_options(_core.Purpose.LOAD, "load", options))


def _report(find: Any, purpose: _core.Purpose, source: Source, keywords: Mapping[str, object]) -> dict[str, Any]:
    options = read_options(purpose, find.__name__, keywords)
    scene = scene_of(source, keywords, options)
    report: dict[str, Any] = json.loads(run(lambda call: find(call, scene, options)))
    return report


def info(scene: Source, **options: Unpack[LoadOptions]) -> dict[str, Any]:
    """What `raywright info --json` prints: triangles, size, area, volume, parts and so on."""
    return _report(_core.info, _core.Purpose.LOAD, scene, options)


def measure(scene: Source, **options: Unpack[MeasureOptions]) -> dict[str, Any]:
    """What `raywright measure --json` prints: the volume, its standard error and the centre of mass."""
    return _report(_core.measure, _core.Purpose.MEASURE, scene, options)
