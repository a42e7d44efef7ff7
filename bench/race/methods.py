"""How the program's own time and memory grow with the job."""

from pathlib import Path
from statistics import median

from .report import table
from .track import ROOT, Command, Track, take_turns


def race(title: str, commands: dict[str, Command], track: Track) -> None:
    """Ratios are to the first."""
    lines, first = [], None
    for name, costs in take_turns({name: track.runner(*command) for name, command in commands.items()}, track.runs).items():
        times = [cost.seconds for cost in costs]
        seconds, peak = median(times), max(cost.mebibytes for cost in costs)
        first = first or (seconds, peak)
        spread = f"{min(times):.2f} to {max(times):.2f}"
        lines.append([name, f"{seconds:.2f}", spread, f"{seconds / first[0]:.2f}", f"{peak:.0f}", f"{peak / first[1]:.2f}"])
    print(table(f"{title}|Median, s:|Range, s:|Ratio:|Peak, MiB:|Ratio:", lines), end="\n\n", flush=True)


def picture(model: Path, track: Track) -> None:
    render = [track.program, "render", model, "-o", "out.png"]
    race(model.name, {"default": render, "draft": [*render, "--quality", "draft"]}, track)


def radiosity(track: Track) -> None:
    """The picture is tiny, so that the solution is all that counts."""
    render = [track.program, "render", ROOT / "examples/cornell.lua", "--method", "radiosity", "--size", "32x32", "--raw"]
    race("patches", {f"{n:,}": [*render, "--quality", "draft", "--patches", n] for n in (100_000, 1_000_000)}, track)


def lamps(track: Track) -> None:
    """The same 10,000 beads hang over a floor, and some of them glow."""
    commands: dict[str, Command] = {}
    for count in (10, 10_000):
        track.file(f"{count}.lua").write_text(f"""
          local beads, dull, lit = {{}}, rw.diffuse{{}}, rw.diffuse{{emission = 2e5 / {count}}}
          for i = 1, 10000 do
            beads[i] = rw.sphere{{center = {{math.random() * 20 - 10, 1 + math.random() * 2, math.random() * 20 - 10}},
              radius = 0.02, material = i <= {count} and lit or dull}}
          end
          return rw.scene{{camera = rw.camera{{from = {{0, 5, 14}}, to = {{0, 0, 0}}}},
            beads, rw.disk{{radius = 30}}, rw.sphere{{center = {{0, 1, 0}}}}}}""")
        commands[f"{count:,}"] = [track.program, "render", f"{count}.lua", "--size", "480x270", "--spp", 16, "--raw"]
    race("lamps", commands, track)
