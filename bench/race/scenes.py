"""The scenes that the path tracers race on, in terms that every one of them has. y is up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .meshes import Mesh, Point, quad, read_obj, read_stl, sphere, torus
from .pictures import Array
from .track import Track

BUNNY, SPONZA, PART = "stanford-bunny.obj", "sponza/sponza.obj", "prusa-extruder-body.stl"
# Scattering events on a path, at most.
BOUNCES = 8
IOR = 1.5


@dataclass(frozen=True)
class Material:
    """A tiled one is diffuse, with the colours of `tiles`. Glass is smooth and clear."""

    kind: Literal["diffuse", "tiled", "metal", "plastic", "glass"]
    color: Point = (1, 1, 1)
    roughness: float = 0


@dataclass(frozen=True)
class Lamp:
    """A black parallelogram that glows towards cross(u, v)."""

    corner: Point
    u: Point
    v: Point
    radiance: float

    @property
    def middle(self) -> Array:
        return np.asarray(self.corner + np.add(self.u, self.v) / 2)

    def backing(self) -> tuple[Mesh, Material]:
        """To go just behind it, in a renderer whose lights stop no rays."""
        behind = np.cross(self.v, self.u) * 0.002 / np.linalg.norm(self.u)
        return quad(self.corner + behind, self.u, self.v), grey(0)


@dataclass(frozen=True)
class Camera:
    origin: Point
    target: Point
    # Vertical, in degrees.
    fov: float


@dataclass(frozen=True)
class Scene:
    camera: Camera
    surfaces: list[tuple[Mesh, Material]]
    # An even radiance, or what `panorama` is multiplied by.
    sky: float = 0
    has_panorama: bool = False
    lamp: Lamp | None = None


def panorama(width: int = 1024) -> Array:
    """Blue sky, brown earth and a hazy sun. Its middle lies along -z, and +x is to the right of that."""
    around, down = np.meshgrid((np.arange(width) + 0.5) / width - 0.5, (np.arange(width // 2) + 0.5) / width)
    level, up = np.sin(2 * np.pi * down), np.cos(2 * np.pi * down)
    direction = np.dstack([level * np.sin(2 * np.pi * around), up, -level * np.cos(2 * np.pi * around)])
    sun = np.exp(40 * (direction @ (-0.6, 0.64, 0.48) - 1))
    sky = np.dstack(
        [np.interp(up, (-0.1, 0.05, 1), channel) for channel in ((0.15, 0.6, 0.1), (0.12, 0.6, 0.2), (0.1, 0.7, 0.5))]
    )
    return np.asarray(sky + sun[..., None] * (16, 14, 11), np.float32)


def tiles(width: int = 512) -> Array:
    """Four by four veined tiles, with dark joints."""
    u, v = np.meshgrid(*[(np.arange(width) + 0.5) * 4 / width] * 2)
    glaze = np.random.default_rng(1).uniform(0.4, 0.8, (4, 4, 1))[u.astype(int), v.astype(int)] ** np.array([1, 1.3, 1.7])
    veins = 0.9 + 0.1 * np.sin(4 * np.pi * (u + 0.4 * np.sin(np.pi * v)))
    return np.asarray(glaze * np.where((u % 1 < 0.06) | (v % 1 < 0.06), 0.3, veins)[..., None], np.float32)


def grey(reflectance: float) -> Material:
    return Material("diffuse", (reflectance,) * 3)


TILED, GLASS, STEEL = Material("tiled"), Material("glass"), Material("metal", (0.7, 0.7, 0.72), 0.2)


def bunny_on_a_floor(track: Track) -> Scene:
    bunny = read_obj(track.model(BUNNY)), Material("diffuse", (0.8, 0.5, 0.3))
    floor = quad((-2, 0.0329, 2), (4, 0, 0), (0, 0, -4)), grey(0.6)
    return Scene(Camera((-0.12, 0.2, 0.36), (-0.017, 0.105, 0), 30), [bunny, floor], sky=1)


def room(track: Track) -> Scene:
    left, right, floor, ceiling, front, back = -0.22, 0.18, 0.0329, 0.28, 0.5, -0.15
    across, up, inwards = (right - left, 0, 0), (0, ceiling - floor, 0), (0, 0, back - front)
    surfaces = [
        (read_obj(track.model(BUNNY)), grey(0.75)),
        *((quad((left, y, front), across, inwards), grey(0.73)) for y in (floor, ceiling)),
        *((quad((left, floor, z), across, up), grey(0.73)) for z in (back, front)),
        (quad((left, floor, front), up, inwards), Material("diffuse", (0.65, 0.05, 0.05))),
        (quad((right, floor, front), up, inwards), Material("diffuse", (0.12, 0.45, 0.15))),
    ]
    lamp = Lamp((-0.06, 0.279, 0.12), (0.08, 0, 0), (0, 0, 0.08), 20)
    return Scene(Camera((-0.017, 0.15, 0.48), (-0.017, 0.15, 0), 35), surfaces, lamp=lamp)


def atrium(track: Track) -> Scene:
    return Scene(Camera((10, 2, 0.3), (-10, 4.5, 0), 60), [(read_obj(track.model(SPONZA)), grey(0.7))], sky=4)


def terrace(track: Track) -> Scene:
    surfaces = [
        (quad((-6, 0, 6), (12, 0, 0), (0, 0, -12), repeats=5), TILED),
        (read_obj(track.model(BUNNY)).standing((0, -0.01, -0.3), 1.5), Material("metal", (0.95, 0.7, 0.3), 0.3)),
        (sphere((1.45, 0.51, 0.5), 0.5), GLASS),
        (torus((-1.2, 0.16, 0.9), 0.45, 0.15), STEEL),
        (sphere((-1.8, 0.5, -0.8), 0.5), TILED),
    ]
    return Scene(Camera((0, 1.9, 5), (0, 0.6, 0), 30), surfaces, sky=1, has_panorama=True)


def gallery(track: Track) -> Scene:
    """Lit by a lamp, and through the upper half of its left wall."""
    across, up, inwards = (6, 0, 0), (0, 3, 0), (0, 0, -7)
    surfaces = [
        (quad((-3, 0, 5), across, inwards, repeats=3), TILED),
        (quad((-3, 3, 5), across, inwards), grey(0.7)),
        (quad((-3, 0, -2), across, up), TILED),
        (quad((-3, 0, 5), across, up), grey(0.7)),
        (quad((-3, 0, 5), (0, 1.5, 0), inwards), grey(0.7)),
        (quad((3, 0, 5), up, inwards), Material("metal", (0.7, 0.7, 0.72), 0.3)),
        (read_obj(track.model(BUNNY)).standing((0.9, -0.01, -0.5), 1.6), Material("metal", (0.93, 0.6, 0.5), 0.25)),
        (sphere((-1.4, 0.61, -0.6), 0.6), STEEL),
        (sphere((-0.3, 0.41, 0.7), 0.4), GLASS),
        (torus((1.2, 0.15, 1), 0.35, 0.14), GLASS),
    ]
    lamp = Lamp((-0.5, 2.99, -0.5), (1.5, 0, 0), (0, 0, 1.5), 5)
    return Scene(Camera((-0.3, 1.5, 4.7), (0, 0.9, 0), 42), surfaces, sky=1, has_panorama=True, lamp=lamp)


def product_shot(track: Track) -> Scene:
    """What the studio is for, in terms that Cycles has too."""
    part = read_stl(track.model(PART)).standing((0, 0, 0), 1)
    reach = float(np.linalg.norm(np.ptp(part.points, axis=0)))
    surfaces = [
        (part, Material("plastic", (0.8, 0.2, 0.03), 0.4)),
        (quad((-50, -1e-3, 50), (100, 0, 0), (0, 0, -100)), grey(0.5)),
    ]
    return Scene(Camera((0.8 * reach, reach, 1.1 * reach), (0, 0.3, 0), 30), surfaces, sky=1, has_panorama=True)


SCENES: dict[str, Callable[[Track], Scene]] = {
    "object": bunny_on_a_floor,
    "room": room,
    "atrium": atrium,
    "terrace": terrace,
    "gallery": gallery,
}
