"""Wavefront OBJ, as far as these scenes need it: triangles, normals, and Kd and Ke in the MTL."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np

from assets.model import Floats, Indices, Material, Mesh, Surface

ROWS_PER_WRITE = 100_000


def write_obj(path: Path, surfaces: Sequence[Surface]) -> None:
    """Writes an MTL file of the same name too."""
    library = path.with_suffix(".mtl")
    library.write_text("".join(_mtl_entry(surface) for surface in surfaces))
    with path.open("w") as file:
        file.write(f"mtllib {library.name}\n")
        first_position = first_normal = 1
        for surface in surfaces:
            mesh = surface.mesh
            file.write(f"usemtl {surface.name}\n")
            _write_rows(file, "v %.6f %.6f %.6f\n", mesh.positions)
            if mesh.normals is None:
                _write_rows(file, "f %d %d %d\n", mesh.triangles + first_position)
            else:
                _write_rows(file, "vn %.6f %.6f %.6f\n", mesh.normals)
                corners = np.stack([mesh.triangles + first_position, mesh.triangles + first_normal], axis=-1)
                _write_rows(file, "f %d//%d %d//%d %d//%d\n", corners)
                first_normal += len(mesh.normals)
            first_position += len(mesh.positions)


def write_mesh(path: Path, mesh: Mesh) -> None:
    """One mesh with its normals and texture coordinates, for a scene file to give a material."""
    assert mesh.normals is not None and mesh.uvs is not None
    with path.open("w") as file:
        _write_rows(file, "v %.6f %.6f %.6f\n", mesh.positions)
        _write_rows(file, "vt %.6f %.6f\n", mesh.uvs)
        _write_rows(file, "vn %.6f %.6f %.6f\n", mesh.normals)
        _write_rows(file, "f %d/%d/%d %d/%d/%d %d/%d/%d\n", np.repeat(mesh.triangles + 1, 3, axis=1))


def _mtl_entry(surface: Surface) -> str:
    entry = "newmtl {}\nKd {:g} {:g} {:g}\n".format(surface.name, *surface.material.color)
    if any(surface.material.emission):
        entry += "Ke {:g} {:g} {:g}\n".format(*surface.material.emission)
    return entry


def _write_rows(file: TextIO, line_format: str, rows: Floats | Indices) -> None:
    for start in range(0, len(rows), ROWS_PER_WRITE):
        chunk = rows[start:start + ROWS_PER_WRITE]
        file.write(line_format * len(chunk) % tuple(chunk.ravel().tolist()))


def read_obj(path: Path) -> list[Surface]:
    """One surface for each material used."""
    positions: list[list[str]] = []
    normals: list[list[str]] = []
    corners: dict[str, list[str]] = defaultdict(list)
    materials = {"": Material()}
    current = ""
    for line in path.read_text().splitlines():
        match line.split():
            case ["v", *xyz]:
                positions.append(xyz)
            case ["vn", *xyz]:
                normals.append(xyz)
            case ["f", *face]:
                if len(face) != 3:
                    raise ValueError(f"{path}: not a triangle: {line}")
                corners[current] += face
            case ["usemtl", name]:
                current = name
            case ["mtllib", name]:
                materials |= _read_mtl(path.parent / name)
    arrays = np.array(positions, dtype=np.float64), np.array(normals, dtype=np.float64)
    return [Surface(name, materials[name], _indexed_mesh(used, *arrays)) for name, used in corners.items()]


def _indexed_mesh(corners: Sequence[str], positions: Floats, normals: Floats) -> Mesh:
    """Makes one vertex of each distinct corner, which is written "v", "v//vn" or "v/vt/vn"."""
    vertex_of = {corner: vertex for vertex, corner in enumerate(dict.fromkeys(corners))}
    fields = [corner.split("/") for corner in vertex_of]
    smooth = all(len(field) == 3 for field in fields)
    return Mesh(
        positions[[int(field[0]) - 1 for field in fields]],
        np.array([vertex_of[corner] for corner in corners]).reshape(-1, 3),
        normals[[int(field[2]) - 1 for field in fields]] if smooth else None,
    )


def _read_mtl(path: Path) -> dict[str, Material]:
    materials: dict[str, Material] = {}
    for line in path.read_text().splitlines():
        match line.split():
            case ["newmtl", name]:
                materials[name] = Material()
            case ["Kd", *rgb]:
                materials[name] = replace(materials[name], color=tuple(map(float, rgb)))
            case ["Ke", *rgb]:
                materials[name] = replace(materials[name], emission=tuple(map(float, rgb)))
    return materials
