"""The shapes that the scenes are built from."""

import itertools
from dataclasses import replace

import numpy as np

from assets.model import Floats, Mesh, Vector, joined, normalized


def quad(*corners: Vector) -> Mesh:
    return Mesh(np.array(corners, dtype=np.float64), np.array([(0, 1, 2), (0, 2, 3)]))


def _box_faces(low: Vector, high: Vector) -> list[Mesh]:
    corners = list(itertools.product(*zip(low, high)))
    faces = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
    return [quad(*(corners[index] for index in face)) for face in faces]


def box(low: Vector, high: Vector) -> Mesh:
    return joined(_box_faces(low, high))


def mapped_box(low: Vector, high: Vector) -> Mesh:
    """With normals, and texture coordinates in metres."""
    faces = []
    for number, face in enumerate(_box_faces(low, high)):
        axis, side = divmod(number, 2)
        normals = np.tile(np.eye(3)[axis] * (2 * side - 1), (4, 1))
        faces.append(replace(face, normals=normals, uvs=face.positions[:, [[2, 1], [0, 2], [0, 1]][axis]]))
    return joined(faces)


def grid_parameters(columns: int, rows: int) -> tuple[Floats, Floats]:
    """u along each row and v across the rows, both from 0 to 1, at the corners of columns x rows cells."""
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    return u, v


def grid(points: Floats, closed_rows: bool = False, closed_columns: bool = False) -> Mesh:
    """Two triangles for each cell of rows x columns x 3 points, facing along dp/dv x dp/du.

    A closed row or column joins its last point to its first.
    """
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    index = np.pad(index, ((0, int(closed_columns)), (0, int(closed_rows))), mode="wrap")
    here, next_u, next_v, opposite = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    triangles = np.stack([here, opposite, next_u, here, next_v, opposite], axis=-1)
    return Mesh(points.reshape(-1, 3), triangles.reshape(-1, 3))


def around_y(u: Floats, radius: Floats, height: Floats) -> Floats:
    """Points from cylindrical coordinates, with u in turns."""
    return np.stack([radius * np.cos(2 * np.pi * u), height, radius * np.sin(2 * np.pi * u)], axis=-1)


def faceted_lathe(u: Floats, radius: Floats, height: Floats) -> Mesh:
    """A flat-shaded surface around the y axis, welded along its seam."""
    return grid(around_y(u, radius, height)[:, :-1], closed_rows=True)


def smooth_lathe(u: Floats, v: Floats, radius: Floats, height: Floats) -> Mesh:
    """A surface of revolution with normals and texture coordinates."""
    normals = normalized(around_y(u, np.gradient(height, axis=0), -np.gradient(radius, axis=0)))
    mesh = grid(around_y(u, radius, height))
    return replace(mesh, normals=normals.reshape(-1, 3), uvs=np.stack([u, v], axis=-1).reshape(-1, 2))
