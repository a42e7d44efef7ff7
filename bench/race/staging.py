"""Writes a scene's files, with Raywright's Lua scene among them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from .meshes import Point
from .pictures import write_pfm, write_png
from .scenes import BOUNCES, IOR, Material, Scene, panorama, tiles
from .track import Command, Track


@dataclass(frozen=True)
class Stage:
    name: str
    scene: Scene
    folder: Path

    @property
    def texture(self) -> Path:
        return self.folder / "tiles.png"

    def mesh(self, surface: int) -> Path:
        return self.folder / f"{surface}.ply"

    def fingerprint(self) -> str:
        """Changes with the scene, so that nothing stored outlives it."""
        return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(self.folder.iterdir()))).hexdigest()[:8]


@dataclass(frozen=True)
class Job:
    """One picture for a path tracer to make."""

    stage: Stage
    size: tuple[int, int]
    samples: int
    seed: int = 0
    # The picture as users get it, not the plain estimate.
    denoised: bool = False

    def our_command(self, program: Path, output: Path) -> Command:
        options = f"--size {self.size[0]}x{self.size[1]} --spp {self.samples} --bounces {BOUNCES} --seed {self.seed}"
        return [
            program,
            "render",
            self.stage.folder / "scene.lua",
            *options.split(),
            *["--raw"] * (not self.denoised),
            "-o",
            output,
        ]


@dataclass(frozen=True)
class FileJob:
    """One picture of a Mitsuba scene, at the file's own depth."""

    file: Path
    size: tuple[int, int]
    samples: int
    seed: int = 0

    def our_command(self, program: Path, output: Path) -> Command:
        options = f"--raw --size {self.size[0]}x{self.size[1]} --spp {self.samples} --seed {self.seed}"
        return [program, "render", self.file, *options.split(), "-o", output]


def film_size(file: Path) -> tuple[int, int]:
    """Of a Mitsuba scene."""
    scene = ElementTree.parse(file)
    defaults = {f"${default.attrib['name']}": default.attrib["value"] for default in scene.iter("default")}
    values = {value.attrib["name"]: value.attrib["value"] for value in scene.iterfind("sensor/film/integer")}
    width, height = values.get("width", "768"), values.get("height", "576")
    return int(defaults.get(width, width)), int(defaults.get(height, height))


def lua(point: Point) -> str:
    return "{{{:g}, {:g}, {:g}}}".format(*point)


def lua_material(material: Material) -> str:
    keys = f"color = {lua(material.color)}, roughness = {material.roughness}"
    return {
        "diffuse": f"rw.diffuse{{color = {lua(material.color)}}}",
        "tiled": "tiled",
        "metal": f"rw.metal{{{keys}}}",
        "plastic": f"rw.pbr{{{keys}}}",
        "glass": f"rw.glass{{ior = {IOR}}}",
    }[material.kind]


def set_stage(track: Track, name: str, scene: Scene) -> Stage:
    script = track.file(f"scenes/{name}/scene.lua")
    stage = Stage(name, scene, script.parent)
    camera, lamp, preamble = scene.camera, scene.lamp, ""
    items = [f"rw.camera{{from = {lua(camera.origin)}, to = {lua(camera.target)}, fov = {camera.fov}}}"]
    for index, (mesh, material) in enumerate(scene.surfaces):
        mesh.write_ply(stage.mesh(index))
        smooth = "false" if mesh.normals is None else "true"
        items.append(f'rw.model{{"{stage.mesh(index).name}", smooth = {smooth}, material = {lua_material(material)}}}')
    if any(material.kind == "tiled" for _, material in scene.surfaces):
        write_png(stage.texture, tiles())
        preamble = f'local tiled = rw.diffuse{{color = rw.image{{"{stage.texture.name}"}}}}\n'
    if lamp:
        glow = f"rw.diffuse{{color = 0, emission = {lamp.radiance}}}"
        items.append(f"rw.quad{{corner = {lua(lamp.corner)}, u = {lua(lamp.u)}, v = {lua(lamp.v)}, material = {glow}}}")
    if scene.has_panorama:
        write_pfm(stage.folder / "sky.pfm", panorama())
        items.append(f'rw.environment{{image = "sky.pfm", color = {scene.sky}}}')
    elif scene.sky:
        items.append(f"rw.environment{{color = {scene.sky}}}")
    script.write_text(preamble + "return rw.scene{\n" + "".join(f"  {item},\n" for item in items) + "}\n")
    return stage
