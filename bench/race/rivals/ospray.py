"""OSPRay 3's path tracer, through its C interface. The time is that of committing the world and rendering a frame."""

import ctypes
import time
from ctypes import c_int, c_int64, c_void_p
from functools import cache
from typing import Any

import numpy as np

from ..meshes import Mesh
from ..pictures import Array, levels
from ..scenes import BOUNCES, IOR, Material, Scene, panorama, tiles
from ..staging import Job
from ..track import THREADS

# From OSPEnums.h. The vectors of a type of number follow it.
BOOL, VEC3UC, INT, UINT, FLOAT = 250, 2502, 4000, 4500, 6000
OBJECTS = {"Data": 0, "GeometricModel": 4, "Geometry": 5, "Group": 6, "Instance": 8, "Light": 9, "Material": 10, "Texture": 12}
FIRST_OBJECT = 0x8000000 + 100
TEXTURE_SRGB, TEXTURE_RGB32F, FRAME_RGBA32F, FRAME_COLOR, BOX_FILTER, RADIANCE, FINISHED = 4, 5, 3, 1, 1, 0, 100_000
# The bounces after which Russian roulette starts.
ROULETTE = (3, 5, BOUNCES)


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL("libospray.so.3", ctypes.RTLD_GLOBAL)


def pointer_from(function: str, *arguments: object) -> c_void_p:
    call = getattr(library(), function)
    call.restype = c_void_p
    return c_void_p(call(*arguments))


class Object:
    """An OSPRay object with its parameters set, which is released along with this."""

    def __init__(self, kind: str, *arguments: object, **parameters: Any) -> None:
        self.kind = kind
        self.handle = pointer_from(f"ospNew{kind}", *arguments)
        for name, value in parameters.items():
            library().ospSetParam(self.handle, name.encode(), *typed(value))
        library().ospCommit(self.handle)

    def __del__(self) -> None:
        library().ospRelease(self.handle)


def typed(value: Any) -> tuple[int, Any]:
    """A value's type and address. A Python integer is signed, and a tuple is a vector of floats."""
    if isinstance(value, list):
        handles = np.array([[item.handle.value] for item in value], np.uint64)
        value = data(handles, FIRST_OBJECT + OBJECTS[value[0].kind])
    if isinstance(value, Object):
        handle = ctypes.pointer(value.handle)
        vars(handle)["owner"] = value
        return FIRST_OBJECT + OBJECTS[value.kind], handle
    if isinstance(value, np.uint32):
        return UINT, ctypes.byref(c_int(int(value)))
    if isinstance(value, int):
        return BOOL if isinstance(value, bool) else INT, ctypes.byref(c_int(value))
    floats = np.ravel(value)
    return FLOAT + len(floats) - 1, (ctypes.c_float * len(floats))(*floats)


def data(values: Array, element: int) -> Object:
    """A copy of a list or a picture, whose last axis is that of one element."""
    values = np.ascontiguousarray(values)
    width, height, one, packed = (
        c_int64(values.shape[-2]),
        c_int64(len(values) if values.ndim == 3 else 1),
        c_int64(1),
        c_int64(0),
    )
    shared = Object("SharedData", c_void_p(values.ctypes.data), element, width, packed, height, packed, one, packed, None, None)
    copy = Object("Data", element, width, height, one)
    library().ospCopyData(shared.handle, copy.handle, c_int64(0), c_int64(0), c_int64(0))
    return copy


def floats(values: Array) -> Object:
    return data(values.astype(np.float32), FLOAT + values.shape[-1] - 1)


def new_material(material: Material) -> Object:
    if material.kind == "diffuse":
        return Object("Material", b"obj", kd=material.color)
    if material.kind == "tiled":
        pixels = data(np.rint(levels(tiles()[::-1])).astype(np.uint8), VEC3UC)
        return Object(
            "Material", b"obj", kd=(1, 1, 1), map_kd=Object("Texture", b"texture2d", format=np.uint32(TEXTURE_SRGB), data=pixels)
        )
    if material.kind == "glass":
        return Object("Material", b"glass", eta=IOR)
    if material.kind == "metal":
        return Object("Material", b"alloy", color=material.color, edgeColor=material.color, roughness=material.roughness)
    return Object("Material", b"principled", baseColor=material.color, roughness=material.roughness, ior=IOR)


def new_model(mesh: Mesh, material: Material) -> Object:
    columns = {"vertex.position": mesh.points, "vertex.normal": mesh.normals, "vertex.texcoord": mesh.uvs}
    given = {name: floats(values) for name, values in columns.items() if values is not None}
    geometry = Object("Geometry", b"mesh", index=data(mesh.faces.astype(np.uint32), UINT + 2), **given)
    return Object("GeometricModel", geometry.handle, material=new_material(material))


def new_lights(scene: Scene) -> list[Object]:
    def light(kind: bytes, radiance: float, **more: Any) -> Object:
        return Object("Light", kind, intensity=float(radiance), intensityQuantity=np.uint32(RADIANCE), **more)

    lights = []
    if lamp := scene.lamp:
        lights.append(light(b"quad", lamp.radiance, position=lamp.corner, edge1=lamp.u, edge2=lamp.v))
    if scene.has_panorama:
        texture = Object("Texture", b"texture2d", format=np.uint32(TEXTURE_RGB32F), data=floats(panorama()[::-1]))
        lights.append(Object("Light", b"hdri", intensity=float(scene.sky), map=texture, up=(0, 1, 0), direction=(0, 0, -1)))
    elif scene.sky:
        lights.append(light(b"ambient", scene.sky))
    return lights


def start() -> tuple[str, list[str]]:
    words = [
        b"race",
        f"--osp:num-threads={THREADS}".encode(),
        b"--osp:log-level=warning",
        b"--osp:log-output=cerr",
        b"--osp:error-output=cerr",
    ]
    if error := library().ospInit(ctypes.byref(c_int(len(words))), (ctypes.c_char_p * len(words))(*words)):
        raise OSError(f"it fails to start, with error {error}")
    device = pointer_from("ospGetCurrentDevice")
    version = ".".join(str(library().ospDeviceGetProperty(device, part)) for part in (1, 2, 3))
    return version, [f"roulette after {depth}" for depth in ROULETTE]


def render(job: Job, settings: str) -> tuple[float, Array]:
    scene, (width, height) = job.stage.scene, job.size
    # OSPRay has no seed: a pixel's samples follow from its place. A mirrored picture gives it other ones.
    mirror_x, mirror_y = job.seed & 1, job.seed >> 1 & 1
    camera = Object(
        "Camera",
        b"perspective",
        position=scene.camera.origin,
        direction=np.subtract(scene.camera.target, scene.camera.origin),
        up=(0, 1, 0),
        fovy=float(scene.camera.fov),
        aspect=width / height,
        imageStart=(mirror_x, mirror_y),
        imageEnd=(1 - mirror_x, 1 - mirror_y),
    )
    renderer = Object(
        "Renderer",
        b"pathtracer",
        pixelSamples=job.samples,
        pixelFilter=np.uint32(BOX_FILTER),
        maxPathLength=BOUNCES,
        roulettePathLength=int(settings.split()[-1]),
        minContribution=0.0,
    )
    frame = Object("FrameBuffer", width, height, FRAME_RGBA32F, FRAME_COLOR)
    models = [new_model(*surface) for surface in scene.surfaces + ([scene.lamp.backing()] if scene.lamp else [])]
    lights = new_lights(scene)

    began = time.perf_counter()
    group = Object("Group", geometry=models)
    world = Object("World", instance=[Object("Instance", group.handle)], light=lights)
    future = pointer_from("ospRenderFrame", frame.handle, renderer.handle, camera.handle, world.handle)
    library().ospWait(future, FINISHED)
    seconds = time.perf_counter() - began

    library().ospRelease(future)
    mapped = pointer_from("ospMapFrameBuffer", frame.handle, FRAME_COLOR)
    pixels = np.frombuffer(ctypes.string_at(mapped, width * height * 16), np.float32).reshape(height, width, 4)
    library().ospUnmapFrameBuffer(mapped, frame.handle)
    return seconds, pixels[:: 1 if mirror_y else -1, :: -1 if mirror_x else 1, :3]
