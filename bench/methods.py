"""Times the whole program, from start to finished file, and prints Markdown tables."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/release/bin/raywright"
Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def cost_of(command: Command, folder: Path) -> Cost:
    log = folder / "log"
    with log.open("w") as output:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"error: {command[0]} failed:\n{log.read_text()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def race(title: str, runners: dict[str, Command], folder: Path, runs: int) -> None:
    """The runners take turns, so that a slow spell of the machine hits them all. Ratios are to the first."""
    rounds = [[cost_of(command, folder) for command in runners.values()] for _ in range(runs)]
    print(f"\n| {title} | Median, s | Range, s | Ratio | Peak, MiB | Ratio |\n|---|--:|--:|--:|--:|--:|")
    first = None
    for name, costs in zip(runners, zip(*rounds, strict=True), strict=True):
        times = [cost.seconds for cost in costs]
        typical = Cost(statistics.median(times), max(cost.mebibytes for cost in costs))
        first = first or typical
        print(
            f"| {name} | {typical.seconds:.2f} | {min(times):.2f} to {max(times):.2f} "
            f"| {typical.seconds / first.seconds:.2f} | {typical.mebibytes:.0f} "
            f"| {typical.mebibytes / first.mebibytes:.2f} |",
            flush=True,
        )


def picture(model: Path, folder: Path, runs: int) -> None:
    render = [PROGRAM, "render", model, "-o", "out.png"]
    race(model.name, {"default": render, "draft": [*render, "--quality", "draft"]}, folder, runs)


def whitted(model: Path, folder: Path, runs: int) -> None:
    """An OBJ model, flat-shaded, over a reflecting floor, under two lights."""
    rows = [line.split() for line in model.read_text().splitlines() if line.strip()]
    points = [[float(x) for x in row[1:4]] for row in rows if row[0] == "v"]
    polygons = [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[0] == "f"]
    faces = [(face[0], face[i - 1], face[i]) for face in polygons for i in range(2, len(face))]
    low, high = ([extreme(axis) for axis in zip(*points, strict=True)] for extreme in (min, max))
    x, y, z = -(low[0] + high[0]) / 2, -low[1], -(low[2] + high[2]) / 2
    scale = 1 / (high[1] - low[1])

    (folder / "model.obj").write_bytes(model.read_bytes())
    (folder / "scene.lua").write_text(f"""return rw.scene{{
      camera = rw.camera{{from = {{-0.8, 1.1, 2.8}}, to = {{0, 0.35, 0}}, fov = 30}}, ambient = 0.1,
      rw.point_light{{position = {{-30, 50, 40}}, intensity = 0.7 * math.pi * 5000}},
      rw.point_light{{position = {{50, 40, 30}}, intensity = 0.4 * math.pi * 5000}},
      rw.group{{rw.model{{"model.obj", smooth = false, translate = {{{x}, {y}, {z}}},
        material = rw.phong{{diffuse = {{0.8, 0.5, 0.3}}, specular = 0.4, shininess = 40}}}}, scale = {scale}}},
      rw.quad{{corner = {{-50, 0, 50}}, u = {{100, 0, 0}}, v = {{0, 0, -100}},
        material = rw.phong{{diffuse = 0.5, mirror = 0.3}}}}}}""")
    (folder / "scene.pov").write_text(f"""#version 3.7; global_settings {{ assumed_gamma 1 }}
      camera {{ location <-0.8, 1.1, 2.8> right -x * 16 / 9 up y direction z * 1.866 look_at <0, 0.35, 0> }}
      light_source {{ <-30, 50, 40> rgb 0.7 }} light_source {{ <50, 40, 30> rgb 0.4 }}
      mesh2 {{ vertex_vectors {{ {len(points)}, {", ".join("<{}, {}, {}>".format(*p) for p in points)} }}
        face_indices {{ {len(faces)}, {", ".join("<{}, {}, {}>".format(*f) for f in faces)} }}
        translate <{x}, {y}, {z}> scale {scale}
        pigment {{ rgb <0.8, 0.5, 0.3> }} finish {{ ambient 0.1 diffuse 1 phong 0.4 phong_size 40 }} }}
      plane {{ y, 0 pigment {{ rgb 0.5 }} finish {{ ambient 0.1 diffuse 1 reflection 0.3 }} }}""")
    # Both give 16 samples to the pixels that differ from their neighbours.
    runners: dict[str, Command] = {
        "Raywright": [PROGRAM, "render", "scene.lua", "--method", "whitted", "-o", "raywright.png"],
        "POV-Ray": ["povray", "scene.pov", "+W1280", "+H720", "+A0.1", "+AM1", "+R4", "-D", "+Opovray.png"],
    }
    race(f"whitted, {model.name}", runners, folder, runs)


def radiosity(folder: Path, runs: int) -> None:
    """The picture is tiny, so that the solution is all that counts."""
    render = [PROGRAM, "render", ROOT / "examples/cornell.lua", "--method", "radiosity", "--size", "32x32", "--raw"]
    race("patches", {f"{n:,}": [*render, "--quality", "draft", "--patches", n] for n in (100_000, 1_000_000)}, folder, runs)


def lamps(folder: Path, runs: int) -> None:
    """The same 10,000 beads hang over a floor, and some of them glow."""
    runners: dict[str, Command] = {}
    for count in (10, 10_000):
        (folder / f"{count}.lua").write_text(f"""
          local beads, dull, lit = {{}}, rw.diffuse{{}}, rw.diffuse{{emission = 2e5 / {count}}}
          for i = 1, 10000 do
            beads[i] = rw.sphere{{center = {{math.random() * 20 - 10, 1 + math.random() * 2, math.random() * 20 - 10}},
              radius = 0.02, material = i <= {count} and lit or dull}}
          end
          return rw.scene{{camera = rw.camera{{from = {{0, 5, 14}}, to = {{0, 0, 0}}}},
            beads, rw.disk{{radius = 30}}, rw.sphere{{center = {{0, 1, 0}}}}}}""")
        runners[f"{count:,}"] = [PROGRAM, "render", f"{count}.lua", "--size", "480x270", "--spp", 16, "--raw"]
    race("lamps", runners, folder, runs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench methods", description=__doc__)
    parser.add_argument("--picture", type=Path, metavar="MODEL", help="the default picture of a model")
    parser.add_argument("--whitted", type=Path, metavar="OBJ", help="whitted beside POV-Ray")
    parser.add_argument("--radiosity", action="store_true", help="ten times the patches")
    parser.add_argument("--lamps", action="store_true", help="10 lamps and 10,000")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the scenes and pictures there")
    options = parser.parse_args()
    if not (options.picture or options.whitted or options.radiosity or options.lamps):
        options.picture = ROOT / "examples/impeller.stl"
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if options.picture:
            picture(options.picture.resolve(), folder, options.runs)
        if options.whitted:
            whitted(options.whitted, folder, options.runs)
        if options.radiosity:
            radiosity(folder, options.runs)
        if options.lamps:
            lamps(folder, options.runs)


if __name__ == "__main__":
    main()
