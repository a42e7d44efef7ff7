"""What turntables cost, and how much they flicker."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .pictures import Array, levels, mean_square, read_pfm, read_png, tone_mapped
from .results import Figure, Row, against_rivals
from .scenes import PART
from .track import THREADS, US, Absent, Runner, Track, digest, installed, say, take_turns

FLICKER_FRAMES = range(10, 14)
# A pixel belongs to the model or its shadow if it is at least this opaque, out of 255, on a transparent background.
LEAST_ALPHA = 8


def root_mean_product(one: Array, other: Array) -> float:
    return float(np.sqrt(np.mean(one * other)))


@dataclass(frozen=True)
class Turntables:
    track: Track
    size: tuple[int, int]
    reference_samples: int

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

    def frames(self, name: str, extension: str, *options: object, keep: bool = False) -> list[Path]:
        files = [self.track.file(f"animation/{name}/{frame:04}.{extension}") for frame in FLICKER_FRAMES]
        if not (keep and all(file.exists() for file in files)):
            say(f"making frames: {name}")
            span = f"{FLICKER_FRAMES[0]}:{FLICKER_FRAMES[-1]}"
            self.track.cost_of(self.command(f"{name}/####.{extension}", "--frame-range", span, *options))
        return files

    def reference(self, seed: int) -> Array:
        """In levels, but neither rounded nor denoised, so that noise is its only error."""
        name = f"reference-{digest(self.size, self.reference_samples, seed)}"
        files = self.frames(name, "pfm", "--spp", self.reference_samples, "--no-denoise", "--seed", seed, keep=True)
        return np.array([levels(tone_mapped(read_pfm(file))) for file in files])

    def flicker(self) -> list[Row]:
        """The two references' noise is independent, so it averages out of the product of the errors against each."""
        ours = np.array([read_png(file)[..., :3] for file in self.frames("default", "png")])
        cut_out = np.array([read_png(file) for file in self.frames("cut-out", "png", "--background", "transparent")])
        covered = cut_out[..., 3] >= LEAST_ALPHA
        errors = [ours - self.reference(seed) for seed in (1, 2)]
        one, other = (np.diff(error, axis=0)[covered[1:] | covered[:-1]] for error in errors)
        details = {
            "error": root_mean_product(errors[0][covered], errors[1][covered]),
            "flicker_of_a_reference": (mean_square(one - other) / 2) ** 0.5,
            "share_of_pixels": float(covered.mean()),
        }
        figure = Figure("part", "one level in 255", "levels", [root_mean_product(one, other)], [1], details)
        return [Row("Flicker", 1, [figure], is_ceiling=True, note=f"two references of {self.reference_samples} samples")]
