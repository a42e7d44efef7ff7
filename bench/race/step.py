"""STEP files beside Open CASCADE, which reads and meshes them, and F3D, which draws them."""

import json
import sys
from pathlib import Path
from statistics import geometric_mean, median

from .report import table
from .rivals.f3d import F3d, f3d
from .track import Absent, Cost, Track, output_of, say, take_turns

LEAST_BYTES = 500_000
# It prints its own complaints on standard output. It times itself, so loading its libraries is not counted.
# Its mesh is as fine as ours, to 1/2048 of the diagonal.
OPEN_CASCADE = """
import sys, time
from OCP.Bnd import Bnd_Box
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.STEPControl import STEPControl_Reader
from OCP.StlAPI import StlAPI_Writer
start = time.perf_counter(), time.process_time()
reader = STEPControl_Reader()
reader.ReadFile(sys.argv[1])
reader.TransferRoots()
shape, box = reader.OneShape(), Bnd_Box()
BRepBndLib.Add_s(shape, box)
BRepMesh_IncrementalMesh(shape, box.SquareExtent() ** 0.5 / 2048, False, 0.5, True)
print([time.perf_counter() - start[0], time.process_time() - start[1]], file=sys.stderr)
writer = StlAPI_Writer()
writer.ASCIIMode = False
writer.Write(shape, sys.argv[2])
"""


def ratios(theirs: list[Cost], ours: list[Cost]) -> list[float]:
    """In processor time, and in wall time."""
    return [
        median(cost.processor_seconds for cost in theirs) / median(cost.processor_seconds for cost in ours),
        median(cost.seconds for cost in theirs) / median(cost.seconds for cost in ours),
    ]


def race_file(file: Path, track: Track, rival: F3d) -> list[float]:
    mesh, picture = track.file("step/mesh.stl"), track.file("step/picture.png")

    def open_cascade(_: int) -> Cost:
        wall, processor = json.loads(output_of([sys.executable, "-c", OPEN_CASCADE, file, mesh]).stderr.splitlines()[-1])
        return Cost(wall, processor_seconds=processor)

    # One colour, as the mesh has none.
    render = ("--size", "640x360", "--color", "blue", "-o", picture)
    runners = {
        "Open CASCADE": open_cascade,
        "info": track.runner(track.program, "info", file),
        "F3D": rival.runner(track, file, (512, 512), picture),
        "thumbnail": track.runner(track.program, "thumbnail", file, picture, "--size", 512),
        "exact": track.runner(track.program, "render", file, *render),
        "mesh": track.runner(track.program, "render", mesh, *render),
    }
    costs = take_turns(runners, track.runs)
    pairs = (("Open CASCADE", "info"), ("F3D", "thumbnail"), ("exact", "mesh"))
    return [ratio for slower, faster in pairs for ratio in ratios(costs[slower], costs[faster])]


def step(folder: Path, track: Track) -> None:
    files = [file for file in sorted(folder.iterdir()) if file.suffix.lower() in (".step", ".stp")]
    files = [file for file in files if file.stat().st_size >= LEAST_BYTES]
    if not files:
        raise Absent(f"{folder} has no STEP file of 0.5 MB or more")
    lines = {}
    with f3d() as rival:
        # Fills Mesa's cache of shaders, and the system's of libraries.
        rival.runner(track, files[0], (512, 512), track.file("step/picture.png"))(0)
        for file in files:
            say(f"racing: {file.name}")
            lines[file.name] = race_file(file, track, rival)
    lines["geometric mean"] = [geometric_mean(column) for column in zip(*lines.values(), strict=True)]
    columns = "File|Open CASCADE over `info`:|wall:|F3D over `thumbnail`:|wall:|STEP over its mesh:|wall:"
    print(table(columns, ([name, *(f"{ratio:.2f}" for ratio in line)] for name, line in lines.items())))
