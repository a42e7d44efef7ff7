"""How soon a scene is ready to render. Each side times itself in a new process, once its library is loaded."""

import sys
from pathlib import Path
from statistics import median

from .real_scenes import scene_files
from .report import table
from .track import THREADS, Cost, Runner, Track, output_of, take_turns

VARIANTS = ("llvm_ad_rgb", "scalar_rgb")
MITSUBA = f"""
import sys, time, drjit, mitsuba
mitsuba.set_variant(sys.argv[1])
drjit.set_thread_count({THREADS})
start = time.perf_counter()
scene = mitsuba.load_file(sys.argv[2])
print(time.perf_counter() - start)
"""


def self_timed(*command: object) -> Runner:
    return lambda _: Cost(float(output_of(command).stdout.split()[-1]))


def loading(folder: Path, track: Track) -> None:
    """Beside the quicker of Mitsuba's two variants."""
    lines = []
    for file in scene_files(folder):
        runners = {"ours": self_timed(track.program.with_name("raywright-bench-loading"), file)}
        runners |= {variant: self_timed(sys.executable, "-c", MITSUBA, variant, file) for variant in VARIANTS}
        ours, *theirs = (median(cost.seconds for cost in costs) for costs in take_turns(runners, track.runs).values())
        lines.append([file.parent.name, f"{1000 * ours:.1f}", f"{1000 * min(theirs):.1f}", f"{min(theirs) / ours:.2f}"])
    print(table("Scene|Raywright, ms:|Mitsuba, ms:|Ratio:", lines))
