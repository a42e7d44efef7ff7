"""Rows as Markdown tables and as a chart, and their place in the manual."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from .results import Figure, Row
from .track import ROOT, THREADS, US

MANUAL = ROOT / "docs/performance.md"


def table(columns: str, lines: Iterable[Sequence[object]]) -> str:
    """Columns are parted by |, and one that ends in a colon is set to the right."""
    names = columns.split("|")
    rule = "".join("|--:" if name.endswith(":") else "|---" for name in names) + "|"
    head, *body = ("| " + " | ".join(map(str, line)) + " |" for line in [[name.rstrip(":") for name in names], *lines])
    return "\n".join([head, rule, *body])


def summary(rows: list[Row]) -> str:
    def line(row: Row) -> list[str]:
        title = f"{row.title} ({row.note})" if row.note else row.title
        rivals = ", ".join(dict.fromkeys(figure.rival.split(" (")[0] for figure in row.closest()))
        target = f"{'at most ' * row.is_ceiling}{row.target:g}" + f"; {row.floor:g} on each scene" * bool(row.floor)
        return [title, rivals, f"**{row.ratio:.2f}**", "{:.2f} to {:.2f}".format(*row.spread), target, "yes" if row.met else "no"]

    return table("Measure|Against|Ratio:|Spread:|Target:|Met", map(line, rows))


def by_scene(rows: list[Row]) -> str:
    """A ratio for each scene and measure, where a measure has several scenes."""
    tables = []
    plain = [row for row in rows if len(row.figures) > 1 and not row.figures[0].details.keys() & {"theirs", "real"}]
    for scenes, alike in groupby(plain, lambda row: [figure.scene for figure in row.figures]):
        columns = list(alike)
        lines = ([scene, *(f"{row.shown(row.figures[i].ratio):.2f}" for row in columns)] for i, scene in enumerate(scenes))
        tables.append(table("|".join(["Scene", *(f"{row.title}:" for row in columns)]), lines))
    return "\n\n".join(tables)


def real_scenes(rows: list[Row]) -> str:
    def line(trimmed: Figure, whole: Figure) -> list[str]:
        found = trimmed.details["real"]
        values = [*found["seconds"], found["less_error"], trimmed.ratio, whole.ratio]
        return [trimmed.scene, *(f"{value:.2f}" for value in values), f"{found['mean']:+.1%}"]

    both = [row.figures for row in rows if "real" in row.figures[0].details]
    columns = f"Scene|{US}, s:|Mitsuba, s:|Less error:|Ratio:|With fireflies:|Mean:"
    return table(columns, map(line, *both)) if both else ""


def errors(rows: list[Row]) -> str:
    """Against each rival, on each of our own scenes."""
    figures = [figure for row in rows for figure in row.figures if "theirs" in figure.details]
    cells: dict[str, dict[str, str]] = {}
    for figure in figures:
        cells.setdefault(figure.scene, {})[figure.rival.split()[0]] = f"{figure.ratio:.2f}"
    rivals = list(dict.fromkeys(rival for own in cells.values() for rival in own))
    lines = ([scene, *(own.get(rival, "") for rival in rivals)] for scene, own in cells.items())
    return table("|".join(["Scene", *(f"{rival}:" for rival in rivals)]), lines) if cells else ""


def machine() -> str:
    processor = Path("/proc/cpuinfo").read_text()
    name, family, model = (re.search(rf"^{key}\s*: (.*)", processor, re.M) for key in ("model name", "cpu family", "model"))
    # A virtual machine often hides the name, and generations differ by half.
    kind = f" (family {family[1]}, model {model[1]})" if family and model else ""
    width = ", with AVX-512" * ("avx512f" in processor)
    return f"{THREADS} threads of {name[1] if name else 'an unnamed processor'}{kind}{width}"


def markdown(rows: list[Row]) -> str:
    measured = [row for row in rows if row.figures]
    absent = "\n".join(f'- Missing from "{row.title}": {reason}.' for row in rows for reason in row.absent)
    parts = [summary(measured) if measured else "", absent, real_scenes(measured), errors(measured), by_scene(measured)]
    return "\n\n".join(part for part in parts if part)


def chart(rows: list[Row]) -> str:
    """Bars start from a ratio of 1 on a logarithmic scale, so that a loss is as long as the same gain."""
    left, width, pitch, top = 250, 500, 26, 44
    ratios = [ratio for row in rows for ratio in (*row.spread, row.ratio, row.target)]
    low, high = math.floor(math.log2(min(0.5, *ratios))), math.ceil(math.log2(max(2, *ratios)))
    bottom = top + pitch * len(rows)

    def x(ratio: float) -> float:
        return round(left + width * (math.log2(ratio) - low) / (high - low), 1)

    def text(at: float, y: float, words: str, anchor: str) -> str:
        return f'<text x="{at}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {left + width + 70} {bottom + 30}"',
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 22, f"How many times better {US} does. Lines are spreads, and diamonds are targets.", "start"),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x(tick)} {top}V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>')
        parts.append(text(x(tick), bottom + 18, f"{tick:g}", "middle"))
    for index, row in enumerate(rows):
        y = top + pitch * index + pitch // 2
        parts += [
            text(left - 10, y + 4, row.title.replace("`", ""), "end"),
            f'<path d="M{x(1)} {y}H{x(row.ratio)}" stroke-width="16" stroke="{"#4a90d9" if row.ratio >= 1 else "#e8843c"}"/>',
            f'<path d="M{x(row.spread[0])} {y}H{x(row.spread[1])}" stroke="#222"/>',
            f'<path d="M{x(row.target)} {y - 5}l5 5l-5 5l-5 -5z" fill="white" stroke="#222"/>',
            text(left + width + 60, y + 4, f"{row.ratio:.2f}", "end"),
        ]
    return "\n".join([*parts, "</svg>\n"])


def publish(name: str, rows: list[Row], with_chart: bool) -> None:
    """Rewrites what lies between the manual's marks of that name, if anything was measured."""
    if not any(row.figures for row in rows):
        return
    if stale := [row.title for row in rows if not row.alternated]:
        sys.exit(f"error: run these again without --ours-only before publishing: {', '.join(stale)}")
    opening, closing = f"<!-- {name} -->", f"<!-- end of {name} -->"
    before, _, rest = MANUAL.read_text().partition(opening)
    _, marked, after = rest.partition(closing)
    if not marked:
        sys.exit(f"error: {MANUAL} lacks {opening} and {closing}")
    parts = [f"Measured on {machine()}.", markdown(rows)]
    if with_chart:
        (MANUAL.parent / f"images/{name}.svg").write_text(chart([row for row in rows if row.figures]))
        parts.insert(1, f"![The ratios of the table below](images/{name}.svg)")
    MANUAL.write_text(before + "\n\n".join([opening, *parts, closing]) + after)
