"""The shadow matrices that an engine would hand over, so that both renderers draw the same maps."""

import tomllib
from pathlib import Path

import numpy as np

from assets.model import normalized

SPLITS = (0, 0.123, 0.2926, 0.536, 1)
"""Those of URP's template for PCs, as shares of the shadow distance."""


def add_cascades(scene: Path) -> None:
    """Appends `matrices` and `spheres` to a scene whose last table is [shadows], and whose light is `sun`."""
    settings = tomllib.loads(scene.read_text())
    camera, (width, height) = settings["camera"], settings["render"]["size"]
    eye = np.array(camera["position"], dtype=np.float64)
    forward = normalized(camera["look_at"] - eye)
    corner_slope = np.tan(np.radians(camera["fov_y"] / 2)) * np.hypot(width / height, 1)
    along = normalized(np.array(settings["lights"]["sun"]["direction"], dtype=np.float64))
    across = normalized(np.cross(along, (0, 1, 0)))
    light_axes = np.stack([across, np.cross(across, along), along])

    matrices, spheres = [], []
    depths = settings["shadows"]["distance"] * np.array(SPLITS)
    for tile, (near, far) in enumerate(zip(depths, depths[1:])):
        # The smallest sphere round this slice of the view.
        middle = min(far, (near + far) / 2 * (1 + corner_slope ** 2))
        centre, radius = eye + middle * forward, np.hypot(far - middle, far * corner_slope)
        # A little wider than the sphere, so that no filter reaches the next tile, and deep enough for all casters.
        linear = light_axes / np.array([[4.08 * radius], [4.08 * radius], [2 * (radius + depths[-1])]])
        offset = (0.25 + tile % 2 / 2, 0.25 + tile // 2 / 2, 0.5) - linear @ centre
        matrices.append([*np.column_stack([linear, offset]).ravel().tolist(), 0, 0, 0, 1])
        spheres.append(np.append(centre, radius).tolist())
    with scene.open("a") as file:
        file.write(f"cascades = {len(spheres)}\nmatrices = {matrices}\nspheres = {spheres}\n")
