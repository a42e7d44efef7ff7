"""Times Raywright beside its rivals and itself, and prints Markdown tables."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import gpu, kernel, methods, path_tracing, quick_pictures, real_scenes, report
from .animation import Turntables
from .loading import loading
from .results import Row
from .scenes import BUNNY, PART, SCENES, SPONZA
from .step import step
from .track import ROOT, Absent, Track, say

Contests = dict[str, Callable[[], list[Row]]]
# No stored figures stand in for the other side of these.
ALWAYS_ALTERNATED = ("real", "rays", "avx2", "threads")


def size(text: str) -> tuple[int, int]:
    width, height = map(count, text.split("x"))
    return width, height


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def path(text: str) -> Path:
    return Path(text).absolute()


def names(text: str) -> list[str]:
    return text.split(",")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    suites = parser.add_subparsers(dest="suite", required=True)

    def add_suite(name: str, about: str, runs: int) -> argparse.ArgumentParser:
        suite = suites.add_parser(name, description=about, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        suite.add_argument("--runs", type=count, default=runs, help="rounds to take the median of")
        suite.add_argument("--program", type=path, default=ROOT / "build/release/bin/raywright", help="what to time")
        suite.add_argument("--folder", type=path, default=ROOT / "build/race", help="for scenes, pictures and results")
        suite.set_defaults(models=None, ours_only=False)
        return suite

    race = add_suite("race", "Races Raywright against Embree, OSPRay, Cycles, Mitsuba, POV-Ray and F3D.", 3)
    animation = add_suite("animation", "Measures what turntables cost, and how much they flicker.", 1)
    for suite in (race, animation):
        suite.add_argument("--models", type=path, metavar="FOLDER", help=f"holds {BUNNY}, {SPONZA} and {PART}")
        suite.add_argument("--only", type=names, metavar="CONTEST,...", help="keep the others' results as they are")
        suite.add_argument("--publish", action="store_true", help="write all the results kept into docs/performance.md")
        suite.add_argument("--full-size", type=size, default="1280x720", metavar="WxH", help="of default pictures")
    race.add_argument("--ours-only", action="store_true", help="time only Raywright, against the rivals' stored figures")
    race.add_argument("--real", type=path, metavar="FOLDER", help="holds Mitsuba scenes, each as NAME/scene.xml")
    race.add_argument("--real-pixels", type=count, default=160 * 160, help="of each of those pictures")
    race.add_argument("--real-spp", type=count, default=256, help="of each of those pictures")
    race.add_argument("--scenes", type=names, default=",".join(SCENES), help="for error")
    race.add_argument("--size", type=size, default="480x270", metavar="WxH", help="for error and threads")
    race.add_argument("--spp", type=count, default=32, help="for error and threads")
    animation.add_argument("--spp", type=count, default=128, help="of each of flicker's two references")

    own = add_suite("methods", "Times the whole program on small and large jobs.", 5)
    own.add_argument("--picture", type=path, metavar="MODEL", help="the default picture of a model, and its draft")
    own.add_argument("--radiosity", action="store_true", help="ten times the patches")
    own.add_argument("--lamps", action="store_true", help="10 lamps and 10,000")
    own.add_argument("--studio", type=path, metavar="MODEL", help="what edges, a section, layers, passes and a sheet add")
    own.add_argument("--batch", action="store_true", help="a folder of 1,000 small parts, and a run for each")

    ready = add_suite("loading", "Times how soon scenes are ready, beside Mitsuba.", 9)
    ready.add_argument("real", type=path, metavar="FOLDER", help="holds Mitsuba scenes, each as NAME/scene.xml")

    cad = add_suite("step", "Times STEP files beside Open CASCADE and F3D, and beside their own meshes.", 3)
    cad.add_argument("real", type=path, metavar="FOLDER", help="holds STEP files; those of 0.5 MB or more count")

    card = add_suite("gpu", "Races a GPU against Mitsuba's, for ./dev gpu-check. The program is raywright-bench-gpu.", 2)
    card.add_argument("--models", type=path, metavar="FOLDER", help=f"holds {BUNNY} and {SPONZA}")
    card.add_argument("--real", type=path, metavar="FOLDER", help="holds Mitsuba scenes, each as NAME/scene.xml")
    card.add_argument("--size", type=size, default="1280x720", metavar="WxH", help="those have as many pixels")
    card.add_argument("--spp", type=count, default=256)
    card.add_argument("--mitsuba", default="CUDA", help="its back end")
    return parser.parse_args()


def checked(chosen: list[str], known: list[str]) -> list[str]:
    if unknown := set(chosen) - set(known):
        sys.exit(f"error: there is no {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    return chosen


def race_contests(track: Track, options: argparse.Namespace) -> Contests:
    effort = path_tracing.Effort(checked(options.scenes, list(SCENES)), options.size, options.spp, options.full_size)
    return {
        "real": partial(real_scenes.equal_error, track, options.real, options.real_pixels, options.real_spp),
        "error": partial(path_tracing.equal_error, track, effort),
        "rays": partial(kernel.rays, track, options.real),
        "avx2": partial(kernel.rays_with_avx2, track),
        "whitted": partial(quick_pictures.whitted, track),
        "draft": partial(quick_pictures.draft, track),
        "zbuffer": partial(quick_pictures.zbuffer, track),
        "denoised": partial(path_tracing.default_picture, track, effort),
        "threads": partial(path_tracing.two_threads, track, effort),
    }


def animation_contests(track: Track, options: argparse.Namespace) -> Contests:
    turntables = Turntables(track, options.full_size, options.spp)
    return {
        "good": partial(turntables.in_stills, "good", 45),
        "draft": partial(turntables.in_stills, "draft", 8),
        "memory": turntables.memory,
        "ranks": turntables.ranks,
        "flicker": turntables.flicker,
    }


def hold(contests: Contests, track: Track, options: argparse.Namespace) -> None:
    """Results are saved after each contest, beside those of earlier runs."""
    file = track.file(f"{options.suite}.json")
    kept = json.loads(file.read_text())["contests"] if file.exists() else {}
    fresh = []
    for name in checked(options.only or list(contests), list(contests)):
        try:
            rows = contests[name]()
        except Absent as reason:
            rows = [Row(name, 1, absent=[str(reason)])]
        for row in rows:
            row.alternated = not track.ours_only or name in ALWAYS_ALTERNATED
        fresh += rows
        kept[name] = [row.to_json() for row in rows]
        file.write_text(json.dumps({"machine": report.machine(), "contests": kept}, indent=2) + "\n")
    print(report.markdown(fresh))
    say(f"wrote {file}")
    if options.publish:
        results = {name: [Row.from_json(row) for row in kept.get(name, [])] for name in contests}
        # The real scenes are not in the repository, so their figures outlast a race that lacks them.
        report.publish("real scenes", results.pop("real", []), with_chart=False)
        report.publish(options.suite, [row for rows in results.values() for row in rows], with_chart=options.suite == "race")


def time_methods(track: Track, options: argparse.Namespace) -> None:
    if options.picture or not (options.radiosity or options.lamps or options.studio or options.batch):
        methods.picture(options.picture or ROOT / "examples/impeller.stl", track)
    if options.radiosity:
        methods.radiosity(track)
    if options.lamps:
        methods.lamps(track)
    if options.studio:
        methods.studio(options.studio, track)
    if options.batch:
        methods.batch(track)


def main() -> None:
    options = parse()
    track = Track(options.program, options.folder, options.runs, options.models, options.ours_only)
    if options.suite == "methods":
        time_methods(track, options)
    elif options.suite == "gpu":
        rows = gpu.equal_error(gpu.GpuTrack(**vars(track)), options.real, options.size, options.spp, options.mitsuba)
        print(report.markdown(rows))
    elif options.suite in ("loading", "step"):
        try:
            (loading if options.suite == "loading" else step)(options.real, track)
        except Absent as reason:
            sys.exit(f"error: {reason}")
    else:
        hold((race_contests if options.suite == "race" else animation_contests)(track, options), track, options)


if __name__ == "__main__":
    main()
