"""Turns a scene file into plain JSON and raw arrays, so that both peers are handed exactly the same work.

An array is a file of little-endian 32-bit numbers. Images are linear RGB, bottom row first. This reads only
the scene keys that the benchmark's path scenes use, and refuses the others.
"""

import json
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assets.gltf import read_glb
from assets.model import BLACK, WHITE, Material, Surface, normalized
from assets.obj import read_obj
from harness.images import Image, linear_from_srgb, read_image
from harness.job import Job

Json = dict[str, Any]

LAMP_LIFT = 1e-4
"""Metres between a peer's area lamp and the surface it stands for, which would otherwise shadow it."""


class _ArrayFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.count = 0

    def add(self, values: NDArray[Any] | None) -> str | None:
        if values is None:
            return None
        self.count += 1
        path = self.folder / f"{self.count}.bin"
        values.astype("<u4" if values.dtype.kind == "i" else "<f4").tofile(path)
        return str(path)

    def add_image(self, image: Image) -> Json:
        return {"width": image.shape[1], "height": image.shape[0], "pixels": self.add(image[::-1])}


@contextmanager
def flat_scene(job: Job, tuning: Json) -> Iterator[Path]:
    """Yields the JSON file. `tuning` is passed on to the peer as it is."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.json"
        path.write_text(json.dumps({**_flatten(job, _ArrayFiles(path.parent)), "tuning": tuning}))
        yield path


def _flatten(job: Job, arrays: _ArrayFiles) -> Json:
    scene = tomllib.loads(job.scene.read_text())
    scene = _checked(scene, "render", "camera", environment={}, lights={}, materials={}, objects={}, fog=None)
    lights = scene["lights"].values()
    surfaces = list(_surfaces(scene, job.scene.parent))
    return {
        "width": job.width,
        "height": job.height,
        "samples": job.samples,
        "seed": job.seed,
        "max_bounces": scene["render"]["max_bounces"],
        "camera": _checked(scene["camera"], "position", "look_at", "fov_y", up=[0, 1, 0], near=0.3),
        "environment": _environment(scene["environment"], job.scene.parent, arrays),
        "suns": [_sun(light) for light in lights if light["type"] != "spot"],
        "spots": [
            _checked(light, "type", "position", "direction", "cone", "intensity", color=WHITE)
            for light in lights
            if light["type"] == "spot"
        ],
        "fog": scene["fog"] and _checked(scene["fog"], "scattering", "anisotropy", "bounds"),
        "area_lamp": _area_lamp(surfaces),
        "surfaces": [_surface(surface, arrays) for surface in surfaces],
    }


def _checked(table: Json, *required: str, **defaults: Any) -> Json:
    if unknown := table.keys() - {*required, *defaults}:
        raise ValueError(f"the peers cannot be given {', '.join(sorted(unknown))}")
    return defaults | table


def _surfaces(scene: Json, folder: Path) -> Iterator[Surface]:
    for table in scene["objects"].values():
        table = _checked(table, "mesh", material=None)
        path = folder / table["mesh"]
        for surface in read_glb(path) if path.suffix == ".glb" else read_obj(path):
            if table["material"]:
                surface = replace(surface, material=Material(**scene["materials"][table["material"]]))
            yield surface


def _surface(surface: Surface, arrays: _ArrayFiles) -> Json:
    """A texture has the material's colour multiplied in."""
    material, mesh = surface.material, surface.mesh
    texture = None
    if material.texture:
        texture = arrays.add_image(linear_from_srgb(read_image(material.texture)) * np.array(material.color))
    return {
        "material": asdict(material) | {"texture": texture},
        "positions": arrays.add(mesh.positions),
        "triangles": arrays.add(mesh.triangles),
        "normals": arrays.add(mesh.normals),
        "uvs": arrays.add(mesh.uvs if texture else None),
    }


def _environment(table: Json, folder: Path, arrays: _ArrayFiles) -> Json:
    table = _checked(table, color=BLACK, file=None, intensity=1)
    if table["file"]:
        return {"image": arrays.add_image(read_image(folder / table["file"]) * table["intensity"])}
    return {"image": None, "color": [table["intensity"] * channel for channel in table["color"]]}


def _sun(table: Json) -> Json:
    if table["type"] != "directional":
        raise ValueError(f"the peers cannot be given a {table['type']} light")
    return _checked(table, "type", "direction", "intensity", color=WHITE, angular_diameter=0)


def _area_lamp(surfaces: list[Surface]) -> Json | None:
    """The scene's only emitter, if that is a rectangle. It shines along edge1 x edge2.

    Both peers sample their own area lamps better than emissive triangles. They also test every ray against
    every such lamp, so a scene with many emitters is better left as triangles.
    """
    emitters = [surface for surface in surfaces if any(surface.material.emission)]
    if len(emitters) != 1 or len(emitters[0].mesh.positions) != 4:
        return None
    corner, second, opposite, last = emitters[0].mesh.positions
    edge1, edge2 = second - corner, last - corner
    if not np.allclose([*(corner + edge1 + edge2 - opposite), edge1 @ edge2], 0, atol=1e-5):
        return None
    return {
        "corner": (corner + LAMP_LIFT * normalized(np.cross(edge1, edge2))).tolist(),
        "edge1": edge1.tolist(),
        "edge2": edge2.tolist(),
        "radiance": emitters[0].material.emission,
    }
