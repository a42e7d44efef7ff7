"""Rays and points against a scene's own shapes."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import run
from ._errors import Error
from ._objects import Source, read_options, scene_of
from ._process import native_work
from ._progress import Meter, Progress
from .lib import _core

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._schema import LoadOptions

#: Python heeds Ctrl-C between runs of rows. They start short, and grow until one takes about so long.
_FIRST_RUN = 1 << 13
_SECONDS_A_RUN = 0.05


class Hits(NamedTuple):
    """Where each ray first meets a surface."""

    t: NDArray[np.float32]
    """In lengths of the direction; inf on a miss."""
    normal: NDArray[np.float32]
    """Of unit length, out of a solid; zero on a miss."""
    part: NDArray[np.int32]
    """An index of `RayCaster.parts`, or their count for what has no name; -1 on a miss."""
    face: NDArray[np.int32]
    """An index of the faces of that mesh or CAD body; -1 on a miss, and on any other shape."""


class Closest(NamedTuple):
    """The point of a surface that is closest to each point. The last three are as in `Hits`."""

    distance: NDArray[np.float64]
    point: NDArray[np.float64]
    normal: NDArray[np.float32]
    part: NDArray[np.int32]
    face: NDArray[np.int32]


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise Error(f"'{name}' must be an array of numbers") from error
    if array.dtype.kind not in "fiu":
        raise Error(f"'{name}' must be an array of numbers, not of {array.dtype}")
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, "A")


def _vectors(name: str, values: ArrayLike) -> NDArray[Any]:
    array = _numbers(name, values)
    if array.shape[-1:] != (3,):
        raise Error(f"'{name}' must have the shape (N, 3) or (3,), not {array.shape}")
    return array


def _rays(origins: ArrayLike, directions: ArrayLike, t_max: ArrayLike) -> tuple[tuple[int, ...], list[NDArray[Any]]]:
    """Their common shape, and each with one row for each ray."""
    vectors = [_vectors("origins", origins), _vectors("directions", directions)]
    limits = _numbers("t_max", t_max).astype(np.float64, copy=False)
    try:
        shape = np.broadcast_shapes(vectors[0].shape[:-1], vectors[1].shape[:-1], limits.shape)
    except ValueError as error:
        shapes = f"{vectors[0].shape}, {vectors[1].shape} and {limits.shape}"
        raise Error(f"origins, directions and t_max have the shapes {shapes}, which do not go together") from error
    rows = [np.broadcast_to(array, (*shape, 3)).reshape(-1, 3) for array in vectors]
    return shape, [*rows, np.broadcast_to(limits, shape).reshape(-1)]


def _surfaces(shape: tuple[int, ...]) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]]:
    return np.empty((*shape, 3), np.float32), np.empty(shape, np.int32), np.empty(shape, np.int32)


def _answer(query: Callable[..., None], shape: tuple[int, ...], progress: Progress, *arrays: NDArray[Any]) -> None:
    count, first, length = math.prod(shape), 0, _FIRST_RUN
    with closing(Meter(progress)) as meter:
        while first < count:
            start, last = time.monotonic(), min(first + length, count)
            with native_work:
                query(first, last, *arrays)
            meter.show(last / count)
            first, length = last, length * (4 if time.monotonic() - start < _SECONDS_A_RUN else 1)


class RayCaster:
    """Answers batches of rays and points, on all cores, in the scene's own coordinates and with no studio.

    Vectors are N x 3, or have any other shape that ends in 3, and are broadcast against each other. Making one builds
    a BVH, so keep it. Any number of threads may share it.
    """

    def __init__(self, scene: Source, **options: Unpack[LoadOptions]) -> None:
        own = read_options(_core.Purpose.LOAD, "RayCaster", options)
        shapes = scene_of(scene, options, own)
        self._caster = run(lambda call: _core.Caster(call, shapes, own))
        self._prepared: set[str] = set()
        self._lock = threading.Lock()

    @property
    def parts(self) -> list[str]:
        """Their names. Of things that were put together, one with no name is named by its place: "#0", "#1" and so on."""
        return self._caster.parts

    def cast(self, origins: ArrayLike, directions: ArrayLike, t_max: ArrayLike = math.inf, *, progress: Progress = None) -> Hits:
        """The nearest hit of each ray origin + t * direction, with 0 < t < t_max."""
        shape, rays = _rays(origins, directions, t_max)
        hits = Hits(np.empty(shape, np.float32), *_surfaces(shape))
        _answer(self._caster.cast, shape, progress, *rays, *hits)
        return hits

    def occluded(
        self, origins: ArrayLike, directions: ArrayLike, t_max: ArrayLike = math.inf, *, progress: Progress = None
    ) -> NDArray[np.bool_]:
        """Whether each has any such hit, which is quicker to find."""
        shape, rays = _rays(origins, directions, t_max)
        answers = np.empty(shape, np.bool_)
        _answer(self._caster.occluded, shape, progress, *rays, answers)
        return answers

    def contains(self, points: ArrayLike, *, progress: Progress = None) -> NDArray[np.bool_]:
        """Whether each point is in a solid."""
        array = _vectors("points", points)
        self._prepare(self._caster.prepare_contains)
        answers = np.empty(array.shape[:-1], np.bool_)
        _answer(self._caster.contains, answers.shape, progress, array.reshape(-1, 3), answers)
        return answers

    def closest(self, points: ArrayLike, *, progress: Progress = None) -> Closest:
        """The closest point of any surface to each."""
        array = _vectors("points", points)
        self._prepare(self._caster.prepare_closest)
        shape = array.shape[:-1]
        found = Closest(np.empty(shape), np.empty(array.shape), *_surfaces(shape))
        _answer(self._caster.closest, shape, progress, array.reshape(-1, 3), *found)
        return found

    def _prepare(self, prepare: Callable[[_core.Call], None]) -> None:
        def once(call: _core.Call) -> None:
            with self._lock:
                if prepare.__name__ not in self._prepared:
                    prepare(call)
                    self._prepared.add(prepare.__name__)

        if prepare.__name__ not in self._prepared:
            run(once)
