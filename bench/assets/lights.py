"""A closed hall 16 m wide, 5 m high and 40 m long, with pillars, benches and 1,000 hanging lamps."""

import colorsys
import math
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from assets.model import BLACK, Floats, Material, Mesh, Surface, joined, normalized
from assets.obj import write_obj
from assets.shapes import box, quad

LAMPS = 1000
HUES = 8
POWERS = (1, 2, 4, 8, 16)
WEAKEST_SIDE = 0.1
WEAKEST_RADIANCE = 12
PILLARS = [(x, z) for x in (-4, 4) for z in range(4, 40, 4)]


def _hall() -> list[Surface]:
    floor = box((-8.2, -0.2, -0.2), (8.2, 0, 40.2))
    ceiling = box((-8.2, 5, -0.2), (8.2, 5.2, 40.2))
    walls = [box((x, 0, 0), (x + 0.2, 5, 40)) for x in (-8.2, 8)]
    walls += [box((-8.2, 0, z), (8.2, 5, z + 0.2)) for z in (-0.2, 40)]
    pillars = [box((x - 0.4, 0, z - 0.4), (x + 0.4, 5, z + 0.4)) for x, z in PILLARS]
    benches = [box((x, 0, z), (x + 2, 0.5, z + 0.6)) for x in (-2.8, 0.8) for z in range(5, 38, 3)]
    return [
        Surface("wall", Material(color=(0.6, 0.6, 0.6)), joined([ceiling, *walls, *pillars])),
        Surface("floor", Material(color=(0.4, 0.38, 0.35)), floor),
        Surface("bench", Material(color=(0.45, 0.28, 0.15)), joined(benches)),
    ]


def _free_place(chance: random.Random) -> Floats:
    while True:
        x, y, z = chance.uniform(-7.6, 7.6), chance.uniform(2.2, 4.6), chance.uniform(0.4, 39.6)
        if all(math.dist((x, z), pillar) > 0.8 for pillar in PILLARS):
            return np.array([x, y, z])


def _lamp(chance: random.Random, side: float) -> tuple[Mesh, Mesh]:
    """A square that shines roughly downwards, and the pyramid that covers its back.

    The cover makes the picture the same in a renderer whose emitters shine from both sides.
    """
    centre = _free_place(chance)
    facing = normalized(np.array([chance.uniform(-1, 1), -1, chance.uniform(-1, 1)]))
    across = normalized(np.cross(facing, np.array([0.0, 0.0, 1.0])))
    along = np.cross(facing, across)
    corners = [centre + side / 2 * (a * across + b * along) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    apex = centre - side / 2 * facing
    cover = Mesh(np.array([*corners, apex]), np.array([(1, 0, 4), (2, 1, 4), (3, 2, 4), (0, 3, 4)]))
    return quad(*corners), cover


def generate(folder: Path) -> None:
    """A lamp twice as strong is half as common. Area and radiance each make up half of its strength."""
    chance = random.Random(1)
    faces: dict[tuple[int, int], list[Mesh]] = defaultdict(list)
    covers = []
    for power in chance.choices(POWERS, [1 / power for power in POWERS], k=LAMPS):
        face, cover = _lamp(chance, WEAKEST_SIDE * power**0.25)
        faces[chance.randrange(HUES), power].append(face)
        covers.append(cover)

    surfaces = [*_hall(), Surface("cover", Material(color=(0.2, 0.2, 0.2)), joined(covers))]
    for (hue, power), meshes in sorted(faces.items()):
        emission = colorsys.hsv_to_rgb(hue / HUES, 0.7, WEAKEST_RADIANCE * power**0.5)
        material = Material(color=BLACK, emission=emission)
        surfaces.append(Surface(f"lamp-{hue}-{power}", material, joined(meshes)))
    write_obj(folder / "lights.obj", surfaces)
