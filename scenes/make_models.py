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
        self.swatch = ""

    def paint(self, swatch: int) -> None:
        """Gives what follows one of the eight colours of palette.ppm."""
        self.lines.append(f"vt {(swatch + 0.5) / 8} 0.5")
        self.swatch = "/-1"

    def use(self, material: str) -> None:
        self.lines.append(f"usemtl {material}")

    def _add(self, points: list[Vector], faces: list[tuple[int, ...]], smoothing: str) -> None:
        self.lines += ["v " + " ".join(f"{round(x, 4) + 0:g}" for x in point) for point in points]
        self.lines.append(f"s {smoothing}")
        self.lines += ["f " + " ".join(f"{self.vertices + i + 1}{self.swatch}" for i in face) for face in faces]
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

    def egg(self, center: Vector, size: Vector, around: int = 20, lean: float = 0) -> None:
        """An ellipsoid, leaning about z."""

        def point(angle: float, t: float) -> Vector:
            ring = max(math.sin(math.pi * t), 0.01)
            x, z = size[0] * ring * math.cos(angle), size[2] * ring * math.sin(angle)
            y = -size[1] * math.cos(math.pi * t)
            c, s = math.cos(lean), math.sin(lean)
            return center[0] + c * x - s * y, center[1] + s * x + c * y, center[2] + z

        self.tube(around, around * 3 // 5, point, closed=False)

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


def figure() -> Model:
    """A small character about 1.3 high, facing +z."""
    skin, hair, coat, dark, ribbon = range(5)
    model = Model()
    model.paint(skin)
    model.egg((0, 0.93, 0), (0.26, 0.235, 0.24), around=30)
    model.paint(hair)
    model.egg((0, 1, -0.06), (0.295, 0.26, 0.26), around=30)
    model.egg((0, 1.1, 0.17), (0.085, 0.12, 0.07), around=15)
    model.paint(coat)
    model.lathe(28, 10, (0, 0.2, 0), 0.55, lambda t: 0.25 * min(1, 10 * t + 0.1) - 0.19 * math.pow(t, 1.4))
    for side in (-1, 1):
        model.paint(hair)
        model.egg((0.13 * side, 1.07, 0.15), (0.075, 0.14, 0.07), around=15, lean=0.5 * side)
        model.egg((0.36 * side, 0.86, -0.08), (0.09, 0.26, 0.09), lean=0.2 * side)
        model.paint(ribbon)
        model.egg((0.29 * side, 1.11, -0.06), (0.055, 0.055, 0.055), around=12)
        model.paint(coat)
        model.egg((0.2 * side, 0.55, 0.02), (0.055, 0.17, 0.055), around=15, lean=0.7 * side)
        model.paint(skin)
        model.egg((0.31 * side, 0.42, 0.02), (0.045, 0.045, 0.045), around=12)
        model.paint(dark)
        model.egg((0.095 * side, 0.89, 0.21), (0.028, 0.048, 0.02), around=12)
        model.egg((0.085 * side, 0.13, 0.01), (0.06, 0.14, 0.07), around=15)
    return model


def house() -> Model:
    """A room 4 by 2.5 by 4 metres, whose walls are 6 centimetres thick, with one window."""
    model = Model()
    model.box((-2.06, -0.06, -2.06), (2.06, 0, 2.06))
    model.box((-2.06, 2.5, -2.06), (2.06, 2.56, 2.06))
    model.box((2, 0, -2), (2.06, 2.5, 2))
    for z in (-2.06, 2):
        model.box((-2.06, 0, z), (2.06, 2.5, z + 0.06))
    for low, high in (((0, -2), (1, 2)), ((1.9, -2), (2.5, 2)), ((1, -2), (1.9, -1.2)), ((1, 0), (1.9, 2))):
        model.box((-2.06, *low), (-2, *high))
    return model


if __name__ == "__main__":
    for make in (hall, vase, knot, figure, house):
        make().save(f"{make.__name__}.obj")
