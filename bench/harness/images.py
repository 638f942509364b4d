"""Images as arrays of height x width x RGB, top row first."""

from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

from harness.errors import Failure

Image = NDArray[np.float64]


def read_image(path: Path) -> Image:
    """Returns the stored values: integer formats are scaled to 0..1 but not decoded."""
    if path.suffix == ".pfm":
        return _read_pfm(path)
    source = oiio.ImageBuf(str(path))
    if not source.read(force=True):
        raise Failure(f"{path}: {source.geterror()}")
    return np.asarray(source.get_pixels(oiio.FLOAT), dtype=np.float64)[..., :3]


def _read_pfm(path: Path) -> Image:
    """OpenImageIO's releases disagree on which way up this format is."""
    _, size, scale, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    bottom_first = np.frombuffer(pixels, "<f4" if float(scale) < 0 else ">f4").reshape(height, width, 3)
    return bottom_first[::-1].astype(np.float64)


def write_png(path: Path, encoded: Image) -> None:
    target = oiio.ImageBuf(np.ascontiguousarray(np.rint(255 * encoded.clip(0, 1)), dtype=np.uint8))
    if not target.write(str(path)):
        raise Failure(f"{path}: {target.geterror()}")


def linear_from_srgb(encoded: Image) -> Image:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def format_mean_rgb(image: Image) -> str:
    return ", ".join(f"{channel:.5f}" for channel in image.mean(axis=(0, 1)))
