"""A still life on a tiled floor: four rows of four, metal and dielectric in turn, rougher to the right."""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np

from assets.gltf import write_glb
from assets.model import Color, Floats, Material, Mesh, Surface
from assets.shapes import grid_parameters, quad, smooth_lathe
from harness.images import write_png

ROUGHNESSES = (0.15, 0.3, 0.45, 0.6)
SPACING = 1.15
TEXTURE_SIZE = 512


def _texture(path: Path, blend: Floats, srgb_at_0: Color, srgb_at_1: Color) -> Path:
    weight = blend[..., np.newaxis]
    write_png(path, (1 - weight) * np.array(srgb_at_0) + weight * np.array(srgb_at_1))
    return path


def _floor() -> Mesh:
    square = quad((-8, 0, 8), (8, 0, 8), (8, 0, -8), (-8, 0, -8))
    uvs = square.positions[:, [0, 2]] / 2
    return replace(square, normals=np.tile([0.0, 1.0, 0.0], (4, 1)), uvs=uvs)


def _shapes() -> tuple[Mesh, Mesh, Mesh]:
    """A ball, a ring and a vase, each standing on the floor."""
    u, v = grid_parameters(96, 48)
    polar = np.pi * (0.002 + 0.996 * v)  # Short of the poles, where triangles would have no area.
    ball = smooth_lathe(u, v, 0.45 * np.sin(polar), 0.45 * (1 - np.cos(polar)))
    ring = smooth_lathe(u, v, 0.33 + 0.16 * np.sin(2 * np.pi * v), 0.16 * (1 - np.cos(2 * np.pi * v)))
    vase = smooth_lathe(u, v, 0.27 + 0.13 * np.sin(2 * np.pi * v), 1.1 * v)
    return ball, ring, vase


def generate(folder: Path) -> None:
    s, t = grid_parameters(TEXTURE_SIZE - 1, TEXTURE_SIZE - 1)
    turn = 2 * np.pi
    checks = (np.floor(3.999 * s) + np.floor(3.999 * t)) % 2
    veins = 0.5 + 0.5 * np.sin(turn * (6 * s + 3 * t) + 3 * np.sin(turn * 2 * t) * np.cos(turn * 3 * s))
    bands = 0.5 + 0.5 * np.tanh(6 * np.sin(turn * 5 * t**1.5))
    tiles = _texture(folder / "tiles.png", checks, (0.75, 0.73, 0.68), (0.35, 0.37, 0.42))
    marble = _texture(folder / "marble.png", veins, (0.9, 0.88, 0.82), (0.15, 0.45, 0.4))
    gilt = _texture(folder / "gilt.png", bands, (1, 0.88, 0.6), (0.9, 0.9, 0.92))

    ball, ring, vase = _shapes()
    rows = (
        ("vase", vase, Material("pbr", texture=marble)),
        ("gilt-ball", ball, Material("pbr", texture=gilt, metallic=1)),
        ("red-ball", ball, Material("pbr", color=(0.6, 0.06, 0.05))),
        ("copper-ring", ring, Material("pbr", color=(0.95, 0.64, 0.54), metallic=1)),
    )
    surfaces = [Surface("floor", Material("pbr", texture=tiles, roughness=0.3), _floor())]
    for row, column in itertools.product(range(len(rows)), range(len(ROUGHNESSES))):
        name, shape, material = rows[row]
        mesh = shape.moved((SPACING * (column - 1.5), 0, SPACING * (row - 1.5)))
        surfaces.append(Surface(f"{name}-{column}", replace(material, roughness=ROUGHNESSES[column]), mesh))
    write_glb(folder / "glossy.glb", surfaces)
