"""The contests between path tracers: time to equal error, the default picture, and more threads."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .pictures import Array, levels, mean_square, read_pfm, relative_variances, without_worst, worst_region, write_png
from .results import Figure, Row, against_rivals
from .scenes import SCENES, product_shot
from .staging import Job, Stage, set_stage
from .track import THREADS, US, Absent, Cost, Runner, Track, say, take_turns
from .worker import PATH_TRACERS, Worker, workers

# OSPRay has no more than this many independent pictures to give.
MOST_SEEDS = 4
REFERENCE_SEED = 100
THREADED_SCENES = ("room", "terrace")


@dataclass(frozen=True)
class Effort:
    scenes: list[str]
    size: tuple[int, int]
    samples: int
    # Of the default picture.
    full_size: tuple[int, int]


class Heat:
    """One job, as every renderer does it with one seed after another."""

    def __init__(self, track: Track, job: Job) -> None:
        self.track, self.job = track, job
        self.key = f"{job.stage.name}-{job.size[0]}x{job.size[1]}-{job.samples}-{job.stage.fingerprint()}"

    def file(self, renderer: str, seed: int) -> Path:
        return self.track.file(f"pictures/{self.key}/{renderer.split()[0].lower()}-{seed}.pfm")

    def ours(self, seed: int) -> Cost:
        return self.track.cost_of(replace(self.job, seed=seed).our_command(self.track.program, self.file(US, seed)))

    def theirs(self, worker: Worker, settings: str) -> Runner:
        return lambda seed: worker.render(replace(self.job, seed=seed), settings, self.file(worker.name, seed))

    def pictures(self, renderer: str, runs: int) -> list[Array]:
        """The first is also left as a PNG, to be looked at."""
        pictures = [read_pfm(self.file(renderer, seed)) for seed in range(min(runs, MOST_SEEDS))]
        write_png(self.file(renderer, 0).with_suffix(".png"), pictures[0])
        return pictures

    def converged(self, renderer: str, times: int, worker: Worker | None = None) -> Array:
        """With that many times the samples. It is made once, and kept."""
        job = replace(self.job, samples=self.job.samples * times, seed=REFERENCE_SEED)
        file = self.track.file(f"references/{self.key}-{renderer.split()[0].lower()}.pfm")
        if not file.exists():
            say(f"making {file.name}")
            if worker:
                worker.render(job, worker.settings[0], file)
            else:
                self.track.cost_of(job.our_command(self.track.program, file))
        return read_pfm(file)


def best_settings(track: Track, job: Job, worker: Worker) -> str:
    """Each is tried once on a quarter of the pixels, and the one that reaches a given error soonest is remembered."""
    trial = Heat(track, replace(job, size=(job.size[0] // 2, job.size[1] // 2)))

    def score(settings: str) -> float:
        say(f"trying {worker.title}, {settings}, on {job.stage.name}")
        seconds = min(cost.seconds for cost in map(trial.theirs(worker, settings), range(2)))
        pictures = trial.pictures(worker.name, 2)
        return seconds * float(relative_variances(pictures, np.mean(pictures, axis=0)).mean())

    candidates = [settings for settings in worker.settings if settings not in ("denoised", "CUDA")]
    scores = track.remembered(f"{trial.key}-{worker.title}", lambda: {settings: score(settings) for settings in candidates})
    return str(min(scores, key=scores.get))


def equal_error_figures(track: Track, job: Job, rivals: list[Worker]) -> list[Figure]:
    heat = Heat(track, job)
    reference = heat.converged(US, 4)
    runners = {}
    for worker in rivals:
        settings = best_settings(track, job, worker)
        runners[f"{worker.title} ({settings})"] = heat.theirs(worker, settings)
        worker.warm_up(job, settings)
    found = {}
    for name, costs in track.race(heat.key, heat.ours, runners, least_runs=2).items():
        pictures = heat.pictures(name, len(costs))
        found[name] = {
            "seconds": [cost.seconds for cost in costs],
            "error": without_worst(relative_variances(pictures, reference)),
            "mean": float(np.mean(pictures) / reference.mean() - 1),
            "worst_region": worst_region(np.mean(pictures, axis=0), reference),
        }
    return [
        Figure(job.stage.name, name, "s × error", product(found[US]), product(theirs), {"ours": found[US], "theirs": theirs})
        for name, theirs in found.items()
        if name != US
    ]


def product(found: dict[str, Any]) -> list[float]:
    return [seconds * found["error"] for seconds in found["seconds"]]


def stages(track: Track, names: Iterable[str], absent: list[str]) -> list[Stage]:
    ready = []
    for name in names:
        try:
            ready.append(set_stage(track, name, SCENES[name](track)))
        except Absent as reason:
            absent.append(f"{name}: {reason}")
    return ready


def equal_error(track: Track, effort: Effort) -> list[Row]:
    row = Row(
        "Our own scenes: time to equal error", 2.5, floor=1.5, note="{}x{}, {} samples".format(*effort.size, effort.samples)
    )
    with workers(track, list(PATH_TRACERS), row.absent) as rivals:
        for stage in stages(track, effort.scenes, row.absent):
            row.figures += equal_error_figures(track, Job(stage, effort.size, effort.samples), rivals)
    row.note += f", {len(row.closest())} of {len(SCENES)} scenes"
    return [row]


def default_picture(track: Track, effort: Effort) -> list[Row]:
    """Each is held against its own converged picture, as their pixel filters and plastics differ."""
    heat = Heat(track, Job(set_stage(track, "part", product_shot(track)), effort.full_size, 16, denoised=True))
    absent: list[str] = []
    with workers(track, ["Cycles"], absent) as rivals:
        if absent or not all("denoised" in worker.settings for worker in rivals):
            raise Absent(absent[0] if absent else "this Cycles has no denoiser")
        for worker in rivals:
            heat.converged(worker.name, 16, worker)
            worker.warm_up(heat.job, "denoised")
        costs = track.race(heat.key, heat.ours, {worker.title: heat.theirs(worker, "denoised") for worker in rivals})
    distances = {}
    for name, runs in costs.items():
        converged = levels(heat.converged(name, 16))
        distances[name] = [mean_square(levels(picture) - converged) ** 0.5 for picture in heat.pictures(name, len(runs))]
    ours = distances.pop(US)
    return [
        Row("Denoised picture: time", 4, against_rivals("part", costs), note="{}x{}, 16 samples".format(*effort.full_size)),
        Row("Denoised picture: error", 1, [Figure("part", name, "levels", ours, theirs) for name, theirs in distances.items()]),
    ]


def two_threads(track: Track, effort: Effort) -> list[Row]:
    if THREADS < 2:
        raise Absent("there is only one core")
    row = Row("Two threads", 1.9)
    for stage in stages(track, THREADED_SCENES, row.absent):
        say(f"racing: threads, {stage.name}")
        command = Job(stage, effort.size, effort.samples).our_command(track.program, track.file("threads.pfm"))
        runner = partial(track.runner, *command, "--threads")
        row.figures += against_rivals(stage.name, take_turns({US: runner(2), "one thread": runner(1)}, track.runs))
    for figure in row.figures:
        # By Amdahl's law.
        figure.details["serial_fraction"] = 2 / figure.ratio - 1
    if row.figures:
        row.note = f"serial fraction {2 / row.ratio - 1:.1%}"
    return [row]
