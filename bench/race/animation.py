"""What turntables cost, and how much they flicker."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .pictures import Array, mean_square, read_png
from .results import Figure, Row, against_rivals
from .scenes import PART
from .track import THREADS, US, Absent, Runner, Track, digest, installed, say, take_turns

FLICKER_FRAMES = range(10, 14)
# A pixel belongs to the model or its shadow if it is at least this opaque, out of 255, on a transparent background.
LEAST_ALPHA = 8


@dataclass(frozen=True)
class Turntables:
    track: Track
    size: tuple[int, int]
    converged_samples: int

    def command(
        self, output: str, *options: object, size: tuple[int, int] | None = None, verb: str = "turntable"
    ) -> list[object]:
        pixels = "{}x{}".format(*size or self.size)
        return [
            self.track.program,
            verb,
            self.track.model(PART),
            "--size",
            pixels,
            *options,
            "-o",
            self.track.file(f"animation/{output}"),
        ]

    def runner(self, command: list[object]) -> Runner:
        return self.track.runner(*command)

    def in_stills(self, quality: str, most: float) -> list[Row]:
        say(f"racing: {quality} turntable")
        still = self.runner(self.command("still.png", verb="render"))
        turntable = self.runner(self.command(f"{quality}.mp4", "--quality", quality))
        figures = against_rivals("part", take_turns({US: turntable, "default still": still}, self.track.runs))
        return [Row(f"Turntable, `{quality}`", most, figures, is_ceiling=True, note="{}x{}, 120 frames".format(*self.size))]

    def memory(self) -> list[Row]:
        """Frames are written, not a video, so that the memory is ours and not ffmpeg's."""
        say("racing: memory")
        many, few = (
            self.runner(self.command("small/####.png", "--frames", frames, "--quality", "draft", size=(64, 36)))
            for frames in (1000, 100)
        )
        figures = against_rivals("part", take_turns({US: many, "100 frames": few}, self.track.runs), "MiB")
        return [Row("Memory for 1,000 frames", 1.05, figures, is_ceiling=True, note="64x36, draft")]

    def ranks(self) -> list[Row]:
        if THREADS < 2:
            raise Absent("there is only one core")
        say("racing: ranks")
        mpirun = [installed("mpirun"), "--oversubscribe", *["--allow-run-as-root"] * (os.geteuid() == 0), "-n"]
        command = self.command("ranks/##.png", "--frames", 24, "--threads", 1, size=(self.size[0] // 2, self.size[1] // 2))
        costs = take_turns(
            {US: self.runner([*mpirun, 2, *command]), "one rank": self.runner([*mpirun, 1, *command])}, self.track.runs
        )
        return [Row("Two ranks of one thread", 1.8, against_rivals("part", costs), note="24 frames, half as wide")]

    def frames(self, name: str, *options: object, keep: bool = False) -> Array:
        files: list[Path] = [self.track.file(f"animation/{name}/{frame:04}.png") for frame in FLICKER_FRAMES]
        if not (keep and all(file.exists() for file in files)):
            say(f"making frames: {name}")
            span = f"{FLICKER_FRAMES[0]}:{FLICKER_FRAMES[-1]}"
            self.track.cost_of(self.command(f"{name}/####.png", "--frame-range", span, *options))
        return np.array([read_png(file) for file in files])

    def flicker(self) -> list[Row]:
        name = f"converged-{digest(self.size, self.converged_samples)}"
        converged = self.frames(name, "--spp", self.converged_samples, "--seed", 1, keep=True)
        errors = (self.frames("default") - converged)[..., :3]
        covered = self.frames("cut-out", "--background", "transparent")[..., 3] >= LEAST_ALPHA
        changes = np.diff(errors, axis=0)[covered[1:] | covered[:-1]]
        details = {"error": mean_square(errors[covered]) ** 0.5, "share_of_pixels": float(covered.mean())}
        figure = Figure("part", "one level in 255", "levels", [mean_square(changes) ** 0.5], [1], details)
        return [Row("Flicker", 1, [figure], is_ceiling=True, note=f"against {self.converged_samples} samples")]
