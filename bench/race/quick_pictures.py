"""The contests of whole programs, from start to finished file: POV-Ray and F3D."""

from pathlib import Path

from .meshes import read_obj
from .results import Row, against_rivals
from .rivals import povray
from .rivals.f3d import f3d
from .scenes import BUNNY, PART
from .track import Cost, Track


def whitted(track: Track) -> list[Row]:
    ours, theirs = povray.whitted_runners(track, read_obj(track.model(BUNNY)))
    costs = track.race("whitted", ours, {povray.title(): theirs})
    return [Row("`whitted`", 6, against_rivals("bunny", costs), note="1280x720")]


def against_f3d(track: Track, name: str, model: Path, size: tuple[int, int], *options: str) -> dict[str, list[Cost]]:
    output = track.file(f"{name}/raywright.png")
    ours = track.runner(track.program, "render", model, "--size", "{}x{}".format(*size), *options, "-o", output)
    with f3d() as rival:
        if not track.ours_only:
            # Fills Mesa's cache of shaders, and the system's of libraries.
            rival.runner(track, track.model(PART), size, output.with_stem("f3d"))(0)
        return track.race(name, ours, {rival.title: rival.runner(track, model, size, output.with_stem("f3d"))})


def draft(track: Track) -> list[Row]:
    costs = against_f3d(track, "draft", track.model(PART), (512, 512), "--quality", "draft")
    return [Row("Draft picture", 2, against_rivals("part", costs), note="512x512")]


def zbuffer(track: Track) -> list[Row]:
    model = track.file("zbuffer/bunnies.stl")
    read_obj(track.model(BUNNY)).write_stl_grid(model, 4)
    costs = against_f3d(track, "zbuffer", model, (1280, 720), "--method", "zbuffer")
    return [
        Row("`zbuffer`: time", 2, against_rivals("bunny x 64", costs), note="1280x720, 4.4 million triangles"),
        Row("`zbuffer`: memory", 2, against_rivals("bunny x 64", costs, "MiB")),
    ]
