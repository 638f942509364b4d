"""Converts the staircase from Tungsten's format: an OBJ file for each material, and the scene's tables."""

import json
import math
import tarfile
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from assets.model import BLACK, Color, Material, Mesh, Surface, joined
from assets.obj import read_obj, write_obj
from assets.shapes import quad

Json = dict[str, Any]

# The data folder lacks the textures, so a plain colour stands in for each.
WOOD = (0.3, 0.15, 0.07)
OTHER_TEXTURE = (0.55, 0.5, 0.4)

# Approximate reflectances at normal incidence.
METALS = {"Al": (0.91, 0.92, 0.92), "Au": (1, 0.77, 0.34), "Li": (0.92, 0.88, 0.81), "VN": (0.6, 0.52, 0.42)}


def _albedo(bsdf: Json) -> Color:
    match bsdf["albedo"]:
        case str(texture):
            return WOOD if "Wood" in texture else OTHER_TEXTURE
        case [red, green, blue]:
            return red, green, blue
        case grey:
            return grey, grey, grey


def _material_keys(bsdf: Json) -> Json:
    color = _albedo(bsdf)
    roughness = math.sqrt(bsdf.get("roughness", 0))  # Tungsten states GGX's alpha, and glTF its square root.
    match bsdf["type"]:
        case "lambert":
            return {"type": "lambert", "color": color}
        case "rough_plastic":
            return {"type": "pbr", "color": color, "roughness": roughness, "ior": bsdf["ior"]}
        case "conductor" | "rough_conductor":
            tinted = [tint * metal for tint, metal in zip(color, METALS[bsdf["material"]])]
            return {"type": "pbr", "color": tinted, "roughness": roughness, "metallic": 1}
        case "dielectric":
            return {"type": "pbr", "color": color, "roughness": 0, "ior": bsdf["ior"], "transmission": 1}
    raise ValueError(f"no counterpart for Tungsten's {bsdf['type']} material")


def _camera_keys(camera: Json) -> Json:
    width, height = camera["resolution"]
    tan_half_fov_y = math.tan(math.radians(camera["fov"] / 2)) * height / width
    return {**camera["transform"], "fov_y": 2 * math.degrees(math.atan(tan_half_fov_y))}


def _skylight(transform: Json) -> Mesh:
    """Tungsten's quad is a unit square facing up, which this scene turns over."""
    x, z = transform["scale"][0] / 2, transform["scale"][2] / 2
    return quad((-x, 0, -z), (x, 0, -z), (x, 0, z), (-x, 0, z)).moved(transform["position"])


def _meshes_by_material(archive: Path, primitives: list[Json]) -> dict[tuple[str, str], list[Mesh]]:
    """The key is the material's name, and "smooth" or "flat"."""
    groups: dict[tuple[str, str], list[Mesh]] = defaultdict(list)
    files = {Path(primitive["file"]).with_suffix(".obj").name: primitive for primitive in primitives}
    with tarfile.open(archive) as models, tempfile.TemporaryDirectory() as scratch:
        unpacked = Path(scratch) / "mesh.obj"
        for member in models:
            if (primitive := files.get(Path(member.name).name)) and (content := models.extractfile(member)):
                unpacked.write_bytes(content.read())
                (surface,) = read_obj(unpacked)
                if primitive["smooth"]:
                    groups[primitive["bsdf"], "smooth"].append(surface.mesh)
                else:
                    groups[primitive["bsdf"], "flat"].append(replace(surface.mesh, normals=None))
    return groups


def _toml_table(name: str, keys: Json) -> str:
    """Strings, numbers and arrays are spelt the same in JSON and TOML."""
    return f"\n[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def generate(folder: Path) -> None:
    source = json.loads((folder / "scene.json").read_text())
    (light,) = (primitive for primitive in source["primitives"] if primitive["type"] == "quad")
    meshes = [primitive for primitive in source["primitives"] if primitive["type"] == "mesh"]

    materials = {bsdf["name"]: _material_keys(bsdf) for bsdf in source["bsdfs"]}
    materials["Skylight"] = {"type": "lambert", "color": BLACK, "emission": [light["emission"]] * 3}
    groups = _meshes_by_material(folder / "models.tar.xz", meshes)
    groups["Skylight", "flat"] = [_skylight(light["transform"])]

    with (folder / "staircase.toml").open("a") as scene:
        scene.write(_toml_table("camera", _camera_keys(source["camera"])))
        scene.writelines(_toml_table(f"materials.{name}", keys) for name, keys in materials.items())
        for (material, shading), group in sorted(groups.items()):
            name = f"{material}_{shading}"
            write_obj(folder / f"{name}.obj", [Surface(material, Material(), joined(group))])
            scene.write(_toml_table(f"objects.{name}", {"mesh": f"{name}.obj", "material": material}))
