"""Times the Python package: its queries beside trimesh's and Open3D's, and its pictures beside the program's.

Rivals take turns in one process, and each figure is the best of several rounds.
"""

import argparse
import importlib
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import raywright as rw

# Neither has stubs for what is used here.
trimesh: Any = importlib.import_module("trimesh")
open3d: Any = importlib.import_module("open3d")

PROGRAM = Path(rw.__file__).parent / "bin" / "raywright"


def race(task: str, rounds: int, **runners: Callable[[], object]) -> None:
    """The first is ours."""
    best = dict.fromkeys(runners, math.inf)
    for _ in range(rounds):
        for name, runner in runners.items():
            start = time.perf_counter()
            runner()
            best[name] = min(best[name], time.perf_counter() - start)
    (_, ours), *rivals = best.items()
    print(f"  {task:<28}{ours:8.3f} s", *(f"  {name} {seconds:.3f} s ({seconds / ours:.2f} times)" for name, seconds in rivals))


def race_queries(path: Path, count: int, rounds: int) -> None:
    mesh = trimesh.load(path, force="mesh", process=False)
    random = np.random.default_rng(1)
    lower, upper = mesh.bounds
    radius = np.linalg.norm(upper - lower) / 2
    inside = random.uniform(lower, upper, (count, 3)).astype(np.float32)
    near = (mesh.sample(count) + random.normal(0, radius / 100, (count, 3))).astype(np.float32)
    # From all around, to points all through its box.
    around = random.normal(size=(count, 3))
    origins = ((lower + upper) / 2 + around * (2 * radius / np.linalg.norm(around, axis=1, keepdims=True))).astype(np.float32)
    directions = inside - origins
    tensor = open3d.core.Tensor.from_numpy
    rays = tensor(np.hstack([origins, directions]))

    def open3d_scene() -> Any:
        scene = open3d.t.geometry.RaycastingScene()
        scene.add_triangles(tensor(mesh.vertices.astype(np.float32)), tensor(mesh.faces.astype(np.uint32)))
        scene.cast_rays(rays[:1])
        return scene

    def trimesh_caster() -> Any:
        caster = trimesh.ray.ray_pyembree.RayMeshIntersector(mesh)
        caster.intersects_first(origins[:1], directions[:1])
        return caster

    ours, scene, caster = rw.RayCaster(mesh), open3d_scene(), trimesh_caster()
    faces = ours.cast(origins, directions).face
    agreement = np.mean(faces == caster.intersects_first(origins, directions))
    gap = np.abs(ours.closest(near).distance - scene.compute_distance(tensor(near)).numpy()).max() / radius
    print(f"{path.name}: {len(mesh.faces)} triangles, {np.mean(faces >= 0):.0%} of {count} rays hit")
    print(f"  trimesh finds the same face for {agreement:.4%}; Open3D's distances are within {gap:.1e} radii")
    race("building", rounds, ours=lambda: rw.RayCaster(mesh), trimesh=trimesh_caster, Open3D=open3d_scene)
    race(
        "first hits",
        rounds,
        ours=lambda: ours.cast(origins, directions),
        trimesh=lambda: caster.intersects_first(origins, directions),
        Open3D=lambda: scene.cast_rays(rays),
    )
    race(
        "occlusion",
        rounds,
        ours=lambda: ours.occluded(origins, directions),
        trimesh=lambda: caster.intersects_any(origins, directions),
        Open3D=lambda: scene.test_occlusions(rays),
    )
    for place, points in ("in its box", inside), ("near its surface", near):
        race(
            f"closest, {place}",
            rounds,
            ours=partial(ours.closest, points),
            Open3D=partial(scene.compute_closest_points, tensor(points)),
        )
    race("containment", rounds, ours=lambda: ours.contains(inside), Open3D=lambda: scene.compute_occupancy(tensor(inside)))


def resident_mebibytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def race_pictures(path: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "picture.png")

        def ours(quality: Any) -> None:
            rw.render(path, quality=quality).save(file)

        for quality in "good", "draft":
            command = [str(PROGRAM), "render", str(path), "--quality", quality, "-o", str(file)]
            race(f"a {quality} picture", rounds, ours=partial(ours, quality), program=partial(subprocess.check_call, command))
    session = rw.Session(path, size=(128, 128), quality="draft", passes=["depth", "mask"])
    sizes, start = [], time.perf_counter()
    for view in range(1000):
        assert session.render(view=(view * 7, view % 80 - 20)).passes
        sizes.append(resident_mebibytes())
    print(f"  1,000 views of 128x128      {time.perf_counter() - start:8.3f} s", end="")
    print(f"   {sizes[99]:.0f} MiB after 100, {sizes[-1]:.0f} MiB after all")


def time_import(rounds: int) -> None:
    script = "import numpy, time; start = time.perf_counter(); import raywright; print(time.perf_counter() - start)"
    seconds = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(rounds))
    print(f"import, beyond numpy's: {seconds:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    parser.add_argument("meshes", nargs="+", type=Path, metavar="MESH")
    parser.add_argument("--count", type=int, default=1_000_000, help="of rays, and of points")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=["queries", "pictures"])
    arguments = parser.parse_args()
    time_import(arguments.rounds)
    for path in arguments.meshes:
        if arguments.only != "pictures":
            race_queries(path, arguments.count, arguments.rounds)
        if arguments.only != "queries":
            race_pictures(path, arguments.rounds)


if __name__ == "__main__":
    main()
