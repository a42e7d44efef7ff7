"""Pictures, passes and videos, against the program's and against closed forms."""

import json
import pickle
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, IMPELLER, QUICK, cube, program
from PIL import Image

import raywright as rw

GEARBOX = EXAMPLES / "gearbox.lua"


def pixels(path):
    return np.asarray(Image.open(path).convert("RGBA"))


@pytest.mark.parametrize(
    ("scene", "options", "words"),
    [
        (IMPELLER, {}, ""),
        (
            IMPELLER,
            {"material": "steel", "view": (30, 20), "background": "transparent"},
            "--material steel --view 30,20 --background transparent",
        ),
        (IMPELLER, {"color": "orange", "ground": False, "method": "whitted"}, "--color orange --no-ground --method whitted"),
        (IMPELLER, {"no_ground": True, "from_": np.array([90, 60, 70])}, "--no-ground --from 90,60,70"),
        (
            GEARBOX,
            {"part": {"lid": "glass"}, "hide": "screw*", "quality": "draft"},
            "--part lid=glass --hide screw* --quality draft",
        ),
        (
            EXAMPLES / "bearing.step",
            {"views": ["front", "top"], "ortho": True, "edges": True},
            "--views front,top --ortho --edges",
        ),
    ],
)
def test_a_picture_is_the_programs(scene, options, words):
    program("render", scene, "--size", "64x48", "-o", "theirs.png", *words.split())
    picture = rw.render(scene, size=(64, 48), **options)
    picture.save("ours.png")
    assert np.array_equal(picture.srgb, pixels("theirs.png"))
    assert np.array_equal(picture.srgb, pixels("ours.png"))


def test_reports_are_the_programs():
    for command, report in ("info", rw.load(GEARBOX).info(hide="lid")), ("measure", rw.measure(IMPELLER, error=0.01, seed=3)):
        words = [GEARBOX, "--hide", "lid"] if command == "info" else [IMPELLER, "--error", "0.01", "--seed", "3"]
        assert report == json.loads(program(command, "--json", *words))


def test_a_ball_in_a_furnace_shows_its_albedo():
    ball = rw.sphere(material=rw.diffuse(color=(0.25, 0.5, 1)))
    scene = rw.scene(ball, rw.environment(color=2), camera=rw.camera(from_=(0, 0, 4), fov=10))
    linear = rw.render(scene, size=(16, 16), raw=True, spp=256).linear
    assert linear.mean(axis=(0, 1)) == pytest.approx([0.5, 1, 2, 1], rel=0.01)


def test_depth_and_the_cameras_matrices_lead_back_to_the_surface():
    scene = rw.studio(rw.sphere(center=(1, 2, 3), name="ball"), cube(name="cube"), up="z")
    picture = rw.render(scene, passes=["depth", "id", "mask", "normal", "position"], **QUICK)
    passes, camera = picture.passes, picture.camera
    rows, columns = np.nonzero(passes["id"] == picture.parts["ball"])
    assert len(rows) > 50 and set(np.unique(passes["id"])) == {0, 1, 2}
    ahead = np.linalg.solve(camera.intrinsics, [columns, rows, np.ones(len(rows))])
    ahead *= passes["depth"][rows, columns] / np.linalg.norm(ahead, axis=0)
    points = np.linalg.solve(camera.world_to_camera, np.vstack([ahead, np.ones(len(rows))]))[:3].T
    assert np.allclose(np.linalg.norm(points - (1, 2, 3), axis=1), 1, atol=1e-4)
    assert np.allclose(points, passes["position"][rows, columns], atol=1e-4)
    assert passes["mask"].shape == (36, 48) and passes["normal"].shape == (36, 48, 3)


def test_a_picture_survives_pickling_and_saves_its_passes():
    picture = rw.render(GEARBOX, passes="id", background="transparent", **QUICK)
    copy = pickle.loads(pickle.dumps(picture))
    assert np.array_equal(copy, picture) and copy.parts == picture.parts and copy._repr_png_() == picture._repr_png_()
    copy.save("id.png", "id")
    assert np.array_equal(Image.open("id.png"), picture.passes["id"])
    with pytest.raises(rw.Error, match="'depth' was not rendered"):
        copy.save("depth.png", "depth")
    with pytest.raises(rw.Error, match="JPEG cannot be transparent"):
        copy.save("picture.jpg")


def test_a_session_gives_what_render_gives_whatever_came_before():
    choices = [
        {"view": (80, 30)},
        {"view": "bottom"},
        {"views": ["front", "iso"]},
        {"from_": (200, 150, 100), "target": (0, 0, 0)},
        {"camera": rw.camera(from_=(0, -300, 100), up=(0, 0, 1))},
        {"camera": rw.camera(from_=(300, 0, 10), up=(0, 0, 1), fov=40)},
        {"material": "gold"},
        {"up": "x"},
        {"rotate": (0, 0, 40)},
        {"hide": "lid"},
        {"section": "y"},
        {"explode": True},
        {"passes": ["id"]},
        {"method": "zbuffer"},
        {"sun": (30, 40), "background": "environment"},
        {"background": "environment"},
        {"floor": "matte"},
        {"size": (20, 40)},
        {"raw": False, "spp": None, "quality": "draft"},
        {},
    ]
    model = rw.load(GEARBOX)
    expected = [rw.render(model, **QUICK | options).srgb for options in choices]
    session = rw.Session(model, **QUICK)
    for index in [*range(len(choices)), *random.Random(1).choices(range(len(choices)), k=40)]:
        assert np.array_equal(session.render(**choices[index]).srgb, expected[index]), choices[index]


def test_a_session_frames_a_still_of_an_animation_as_render_does():
    animation = rw.animation(lambda seconds: [cube(), rw.sphere(center=(9 * seconds, 0, 0))], seconds=1, fps=4)
    session = rw.Session(animation, **QUICK)
    for frame in None, 0, 3, None:
        assert np.array_equal(session.render(frame=frame), rw.render(animation, frame=frame, **QUICK))
    with pytest.raises(rw.Error, match="nothing in it moves"):
        rw.render(cube(), frame=5)


def test_a_session_reads_its_file_again_where_an_option_needs_that():
    session = rw.Session(GEARBOX, object="lid", **QUICK)
    for name in "case", None, "lid":
        assert np.array_equal(session.render(object=name), rw.render(GEARBOX, object=name, **QUICK))


def test_a_camera_takes_the_models_upward_axis_unless_it_has_its_own():
    def upward(**keys):
        return -rw.render(IMPELLER, camera=rw.camera(from_=(150, 0, 0), **keys), **QUICK).camera.world_to_camera[1, :3]

    assert upward() == pytest.approx([0, 0, 1]) and upward(up=(0, 1, 0)) == pytest.approx([0, 1, 0])


def test_things_with_no_name_have_ids_of_their_own():
    things = [cube(), cube(translate=(2, 0, 0))]
    picture = rw.render(things, passes="id", **QUICK)
    assert picture.parts == {"#0": 1, "#1": 2} and list(picture.parts) == rw.RayCaster(things).parts
    assert set(np.unique(picture.passes["id"])) == {0, 1, 2}


def test_a_scripts_parameters_are_spelt_as_on_a_command_line(capsys):
    Path("a.lua").write_text("print(rw.params.a, rw.params.b, rw.params.c) return rw.studio{ rw.sphere() }")
    rw.load("a.lua", set={"a": False, "b": (1, 2.5), "c": None})
    assert capsys.readouterr().out.split() == ["false", "1,2.5", "nil"]


def test_a_session_outlasts_an_error():
    session = rw.Session(IMPELLER, **QUICK)
    first = session.render().srgb
    for options in {"view": "top", "from_": (1, 2, 3)}, {"environment": "missing.hdr"}, {"hide": "nothing"}, {"plate": 2}:
        with pytest.raises(rw.Error):
            session.render(**options)
        assert np.array_equal(session.render().srgb, first)


def test_a_turntable_is_the_programs():
    options = {"size": (48, 32), "frames": 3, "quality": "draft"}
    program("turntable", IMPELLER, "--size", "48x32", "--frames", "3", "--quality", "draft", "-o", "theirs_#.png")
    rw.turntable(IMPELLER, "ours_#.png", **options)
    for number, frame in enumerate(rw.frames(IMPELLER, turntable=True, **options)):
        assert np.array_equal(frame, pixels(f"theirs_{number}.png")) and np.array_equal(frame, pixels(f"ours_{number}.png"))
    assert number == 2
    video = rw.turntable(IMPELLER, "turn.mp4", **options)
    count = subprocess.check_output(["ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0", video])
    assert int(count) == 3 and video._repr_html_().startswith("<video")


def test_an_animation_is_a_function_of_the_time():
    def scene_at(seconds):
        return rw.scene(rw.sphere(center=(0, 0, seconds)), rw.environment(color=1), camera=rw.camera(from_=(0, 0, 9)))

    animation = rw.animation(scene_at, seconds=2, fps=2)
    options = {"size": (9, 9), "raw": True, "spp": 1, "passes": "depth"}
    assert [frame.passes["depth"][4, 4] for frame in rw.frames(animation, **options)] == pytest.approx([8, 7.5, 7, 6.5])
    for render in rw.Session(animation).render, lambda **keys: rw.render(animation, **keys):
        assert render(frame=2, **options).passes["depth"][4, 4] == pytest.approx(7)
        with pytest.raises(rw.Error, match="past the last, which is 3"):
            render(frame=4, **options)


def test_what_an_animation_raises_reaches_the_caller_and_leaves_no_video():
    with pytest.raises(ZeroDivisionError):
        rw.video(rw.animation(lambda seconds: rw.sphere(radius=1 / (1 - seconds)), seconds=2, fps=1), "a.mp4", **QUICK)
    with pytest.raises(rw.Error, match="nothing in it moves"):
        rw.video(IMPELLER, "a.mp4")
    assert not list(Path().iterdir())


def test_progress_rises_to_one():
    shares = []
    rw.render(IMPELLER, size=(64, 48), time=0.3, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1


def test_warnings_and_prints_come_from_the_callers_line(capsys):
    Path("dark.lua").write_text('print("radius " .. rw.params.radius) return rw.scene{ rw.sphere{ radius = rw.params.radius } }')
    with pytest.warns(rw.Warning, match="dark.lua: nothing gives light") as caught:
        rw.render("dark.lua", set={"radius": 2}, **QUICK)
    assert caught[0].filename == __file__ and capsys.readouterr().out == "radius 2\n"
    with pytest.warns(rw.Warning, match="--fps has no effect"):
        rw.render(IMPELLER, fps=10, **QUICK)


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"materail": "steel"}, TypeError, "did you mean 'material'"),
        ({"axis": "x"}, TypeError, "render.* 'axis'"),
        ({"material": "stele"}, rw.Error, "'material' must be one of .*steel"),
        ({"color": "oragne"}, rw.Error, "color: expected a colour"),
        ({"size": (0, 10)}, rw.Error, "'size' must be a width and a height"),
        ({"spp": 1.5}, rw.Error, "'spp' must be a whole number"),
        ({"spp": 10**400}, rw.Error, "'spp' must be a whole number"),
        ({"zoom": float("nan")}, rw.Error, "not NaN"),
        ({"raw": "no"}, rw.Error, "'raw' must be true or false"),
        ({"view": (1, 2, 3)}, rw.Error, "'view' must be a list of 2 numbers"),
    ],
)
def test_a_bad_option_is_named(options, kind, message):
    with pytest.raises(kind, match=message):
        rw.render(IMPELLER, **options)
