"""The contest on published Mitsuba scenes, which both sides read from the same file."""

import math
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from .pictures import read_pfm, relative_variances, without_worst, write_png
from .results import Figure, Row
from .staging import FileJob, Job, film_size
from .track import US, Absent, Cost, Track, digest
from .worker import Worker, workers


def scene_files(folder: Path | None) -> list[Path]:
    files = sorted(folder.glob("*/scene.xml")) if folder else []
    if not files:
        raise Absent("there is no NAME/scene.xml in the folder given by --real")
    return files


def file_job(file: Path, pixels: int, samples: int) -> FileJob:
    """With about so many pixels, in the file's own proportions."""
    width, height = film_size(file)
    scale = math.sqrt(pixels / (width * height))
    return FileJob(file, (round(width * scale), round(height * scale)), samples)


def figures_of(track: Track, name: str, job: Job | FileJob, rival: Worker, settings: str) -> tuple[Figure, Figure]:
    """Without the worst pixels, and with them."""
    key = f"{name}-{digest(job)}"

    def file(renderer: str, seed: int) -> Path:
        return track.file(f"pictures/{key}/{renderer.split()[0].lower()}-{seed}.pfm")

    def ours(seed: int) -> Cost:
        return track.cost_of(replace(job, seed=seed).our_command(track.program, file(US, seed)))

    def theirs(seed: int) -> Cost:
        return rival.render(replace(job, seed=seed), settings, file(rival.name, seed))

    rival.warm_up(job, settings)
    costs = track.race(key, ours, {rival.title: theirs}, least_runs=2)
    pictures = {side: [read_pfm(file(side, seed)) for seed in range(len(runs))] for side, runs in costs.items()}
    # A firefly in one picture must not excuse itself by brightening the reference.
    reference = np.median([*pictures[US], *pictures[rival.title]], axis=0)
    errors = {side: relative_variances(own, reference) for side, own in pictures.items()}
    for side, own in pictures.items():
        write_png(file(side, 0).with_suffix(".png"), own[0])

    def figure(our_error: float, their_error: float) -> Figure:
        our_times, their_times = ([cost.seconds for cost in costs[side]] for side in (US, rival.title))
        details = {
            "seconds": [median(our_times), median(their_times)],
            "less_error": their_error / our_error,
            "mean": float(np.mean(pictures[US]) / np.mean(pictures[rival.title]) - 1),
        }
        our_products, their_products = [t * our_error for t in our_times], [t * their_error for t in their_times]
        return Figure(name, rival.title, "s × error", our_products, their_products, {"real": details})

    return (
        figure(without_worst(errors[US]), without_worst(errors[rival.title])),
        figure(float(errors[US].mean()), float(errors[rival.title].mean())),
    )


def equal_error(track: Track, folder: Path | None, pixels: int, samples: int) -> list[Row]:
    files, track = scene_files(folder), replace(track, ours_only=False)
    note = f"{len(files)} scenes, {pixels:,} pixels, {samples} samples"
    rows = [Row("Real scenes: time to equal error", 4, floor=2, note=note), Row("Real scenes: with every firefly", 2)]
    with workers(track, ["Mitsuba"], rows[0].absent) as rivals:
        for rival in rivals:
            settings = next(own for own in ("LLVM", "scalar") if own in rival.settings)
            for file in files:
                figures = figures_of(track, file.parent.name, file_job(file, pixels, samples), rival, settings)
                for row, figure in zip(rows, figures, strict=True):
                    row.figures.append(figure)
    return rows
