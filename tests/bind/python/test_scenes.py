"""The constructors, and the values that they take."""

import os
import types
from pathlib import Path

import numpy as np
import pytest
import trimesh
from helpers import CUBE_FACES, CUBE_VERTICES, EXAMPLES, IMPELLER, QUICK, cube

import raywright as rw


def test_a_scene_is_the_one_that_lua_makes():
    Path("same.lua").write_text("""
        local cage = rw.mesh{ vertices = {{0,0,0}, {1,0,0}, {0,1,0}, {0,0,1}}, faces = {{1,3,2}, {1,2,4}, {1,4,3}, {2,3,4}} }
        return rw.scene{
          rw.subdivision{ cage, scheme = "loop", creases = {{1, 2, sharpness = 2}, {3}}, scale = 3 },
          rw.difference{ rw.box{ min = {-2,0,0}, max = {-1,1,1} }, rw.sphere{ center = {-1,1,1}, radius = 0.6 },
                         material = rw.pbr{ color = rw.checker{ "#e8641b", 0.2 } } },
          rw.sun{ direction = {-1, -2, -1}, irradiance = 2 }, rw.environment{ color = 0.3 },
          camera = rw.camera{ from = {1, 3, 6} } }""")
    cage = rw.mesh(vertices=np.eye(4, 3, -1), faces=[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    scene = rw.scene(
        rw.subdivision(cage, scheme="loop", creases=[[0, 1, {"sharpness": 2}], [2]], scale=3),
        rw.difference(
            rw.box(min=(-2, 0, 0), max=(-1, 1, 1)),
            rw.sphere(center=(-1, 1, 1), radius=0.6),
            material=rw.pbr(color=rw.checker("#e8641b", 0.2)),
        ),
        (thing for thing in [rw.sun(direction=(-1, -2, -1), irradiance=2), False, rw.environment(color=0.3)]),
        camera=rw.camera(from_=(1, 3, 6)),
    )
    picture = rw.render(scene, **QUICK).srgb
    assert picture.std() > 10 and np.array_equal(picture, rw.render("same.lua", **QUICK).srgb)


@pytest.mark.parametrize(
    "form",
    [
        lambda array: array.tolist(),
        lambda array: array.astype(np.float16),
        lambda array: array.astype(">i4"),
        lambda array: array.astype(np.uint8),
        lambda array: array.astype(object),
        lambda array: np.asfortranarray(array, np.float64),
        lambda array: np.repeat(array[::-1] * 1.0, 2, axis=1)[::-1, ::2],
        lambda array: list(array),
    ],
)
def test_arrays_may_have_any_type_and_strides(form):
    facts = rw.mesh(vertices=form(CUBE_VERTICES * 2), faces=form(CUBE_FACES)).info()
    assert (facts["volume"], facts["area"], facts["triangles"]) == pytest.approx((8, 24, 12))


def test_a_mesh_keeps_nothing_of_its_arrays():
    vertices = CUBE_VERTICES * 1.0
    mesh = rw.mesh(vertices=vertices, faces=CUBE_FACES)
    vertices *= 5
    assert np.array_equal(mesh.bounds, [[0, 0, 0], [1, 1, 1]])


def test_whatever_has_vertices_and_faces_is_a_mesh():
    box = trimesh.creation.box((1, 2, 3))
    assert rw.info(box)["volume"] == pytest.approx(6)
    assert rw.group(box, scale=2).info()["volume"] == pytest.approx(48)
    assert rw.info([box, types.SimpleNamespace(vertices=CUBE_VERTICES + 5, faces=CUBE_FACES)])["volume"] == pytest.approx(7)


def test_a_trimesh_keeps_its_colours():
    for colours in {"vertex_colors": [[255, 0, 128]] * 3}, {"face_colors": [[255, 0, 128]]}:
        mesh = trimesh.Trimesh([[-1, 0, 1], [1, 0, 1], [0, 0, -1]], [[0, 1, 2]], **colours)
        albedo = rw.render(mesh, view="top", passes="albedo", **QUICK).passes["albedo"]
        assert albedo[18, 24] == pytest.approx([1, 0, 0.216], abs=0.05)


def test_a_loaded_model_is_a_shape_too():
    model = rw.load(EXAMPLES / "bearing.step")
    assert model.parts == ["outer ring", "inner ring", "ball"]
    assert np.allclose(rw.group(model, translate=(1, 0, 0)).bounds, model.bounds + (1, 0, 0))
    assert rw.parts(model, only="*ring").parts == rw.parts(rw.model(EXAMPLES / "bearing.step"), hide="ball").parts


def test_several_files_go_together_only_if_that_is_asked_for():
    files = [IMPELLER, EXAMPLES / "bearing.step"]
    assert {"impeller", "bearing"} <= set(rw.load(iter(files), arrange=True).parts)
    with pytest.raises(rw.Error, match="combine=True"):
        rw.load(files)


def test_a_name_need_not_be_utf8():
    name = os.fsdecode(b"caf\xe9.stl")
    with pytest.raises(rw.Error, match="caf"):
        rw.load(name)
    Path(name).write_bytes(IMPELLER.read_bytes())
    assert rw.load(name).info()["closed"] and rw.model(name).info()["closed"]
    assert rw.sphere(name=name).parts == [name]


def holding_itself():
    things = []
    things.append(things)
    return things


@pytest.mark.parametrize(
    ("make", "kind", "message"),
    [
        (lambda: rw.sphere(raduis=1), TypeError, "sphere.*'raduis'; did you mean 'radius'"),
        (lambda: rw.camera(**{"from": (0, 0, 1)}), TypeError, "did you mean 'from_'"),
        (lambda: rw.sphere(radius=-1), rw.Error, "rw.sphere: 'radius' must be a positive number, not -1"),
        (lambda: rw.sphere(material="steel"), rw.Error, "must be a material"),
        (lambda: rw.box(min=(0, 0, 0)), rw.Error, "'max' is missing"),
        (
            lambda: rw.mesh(vertices=np.eye(3), faces=[[0, 1, 3]]),
            rw.Error,
            r"'faces\[0\]\[2\]' must be an index from 0 to 2, not 3",
        ),
        (lambda: rw.mesh(vertices=np.eye(3), faces=[[0, 1, -1]]), rw.Error, "index from 0 to 2"),
        (lambda: rw.mesh(vertices=np.eye(3), faces=[[0, 1, None]]), rw.Error, "index from 0 to 2"),
        (lambda: rw.mesh(vertices=np.eye(3), faces=np.arange(3)), rw.Error, r"'faces\[0\]' must be a list"),
        (lambda: rw.mesh(vertices=np.eye(3), faces=np.zeros((0, 3))), rw.Error, "'faces' is empty"),
        (lambda: rw.mesh(vertices=np.eye(3, 2), faces=[[0, 1, 2]]), rw.Error, "list of 3 numbers"),
        (lambda: rw.mesh(vertices=np.eye(3) * np.nan, faces=[[0, 1, 2]]), rw.Error, "not NaN"),
        (lambda: rw.mesh(vertices=np.eye(3) * 1j, faces=[[0, 1, 2]]), rw.Error, "finite number"),
        (lambda: rw.subdivision(cube(), creases=[[0, 7]]), rw.Error, "from vertex 0 to 7"),
        (lambda: rw.group(holding_itself()), rw.Error, "hold itself"),
        (lambda: rw.group(rw.glass()), rw.Error, "not a material"),
        (lambda: rw.model("missing.stl"), rw.Error, "missing.stl"),
        (lambda: rw.load("missing.stl"), rw.Error, "missing.stl"),
        (lambda: rw.render(3), TypeError, "expected a scene"),
        (lambda: rw.render([]), rw.Error, "nothing to see"),
        (lambda: rw.render(cube(), variant="red"), rw.Error, "'variant' is for reading a file"),
    ],
)
def test_a_bad_value_is_named(make, kind, message):
    with pytest.raises(kind, match=message):
        make()


def test_each_constructor_of_lua_is_there_with_its_keys():
    annotations = (EXAMPLES.parent / "docs" / "rw.d.lua").read_text()
    names = [line.split(".")[1].split("(")[0] for line in annotations.splitlines() if line.endswith("(keys) end")]
    assert len(names) > 50 and all(getattr(rw, name).__doc__ for name in names)
    assert "radius = 1" in rw.sphere.__doc__ and "from_" in rw.camera.__doc__ and "environment_rotate" in rw.Options.__doc__
