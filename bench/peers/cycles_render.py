"""Renders a flat scene (see flat_scene.py) with Cycles. It runs inside Blender 3.4 or later:

    blender --background --factory-startup --python cycles_render.py -- SCENE.json OUT.exr
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

Json = dict[str, Any]
Socket = Any

# Blender's z is up. Of the rotations that make it so, this one also lines up the environment image.
BLENDER_FROM_SCENE = Matrix(((0, 0, -1), (-1, 0, 0), (0, 1, 0))).to_4x4()

# An area lamp's watts, for each unit of radiance and of area.
LAMP_WATTS = math.pi if bpy.app.version >= (4, 0, 0) else 4


class Graph:
    """Builds the nodes of a material or a world, as nested calls."""

    def __init__(self, owner: Any) -> None:
        owner.use_nodes = True
        self.tree = owner.node_tree
        self.tree.nodes.clear()

    def add(self, kind: str, inputs: dict[Any, Any] = {}, **properties: Any) -> Any:
        """Returns the node's outputs. Inputs go by name or position, and are sockets or constants."""
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for name, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value
        return node.outputs

    def sum(self, first: Socket, second: Socket) -> Socket:
        return self.add("AddShader", {0: first, 1: second})[0]


def rgba(color: list[float]) -> list[float]:
    return [*color, 1]


def load_image(image: Json) -> Any:
    rgb = np.fromfile(image["pixels"], "<f4").reshape(-1, 3)
    loaded = bpy.data.images.new("image", image["width"], image["height"], float_buffer=True)
    loaded.pixels.foreach_set(np.pad(rgb, ((0, 0), (0, 1)), constant_values=1).ravel())
    loaded.pack()  # Cycles would otherwise see the blank image that Blender generated.
    return loaded


def scattering(graph: Graph, material: Json, multiscatter: bool) -> Socket:
    """glTF's dielectric is built from parts, since the principled node's diffuse lobe is not Lambert's."""
    color = rgba(material["color"])
    if material["texture"]:
        color = graph.add("TexImage", image=load_image(material["texture"]))["Color"]
    if material["type"] == "lambert":
        return graph.add("BsdfDiffuse", {"Color": color})[0]

    ior = material["ior"]
    finish = {"Roughness": material["roughness"], "IOR": ior}
    if material["transmission"]:
        return graph.add("BsdfGlass", {"Color": color, **finish}, distribution="GGX")[0]
    if material["metallic"]:
        metal = {"Base Color": color, "Metallic": material["metallic"], **finish}
        return graph.add("BsdfPrincipled", metal, distribution="MULTI_GGX" if multiscatter else "GGX")[0]
    coat = graph.add("BsdfPrincipled", {"Base Color": (0, 0, 0, 1), **finish}, distribution="GGX")[0]
    base = graph.add("BsdfDiffuse", {"Color": color})[0]
    reflectance = ((ior - 1) / (ior + 1)) ** 2
    return graph.sum(coat, graph.add("MixShader", {0: reflectance, 1: base})[0])


def emission(graph: Graph, radiance: list[float], camera_only: bool) -> Socket:
    """Shines from the front side only."""
    strength = graph.add("Math", {0: 1, 1: graph.add("NewGeometry")["Backfacing"]}, operation="SUBTRACT")[0]
    if camera_only:
        is_camera_ray = graph.add("LightPath")["Is Camera Ray"]
        strength = graph.add("Math", {0: strength, 1: is_camera_ray}, operation="MULTIPLY")[0]
    return graph.add("Emission", {"Color": rgba(radiance), "Strength": strength})[0]


def make_material(material: Json, scene: Json) -> Any:
    made = bpy.data.materials.new("material")
    graph = Graph(made)
    shader = scattering(graph, material, scene["tuning"]["multiscatter"])
    if any(material["emission"]):
        # An area lamp does this surface's lighting, but the camera cannot see lamps.
        has_lamp = scene["area_lamp"] is not None
        shader = graph.sum(shader, emission(graph, material["emission"], camera_only=has_lamp))
        if hasattr(made.cycles, "emission_sampling"):
            made.cycles.emission_sampling = "NONE" if has_lamp else "FRONT"
        else:
            made.cycles.sample_as_light = not has_lamp
    graph.add("OutputMaterial", {"Surface": shader})
    return made


def make_mesh(surface: Json, scene: Json) -> Any:
    triangles = np.fromfile(surface["triangles"], "<u4").reshape(-1, 3)
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(np.fromfile(surface["positions"], "<f4").reshape(-1, 3).tolist(), [], triangles.tolist())
    mesh.polygons.foreach_set("use_smooth", [surface["normals"] is not None] * len(triangles))
    if surface["normals"]:
        if hasattr(mesh, "use_auto_smooth"):
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set_from_vertices(np.fromfile(surface["normals"], "<f4").reshape(-1, 3))
    if surface["uvs"]:
        uvs = np.fromfile(surface["uvs"], "<f4").reshape(-1, 2)
        mesh.uv_layers.new().data.foreach_set("uv", uvs[triangles].ravel())
    mesh.materials.append(make_material(surface["material"], scene))
    return mesh


def place(data: Any, scene_from_object: Any = Matrix()) -> Any:
    placed = bpy.data.objects.new(data.name, data)
    placed.matrix_world = BLENDER_FROM_SCENE @ scene_from_object
    bpy.context.scene.collection.objects.link(placed)
    return placed


def aimed(position: Any, forward: Any, up: Any) -> Any:
    """Cameras and lamps point along their own -z."""
    back = -forward.normalized()
    right = up.cross(back).normalized()
    return Matrix.Translation(position) @ Matrix((right, back.cross(right), back)).transposed().to_4x4()


def add_camera(camera: Json) -> None:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(camera["fov_y"])
    lens.clip_start, lens.clip_end = camera["near"], 1000
    position = Vector(camera["position"])
    forward = Vector(camera["look_at"]) - position
    bpy.context.scene.camera = place(lens, aimed(position, forward, Vector(camera["up"])))


def add_sun(sun: Json) -> None:
    light = bpy.data.lights.new("sun", "SUN")
    light.color, light.energy = sun["color"], sun["intensity"]
    light.angle = math.radians(sun["angular_diameter"])
    direction = Vector(sun["direction"])
    place(light, aimed(Vector(), direction, direction.orthogonal())).visible_camera = False


def add_spot(spot: Json) -> None:
    """Its edge is hard, so the scene's inner angle should be close to its outer one."""
    light = bpy.data.lights.new("spot", "SPOT")
    light.color, light.energy = spot["color"], 4 * math.pi * spot["intensity"]
    light.spot_size, light.spot_blend, light.shadow_soft_size = math.radians(spot["cone"][1]), 0, 0
    if bpy.app.version < (4, 0, 0):
        # These versions dim a spot light by the cosine from its axis, which this undoes.
        graph = Graph(light)
        toward = graph.add("NewGeometry")["Incoming"]
        axis = (BLENDER_FROM_SCENE @ Vector(spot["direction"])).normalized()
        cosine = graph.add("VectorMath", {0: toward, 1: axis}, operation="DOT_PRODUCT")["Value"]
        strength = graph.add("Math", {0: 1, 1: cosine}, operation="DIVIDE")[0]
        graph.add("OutputLight", {"Surface": graph.add("Emission", {"Strength": strength})[0]})
    direction = Vector(spot["direction"])
    place(light, aimed(Vector(spot["position"]), direction, direction.orthogonal())).visible_camera = False


def add_fog(fog: Json) -> None:
    low, high = Vector(fog["bounds"]["min"]), Vector(fog["bounds"]["max"])
    bpy.ops.mesh.primitive_cube_add(size=1)
    box = bpy.context.object
    box.matrix_world = BLENDER_FROM_SCENE @ Matrix.LocRotScale((low + high) / 2, None, high - low)
    made = bpy.data.materials.new("fog")
    graph = Graph(made)
    medium = {"Color": (1, 1, 1, 1), "Density": fog["scattering"], "Anisotropy": fog["anisotropy"]}
    graph.add("OutputMaterial", {"Volume": graph.add("VolumeScatter", medium)[0]})
    made.cycles.homogeneous_volume = True
    box.data.materials.append(made)


def add_area_lamp(lamp: Json) -> None:
    edge1, edge2 = Vector(lamp["edge1"]), Vector(lamp["edge2"])
    brightest = max(lamp["radiance"])
    light = bpy.data.lights.new("lamp", "AREA")
    light.shape, light.size, light.size_y = "RECTANGLE", edge1.length, edge2.length
    light.color = [channel / brightest for channel in lamp["radiance"]]
    light.energy = LAMP_WATTS * edge1.length * edge2.length * brightest
    centre = Vector(lamp["corner"]) + (edge1 + edge2) / 2
    place(light, aimed(centre, edge1.cross(edge2), edge2)).visible_camera = False


def add_environment(environment: Json) -> None:
    """An image is sampled as a light. A uniform sky is left to scattered rays, which is more efficient."""
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    graph = Graph(world)
    if environment["image"]:
        color = graph.add("TexEnvironment", image=load_image(environment["image"]))["Color"]
        world.cycles.sampling_method = "MANUAL"
        world.cycles.sample_map_resolution = environment["image"]["width"]
    else:
        color = rgba(environment["color"])
        world.cycles.sampling_method = "NONE"
    graph.add("OutputWorld", {"Surface": graph.add("Background", {"Color": color})[0]})


def set_integrator(cycles: Any, scene: Json) -> None:
    """Unbiased, with a box filter and a fixed number of samples."""
    cycles.samples, cycles.seed = scene["samples"], scene["seed"]
    bounces = scene["max_bounces"] - 1  # Cycles does not count the one that gives direct light.
    cycles.max_bounces = cycles.diffuse_bounces = bounces
    cycles.glossy_bounces = cycles.transmission_bounces = cycles.volume_bounces = bounces
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = 0
    cycles.light_sampling_threshold = cycles.blur_glossy = 0
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    cycles.min_light_bounces = scene["tuning"]["min_light_bounces"]


def set_output(render: Any, scene: Json, path: str) -> None:
    render.resolution_x, render.resolution_y = scene["width"], scene["height"]
    render.resolution_percentage = 100
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_depth = "32"
    render.filepath = path


def main(scene_path: str, output_path: str) -> None:
    scene = json.loads(Path(scene_path).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.engine = "CYCLES"
    set_integrator(bpy.context.scene.cycles, scene)
    set_output(bpy.context.scene.render, scene, output_path)
    add_camera(scene["camera"])
    add_environment(scene["environment"])
    for sun in scene["suns"]:
        add_sun(sun)
    for spot in scene["spots"]:
        add_spot(spot)
    if scene["fog"]:
        add_fog(scene["fog"])
    if scene["area_lamp"]:
        add_area_lamp(scene["area_lamp"])
    for surface in scene["surfaces"]:
        place(make_mesh(surface, scene))
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
