"""The viewer as a user meets it, in a real browser."""

import io
import os
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from driver import PATIENCE_SECONDS, PROGRAM, ROOT, Viewer, wait_until
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Page, expect

View = Callable[..., Viewer]
Pixels = NDArray[np.int_]

IMPELLER = ROOT / "examples/impeller.stl"
RED, GREEN, BLUE = "{1, 0, 0}", "{0, 1, 0}", "{0, 0, 1}"
# Its time goes inside one call of Lua's library, which nothing can interrupt.
STUCK = "print(('a'):rep(60):find(('a*'):rep(40) .. 'b'))"


def ball(color: str, center: str = "{0, 0, 0}") -> str:
    """It glows in the dark, so every pixel that is not black is the ball."""
    return f"""rw.scene{{ camera = rw.camera{{ from = {{0, 0, 10}}, to = {{0, 0, 0}} }},
      rw.sphere{{ center = {center}, radius = 0.5, material = rw.diffuse{{ color = 0, emission = {color} }} }} }}"""


def pixels_of(png: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def shown(page: Page) -> Pixels:
    """What is on the screen, once the picture is finished."""
    wait_until(page, "finished")
    return pixels_of(page.locator("#picture").screenshot())


def spot(page: Page) -> tuple[float, float, float]:
    """The ball's middle on the page, and its radius."""
    rows, columns = np.nonzero(shown(page).max(axis=2) > 128)
    box = page.locator("#picture").bounding_box()
    assert box
    return box["x"] + columns.mean(), box["y"] + rows.mean(), float(np.sqrt(len(rows) / np.pi))


def expect_colour(page: Page, channel: int) -> None:
    """Waits for the picture's middle to be red, green or blue."""
    is_there = """async ([channel, deadline]) => {
      const canvas = new OffscreenCanvas(9, 9).getContext("2d");
      for (const start = Date.now(); Date.now() < start + deadline; await new Promise(requestAnimationFrame)) {
        canvas.drawImage(document.getElementById("picture"), 0, 0, 9, 9);
        const levels = canvas.getImageData(4, 4, 1, 1).data.slice(0, 3);
        if (levels.every((level, i) => level > 128 === (i === channel))) return true;
      }
    }"""
    assert page.evaluate(is_there, [channel, 1000 * PATIENCE_SECONDS])


def drag(page: Page, x: float, y: float) -> None:
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(300 + x, 300 + y, steps=3)
    page.mouse.up()


def open_scene(page: Page, view: View, file: Path, source: str, *options: str) -> Viewer:
    file.write_text(source)
    viewer = view(file.name, "--quality", "draft", *options)
    page.goto(viewer.address)
    return viewer


def assert_command_makes_saved_picture(page: Page, folder: Path) -> str:
    """Pastes the command into a shell, in another folder than the viewer's."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Save picture").click()
    page.get_by_role("button", name="Copy command").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    command: str = page.evaluate("navigator.clipboard.readText()")
    elsewhere = folder / "elsewhere"
    elsewhere.mkdir()
    environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-c", command], cwd=elsewhere, env=environment, check=True, timeout=PATIENCE_SECONDS)
    (made,) = elsewhere.iterdir()
    assert (pixels_of(made.read_bytes()) == pixels_of(download.value.path().read_bytes())).all()
    return command


def test_every_control_changes_the_picture_and_the_command_makes_it_again(page: Page, view: View, tmp_path: Path) -> None:
    model = tmp_path / os.fsdecode(b"-it's $HOME `x` #1 \xe9.stl")
    model.write_bytes(IMPELLER.read_bytes())
    for name, sky in {"red sky.pfm": (9, 1, 1), "blue sky.pfm": (1, 1, 9)}.items():
        (tmp_path / name).write_bytes(b"PF\n1 1\n-1\n" + struct.pack("<3f", *sky))
    page.goto(view(f"./{model.name}", "--environment", "red sky.pfm", "--environment", "blue sky.pfm").address)
    changes: list[Callable[[], object]] = [
        lambda: drag(page, 90, 20),
        lambda: page.locator("#surface").press("Shift+ArrowLeft"),
        lambda: page.locator("#surface").press("+"),
        lambda: page.get_by_label("Environment").select_option("Sunset"),
        lambda: page.get_by_label("Environment").select_option("red sky.pfm"),
        lambda: page.get_by_label("Material", exact=True).select_option("Steel"),
        lambda: page.get_by_label("Finish", exact=True).select_option("Matte"),
        lambda: page.get_by_label("Section").select_option("x"),
        lambda: page.get_by_label("Edges").check(),
        lambda: page.get_by_label("Orthographic").check(),
        lambda: page.get_by_label("Green").click(),
        lambda: page.get_by_label("Exposure").fill("1"),
        lambda: page.get_by_label("Background").select_option("Black"),
        lambda: page.get_by_label("Method").select_option("Whitted"),
    ]
    before = shown(page)
    for number, change in enumerate(changes):
        change()
        after = shown(page)
        assert np.abs(after - before).mean() > 0.5, f"change {number}"
        before = after
    page.get_by_label("Method").select_option("Path tracing")
    assert_command_makes_saved_picture(page, tmp_path)


def test_the_picture_follows_the_mouse(page: Page, view: View, tmp_path: Path) -> None:
    open_scene(page, view, tmp_path / "ball.lua", "return " + ball(RED, "{1, 0, 0}"))
    x, y, radius = start = spot(page)
    page.keyboard.down("Shift")
    drag(page, -60, 40)
    page.keyboard.up("Shift")
    assert spot(page) == pytest.approx((x - 60, y + 40, radius), abs=2)
    page.mouse.move(x - 60, y + 40)
    page.mouse.wheel(0, -462)
    expect(page.locator("#command")).to_contain_text("--zoom 2")
    assert spot(page) == pytest.approx((x - 60, y + 40, 2 * radius), abs=3)
    page.get_by_role("button", name="Reset view").click()
    assert spot(page) == start
    # The side that faces the eye goes with the hand, so a quarter turn to the left brings the ball to the front.
    drag(page, -225, 0)
    assert spot(page) == pytest.approx((340, y, radius * 10 / 9), abs=2)


def test_fingers_orbit_pan_and_zoom_on_a_phone(page: Page, view: View, tmp_path: Path) -> None:
    page.set_viewport_size({"width": 360, "height": 700})
    open_scene(page, view, tmp_path / "ball.lua", "return " + ball(RED))
    x, y, radius = spot(page)
    screen = page.context.new_cdp_session(page)

    def touch(*moments: list[tuple[float, float]]) -> None:
        for kind, fingers in zip(("touchStart", "touchMove", "touchEnd"), (*moments, []), strict=True):
            points = [{"x": place[0], "y": place[1], "id": i} for i, place in enumerate(fingers)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch([(x - 40, y), (x + 40, y)], [(x - 50, y + 20), (x + 110, y + 20)])
    expect(page.locator("#command")).to_contain_text("--zoom 2")
    assert spot(page) == pytest.approx((x + 30, y + 20, 2 * radius), abs=3)
    touch([(x, y)], [(x + 50, y)])
    expect(page.locator("#command")).to_contain_text("--orbit=-20,0")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.get_by_role("button", name="Save picture")).to_be_in_viewport(ratio=1)


def test_an_animation_has_a_slider(page: Page, view: View, tmp_path: Path) -> None:
    frame = ball(f"t < 1 and {RED} or {GREEN}")
    source = f"return rw.animation{{ seconds = 2, fps = 5, function(t) assert(t ~= 0.4, 'not now') return {frame} end }}"
    open_scene(page, view, tmp_path / "lights.lua", source)
    expect_colour(page, 0)
    page.get_by_label("Time").fill("2")
    expect(page.get_by_role("alert")).to_contain_text("not now")
    page.get_by_label("Time").fill("7")
    expect_colour(page, 1)
    expect(page.locator("#time")).to_have_text("1.40 / 2.00 s")
    expect(page.locator("#error")).to_be_hidden()
    drag(page, 30, 30)
    assert "--frame-range 7" in assert_command_makes_saved_picture(page, tmp_path)
    page.get_by_label("Play").click()
    expect(page.get_by_label("Time")).not_to_have_value("7")


def test_saving_renders_again_and_an_error_keeps_the_last_picture(page: Page, view: View, tmp_path: Path) -> None:
    scene, paint = tmp_path / "<img src=x> & co.lua", tmp_path / "paint.lua"
    open_scene(page, view, scene, "return " + ball("require 'paint'"))
    expect(page.get_by_role("alert")).to_contain_text("paint")
    paint.write_text("return " + RED)
    expect_colour(page, 0)
    expect(page.locator("#timeline")).to_be_hidden()

    (tmp_path / "new").write_text("return " + GREEN)
    (tmp_path / "new").rename(paint)
    expect_colour(page, 1)

    scene.write_text("\nerror '<b>bold</b>'")
    expect(page.locator("#error-text")).to_have_text(f"{scene.name}:2: <b>bold</b>")
    expect(page.get_by_role("heading", level=1)).to_have_text(scene.name)
    expect(page.locator("h1 *, #error-text *, #command img")).to_have_count(0)
    expect_colour(page, 1)

    with scene.open("w") as halves:
        print("return rw.scene{ --", file=halves, flush=True)
        expect(page.get_by_role("alert")).to_contain_text("<eof>")
        expect_colour(page, 1)
        halves.write(ball(BLUE).removeprefix("rw.scene{"))
    expect_colour(page, 2)
    expect(page.locator("#error")).to_be_hidden()


def test_scripts_that_never_end_leave_nothing_running(page: Page, view: View, tmp_path: Path) -> None:
    scene = tmp_path / "ball.lua"
    viewer = open_scene(page, view, scene, "return " + ball(RED), "--script-seconds", "1000")
    _, _, radius = spot(page)
    seen = set(viewer.workers())
    for _ in range(4):
        scene.write_text(STUCK)
        for _ in range(20 * PATIENCE_SECONDS):
            if fresh := set(viewer.workers()) - seen:
                break
            page.wait_for_timeout(50)
        assert fresh and len(viewer.workers()) <= 2
        seen |= fresh
    page.locator("#surface").press("+")
    scene.write_text("return " + ball(GREEN))
    expect_colour(page, 1)
    assert spot(page)[2] == pytest.approx(1.2 * radius, abs=2)
    assert len(viewer.workers()) == 1

    viewer.process.terminate()
    expect(page.get_by_role("alert")).to_contain_text("The viewer does not answer")
    expect_colour(page, 1)


def test_a_change_cuts_an_endless_render_short(page: Page, view: View, tmp_path: Path) -> None:
    open_scene(page, view, tmp_path / "ball.lua", "return " + ball(RED, "{2, 0, 0}"), "--time", "1e6")
    wait_until(page, "refining")
    drag(page, -225, 0)
    expect_colour(page, 0)


def test_the_page_comes_back_after_losing_its_line(page: Page, view: View) -> None:
    page.goto(view(IMPELLER, "--size", "64x48").address)
    expect(page.locator("#status")).to_have_text("64 × 48")
    page.route("**/state*", lambda route: route.abort())
    page.locator("#surface").press("+")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute("**/state*")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Reset view").click()
    expect(page.get_by_role("button", name="Reset view")).to_be_disabled()


def test_parts_are_picked_recoloured_and_hidden(page: Page, view: View, tmp_path: Path) -> None:
    odd = "<img src=x onerror=alert(1)> a*=b"
    scene = f"""return rw.scene{{ camera = rw.camera{{ from = {{0, 0, 10}}, to = {{0, 0, 0}} }}, rw.environment{{ color = 1 }},
      rw.sphere{{ name = "{odd}", material = rw.diffuse{{ color = {RED} }} }},
      rw.sphere{{ name = "behind", center = {{0, 0, -4}}, material = rw.diffuse{{ color = {BLUE} }} }} }}"""
    open_scene(page, view, tmp_path / "parts.lua", scene)
    expect_colour(page, 0)
    expect(page.locator("#part-list button")).to_have_text([odd, "behind"])
    expect(page.locator("#part-list img")).to_have_count(0)

    page.get_by_role("button", name=odd).click()
    page.get_by_label("The part's colour").fill("#00ff00")
    expect_colour(page, 1)
    page.get_by_label(f"Show {odd}").uncheck()
    expect_colour(page, 2)
    expect(page.locator("#command")).to_contain_text("--hide")
    page.get_by_label(f"Show {odd}").check()
    expect_colour(page, 1)
    page.get_by_role("button", name="Reset", exact=True).click()
    expect_colour(page, 0)
