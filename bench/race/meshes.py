"""Triangle meshes: read, made and written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from .pictures import Array

Point = Sequence[float]
STL_HEADER = 80
STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


@dataclass(frozen=True)
class Mesh:
    points: Array
    faces: Array
    # Without them it is flat-shaded.
    normals: Array | None = None
    uvs: Array | None = None

    def standing(self, at: Point, height: float) -> "Mesh":
        """Scaled to that height, with the middle of its base there."""
        low, high = self.points.min(0), self.points.max(0)
        base = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
        return replace(self, points=(self.points - base) * (height / (high[1] - low[1])) + at)

    def write_ply(self, file: Path) -> None:
        columns = {"x y z": self.points, "nx ny nz": self.normals, "u v": self.uvs}
        given = {names: values for names, values in columns.items() if values is not None}
        header = [
            "ply\nformat binary_little_endian 1.0",
            f"element vertex {len(self.points)}",
            *(f"property float {name}" for name in " ".join(given).split()),
            f"element face {len(self.faces)}",
            "property list uchar int vertex_indices\nend_header\n",
        ]
        faces = np.zeros(len(self.faces), [("count", "u1"), ("corners", "<i4", 3)])
        faces["count"], faces["corners"] = 3, self.faces
        file.write_bytes("\n".join(header).encode() + np.hstack(list(given.values())).astype("<f4").tobytes() + faces.tobytes())

    def write_stl_grid(self, file: Path, side: int) -> None:
        """`side` cubed copies."""
        step = 1.1 * np.ptp(self.points, axis=0)
        facets = np.zeros(len(self.faces), STL_FACET)
        with file.open("wb") as output:
            output.write(bytes(STL_HEADER) + (side**3 * len(facets)).to_bytes(4, "little"))
            for cell in np.ndindex(side, side, side):
                facets["corners"] = self.points[self.faces] + step * cell
                output.write(facets.tobytes())


@cache
def read_obj(file: Path) -> Mesh:
    rows = [line.split() for line in file.read_text().splitlines() if line.strip()]
    points = [[float(x) for x in row[1:4]] for row in rows if row[0] == "v"]
    polygons = [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[0] == "f"]
    return Mesh(np.array(points), np.array([(face[0], face[i - 1], face[i]) for face in polygons for i in range(2, len(face))]))


def read_stl(file: Path) -> Mesh:
    """A binary one, turned so that y is up."""
    corners = np.fromfile(file, STL_FACET, offset=STL_HEADER + 4)["corners"].reshape(-1, 3)
    points, faces = np.unique(corners, axis=0, return_inverse=True)
    return Mesh(points[:, [0, 2, 1]] * (1, 1, -1), faces.reshape(-1, 3))


def quad(corner: Point, u: Point, v: Point, repeats: float = 1) -> Mesh:
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    return Mesh(uvs @ np.array([u, v]) + corner, np.array([(0, 1, 2), (0, 2, 3)]), uvs=uvs * repeats)


def lathed(center: Point, major: float, minor: float, arc: float) -> Mesh:
    """An arc of a circle, `arc` radians long, turned about the y axis at a distance of `major`."""
    columns, rows = 129, 65
    u, v = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    outward = np.stack([np.sin(2 * np.pi * u), 0 * u, np.cos(2 * np.pi * u)], 1)
    normals = outward * np.cos((v - 0.5) * arc)[:, None] + np.outer(np.sin((v - 0.5) * arc), (0, 1, 0))
    first = np.flatnonzero((u < 1) & (v < 1))[:, None]
    faces = (first + (0, 1, columns + 1, 0, columns + 1, columns)).reshape(-1, 3)
    return Mesh((outward * major + normals * minor + center).round(6), faces, normals, np.stack([u, v], 1))


def sphere(center: Point, radius: float) -> Mesh:
    return lathed(center, 0, radius, np.pi)


def torus(center: Point, major: float, minor: float) -> Mesh:
    return lathed(center, major, minor, 2 * np.pi)
