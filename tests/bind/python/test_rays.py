"""The RayCaster, against closed forms and trimesh's own geometry."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import trimesh
from helpers import CUBE_FACES, CUBE_VERTICES, EXAMPLES, IMPELLER, cube

import raywright as rw


def scattered(count, reach=1.0):
    return np.random.default_rng(1).uniform(-reach, reach, (count, 3))


def test_hits_lie_on_the_faces_that_they_name():
    mesh = trimesh.load(IMPELLER, process=False)
    origins = mesh.centroid + scattered(3000, mesh.scale)
    directions = mesh.centroid + scattered(3000, mesh.scale / 4)[::-1] - origins
    hits = rw.RayCaster(mesh).cast(origins, directions)
    met = np.isfinite(hits.t)
    assert 500 < met.sum() < 2900 and np.array_equal(met, hits.face >= 0) and np.array_equal(met, hits.part == 0)
    points = (origins + hits.t[:, None] * directions)[met]
    assert np.allclose(trimesh.triangles.closest_point(mesh.triangles[hits.face[met]], points), points, atol=1e-3)
    assert np.allclose(hits.normal[met], mesh.face_normals[hits.face[met]], atol=1e-4) and not hits.normal[~met].any()


def test_faces_are_the_polygons_that_were_given_in_every_copy():
    one = cube()
    caster = rw.RayCaster(
        [rw.group(one, translate=(3 * k, 0, 0), scale=(1, 1, -1 if k else 1)) for k in range(2)]
        + [rw.sphere(center=(9, 0, 0), name="ball")]
    )
    hits = caster.cast([[0.5, 0.2, 5], [3.2, 0.6, 5], [9, 0, 5], [0.3, -5, 0.5]], [[0, 0, -1]] * 3 + [[0, 1, 0]])
    assert [caster.parts[part] for part in hits.part] == ["#0", "#1", "ball", "#0"]
    assert hits.face.tolist() == [5, 4, -1, 2]
    assert np.allclose(hits.normal, [[0, 0, 1]] * 3 + [[0, -1, 0]])


def test_an_objs_groups_are_parts_and_its_faces_keep_their_numbers():
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\ng left\nf 1 2 3 4\ng right\nf 2 5 3\n")
    caster = rw.RayCaster("a.obj")
    hits = caster.cast([[0.2, 0.7, 1], [1.2, 0.2, 1]], [0, 0, -1])
    assert [caster.parts[part] for part in hits.part] == ["left", "right"] and hits.face.tolist() == [0, 1]


def test_any_shape_type_and_strides_give_the_same():
    caster = rw.RayCaster(rw.sphere(radius=2))
    grid = scattered(24).astype(np.float16).reshape(2, 4, 3, 3)
    expected = 2 / np.linalg.norm(grid.astype(float), axis=-1)
    for form in grid, grid.astype(np.float32), np.asfortranarray(grid, float), grid[::-1].astype(">f8")[::-1], grid.tolist():
        assert np.allclose(caster.cast((0, 0, 0), form).t, expected, rtol=1e-6)
    assert caster.cast([0, 0, 5], [0, 0, -1]).t.shape == () and caster.closest(np.empty((0, 3))).point.shape == (0, 3)
    assert caster.cast([0, 0, 5], [[0, 0, -1e-30], [0, 0, -1e30]]).t == pytest.approx([3e30, 3e-30])


def test_t_max_bounds_hits_and_occlusion():
    caster, limits = rw.RayCaster(cube()), [-1, 0, 0.9, 1.1, np.inf]
    assert caster.occluded([0.5, 0.4, 3], [0, 0, -2], limits).tolist() == [False, False, False, True, True]
    assert caster.cast([0.5, 0.4, 3], [0, 0, -2], limits).t.tolist() == [np.inf] * 3 + [1, 1]


def test_more_rays_than_one_run_takes_and_several_threads():
    caster, directions = rw.RayCaster(rw.sphere()), scattered(600_000)
    with ThreadPoolExecutor(3) as pool:
        for hits in pool.map(lambda _: caster.cast((0, 0, 0), directions), range(3)):
            assert np.allclose(hits.t * np.linalg.norm(directions, axis=1), 1, rtol=1e-5)


def test_solids_may_touch_overlap_and_be_hollow():
    hollow = rw.mesh(
        vertices=np.vstack([CUBE_VERTICES * 3 - (4, 1, 1), CUBE_VERTICES - (3, 0, 0)]),
        faces=np.vstack([CUBE_FACES, CUBE_FACES[:, ::-1] + 8]),
    )
    corners = [(0, 0, 0), (0, 0, 1), (0, 0, -1), (0.5, 0.5, 0.5)]
    points = np.vstack([scattered(20_000, 4), np.mgrid[-3.75:4:0.5, -1.75:2:0.5, -1.75:2:0.5].reshape(3, -1).T])

    def within(corner, side=1):
        return ((points > corner) & (points < np.add(corner, side))).all(axis=1)

    expected = np.any([within(corner) for corner in corners], axis=0) | within((-4, -1, -1), 3) & ~within((-3, 0, 0))
    assert np.array_equal(rw.RayCaster([hollow, *(cube(translate=corner) for corner in corners)]).contains(points), expected)


def test_a_mesh_with_a_hole_still_has_an_inside_and_a_sheet_has_none():
    points = scattered(5000, 2)
    open_box = rw.mesh(vertices=CUBE_VERTICES, faces=CUBE_FACES[:-1])
    assert np.array_equal(rw.RayCaster(open_box).contains(points), ((points > 0) & (points < 1)).all(axis=1))
    assert not rw.RayCaster(rw.mesh(vertices=CUBE_VERTICES, faces=CUBE_FACES[:1])).contains(points).any()


def test_closest_points_of_a_mesh_are_trimeshs():
    mesh = trimesh.load(IMPELLER, process=False)
    points = mesh.centroid + scattered(30, mesh.scale)
    _, distances, _ = trimesh.proximity.closest_point_naive(mesh, points)
    found = rw.RayCaster(mesh).closest(points)
    assert np.allclose(found.distance, distances, atol=1e-4)
    assert np.allclose(trimesh.triangles.closest_point(mesh.triangles[found.face], points), found.point, atol=1e-3)


def length(*components):
    return np.sqrt(sum(np.square(component) for component in components))


def to_corner(*gaps):
    """The signed distance of a box, from how far outside it a point is along each axis."""
    return length(*np.maximum(gaps, 0)) + np.minimum(np.max(gaps, axis=0), 0)


@pytest.mark.parametrize(
    ("shape", "signed_distance", "tolerance"),
    [
        (lambda: rw.sphere(radius=2), lambda x, y, z: length(x, y, z) - 2, 1e-5),
        (lambda: rw.box(min=(-1, -2, -1), max=(1, 2, 1)), lambda x, y, z: to_corner(abs(x) - 1, abs(y) - 2, abs(z) - 1), 1e-5),
        (lambda: rw.implicit("x^2 + y^2 + z^2 - 4", min=(-3, -3, -3), max=(3, 3, 3)), lambda x, y, z: length(x, y, z) - 2, 1e-4),
        (lambda: rw.difference(rw.sphere(radius=2), rw.sphere(radius=1)), lambda x, y, z: abs(length(x, y, z) - 1.5) - 0.5, 1e-4),
        # Its rims are curved edges, which are found only as nearly as its triangles lie.
        (
            lambda: rw.cylinder(from_=(0, -1, 0), to=(0, 1, 0), radius=2),
            lambda x, y, z: to_corner(length(x, z) - 2, abs(y) - 1),
            2e-3,
        ),
    ],
)
def test_exact_shapes_have_their_signed_distance(shape, signed_distance, tolerance):
    caster, points = rw.RayCaster(shape()), scattered(5000, 3)
    found = caster.closest(points)
    assert np.abs(np.where(caster.contains(points), -1, 1) * found.distance - signed_distance(*points.T)).max() < tolerance
    assert (found.face == -1).all()


def test_a_point_of_a_thin_plate_stays_on_its_own_side():
    plates = rw.RayCaster([rw.box(min=(-1, 0, -1), max=(1, 0.01, 1)), rw.box(min=(-2, -0.04, -2), max=(2, -0.03, 2))])
    x, y, z = (scattered(5000, 1.01) * (1, 0.01, 1) + (0, 0.005, 0)).T
    expected = np.abs(to_corner(abs(x) - 1, abs(y - 0.005) - 0.005, abs(z) - 1))
    assert np.allclose(plates.closest(np.transpose([x, y, z])).distance, expected, atol=1e-5)


def test_a_cad_face_is_exact_and_has_one_number():
    caster = rw.RayCaster(EXAMPLES / "bearing.step")
    angles = np.linspace(0.1, 3, 200)
    outwards = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    points = outwards * 30 + (0, 0, 7)
    hits, found = caster.cast(points, -outwards), caster.closest(points)
    assert np.allclose(hits.t, 6, atol=1e-5) and np.allclose(found.distance, 6, atol=1e-5)
    assert {caster.parts[part] for part in [*hits.part, *found.part]} == {"outer ring"} and len({*hits.face, *found.face}) == 1


def test_a_model_far_from_the_origin_loses_nothing():
    caster = rw.RayCaster(cube(translate=(1e9, 0, 0)))
    assert caster.closest([1e9 + 1.25, 0.5, 0.5]).point == pytest.approx([1e9 + 1, 0.5, 0.5], abs=1e-5)
    assert caster.cast([1e9 + 1.25, 0.5, 0.4], [-1, 0, 0]).t == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (lambda caster: caster.cast(np.zeros((5, 3)), np.ones((4, 3))), "do not go together"),
        (lambda caster: caster.cast(np.zeros((5, 2)), [1, 0, 0]), r"'origins' must have the shape .* not \(5, 2\)"),
        (lambda caster: caster.cast([[0, 0, 0], [0, 0]], [1, 0, 0]), "array of numbers"),
        (lambda caster: caster.cast(None, [1, 0, 0]), "array of numbers"),
        (lambda caster: caster.cast([0, 0, 0], [[1, 0, 0], [0, 0, 0]]), "ray 1 .* no direction"),
        (lambda caster: caster.cast([0, np.inf, 0], [1, 0, 0]), "ray 0 is not finite"),
        (lambda caster: caster.occluded([0, 0, 0], [1, 0, 0], np.nan), "ray 0 is not finite"),
        (lambda caster: caster.contains([np.nan, 0, 0]), "point 0 is not finite"),
        (lambda caster: caster.closest([np.nan, 0, 0]), "point 0 is not finite"),
        (lambda caster: caster.closest([1e200, 0, 0]), "too far"),
        (lambda _: rw.RayCaster([]).closest([0, 0, 0]), "no surface"),
    ],
)
def test_bad_arrays_raise(query, message):
    with pytest.raises(rw.Error, match=message):
        query(rw.RayCaster(cube()))
