"""Embree 4, which raywright-bench races in one process and on the same rays."""

import json
from pathlib import Path

from ..results import Figure
from ..scenes import BUNNY, SPONZA, atrium
from ..track import Absent, Track, installed, output_of, say

# Within one run, each side and each of Embree's modes has this many tries, and its best counts.
TRIES = 2


def has_avx2() -> bool:
    return "avx2" in Path("/proc/cpuinfo").read_text().split()


def figures_by_task(track: Track, held_to_avx2: bool, real: list[Path]) -> dict[str, list[Figure]]:
    if held_to_avx2 and not has_avx2():
        raise Absent("this processor has no AVX2")
    say(f"racing: Embree{', with AVX2' * held_to_avx2}")
    bunny, camera = track.model(BUNNY), atrium(track).camera
    command = [installed(track.program.with_name("raywright-bench")), "--json", "--runs", TRIES, bunny, *real]
    command += ["--inside", track.model(SPONZA), *camera.origin, *camera.target, "--grid", bunny, 4]
    command += ["--traversal", "avx2"] * held_to_avx2
    reports = [json.loads(output_of(command).stdout) for _ in range(track.runs)]
    figures: dict[str, list[Figure]] = {}
    for runs in zip(*(report["results"] for report in reports), strict=True):
        first = runs[0]
        ours, theirs = ([1e9 * run[side] / run["count"] for run in runs] for side in ("our_seconds", "rival_seconds"))
        details = {"modes": [run["rival_mode"] for run in runs], "differences": first["differences"]}
        figure = Figure(first["scene"], f"Embree {reports[0]['rival_version']}", "ns", ours, theirs, details)
        figures.setdefault(first["task"], []).append(figure)
    return figures
