"""The contests of tracing rays and building trees."""

from pathlib import Path

from .real_scenes import scene_files
from .results import Row
from .rivals.embree import figures_by_task
from .track import Track


def rays(track: Track, real: Path | None) -> list[Row]:
    figures = figures_by_task(track, held_to_avx2=False, real=scene_files(real) if real else [])
    targets = {"Bounce rays": (2, 1), "Shadow rays": (1.6, 1), "Camera rays": (1, 0), "Tree building": (1, 0)}
    return [Row(task, target, figures[task], floor=floor) for task, (target, floor) in targets.items()]


def rays_with_avx2(track: Track) -> list[Row]:
    figures = figures_by_task(track, held_to_avx2=True, real=[])
    return [Row(f"{task}, both with AVX2", 1.2, figures[task]) for task in ("Bounce rays", "Shadow rays")]
