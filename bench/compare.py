"""Renders the same scenes here and in Mitsuba 3, and prints how far the pictures differ."""

import argparse
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from race.meshes import Point
from race.pictures import Array, read_pfm, worst_region
from race.rivals.mitsuba import Plugin, diffuse, load, rgb, sensor
from race.scenes import Camera
from race.track import ROOT

SIZE = 64
BOUNCES = 12


@dataclass(frozen=True)
class Case:
    name: str
    lua: Path
    mitsuba: list[Plugin]
    methods: Sequence[str] = ("path",)
    # Why the two are not expected to agree within 1%.
    unlike: str = ""


def camera(origin: Point, target: Point, fov: float) -> Plugin:
    return sensor(Camera(origin, target, fov), (SIZE, SIZE))


def ball(center: Point, radius: float, bsdf: Plugin, glow: float = 0) -> Plugin:
    emitter = {"emitter": {"type": "area", "radiance": rgb(glow)}} if glow else {}
    return {"type": "sphere", "center": center, "radius": radius, "bsdf": bsdf, **emitter}


class Scenes:
    """Writes the files that the two renderers need."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = 0

    def write(self, suffix: str, text: str) -> Path:
        self.files += 1
        path = self.folder / f"{self.files}{suffix}"
        path.write_text(text)
        return path

    def quad(self, color: float | Point, corners: Sequence[Point], **more: Plugin) -> Plugin:
        text = "".join("v {} {} {}\n".format(*corner) for corner in corners) + "f 1 2 3 4\n"
        file = str(self.write(".obj", text))
        return {"type": "obj", "filename": file, "face_normals": True, "bsdf": diffuse(color), **more}

    def cornell(self) -> Case:
        """The Mitsuba side is written out again from Cornell's figures, so it checks the example too."""
        white, green, red = (0.74, 0.74, 0.74), (0.09, 0.40, 0.08), (0.47, 0.05, 0.05)
        top, back = 548.8, 559.2
        lamp = [(213, 548.3, 227), (343, 548.3, 227), (343, 548.3, 332), (213, 548.3, 332)]
        plugins = [
            camera((278, 273, -800), (278, 273, 0), 39.3077),
            self.quad(white, [(552.8, 0, 0), (0, 0, 0), (0, 0, back), (549.6, 0, back)]),
            self.quad(white, [(556, top, 0), (556, top, back), (0, top, back), (0, top, 0)]),
            self.quad(white, [(549.6, 0, back), (0, 0, back), (0, top, back), (556, top, back)]),
            self.quad(green, [(0, 0, back), (0, 0, 0), (0, top, 0), (0, top, back)]),
            self.quad(red, [(552.8, 0, 0), (549.6, 0, back), (556, top, back), (556, top, 0)]),
            self.quad(0.78, lamp, emitter={"type": "area", "radiance": rgb((44, 41, 35))}),
        ]
        for height, footprint in (
            (165, [(130, 65), (82, 225), (240, 272), (290, 114)]),
            (330, [(423, 247), (265, 296), (314, 456), (472, 406)]),
        ):
            plugins.append(self.quad(white, [(x, height, z) for x, z in footprint]))
            for (x, z), (u, w) in zip(footprint, footprint[1:] + footprint[:1], strict=True):
                plugins.append(self.quad(white, [(x, 0, z), (u, 0, w), (u, height, w), (x, height, z)]))
        return Case("Cornell box", ROOT / "examples/cornell.lua", plugins, ("path", "light", "photon", "radiosity"))

    def on_a_floor(
        self, name: str, lua: str, plugins: list[Plugin], methods: Sequence[str] = ("path",), unlike: str = ""
    ) -> Case:
        scene = f"""return rw.scene{{camera = rw.camera{{from = {{0, 3, 6}}, to = {{0, 0.7, 0}}, fov = 35}}, {lua},
          rw.quad{{corner = {{-5, 0, 5}}, u = {{10, 0, 0}}, v = {{0, 0, -10}}, material = rw.diffuse{{color = 0.5}}}}}}"""
        floor = self.quad(0.5, [(-5, 0, 5), (5, 0, 5), (5, 0, -5), (-5, 0, -5)])
        return Case(name, self.write(".lua", scene), [camera((0, 3, 6), (0, 0.7, 0), 35), floor, *plugins], methods, unlike)

    def lit_ball(self, name: str, material: str, bsdf: Plugin, methods: Sequence[str] = ("path",), unlike: str = "") -> Case:
        lua = f"""rw.sphere{{center = {{0, 1.05, 0}}, material = {material}}}, rw.environment{{color = 0.1}},
          rw.sphere{{center = {{-2, 6, -2}}, radius = 1, material = rw.diffuse{{color = 0, emission = 40}}}}"""
        plugins = [ball((0, 1.05, 0), 1, bsdf), ball((-2, 6, -2), 1, diffuse(0), 40), {"type": "constant", "radiance": rgb(0.1)}]
        return self.on_a_floor(name, lua, plugins, methods, unlike)

    def panorama(self) -> Case:
        """A sky with a soft sun. Mitsuba's starts half a turn on, and has its first and last rows at the poles."""

        def sky(downs: Array, turn: float) -> Any:
            around, down = np.meshgrid((np.arange(512) + 0.5) / 512 + turn, downs)
            sun = 300 * np.exp(-(((around % 1 - 0.3) / 0.012) ** 2 + ((down - 0.27) / 0.02) ** 2))
            return mi.Bitmap(np.dstack([sun + 0.2, 0.9 * sun + 0.3, 0.7 * sun + 0.8 - 0.6 * down]).astype(np.float32))

        sky((np.arange(256, dtype=np.float64) + 0.5) / 256, 0).write(str(self.folder / "sky.exr"))
        lua = 'rw.sphere{center = {0, 1, 0}, material = rw.diffuse{color = 0.7}}, rw.environment{image = "sky.exr"}'
        envmap = {"type": "envmap", "bitmap": sky(np.linspace(0, 1, 256), 0.5)}
        return self.on_a_floor("HDR environment", lua, [ball((0, 1, 0), 1, diffuse(0.7)), envmap], ("path", "photon"))

    def many_lamps(self) -> Case:
        draw = random.Random(1).uniform
        lamps = [((draw(-5, 5), draw(3.5, 5), draw(-5, 5)), math.exp(draw(2, 5))) for _ in range(300)]
        lua = "rw.sphere{center = {0, 1, 0}, material = rw.diffuse{color = 0.7}}"
        for (x, y, z), glow in lamps:
            material = f"rw.diffuse{{color = 0, emission = {glow}}}"
            lua += f",\nrw.sphere{{center = {{{x}, {y}, {z}}}, radius = 0.05, material = {material}}}"
        plugins = [ball((0, 1, 0), 1, diffuse(0.7)), *(ball(center, 0.05, diffuse(0), glow) for center, glow in lamps)]
        return self.on_a_floor("300 lamps", lua, plugins, ("path", "light"))

    def all(self) -> Iterator[Case]:
        yield self.cornell()
        for roughness, unlike in ((0.25, ""), (0.7, "Mitsuba drops the light that bounces between facets")):
            ggx = {"distribution": "ggx", "alpha": roughness**2}
            metal = {"type": "roughconductor", "material": "none", **ggx}
            glass = {"type": "roughdielectric", "int_ior": 1.5, "ext_ior": 1.0, **ggx}
            yield self.lit_ball(
                f"Metal, roughness {roughness}", f"rw.metal{{color = 1, roughness = {roughness}}}", metal, unlike=unlike
            )
            yield self.lit_ball(f"Glass, roughness {roughness}", f"rw.glass{{roughness = {roughness}}}", glass, unlike=unlike)
        yield self.lit_ball("Caustic", "rw.glass{}", {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}, ("path", "photon"))
        yield self.panorama()
        yield self.many_lamps()


def ours(case: Case, method: str, samples: int, folder: Path) -> Array:
    file = folder / "out.pfm"
    options = f"--raw --size {SIZE}x{SIZE} --spp {samples} --bounces {BOUNCES} --method {method}".split()
    subprocess.run([ROOT / "build/release/bin/raywright", "render", case.lua, "-o", file, *options], check=True)
    return read_pfm(file)


def theirs(case: Case, samples: int) -> Array:
    plugins = [{"type": "path", "max_depth": BOUNCES + 1}, *case.mitsuba]
    return np.array(mi.render(load(plugins), spp=samples), np.float64)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev compare", description=__doc__)
    parser.add_argument("--spp", type=int, default=1024)
    samples = parser.parse_args().spp
    mi.set_variant("scalar_rgb")
    print(f"Mitsuba {mi.__version__}, {SIZE}x{SIZE}, {samples} samples, {BOUNCES} bounces\n")
    print("| Scene | Method | Mean | Worst of 16 regions | Why they differ |\n|---|---|--:|--:|---|")
    agreed = True
    with tempfile.TemporaryDirectory() as scratch:
        for case in Scenes(Path(scratch)).all():
            reference = theirs(case, samples)
            for method in case.methods:
                picture = ours(case, method, samples, Path(scratch))
                mean = picture.mean() / reference.mean() - 1
                worst = worst_region(picture, reference)
                print(f"| {case.name} | `{method}` | {mean:+.2%} | {worst:+.1%} | {case.unlike} |", flush=True)
                agreed = agreed and bool(case.unlike or abs(mean) < 0.01)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
