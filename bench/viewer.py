"""Drags the viewer's picture round in headless Chromium, and counts the pictures that the page shows."""

import argparse
import time
from pathlib import Path
from statistics import median

from driver import ROOT, Viewer, chromium, wait_until
from playwright.sync_api import Page
from race.report import table

# The page moves the pressed pointer itself, once for each of the screen's frames, so that the processor goes on
# the viewer and the browser and not on this script.
DRAG = """async (seconds) => {
  const [surface, picture] = ["surface", "picture"].map((id) => document.getElementById(id));
  const loads = [];
  const note = () => loads.push([performance.now(), picture.naturalWidth]);
  picture.addEventListener("load", note);
  const start = performance.now();
  for (let now = start; now < start + 1000 * seconds; now = await new Promise(requestAnimationFrame)) {
    const t = (now - start) / 1000;
    const place = { clientX: 400 + 80 * Math.sin(3 * t), clientY: 300 + 20 * Math.sin(2 * t) };
    surface.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, buttons: 1, ...place }));
  }
  picture.removeEventListener("load", note);
  return loads.map(([time, width]) => [time - start, width]);
}"""


def measure(page: Page, path: Path, seconds: float) -> list[object]:
    start = time.perf_counter()
    with Viewer([path], ROOT) as viewer:
        page.goto(viewer.address)
        page.wait_for_selector("#picture")
        first = time.perf_counter() - start
        wait_until(page, "finished")
        page.mouse.move(400, 300)
        page.mouse.down()
        times, widths = zip(*page.evaluate(DRAG, seconds), strict=True)
        page.mouse.up()
        start = time.perf_counter()
        wait_until(page, "finished")
        settling = time.perf_counter() - start
    gap = max(later - earlier for earlier, later in zip((0, *times), times, strict=False))
    return [path.name, f"{len(times) / seconds:.1f}", f"{gap:.0f}", f"{median(widths):.0f}", f"{first:.2f}", f"{settling:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench viewer", description=__doc__)
    parser.add_argument("inputs", nargs="*", type=Path, default=[ROOT / "examples/impeller.stl", ROOT / "examples/cornell.lua"])
    parser.add_argument("--seconds", type=float, default=5, help="of each drag")
    options = parser.parse_args()
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        # A browser's first page is slow, whatever it is.
        with Viewer([options.inputs[0].absolute(), "--quality", "draft"], ROOT) as viewer:
            page.goto(viewer.address)
            wait_until(page, "finished")
        lines = [measure(page, path.absolute(), options.seconds) for path in options.inputs]
    print(table("Input|Pictures a second:|Longest gap, ms:|Median width:|First picture, s:|Finished after the drag, s:", lines))


if __name__ == "__main__":
    main()
