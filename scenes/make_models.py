#!/usr/bin/python3
"""Writes the OBJ files in models/, which the example scenes use."""

import math
from collections.abc import Callable
from pathlib import Path

Vector = tuple[float, float, float]
FOLDER = Path(__file__).parent / "models"


class Model:
    def __init__(self, library: str = "") -> None:
        self.lines = [f"mtllib {library}"] if library else []
        self.vertices = 0

    def use(self, material: str) -> None:
        self.lines.append(f"usemtl {material}")

    def _add(self, points: list[Vector], faces: list[tuple[int, ...]], smoothing: str) -> None:
        self.lines += ["v " + " ".join(f"{round(x, 4) + 0:g}" for x in point) for point in points]
        self.lines.append(f"s {smoothing}")
        self.lines += ["f " + " ".join(str(self.vertices + i + 1) for i in face) for face in faces]
        self.vertices += len(points)

    def box(self, low: Vector, high: Vector) -> None:
        corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
        sides: list[tuple[int, ...]] = [
            (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
        ]
        self._add(corners, sides, "off")

    def tube(self, around: int, along: int, point: Callable[[float, float], Vector], closed: bool) -> None:
        """`point` takes the angle round the tube, and how far along it is, from 0 to 1."""
        rings = along if closed else along + 1
        points = [point(math.tau * i / around, j / along) for j in range(rings) for i in range(around)]
        faces = [
            tuple((j + dj) % rings * around + (i + di) % around for di, dj in ((0, 0), (0, 1), (1, 1), (1, 0)))
            for j in range(along)
            for i in range(around)
        ]
        self._add(points, faces, "1")

    def lathe(self, around: int, along: int, base: Vector, height: float, radius: Callable[[float], float]) -> None:
        def point(angle: float, t: float) -> Vector:
            return base[0] + radius(t) * math.cos(angle), base[1] + height * t, base[2] + radius(t) * math.sin(angle)

        self.tube(around, along, point, closed=False)

    def save(self, name: str) -> None:
        (FOLDER / name).write_text("\n".join(self.lines) + "\n")


def hall() -> Model:
    """A room 8 by 3.6 by 9 metres, open toward +z, with a lattice for its left wall."""
    model = Model("hall.mtl")
    model.use("floor")
    model.box((-4.2, -0.2, -4.2), (4.2, 0, 5))
    model.use("plaster")
    model.box((-4.2, 0, -4.2), (4.2, 3.6, -4))
    model.box((-4.2, 3.6, -4.2), (4.2, 3.8, 5))
    model.box((-4.2, 0, -4), (-4, 0.7, 5))
    model.box((-4.2, 3.3, -4), (-4, 3.6, 5))
    model.use("indigo")
    model.box((4, 0, -4), (4.2, 3.6, 5))
    model.use("wood")
    for i in range(16):
        model.box((-4.14, 0.7, -4 + 0.58 * i), (-4.04, 3.3, -3.84 + 0.58 * i))
    for y in (1.5, 2.4):
        model.box((-4.12, y, -4), (-4.02, y + 0.1, 5))
    for z in (-3.2, -0.8, 1.6):
        model.box((-4, 3.32, z - 0.12), (4, 3.6, z + 0.12))
    model.box((-1.9, 0, -1.5), (-0.5, 0.3, -0.1))
    model.box((0.5, 0, -1.3), (2.1, 0.3, 0.3))
    model.use("vermilion")
    model.box((-1.5, 0.9, -4), (1.5, 2.9, -3.94))
    for x in (-2.9, 2.9):
        model.lathe(24, 1, (x, 0, -3.2), 3.32, lambda t: 0.18)
    return model


def vase() -> Model:
    model = Model()
    model.lathe(40, 28, (0, 0, 0), 1, lambda t: 0.2 + 0.13 * math.sin(6.4 * t - 0.5) + 0.03 * math.cos(3 * t))
    return model


def knot() -> Model:
    """A trefoil about 1 across, as a tube round a curve on a torus."""

    def point(angle: float, t: float) -> Vector:
        turn, wind = 2 * math.tau * t, 3 * math.tau * t
        # The curve climbs across the torus at this slope; the tube's rings are square to it.
        slope = math.atan2(3 * 0.12, 2 * (0.3 + 0.12 * math.cos(wind)))
        out, across = 0.12 + 0.07 * math.cos(angle), 0.07 * math.sin(angle)
        radius = 0.3 + out * math.cos(wind) - across * math.cos(slope) * math.sin(wind)
        back = -across * math.sin(slope)
        x, y = radius * math.cos(turn) - back * math.sin(turn), radius * math.sin(turn) + back * math.cos(turn)
        return x, y, out * math.sin(wind) + across * math.cos(slope) * math.cos(wind)

    model = Model()
    model.tube(14, 140, point, closed=True)
    return model


if __name__ == "__main__":
    for make in (hall, vase, knot):
        make().save(f"{make.__name__}.obj")
