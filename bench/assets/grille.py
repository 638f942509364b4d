"""A black floor, and above it a sheet with a row of slots for a spot light to shine through."""

from pathlib import Path

from assets.model import Material, Surface, joined
from assets.obj import write_obj
from assets.shapes import quad

BLACK = Material(color=(0, 0, 0))


def generate(folder: Path) -> None:
    corners = [(column / 4 - 2, 2 - row) for column in range(16) for row in range(4) if column % 2 or row % 2]
    bars = [quad((x, 4, z), (x + 0.25, 4, z), (x + 0.25, 4, z - 1), (x, 4, z - 1)) for x, z in corners]
    write_obj(folder / "grille.obj", [Surface("black", BLACK, joined(bars))])
    floor = quad((-30, 0, 30), (30, 0, 30), (30, 0, -30), (-30, 0, -30))
    write_obj(folder / "floor.obj", [Surface("black", BLACK, floor)])
