"""Rolling hills with a given number of triangles."""

from pathlib import Path

import numpy as np

from assets.model import Material, Surface
from assets.obj import write_obj
from assets.shapes import grid, grid_parameters

COLUMNS = 1000


def generate(folder: Path, triangles: int) -> None:
    u, v = grid_parameters(COLUMNS, triangles // (2 * COLUMNS))
    x, z = 40 * u - 20, 40 * v - 20
    height = np.sin(0.5 * x) * np.cos(0.4 * z) + 0.1 * np.sin(5 * x + 3 * z)
    hills = grid(np.stack([x, height, z], axis=-1))
    write_obj(folder / "terrain.obj", [Surface("ground", Material(color=(0.4, 0.5, 0.3)), hills)])
