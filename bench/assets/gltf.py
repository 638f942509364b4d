"""Binary glTF, as far as these scenes need it: smooth, textured meshes in world space.

Textures are PNG files beside the model. The reader takes only what the writer makes.
"""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assets.model import Floats, Material, Mesh, Surface

Json = dict[str, Any]

UNSIGNED_INT, FLOAT = 5125, 5126
DTYPES = {UNSIGNED_INT: "<u4", FLOAT: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}
FILE_HEADER = struct.Struct("<4sII")
CHUNK_HEADER = struct.Struct("<I4s")


def _flipped_v(uvs: Floats) -> Floats:
    """glTF's v runs down the texture."""
    return np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])


class _Document:
    """A glTF file under construction."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.buffer = bytearray()

    def add(self, kind: str, **item: Any) -> int:
        """Returns the item's index. An item that is already present is shared."""
        if item not in self.lists[kind]:
            self.lists[kind].append(item)
        return self.lists[kind].index(item)

    def add_accessor(self, values: NDArray[Any], element: str, component: int = FLOAT) -> int:
        stored = values.astype(DTYPES[component]).reshape(-1, WIDTHS[element])
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.buffer), byteLength=stored.nbytes)
        self.buffer += stored.tobytes()
        return self.add(
            "accessors", bufferView=view, type=element, componentType=component, count=len(stored),
            min=stored.min(axis=0).tolist(), max=stored.max(axis=0).tolist(),
        )

    def add_material(self, material: Material) -> int:
        pbr: Json = {
            "baseColorFactor": [*material.color, 1],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        if material.texture:
            image = self.add("images", uri=material.texture.name)
            pbr["baseColorTexture"] = {"index": self.add("textures", source=image)}
        return self.add("materials", pbrMetallicRoughness=pbr, doubleSided=True)

    def add_node(self, surface: Surface) -> int:
        mesh = surface.mesh
        assert mesh.normals is not None and mesh.uvs is not None
        primitive = {
            "attributes": {
                "POSITION": self.add_accessor(mesh.positions, "VEC3"),
                "NORMAL": self.add_accessor(mesh.normals, "VEC3"),
                "TEXCOORD_0": self.add_accessor(_flipped_v(mesh.uvs), "VEC2"),
            },
            "indices": self.add_accessor(mesh.triangles, "SCALAR", UNSIGNED_INT),
            "material": self.add_material(surface.material),
        }
        return self.add("nodes", name=surface.name, mesh=self.add("meshes", primitives=[primitive]))


def write_glb(path: Path, surfaces: Sequence[Surface]) -> None:
    document = _Document()
    scene = document.add("scenes", nodes=[document.add_node(surface) for surface in surfaces])
    document.add("buffers", byteLength=len(document.buffer))
    text = json.dumps({"asset": {"version": "2.0"}, "scene": scene, **document.lists}).encode()
    text += b" " * (-len(text) % 4)
    chunks = CHUNK_HEADER.pack(len(text), b"JSON") + text
    chunks += CHUNK_HEADER.pack(len(document.buffer), b"BIN\0") + document.buffer
    path.write_bytes(FILE_HEADER.pack(b"glTF", 2, FILE_HEADER.size + len(chunks)) + chunks)


def read_glb(path: Path) -> list[Surface]:
    chunks = path.read_bytes()[FILE_HEADER.size:]
    text_end = CHUNK_HEADER.size + CHUNK_HEADER.unpack_from(chunks)[0]
    document = json.loads(chunks[CHUNK_HEADER.size:text_end])
    buffer = chunks[text_end + CHUNK_HEADER.size:]

    def values(index: int) -> Floats:
        accessor = document["accessors"][index]
        offset = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
        width = WIDTHS[accessor["type"]]
        stored = np.frombuffer(buffer, DTYPES[accessor["componentType"]], accessor["count"] * width, offset)
        return stored.reshape(-1, width).astype(np.float64)

    def material(index: int) -> Material:
        pbr = document["materials"][index]["pbrMetallicRoughness"]
        texture = None
        if "baseColorTexture" in pbr:
            image = document["textures"][pbr["baseColorTexture"]["index"]]["source"]
            texture = path.parent / document["images"][image]["uri"]
        color = pbr["baseColorFactor"][:3]
        return Material("pbr", color, texture, pbr["metallicFactor"], pbr["roughnessFactor"])

    def surface(node: Json) -> Surface:
        (primitive,) = document["meshes"][node["mesh"]]["primitives"]
        attributes = {name: values(index) for name, index in primitive["attributes"].items()}
        triangles = values(primitive["indices"]).astype(np.int64).reshape(-1, 3)
        uvs = _flipped_v(attributes["TEXCOORD_0"])
        mesh = Mesh(attributes["POSITION"], triangles, attributes["NORMAL"], uvs)
        return Surface(node["name"], material(primitive["material"]), mesh)

    return [surface(node) for node in document["nodes"]]
