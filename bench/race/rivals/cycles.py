"""Blender's Cycles. The time is that of the render operator, which builds the tree; no file is read or written in it."""

import math
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..meshes import Mesh, Point
from ..pictures import Array
from ..scenes import BOUNCES, IOR, Camera, Lamp, Material, Scene, panorama
from ..staging import Job, Stage
from ..track import THREADS


def turned(points: Point | Array) -> Array:
    """Blender has z up, and the middle of a panorama along x."""
    return np.asarray(np.take(points, [2, 0, 1], axis=-1) * (-1.0, -1.0, 1.0))


def set_all(target: Any, **values: object) -> None:
    for name, value in values.items():
        setattr(target, name, value)


class Shader:
    """The node tree of a material or a world."""

    def __init__(self, owner: Any) -> None:
        owner.use_nodes = True
        self.owner, self.tree = owner, owner.node_tree
        self.tree.nodes.clear()

    def node(self, kind: str, **inputs: Any) -> Any:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in inputs.items():
            socket = node.inputs[name.replace("_", " ")]
            if isinstance(value, bpy.types.Node):
                value = value.outputs[0]
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return node

    def image(self, kind: str, image: Any) -> Any:
        node = self.node(kind)
        node.image = image
        return node


def surface_material(material: Material, stage: Stage) -> Any:
    shader, color = Shader(bpy.data.materials.new(material.kind)), (*material.color, 1)
    if material.kind == "diffuse":
        bsdf = shader.node("BsdfDiffuse", Color=color)
    elif material.kind == "tiled":
        bsdf = shader.node("BsdfDiffuse", Color=shader.image("TexImage", bpy.data.images.load(str(stage.texture))))
    elif material.kind == "glass":
        bsdf = shader.node("BsdfGlass", Color=color, Roughness=0, IOR=IOR)
    else:
        bsdf = shader.node("BsdfPrincipled", Base_Color=color, Roughness=material.roughness, Metallic=material.kind == "metal")
    shader.node("OutputMaterial", Surface=bsdf)
    return shader.owner


def add(data: Any) -> Any:
    thing = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def add_mesh(mesh: Mesh, material: Any) -> None:
    data = bpy.data.meshes.new("mesh")
    points, faces = mesh.points, mesh.faces
    if mesh.normals is not None:
        # Blender finds the normals, so seams must be closed.
        points, welded = np.unique(points, axis=0, return_inverse=True)
        faces = welded.ravel()[faces]
    whole = (faces != np.roll(faces, 1, axis=1)).all(1)
    data.from_pydata(turned(points).tolist(), [], faces[whole].tolist())
    data.polygons.foreach_set("use_smooth", [mesh.normals is not None] * len(data.polygons))
    if mesh.uvs is not None:
        data.uv_layers.new().data.foreach_set("uv", mesh.uvs[mesh.faces[whole]].ravel())
    data.materials.append(material)
    add(data)


def add_lamp(lamp: Lamp) -> None:
    """An area light, which Cycles samples better than a glowing mesh. Its two edges must be at right angles."""
    u, v = Vector(turned(lamp.u)), Vector(turned(lamp.v))
    # Before Blender 4.0, a watt gave less light.
    watts = (math.pi if bpy.app.version >= (4, 0) else 4) * lamp.radiance * u.length * v.length
    light = bpy.data.lights.new("lamp", "AREA")
    set_all(light, shape="RECTANGLE", size=v.length, size_y=u.length, energy=watts)
    axes = Matrix([v.normalized(), u.normalized(), v.cross(u).normalized()]).transposed()
    set_all(add(light), location=turned(lamp.middle), rotation_euler=axes.to_euler(), visible_camera=True)


def add_camera(camera: Camera) -> None:
    lens = bpy.data.cameras.new("camera")
    set_all(lens, sensor_fit="VERTICAL", angle_y=math.radians(camera.fov), clip_start=1e-3)
    origin, target = turned(camera.origin), turned(camera.target)
    bpy.context.scene.camera = add(lens)
    set_all(bpy.context.scene.camera, location=origin, rotation_euler=Vector(target - origin).to_track_quat("-Z", "Y").to_euler())


def add_sky(scene: Scene) -> None:
    shader, color = Shader(bpy.data.worlds.new("sky")), (1, 1, 1, 1)
    if scene.has_panorama:
        pixels = panorama()
        image = bpy.data.images.new("sky", pixels.shape[1], pixels.shape[0], float_buffer=True)
        image.pixels.foreach_set(np.insert(pixels[::-1], 3, 1, axis=2).ravel())
        color = shader.image("TexEnvironment", image)
        set_all(shader.owner.cycles, sampling_method="MANUAL", sample_map_resolution=256)
    shader.node("OutputWorld", Surface=shader.node("Background", Color=color, Strength=scene.sky))
    bpy.context.scene.world = shader.owner


def configure(job: Job, settings: str) -> None:
    scene = bpy.context.scene
    set_all(scene.render, engine="CYCLES", resolution_x=job.size[0], resolution_y=job.size[1], resolution_percentage=100)
    set_all(scene.render, threads_mode="FIXED", threads=THREADS, use_compositing=False, use_sequencer=False)
    set_all(scene.render.image_settings, file_format="OPEN_EXR", color_depth="32")
    cycles = scene.cycles
    set_all(cycles, samples=job.samples, seed=job.seed, use_adaptive_sampling=False, use_denoising=job.denoised)
    # Cycles does not count the first scattering event.
    set_all(cycles, **dict.fromkeys(("max_bounces", "diffuse_bounces", "glossy_bounces", "transmission_bounces"), BOUNCES - 1))
    cycles.use_guiding = settings == "path guiding"
    if hasattr(cycles, "use_light_tree"):
        cycles.use_light_tree = settings == "light tree"
    if job.denoised:
        set_all(cycles, denoiser="OPENIMAGEDENOISE", denoising_prefilter="FAST", denoising_quality="BALANCED")
    else:
        set_all(
            cycles, pixel_filter_type="BOX", filter_width=1, blur_glossy=0, sample_clamp_indirect=0, light_sampling_threshold=0
        )


def last_picture(size: tuple[int, int]) -> Array:
    """Its pixels can be had only by way of a file."""
    with tempfile.TemporaryDirectory() as scratch:
        file = str(Path(scratch) / "picture.exr")
        bpy.data.images["Render Result"].save_render(file)
        pixels = np.empty(size[0] * size[1] * 4, np.float32)
        bpy.data.images.load(file).pixels.foreach_get(pixels)
    return pixels.reshape(size[1], size[0], 4)[::-1, :, :3]


def start() -> tuple[str, list[str]]:
    import _cycles

    guiding = ["path guiding"] * _cycles.with_path_guiding
    denoising = ["denoised"] * _cycles.with_openimagedenoise
    return bpy.app.version_string, ["plain", *["light tree"] * (bpy.app.version >= (3, 5)), *guiding, *denoising]


def render(job: Job, settings: str) -> tuple[float, Array]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = job.stage.scene
    configure(job, settings)
    add_camera(scene.camera)
    add_sky(scene)
    for mesh, material in scene.surfaces + ([scene.lamp.backing()] if scene.lamp else []):
        add_mesh(mesh, surface_material(material, job.stage))
    if scene.lamp:
        add_lamp(scene.lamp)
    bpy.context.view_layer.update()
    began = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - began, last_picture(job.size)
