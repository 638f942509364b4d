"""A smooth tube around a trefoil knot."""

from pathlib import Path

import numpy as np

from assets.model import Floats, Material, Mesh, Surface, normalized
from assets.obj import write_obj
from assets.shapes import grid

POINTS_PER_RING = 50
TUBE_RADIUS = 0.55


def _trefoil(t: Floats) -> Floats:
    radius = 2 + 0.7 * np.cos(3 * t)
    return np.stack([1.5 * radius * np.cos(2 * t), 0.85 * radius * np.sin(2 * t), 0.9 * np.sin(3 * t)], -1)


def generate(folder: Path, rings: int = 1000) -> None:
    along = np.linspace(0, 2 * np.pi, rings, endpoint=False).reshape(-1, 1)
    around = np.linspace(0, 2 * np.pi, POINTS_PER_RING, endpoint=False).reshape(-1, 1)
    centre = _trefoil(along)
    tangent = normalized(_trefoil(along + 0.01) - centre)
    side = normalized(np.cross(tangent, np.array([0.0, 0.0, 1.0])))
    normals = side * np.cos(around) + np.cross(tangent, side) * np.sin(around)

    inward = grid(centre + TUBE_RADIUS * normals, closed_rows=True, closed_columns=True)
    tube = Mesh(inward.positions, inward.triangles[:, [0, 2, 1]], normals.reshape(-1, 3))
    write_obj(folder / "knot.obj", [Surface("knot", Material(), tube)])
