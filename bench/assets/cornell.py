"""The Cornell box, from its published measurements in millimetres.

Cycles and OSPRay both give a mean RGB of 0.1955, 0.1271, 0.0363. The lamp is black and absorbs what reaches
it: a lamp that let rays through to the ceiling would give 0.1972, 0.1280, 0.0365.
"""

from collections.abc import Sequence
from pathlib import Path

from assets.model import BLACK, Material, Mesh, Surface, joined
from assets.obj import write_obj
from assets.shapes import quad

METRES_PER_MILLIMETRE = 0.001


def _block(height: float, footprint: Sequence[tuple[float, float]]) -> Mesh:
    top = quad(*((x, height, z) for x, z in footprint))
    sides = [
        quad((x0, height, z0), (x0, 0, z0), (x1, 0, z1), (x1, height, z1))
        for (x0, z0), (x1, z1) in zip(footprint, [*footprint[1:], footprint[0]])
    ]
    return joined([top, *sides])


def generate(folder: Path) -> None:
    floor = quad((552.8, 0, 0), (0, 0, 0), (0, 0, 559.2), (549.6, 0, 559.2))
    ceiling = quad((556, 548.8, 0), (556, 548.8, 559.2), (0, 548.8, 559.2), (0, 548.8, 0))
    back_wall = quad((549.6, 0, 559.2), (0, 0, 559.2), (0, 548.8, 559.2), (556, 548.8, 559.2))
    left_wall = quad((552.8, 0, 0), (549.6, 0, 559.2), (556, 548.8, 559.2), (556, 548.8, 0))
    right_wall = quad((0, 0, 559.2), (0, 0, 0), (0, 548.8, 0), (0, 548.8, 559.2))
    short_block = _block(165, [(130, 65), (82, 225), (240, 272), (290, 114)])
    tall_block = _block(330, [(423, 247), (265, 296), (314, 456), (472, 406)])
    # Lowered by 0.8 mm, so that it does not coincide with the ceiling.
    lamp = quad((343, 548, 227), (343, 548, 332), (213, 548, 332), (213, 548, 227))

    def surface(name: str, material: Material, *meshes: Mesh) -> Surface:
        return Surface(name, material, joined(meshes).scaled(METRES_PER_MILLIMETRE))

    write_obj(folder / "cornell.obj", [
        surface("white", Material(color=(0.725, 0.71, 0.68)), floor, ceiling, back_wall, short_block,
                tall_block),
        surface("red", Material(color=(0.63, 0.065, 0.05)), left_wall),
        surface("green", Material(color=(0.14, 0.45, 0.091)), right_wall),
        surface("light", Material(color=BLACK, emission=(17, 12, 4)), lamp),
    ])
