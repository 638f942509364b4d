"""A hall 10 m wide, 6 m high and 20 m long, with five windows, a skylight, columns and boulders."""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np

from assets import shapes
from assets.model import Material, Mesh, Surface, Vector, joined
from assets.obj import write_obj
from assets.shapes import faceted_lathe, grid_parameters


def shell(box: Callable[[Vector, Vector], Mesh]) -> list[Mesh]:
    """The walls and the roof."""
    end_walls = [box((-5.2, 0, -0.2), (5.2, 6, 0)), box((-5.2, 0, 20), (5.2, 6, 20.2))]
    blind_wall = box((-5.2, 0, 0), (-5, 6, 20))
    sill_and_lintel = [box((5, 0, 0), (5.2, 1, 20)), box((5, 4.5, 0), (5.2, 6, 20))]
    roof = [box((-5.2, 6, -0.2), (-1.5, 6.2, 20.2)), box((1.5, 6, -0.2), (5.2, 6.2, 20.2))]
    piers = [box((5, 1, max(z - 1, 0)), (5.2, 4.5, min(z + 1, 20))) for z in range(0, 21, 4)]
    skylight_beams = [box((-1.5, 6, z - 0.2), (1.5, 6.2, z + 0.2)) for z in range(0, 21, 2)]
    return [*end_walls, blind_wall, *sill_and_lintel, *roof, *piers, *skylight_beams]


def _columns() -> list[Mesh]:
    u, v = grid_parameters(128, 48)
    flutes = 0.02 * np.cos(16 * 2 * np.pi * u)
    flared_ends = 0.15 * (2 * v - 1) ** 8
    column = faceted_lathe(u, 0.3 + flutes + flared_ends, 6 * v)
    return [column.moved((x, 0, z)) for x in (-2.8, 2.8) for z in range(3, 20, 3)]


def _boulders() -> list[Mesh]:
    u, v = grid_parameters(80, 40)
    polar = np.pi * (0.002 + 0.996 * v)  # Short of the poles, where triangles would have no area.
    radius = 1 + 0.1 * np.sin(7 * 2 * np.pi * u) * np.sin(8 * polar)
    boulder = faceted_lathe(u, radius * np.sin(polar), 1 - radius * np.cos(polar))

    chance = random.Random(1)
    boulders = []
    for row in range(6):
        for x in (-4, -1.3, 1.3, 4):
            place = (x + chance.uniform(-0.3, 0.3), 0, 4.5 + 2.7 * row)
            boulders.append(boulder.scaled(chance.uniform(0.35, 0.6)).moved(place))
    return boulders


def generate(folder: Path) -> None:
    boulders = _boulders()
    write_obj(folder / "interior.obj", [
        Surface("wall", Material(color=(0.7, 0.68, 0.62)), joined(shell(shapes.box) + _columns() + boulders[2::3])),
        Surface("floor", Material(color=(0.45, 0.35, 0.25)), shapes.box((-5.2, -0.2, -0.2), (5.2, 0, 20.2))),
        Surface("red", Material(color=(0.6, 0.12, 0.1)), joined(boulders[0::3])),
        Surface("blue", Material(color=(0.12, 0.25, 0.55)), joined(boulders[1::3])),
    ])
