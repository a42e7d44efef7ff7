"""Timing programs in turn, and remembering what the rivals did."""

import hashlib
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
US = "Raywright"
# Everybody gets the cores that this process may use, so taskset chooses them.
THREADS = len(os.sched_getaffinity(0))
Command = Sequence[object]


class Absent(Exception):
    """A rival or an input cannot be had. The race says why, and goes on without it."""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float = 0
    processor_seconds: float = 0


# Does the run with the given number, which is also its seed.
Runner = Callable[[int], Cost]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def installed(program: str | Path) -> str:
    path = shutil.which(program)
    if not path:
        raise Absent(f"{Path(program).name} is not installed")
    return path


def output_of(command: Command, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        sys.exit(f"error: {' '.join(words)} failed:\n{result.stderr}")
    return result


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:8]


def take_turns(runners: Mapping[str, Runner], runs: int) -> dict[str, list[Cost]]:
    """A slow spell of the machine hits them all."""
    rounds = [{name: runner(run) for name, runner in runners.items()} for run in range(runs)]
    return {name: [costs[name] for costs in rounds] for name in runners}


@dataclass(frozen=True)
class Track:
    """What all contests share."""

    program: Path
    folder: Path
    runs: int
    models: Path | None = None
    ours_only: bool = False

    def model(self, name: str) -> Path:
        if not self.models or not (self.models / name).is_file():
            raise Absent(f"there is no {name} in the folder given by --models")
        return self.models / name

    def file(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def cost_of(self, command: Command) -> Cost:
        """Of the whole process. GNU time starts it, since a child of ours would inherit our own peak memory."""
        peak = self.file("peak")
        start, spent = time.perf_counter(), children_seconds()
        output_of([installed("time"), "--format=%M", f"--output={peak}", *command], self.folder)
        return Cost(time.perf_counter() - start, int(peak.read_text()) / 1024, children_seconds() - spent)

    def runner(self, *command: object) -> Runner:
        return lambda _: self.cost_of(command)

    def remembered(self, key: str, find: Callable[[], Any]) -> Any:
        file = self.file(f"remembered/{key}.json")
        if not file.exists():
            file.write_text(json.dumps(find()))
        return json.loads(file.read_text())

    def race(self, key: str, ours: Runner, rivals: Mapping[str, Runner], least_runs: int = 1) -> dict[str, list[Cost]]:
        """The rivals' costs are stored under the key, and stand in for them when only we run."""
        say(f"racing: {key}")
        store = self.file(f"rivals/{key}.json")
        runs = max(self.runs, least_runs)
        if not self.ours_only:
            costs = take_turns({US: ours, **rivals}, runs)
            store.write_text(json.dumps({name: costs[name] for name in rivals}))
            return costs
        if not store.exists():
            raise Absent(f"the rivals have not yet run {key}")
        stored = {name: [Cost(*cost) for cost in costs] for name, costs in json.loads(store.read_text()).items()}
        return take_turns({US: ours}, runs) | stored
