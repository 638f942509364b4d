#include "world.h"

#include <filesystem>
#include <fstream>
#include <string>

#include "vectors.h"

namespace {

using namespace ospray::cpp;
using nlohmann::json;

constexpr Vec3 kBlack{};

template <class Object>
Object committed(Object object) {
    object.commit();
    return object;
}

template <class Element>
std::vector<Element> read_array(const std::string& path) {
    std::vector<Element> elements(std::filesystem::file_size(path) / sizeof(Element));
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit);
    file.read(reinterpret_cast<char*>(elements.data()), elements.size() * sizeof(Element));
    return elements;
}

Texture load_texture(const json& image) {
    const auto pixels = read_array<Vec3>(image.at("pixels"));
    const Extent size{image.at("width"), image.at("height")};
    constexpr Extent kPackedStride{};
    Texture texture("texture2d");
    texture.setParam("format", OSP_TEXTURE_RGB32F);
    texture.setParam("data", CopiedData(pixels.data(), size, kPackedStride));
    return committed(texture);
}

Geometry load_mesh(const json& surface) {
    Geometry mesh("mesh");
    mesh.setParam("vertex.position", CopiedData(read_array<Vec3>(surface.at("positions"))));
    mesh.setParam("index", CopiedData(read_array<Triangle>(surface.at("triangles"))));
    if (const json& normals = surface.at("normals"); !normals.is_null()) {
        mesh.setParam("vertex.normal", CopiedData(read_array<Vec3>(normals)));
    }
    if (const json& uvs = surface.at("uvs"); !uvs.is_null()) {
        mesh.setParam("vertex.texcoord", CopiedData(read_array<Vec2>(uvs)));
    }
    return committed(mesh);
}

/// It shines from both sides and reflects nothing, so the scenes' emitters are black and have covered backs.
Material luminous(const json& keys) {
    Material material("luminous");
    material.setParam("color", keys.at("emission").get<Vec3>());
    return committed(material);
}

Material glass(const json& keys) {
    Material material("glass");
    material.setParam("eta", keys.at("ior").get<float>());
    return committed(material);
}

void set_color(const Material& material, const std::string& parameter, const json& keys) {
    if (const json& texture = keys.at("texture"); texture.is_null()) {
        material.setParam(parameter, keys.at("color").get<Vec3>());
    } else {
        material.setParam(parameter, Vec3{1, 1, 1});
        material.setParam("map_" + parameter, load_texture(texture));
    }
}

Material lambert(const json& keys) {
    Material material("obj");
    set_color(material, "kd", keys);
    return committed(material);
}

Material principled(const json& keys) {
    Material material("principled");
    set_color(material, "baseColor", keys);
    for (const char* name : {"metallic", "roughness", "ior"})
        material.setParam(name, keys.at(name).get<float>());
    material.setParam("specular", 1.0f);
    return committed(material);
}

Material load_material(const json& keys, bool lit_by_area_lamp) {
    if (keys.at("emission").get<Vec3>() != kBlack && !lit_by_area_lamp) return luminous(keys);
    if (keys.at("type") == "lambert") return lambert(keys);
    return keys.at("transmission") > 0 ? glass(keys) : principled(keys);
}

Light sun_light(const json& sun) {
    Light light("distant");
    light.setParam("direction", sun.at("direction").get<Vec3>());
    light.setParam("color", sun.at("color").get<Vec3>());
    light.setParam("intensity", sun.at("intensity").get<float>());
    light.setParam("intensityQuantity", OSP_INTENSITY_QUANTITY_IRRADIANCE);
    light.setParam("angularDiameter", sun.at("angular_diameter").get<float>());
    light.setParam("visible", false);
    return committed(light);
}

Light area_light(const json& lamp) {
    Light light("quad");
    light.setParam("position", lamp.at("corner").get<Vec3>());
    light.setParam("edge1", lamp.at("edge1").get<Vec3>());
    light.setParam("edge2", lamp.at("edge2").get<Vec3>());
    light.setParam("color", lamp.at("radiance").get<Vec3>());
    light.setParam("intensityQuantity", OSP_INTENSITY_QUANTITY_RADIANCE);
    return committed(light);
}

Light image_sky(const json& image) {
    Light light("hdri");
    light.setParam("map", load_texture(image));
    light.setParam("up", Vec3{0, 1, 0});
    light.setParam("direction", Vec3{0, 0, -1});
    light.setParam("intensityQuantity", OSP_INTENSITY_QUANTITY_SCALE);
    return committed(light);
}

Light uniform_sky(const Vec3& radiance) {
    Light light("ambient");
    light.setParam("color", radiance);
    light.setParam("intensityQuantity", OSP_INTENSITY_QUANTITY_RADIANCE);
    return committed(light);
}

std::vector<Light> load_lights(const json& scene) {
    std::vector<Light> lights;
    for (const json& sun : scene.at("suns")) lights.push_back(sun_light(sun));
    if (const json& lamp = scene.at("area_lamp"); !lamp.is_null()) lights.push_back(area_light(lamp));

    const json& environment = scene.at("environment");
    if (const json& image = environment.at("image"); !image.is_null()) {
        lights.push_back(image_sky(image));
    } else if (const auto radiance = environment.at("color").get<Vec3>(); radiance != kBlack) {
        lights.push_back(uniform_sky(radiance));
    }
    return lights;
}

}  // namespace

SceneContent load_content(const json& scene) {
    SceneContent content{.models = {}, .lights = load_lights(scene)};
    for (const json& surface : scene.at("surfaces")) {
        GeometricModel model(load_mesh(surface));
        model.setParam("material", load_material(surface.at("material"), !scene.at("area_lamp").is_null()));
        content.models.push_back(committed(model));
    }
    return content;
}

World build_world(const SceneContent& content) {
    Group group;
    group.setParam("geometry", CopiedData(content.models));
    const Instance instance(committed(group));

    World world;
    world.setParam("instance", CopiedData(committed(instance)));
    if (!content.lights.empty()) world.setParam("light", CopiedData(content.lights));
    return committed(world);
}
