"""Pictures and videos that have been rendered."""

from __future__ import annotations

import base64
import os
import pathlib
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._objects import Path
from ._process import native_work
from .lib import _core


class CameraMatrices(NamedTuple):
    """A camera as OpenCV describes one, in the model's own coordinates."""

    intrinsics: NDArray[np.float64]
    """3 x 3. Pixels' centres are at whole numbers."""
    world_to_camera: NDArray[np.float64]
    """4 x 4. x runs right, y down and z ahead."""
    orthographic: bool
    """If so, the intrinsics multiply (x, y, 1), and not (x, y, z)."""


class Picture:
    """A picture, with the passes that were asked for. Rows run from the top."""

    def __init__(self, layers: _core.Layers) -> None:
        self._layers = layers

    @cached_property
    def srgb(self) -> NDArray[np.uint8]:
        """Height x width x 4, as a PNG would hold it."""
        with native_work:
            return self._layers.srgb(0)

    @cached_property
    def linear(self) -> NDArray[np.float32]:
        """Height x width x 4, as an EXR would hold it: radiance, multiplied by alpha."""
        with native_work:
            return self._layers.linear(0)

    @cached_property
    def passes(self) -> dict[str, NDArray[Any]]:
        """By name. Depth, mask and id are height x width, and the others have three channels."""
        arrays: dict[str, NDArray[Any]] = {}
        for layer, name in list(enumerate(self._layers.names))[1:]:
            with native_work:
                values = self._layers.linear(layer)
            channels = values[..., 0] if name in ("depth", "mask", "id") else values[..., :3]
            arrays[name] = np.ascontiguousarray(channels, np.int32 if name == "id" else np.float32)
        return arrays

    @property
    def parts(self) -> dict[str, int]:
        """What the id pass holds for each part. It has 0 where there is none."""
        return {name: place + 1 for place, name in enumerate(self._layers.parts)}

    @property
    def cameras(self) -> list[CameraMatrices]:
        """One for each view of a sheet."""
        return [
            CameraMatrices(np.array(own.intrinsics), np.array(own.world_to_camera), own.orthographic)
            for own in self._layers.cameras
        ]

    @property
    def camera(self) -> CameraMatrices:
        return self.cameras[0]

    def save(self, path: Path, layer: str = "color") -> None:
        """Writes the picture or one pass, in the format that the extension names. An EXR of the picture holds every pass."""
        with native_work:
            self._layers.save(self._index_of(layer), os.fspath(path))

    def encode(self, format: str = "png", layer: str = "color") -> bytes:
        """The bytes that `save` would write to a file with that extension."""
        with native_work:
            return self._layers.encode(self._index_of(layer), f"picture.{format}")

    def _index_of(self, layer: str) -> int:
        if layer not in self._layers.names:
            raise Error(f"the pass '{layer}' was not rendered; ask for it with passes=['{layer}']")
        return self._layers.names.index(layer)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self.srgb.astype(dtype or np.uint8, copy=bool(copy))

    def __reduce__(self) -> tuple[type[Picture], tuple[_core.Layers]]:
        return Picture, (self._layers,)

    def __repr__(self) -> str:
        height, width, _ = self.srgb.shape
        return f"<raywright.Picture: {width}x{height}, {', '.join(self._layers.names)}>"

    def _repr_png_(self) -> bytes:
        return self.encode()


class Video(NamedTuple):
    """A file that has been written, or the pattern of several."""

    path: pathlib.Path

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str | None:
        kind = self.path.suffix[1:].lower()
        if kind not in ("gif", "mp4", "webm"):
            return None
        data = base64.b64encode(self.path.read_bytes()).decode()
        if kind == "gif":
            return f'<img src="data:image/gif;base64,{data}">'
        return f'<video src="data:video/{kind};base64,{data}" autoplay loop muted controls></video>'
