"""10,000 trees, bushes, rocks and crates, each an object of its own, on a jittered grid 100 m across."""

import random
from pathlib import Path

import numpy as np

from assets.model import Mesh
from assets.obj import write_mesh
from assets.shapes import grid_parameters, mapped_box, smooth_lathe

ACROSS = 100
KINDS = {"pine": "cone", "spruce": "cone", "bush": "ball", "blossom": "ball", "rock": "lump", "crate": "crate"}
"""Each material of the scene, and its mesh."""


def _ball(columns: int, rows: int, height: float) -> Mesh:
    u, v = grid_parameters(columns, rows)
    polar = np.pi * (0.02 + 0.96 * v)
    return smooth_lathe(u, v, 0.4 * np.sin(polar), height * (0.45 - 0.5 * np.cos(polar)))


def plant(scene: Path) -> None:
    """Writes the meshes beside the scene, and appends the objects to it by material, as an engine sorts them."""
    u, v = grid_parameters(8, 3)
    meshes = {"cone": smooth_lathe(u, v, 0.42 * (1.01 - v) ** 1.3, 1.3 * v), "ball": _ball(8, 5, 0.7),
              "lump": _ball(5, 3, 0.4), "crate": mapped_box((-0.25, 0, -0.25), (0.25, 0.5, 0.25))}
    for name, mesh in meshes.items():
        write_mesh(scene.with_name(f"{name}.obj"), mesh)

    chance = random.Random(1)
    tables: dict[str, list[str]] = {material: [] for material in KINDS}
    for number in range(ACROSS ** 2):
        row, column = divmod(number, ACROSS)
        material = chance.choice(list(KINDS))
        x, z = column - ACROSS / 2 + chance.uniform(0.2, 0.8), -row - chance.uniform(0.2, 0.8)
        width, height = chance.uniform(0.7, 1.1), chance.uniform(0.7, 1.3)
        tables[material].append(
            f'\n[objects.{material}{number}]\nmesh = "{KINDS[material]}.obj"\nmaterial = "{material}"\n'
            f"position = [{x:.3f}, 0, {z:.3f}]\nrotation = [0, {chance.uniform(0, 360):.1f}, 0]\n"
            f"scale = [{width:.3f}, {height:.3f}, {width:.3f}]\n")
    with scene.open("a") as file:
        file.writelines(table for group in tables.values() for table in group)
        file.write('\n[objects.ground]\nshape = "plane"\nmaterial = "grass"\nscale = [40, 1, 40]\n')
