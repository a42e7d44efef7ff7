"""The contests of tracing rays and building trees."""

from .results import Row
from .rivals.embree import figures_by_task
from .track import Track


def rays(track: Track) -> list[Row]:
    figures = figures_by_task(track, held_to_avx2=False)
    targets = {"Bounce rays": 1.8, "Shadow rays": 2.0, "Camera rays": 1.0, "Tree building": 1.0}
    return [Row(task, target, figures[task]) for task, target in targets.items()]


def rays_with_avx2(track: Track) -> list[Row]:
    figures = figures_by_task(track, held_to_avx2=True)
    return [Row(f"{task}, both with AVX2", 1.2, figures[task]) for task in ("Bounce rays", "Shadow rays")]
