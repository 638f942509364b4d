"""Triangle meshes and their materials, in tehon's default convention: right-handed, y up, metres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Vector = Sequence[float] | Floats
Color = Sequence[float]

BLACK = (0.0, 0.0, 0.0)
WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Mesh:
    """Front faces wind anticlockwise. Without normals the faces are flat. v runs up the texture."""

    positions: Floats
    triangles: Indices
    normals: Floats | None = None
    uvs: Floats | None = None

    def moved(self, offset: Vector) -> "Mesh":
        return replace(self, positions=self.positions + np.array(offset))

    def scaled(self, factor: float) -> "Mesh":
        return replace(self, positions=self.positions * factor)


@dataclass(frozen=True)
class Material:
    """The keys of a scene file's material table."""

    type: str = "lambert"
    color: Color = WHITE
    texture: Path | None = None
    metallic: float = 0.0
    roughness: float = 0.5
    ior: float = 1.5
    transmission: float = 0.0
    emission: Color = BLACK


@dataclass(frozen=True)
class Surface:
    name: str
    material: Material
    mesh: Mesh


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """Normals and texture coordinates survive only if every mesh has them."""

    def stacked(arrays: Sequence[Floats | None]) -> Floats | None:
        present = [array for array in arrays if array is not None]
        return np.concatenate(present) if len(present) == len(arrays) else None

    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts)]),
        stacked([mesh.normals for mesh in meshes]),
        stacked([mesh.uvs for mesh in meshes]),
    )


def normalized(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths
