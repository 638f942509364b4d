"""Textures that repeat, as binary PPM files, which the OpenGL peer reads."""

from pathlib import Path

import numpy as np

from assets.model import Color, Floats

SIDE = 1024


def _grain(seed: int) -> Floats:
    """Noise with detail at every scale, a mean of 0 and a deviation of 1."""
    frequencies = np.fft.fftfreq(SIDE, 1 / SIDE)
    falloff = 1 / (4 + np.hypot(*np.meshgrid(frequencies, frequencies)))
    noise = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=(SIDE, SIDE))) * falloff).real
    return np.asarray((noise - noise.mean()) / noise.std())


def write_courses(path: Path, color: Color, columns: int, rows: int) -> None:
    """Bricks, slabs or planks: staggered blocks of varied tone, with dark joints. `color` is in sRGB."""
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    row, up = np.divmod(y * rows, 1)
    column, along = np.divmod((x * columns + row % 2 / 2) % columns, 1)
    tones = np.random.default_rng(rows).uniform(0.82, 1.1, (rows, columns))[row.astype(int), column.astype(int)]
    in_joint = np.minimum(up / rows, along / columns) < 0.006
    shade = np.where(in_joint, 0.55, tones) * (1 + 0.06 * _grain(columns))
    texels = np.rint(255 * (shade[..., None] * np.array(color)).clip(0, 1)).astype(np.uint8)
    path.write_bytes(f"P6\n{SIDE} {SIDE}\n255\n".encode() + texels.tobytes())
