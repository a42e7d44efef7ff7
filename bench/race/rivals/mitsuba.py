"""Mitsuba 3. The time is that of making the scene, from loaded meshes and textures or from its file, and of rendering it."""

import time
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import drjit
import mitsuba as mi
import numpy as np

from ..meshes import Point
from ..pictures import Array
from ..scenes import BOUNCES, IOR, Camera, Lamp, Material, panorama
from ..staging import FileJob, Job, Stage
from ..track import THREADS

Plugin = dict[str, Any]
# A variant, and the bounces after which Russian roulette starts.
SETTINGS = {
    "scalar": ("scalar_rgb", 5),
    "LLVM": ("llvm_ad_rgb", 5),
    "LLVM, no roulette": ("llvm_ad_rgb", BOUNCES + 1),
    "CUDA": ("cuda_ad_rgb", 5),
}
# Older ones abort on the code that Dr.Jit gives them.
OLDEST_LLVM = 17


def rgb(value: float | Point) -> Plugin:
    return {"type": "rgb", "value": value}


def diffuse(color: float | Point) -> Plugin:
    return {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": rgb(color)}}


def sensor(camera: Camera, size: tuple[int, int]) -> Plugin:
    film = {"type": "hdrfilm", "width": size[0], "height": size[1], "rfilter": {"type": "box"}}
    to_world = mi.ScalarTransform4f().look_at(camera.origin, camera.target, (0, 1, 0))
    return {"type": "perspective", "fov": camera.fov, "fov_axis": "y", "to_world": to_world, "film": film, "far_clip": 1e5}


def load(plugins: Sequence[Any]) -> Any:
    return mi.load_dict({"type": "scene", **{f"item{i}": plugin for i, plugin in enumerate(plugins)}})


def bsdf(material: Material, stage: Stage) -> Plugin:
    if material.kind == "diffuse":
        return diffuse(material.color)
    if material.kind == "glass":
        return {"type": "dielectric", "int_ior": IOR, "ext_ior": 1.0}
    if material.kind == "tiled":
        return {
            "type": "twosided",
            "bsdf": {
                "type": "diffuse",
                "reflectance": {"type": "bitmap", "filename": str(stage.texture), "to_uv": mi.ScalarTransform3f().scale((1, -1))},
            },
        }
    values = {"base_color": rgb(material.color), "roughness": material.roughness, "metallic": float(material.kind == "metal")}
    return {"type": "twosided", "bsdf": {"type": "principled", **values}}


def rectangle(lamp: Lamp) -> Plugin:
    u, v = np.array([lamp.u, lamp.v]) / 2
    matrix = np.identity(4)
    matrix[:3] = np.transpose([u, v, np.cross(u, v), lamp.middle])
    emitter = {"type": "area", "radiance": rgb(lamp.radiance)}
    return {"type": "rectangle", "to_world": mi.ScalarTransform4f(matrix), "bsdf": diffuse(0), "emitter": emitter}


def start() -> tuple[str, list[str]]:
    has_llvm = drjit.has_backend(drjit.JitBackend.LLVM) and drjit.detail.llvm_version()[0] >= OLDEST_LLVM
    has_cuda = drjit.has_backend(drjit.JitBackend.CUDA)
    return mi.__version__, ["scalar", *["LLVM", "LLVM, no roulette"] * has_llvm, *["CUDA"] * has_cuda]


def render_file(job: FileJob) -> tuple[float, Array]:
    """With our size, a box filter and its best sampler, and otherwise as it is."""
    scene = ElementTree.parse(job.file).getroot()
    size = '<integer name="width" value="{}"/><integer name="height" value="{}"/>'.format(*job.size)
    parts = [f'<film type="hdrfilm">{size}<rfilter type="box"/></film>', '<sampler type="multijitter"/>']
    for camera in scene.iter("sensor"):
        camera[:] = [*(own for own in camera if own.tag not in ("film", "sampler")), *map(ElementTree.fromstring, parts)]
    mi.file_resolver().prepend(str(job.file.parent))
    began = time.perf_counter()
    picture = np.array(mi.render(mi.load_string(ElementTree.tostring(scene, "unicode")), spp=job.samples, seed=job.seed))
    return time.perf_counter() - began, picture


def render(job: Job | FileJob, settings: str) -> tuple[float, Array]:
    variant, roulette = SETTINGS[settings]
    mi.set_variant(variant)
    drjit.set_thread_count(THREADS)
    if isinstance(job, FileJob):
        return render_file(job)
    stage, scene = job.stage, job.stage.scene
    plugins = [
        mi.load_dict(
            {"type": "ply", "filename": str(stage.mesh(i)), "face_normals": mesh.normals is None, "bsdf": bsdf(material, stage)}
        )
        for i, (mesh, material) in enumerate(scene.surfaces)
    ]
    plugins.append({"type": "path", "max_depth": BOUNCES + 1, "rr_depth": roulette})
    plugins.append(sensor(scene.camera, job.size) | {"sampler": {"type": "multijitter", "sample_count": job.samples}})
    if scene.lamp:
        plugins.append(rectangle(scene.lamp))
    if scene.has_panorama:
        half_turn = mi.ScalarTransform4f().rotate((0, 1, 0), 180)
        plugins.append({"type": "envmap", "bitmap": mi.Bitmap(panorama()), "scale": scene.sky, "to_world": half_turn})
    elif scene.sky:
        plugins.append({"type": "constant", "radiance": rgb(scene.sky)})
    began = time.perf_counter()
    picture = np.array(mi.render(load(plugins), seed=job.seed))
    return time.perf_counter() - began, picture
