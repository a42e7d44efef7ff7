"""The contest on a GPU, against Mitsuba with OptiX. Neither side's start-up counts."""

from pathlib import Path

from .path_tracing import stages
from .real_scenes import figures_of, file_job, scene_files
from .results import Row
from .staging import FileJob, Job
from .track import Absent, Command, Cost, Track, output_of
from .worker import workers

OWN_SCENES = ("object", "room", "atrium")


class GpuTrack(Track):
    """Its program is raywright-bench-gpu, which times itself."""

    def cost_of(self, command: Command) -> Cost:
        return Cost(float(output_of(command, self.folder).stdout))


def equal_error(track: GpuTrack, real: Path | None, size: tuple[int, int], samples: int, settings: str) -> list[Row]:
    rows = [Row("On a GPU: time to equal error", 2), Row("On a GPU: with every firefly", 2)]
    absent = rows[0].absent
    jobs: dict[str, Job | FileJob] = {stage.name: Job(stage, size, samples) for stage in stages(track, OWN_SCENES, absent)}
    try:
        jobs |= {file.parent.name: file_job(file, size[0] * size[1], samples) for file in scene_files(real)}
    except Absent as reason:
        absent.append(str(reason))
    rows[0].note = f"{len(jobs)} scenes, {size[0] * size[1]:,} pixels, {samples} samples, Mitsuba on {settings}"
    with workers(track, ["Mitsuba"], absent) as rivals:
        for rival in rivals:
            if settings not in rival.settings:
                absent.append(f"Mitsuba finds no {settings}")
                break
            for name, job in jobs.items():
                for row, figure in zip(rows, figures_of(track, name, job, rival, settings), strict=True):
                    row.figures.append(figure)
    return rows
