"""Linear pictures, top row first, and the measures taken of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def read_pfm(file: Path) -> Array:
    _, size, scale, pixels = file.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, "<f4" if float(scale) < 0 else ">f4").reshape(height, width, 3)[::-1].astype(np.float64)


def write_pfm(file: Path, picture: Array) -> None:
    height, width, _ = picture.shape
    file.write_bytes(f"PF\n{width} {height}\n-1.0\n".encode() + picture[::-1].astype("<f4").tobytes())


def read_png(file: Path) -> Array:
    """RGBA, in levels from 0 to 255."""
    from PIL import Image  # Not at the top, as Blender's own Python may lack it.

    return np.asarray(Image.open(file).convert("RGBA"), np.float64)


def write_png(file: Path, picture: Array) -> None:
    from PIL import Image

    Image.fromarray(np.rint(levels(picture)).astype(np.uint8)).save(file)


def tone_mapped(picture: Array) -> Array:
    """By Khronos PBR Neutral, as Raywright's pictures are."""
    fresnel, shoulder, desaturation = 0.04, 0.76, 0.15
    least = picture.min(axis=-1, keepdims=True)
    color = picture - np.where(least <= 2 * fresnel, least - least**2 / (4 * fresnel), fresnel)
    peak = color.max(axis=-1, keepdims=True).clip(shoulder)
    new_peak = 1 - (1 - shoulder) ** 2 / (peak + 1 - 2 * shoulder)
    saturation = 1 / (desaturation * (peak - new_peak) + 1)
    return np.asarray(new_peak * (1 - saturation) + color * new_peak / peak * saturation)


def levels(picture: Array) -> Array:
    """As a screen shows it: clipped, in sRGB, from 0 to 255."""
    linear = picture.clip(0, 1)
    return np.asarray(255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))


def mean_square(values: Array) -> float:
    return float(np.mean(np.square(values)))


def relative_variances(pictures: Sequence[Array], reference: Array) -> Array:
    """Of each pixel of independent renders, over its brightness squared. The usual 0.01 keeps black from ruling the mean."""
    return np.asarray((np.var(pictures, axis=0, ddof=1) / (np.square(reference) + 0.01)).mean(axis=-1))


def without_worst(errors: Array) -> float:
    """The mean of all but the worst pixel in a thousand."""
    return float(np.sort(errors, axis=None)[: errors.size - errors.size // 1000].mean())


def worst_region(picture: Array, reference: Array) -> float:
    """The largest relative difference between the means of 4 by 4 regions that are not black."""
    ours, theirs = (
        np.array([block.mean() for band in np.array_split(whole, 4) for block in np.array_split(band, 4, axis=1)])
        for whole in (picture, reference)
    )
    return float(max(ours[theirs > 0] / theirs[theirs > 0] - 1, key=abs))
