"""How the program's own time and memory grow with the job."""

import json
import math
import subprocess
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


def studio(model: Path, track: Track) -> None:
    """The layers are a hundredth of the model's size, so that they show."""
    size = max(json.loads(subprocess.check_output([track.program, "info", model, "--json"]))["size"])
    render = [track.program, "render", model, "-o", "out.png"]
    options = ["--edges", "--section x", f"--layers {size / 100:.3g}", "--pass color,albedo,normal,depth,mask,id,position"]
    options.append("--views front,top,right,iso")
    race(model.name, {"default": render} | {option: [*render, *option.split()] for option in options}, track)


def batch(track: Track) -> None:
    """The parts are stars of 3 to 100 points, as small drafts. A tenth of them shows whether memory is flat."""
    for number in range(1000):
        count = 2 * (3 + number % 98)
        rim = [((1 + i % 2) * math.cos(math.tau * i / count), (1 + i % 2) * math.sin(math.tau * i / count)) for i in range(count)]
        lines = [f"v {x} {y} {z}" for y in (0, 0.3 + number / 1000) for x, z in rim]
        lines += [f"f {i + 1} {i + 1 + count} {(i + 1) % count + 1 + count} {(i + 1) % count + 1}" for i in range(count)]
        lines += ["f " + " ".join(map(str, corners)) for corners in (range(1, count + 1), range(2 * count, count, -1))]
        track.file(f"parts/{number // 100}/{number}.obj").write_text("\n".join(lines) + "\n")
    for side in (128, 256):
        options = ["--size", f"{side}x{side}", "--quality", "draft", "-o", "pictures/"]
        commands: dict[str, Command] = {
            "1,000 runs": ["find", "parts", "-type", "f", "-exec", track.program, "render", "{}", *options, ";"],
            "one folder": [track.program, "render", "parts", *options],
            "100 of them": [track.program, "render", "parts/0", *options],
        }
        race(f"{side} pixels", commands, track)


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
