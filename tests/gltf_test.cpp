#include "support/support.h"
#include "workflow/inspect.h"

using namespace tehon;

namespace {

/// One triangle of area 0.5, to be changed by each test.
class Asset {
public:
    Asset() {
        json = {{"asset", {{"version", "2.0"}}}, {"scenes", {{{"nodes", {0}}}}}, {"nodes", {{{"mesh", 0}}}}};
        json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = add({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
    }

    /// Returns the accessor.
    size_t add(const std::vector<float>& values, size_t width) {
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", bytes_.size()}, {"byteLength", 4 * values.size()}});
        bytes_.append(reinterpret_cast<const char*>(values.data()), 4 * values.size());
        json["accessors"].push_back({{"bufferView", json["bufferViews"].size() - 1},
                                     {"componentType", 5126},
                                     {"count", values.size() / width},
                                     {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
        return json["accessors"].size() - 1;
    }

    Json& primitive() { return json["meshes"][0]["primitives"][0]; }

    Path save() {
        json["buffers"] = {{{"uri", "data:application/octet-stream;base64," + base64(bytes_)},
                            {"byteLength", bytes_.size()}}};
        return box.write("a.gltf", json.dump());
    }

    Sandbox box;
    Json json;

private:
    std::string bytes_;
};

}  // namespace

TEST_CASE("every sample glTF loads with its triangles, and draws something in both modes") {
    const auto folder = shared_path("data/gltf");
    if (!folder) return;
    const std::map<std::string, size_t> triangles = {{"TriangleWithoutIndices", 1},
                                                     {"BoxInterleaved", 12},
                                                     {"BoxVertexColors", 12},
                                                     {"Box With Spaces", 12},
                                                     {"SimpleSparseAccessor", 12},
                                                     {"MeshPrimitiveModes", 16},
                                                     {"Cameras", 2},
                                                     {"OrientationTest", 524},
                                                     {"NegativeScaleTest", 7724},
                                                     {"SimpleSkin", 8},
                                                     {"RiggedSimple", 188},
                                                     {"Fox", 576},
                                                     {"AnimatedMorphCube", 12},
                                                     {"TextureCoordinateTest", 10},
                                                     {"TextureSettingsTest", 72},
                                                     {"TextureTransformTest", 24},
                                                     {"TextureEncodingTest", 3844},
                                                     {"AlphaBlendModeTest", 61},
                                                     {"NormalTangentTest", 7774},
                                                     {"MetalRoughSpheresNoTextures", 1040409},
                                                     {"EmissiveStrengthTest", 90},
                                                     {"UnlitTest", 88},
                                                     {"AttenuationTest", 292},
                                                     {"LightsPunctualLamp", 6000}};
    for (const auto& [name, count] : triangles) {
        CAPTURE(name);
        Path file = *folder / name / (name + ".glb");
        if (!std::filesystem::exists(file)) file.replace_extension(".gltf");
        Scene scene = load(file, {"render={size=[48,48],samples=2,aov='object'}"});
        CHECK(scene.triangle_count() == count);
        Cache cache;
        const Image drawn = render(scene, cache).image;
        scene.render.mode = Mode::kPath;
        const Image traced = render(scene, cache).image;
        CHECK(mean_color(drawn, {}, "object").x > 0.02f);
        CHECK(std::isfinite(mean(mean_color(drawn) + mean_color(traced))));
    }
    CHECK(load(*folder / "LightsPunctualLamp/LightsPunctualLamp.gltf").lights.size() == 5);
    CHECK(load(*folder / "Cameras/Cameras.gltf", {"camera.from='model/1'"}).camera.orthographic);
    CHECK(load(*folder / "SimpleSparseAccessor/SimpleSparseAccessor.gltf").bounds().high.y == 4);
    // At one second its upper joint has turned a quarter, about (0, 1, 0).
    CHECK_NEAR(load(*folder / "SimpleSkin/SimpleSkin.gltf", {"time=1"}).bounds().low.x, -1, 0.002);
}

TEST_CASE("a broken glTF gets an error that names the fault") {
    const auto [pointer, value, message] = GENERATE(table<std::string, std::string, std::string>(
        {{"/accessors/0/count", "4", "past the end of its buffer view"},
         {"/bufferViews/0/byteLength", "400", "past the end of its buffer"},
         {"/accessors/0/bufferView", "7", "no buffer view 7"},
         {"/nodes/0/mesh", "3", "no mesh 3"},
         {"/nodes/0/children", "[0]", "cycle"},
         {"/meshes/0/primitives/0/material", "2", "no material 2"},
         {"/meshes/0/primitives/0/attributes/POSITION", "9", "no accessor 9"},
         {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])",
          "requires the extension KHR_draco_mesh_compression"},
         {"/asset/version", "\"1.0\"", "glTF 1.0"},
         {"/nodes/0/translation", "[1, 2]", "translation has 2 numbers"},
         {"/materials", R"([{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1]}}])", "baseColorFactor"},
         {"/nodes/0/scale", R"(["0.3", 1, 1])", "scale"},
         {"/nodes/0/mesh", "0.0", "must be a whole number"}}));
    Asset asset;
    asset.json[Json::json_pointer(pointer)] = Json::parse(value);
    asset.save();
    CHECK_HOLDS(asset.box.error_of("a.gltf"), message);
}

TEST_CASE("an image is found inside the file or by its URI, and its view is checked") {
    Asset asset;
    const Image white = make_image(1, 1, [](int, int) { return Vec3f(1); });
    std::string jpeg = read_bytes(asset.box.write("a+b c.jpg", white));
    jpeg.resize((jpeg.size() + 3) / 4 * 4);
    std::vector<float> words(jpeg.size() / 4);
    jpeg.copy(reinterpret_cast<char*>(words.data()), jpeg.size());
    const size_t view = asset.add(words, 1);
    asset.primitive()["material"] = 0;
    asset.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    asset.json["textures"][0]["source"] = 0;
    for (const Json& image :
         {Json{{"uri", "a+b%20c.jpg"}}, Json{{"bufferView", view}, {"mimeType", "image/png"}}}) {
        asset.json["images"][0] = image;
        CHECK(load(asset.save()).materials.at(0).texture.texture->average().x > 0.99f);
    }
    asset.json["bufferViews"][view]["byteLength"] = 1 << 30;
    asset.save();
    CHECK_HOLDS(asset.box.error_of("a.gltf"), "past the end of its buffer");

    asset.json["buffers"][0]["uri"] = "a+b.bin";
    asset.box.write("a+b.bin", "data");
    asset.box.write("a.gltf", asset.json.dump());
    CHECK_HOLDS(asset.box.error_of("a.gltf"), "%2B");
}

TEST_CASE("optional extensions that are ignored are listed") {
    Asset asset;
    asset.json["extensionsUsed"] = {"KHR_materials_sheen", "KHR_materials_ior"};
    CHECK_HOLDS(inspect_scene({asset.save(), {}})["warnings"].at(0).get<std::string>(),
                "ignored: KHR_materials_sheen");
}

TEST_CASE("animation moves nodes and morphs meshes") {
    Asset asset;
    const size_t times = asset.add({0, 2}, 1);
    const auto animate = [&](const char* path, const char* interpolation, const std::vector<float>& values,
                             size_t width) {
        const size_t output = asset.add(values, width);
        asset.json["animations"] = {
            {{"samplers", {{{"input", times}, {"output", output}, {"interpolation", interpolation}}}},
             {"channels", {{{"sampler", 0}, {"target", {{"node", 0}, {"path", path}}}}}}}};
        return load(asset.save(), {"time=0.5"}).bounds();
    };
    CHECK(animate("translation", "LINEAR", {0, 0, 0, 0, 0, 8}, 3).low.z == 2);
    CHECK(animate("translation", "STEP", {0, 0, 1, 0, 0, 8}, 3).low.z == 1);
    // z = t^3, which a cubic follows exactly.
    CHECK(animate("translation", "CUBICSPLINE", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 0}, 3)
              .low.z == 0.125f);
    CHECK_NEAR(animate("rotation", "LINEAR", {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f}, 4).high.x,
               std::cos(radians(22.5)), 1e-6);
    const size_t stretch = asset.add({0, 0, 0, 4, 0, 0, 0, 0, 0}, 3);
    asset.primitive()["targets"] = {{{"POSITION", stretch}}};
    CHECK(animate("weights", "LINEAR", {0, 1}, 1).high.x == 2);
    CHECK(load(asset.save(), {"time=0.5", "objects.model.animation=none"}).bounds().high.x == 1);
}

TEST_CASE("instances are drawn and traced alike, mirrored or not, however many there are") {
    const Sandbox box;
    std::string text =
        "render = { size = [64, 64], aov = 'normal,object' }\ncamera = { position = [3.5, 3.5, 9], height = "
        "8 }\nenvironment.color = 1\n";
    // Enough spheres for the tracer to instance them.
    for (int i = 0; i < 64; ++i)
        text += fmt::format(
            "objects.s{} = {{ shape = 'sphere', position = [{}, {}, 0], scale = [{}, 0.7, 0.8] }}\n", i,
            i % 8, i / 8, i % 3 == 0 ? -0.9 : 0.9);
    const Image drawn = box.render(text);
    for (const char* how : {"render.mode=path", "render.exact=coverage"}) {
        const Image traced = box.render(text, {how, "render.samples=1"});
        CHECK(
            share_over(
                drawn.extract(drawn.rect(), {4, 5, 6}).rearranged(drawn.rect(), {0, 1, 2}, {"R", "G", "B"}),
                traced.extract(drawn.rect(), {4, 5, 6}).rearranged(drawn.rect(), {0, 1, 2}, {"R", "G", "B"}),
                0.01f) < 0.002);
    }

    Asset asset;
    const size_t moves = asset.add({0, 0, 0, 5, 0, 0, 0, 7, 0}, 3);
    asset.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = moves;
    const Scene scene = load(asset.save());
    CHECK(scene.triangle_count() == 3);
    CHECK(scene.bounds().high == Vec3f(6, 8, 0));
}

TEST_CASE("textures are read from the top left, from either set, through their transform") {
    Asset asset;
    asset.box.write("a+b.png", make_image(2, 2, [](int x, int y) { return Vec3f(float(x), float(y), 1); }));
    const size_t top_left = asset.add({0.25f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f}, 2),
                 top_right = asset.add({0.75f, 0.25f, 0.75f, 0.25f, 0.75f, 0.25f}, 2);
    asset.primitive()["attributes"].update({{"TEXCOORD_0", top_left}, {"TEXCOORD_1", top_right}});
    asset.primitive()["material"] = 0;
    asset.json.update({{"images", {{{"uri", "a+b.png"}}}}, {"textures", {{{"source", 0}}}}});
    const auto seen = [&](const std::string& info) {
        asset.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = Json::parse(info);
        return pixel(
            render_file(asset.save(), {"render={size=[1,1],aov='albedo'}", "camera.position=[0.2,0.2,1]"})
                .image,
            0, 0, "albedo");
    };
    CHECK_VECTOR(seen(R"({"index": 0})"), Vec3f(0, 0, 1), 1e-5);
    CHECK_VECTOR(seen(R"({"index": 0, "texCoord": 1})"), Vec3f(1, 0, 1), 1e-5);
    CHECK_VECTOR(seen(R"({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0, 0.5]}}})"),
                 Vec3f(0, 1, 1), 1e-5);
    CHECK_VECTOR(seen(R"({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [3, 1]}}})"),
                 Vec3f(1, 0, 1), 1e-5);
}

TEST_CASE("a normal map leans toward rising u and up the picture, also on a mirrored object") {
    const Sandbox box;
    box.write("bump.exr",
              make_image(1, 1, [](int, int) { return Vec3f(0.48f, 0.6f, 0.64f) / 2 + Vec3f(0.5f); }));
    const std::string scene =
        "render = { size = [1, 1], aov = 'normal' }\ncamera.position = [0.1, 0.2, 1]\n"
        "materials.m.normal_texture = 'bump.exr'\nobjects.a = { shape = 'quad', material = 'm' }";
    CHECK_VECTOR(pixel(box.render(scene), 0, 0, "normal"), Vec3f(0.48f, 0.6f, 0.64f), 1e-5);
    CHECK_VECTOR(pixel(box.render(scene, {"objects.a.scale=[-1,1,1]", "render.mode=path"}), 0, 0, "normal"),
                 Vec3f(-0.48f, 0.6f, 0.64f), 1e-5);
}

TEST_CASE("a field of the wrong type is refused by its path") {
    const auto [pointer, value, message] = GENERATE(table<std::string, std::string, std::string>(
        {{"/materials/0/pbrMetallicRoughness/baseColorFactor", "[null, 0, 0, 1]",
          "materials[0].pbrMetallicRoughness.baseColorFactor[0] is null"},
         {"/materials/0/pbrMetallicRoughness/roughnessFactor", "null", "roughnessFactor is null"},
         {"/materials/0/doubleSided", "1", "doubleSided is 1, and must be true or false"},
         {"/materials/0/emissiveFactor", "0.5", "must be an array"},
         {"/materials/0/normalTexture", "0", "must be an object"},
         {"/materials/0/normalTexture", "{}", "normalTexture has no index"},
         {"/nodes/0/rotation", "[0, 0, true, 1]", "rotation[2] is true"},
         {"/nodes/0/mesh", "4294967296", "must be a whole number"},
         {"/accessors/0/byteOffset", "-4", "byteOffset is -4"},
         {"/meshes/0/primitives/0/attributes/NORMAL", "\"0\"", "attributes.NORMAL"},
         {"/samplers/0/wrapS", "\"CLAMP\"", "wrapS"},
         {"/animations/0/samplers/0/interpolation", "\"BEZIER\"", "one of LINEAR"}}));
    Asset asset;
    asset.json[Json::json_pointer(pointer)] = Json::parse(value);
    asset.save();
    CHECK_HOLDS(asset.box.error_of("a.gltf"), message);
}

TEST_CASE("what glTF makes optional may be left out") {
    Asset asset;
    SECTION("inverse bind matrices") {
        const size_t joints = asset.add(std::vector<float>(12), 4),
                     weights = asset.add({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4);
        asset.primitive()["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
        asset.json["nodes"] = Json::parse(R"([{"mesh": 0, "skin": 0}, {"translation": [2, 0, 0]}])");
        asset.json["skins"][0]["joints"] = {1};
        CHECK(load(asset.save()).bounds().low.x == 2);
    }
    SECTION("scenes") {
        asset.json.erase("scenes");
        CHECK(load(asset.save()).triangle_count() == 1);
    }
    SECTION("an animation's target node") {
        const size_t times = asset.add({0}, 1), moves = asset.add({0, 0, 3}, 3);
        asset.json["animations"][0]["samplers"] = {{{"input", times}, {"output", moves}}};
        asset.json["animations"][0]["channels"] = Json::parse(
            R"([{"sampler": 0, "target": {"path": "pointer"}}, {"sampler": 0, "target": {"node": 0, "path": "translation"}}])");
        CHECK(load(asset.save()).bounds().low.z == 3);
    }
    SECTION("a texture's source") {
        asset.box.write("a.png", make_image(1, 1, [](int, int) { return Vec3f(1); }));
        asset.primitive()["material"] = 0;
        asset.json["materials"][0]["emissiveTexture"]["index"] = 0;
        asset.json["images"][0]["uri"] = "a.png";
        asset.json["textures"][0] = Json::object();
        CHECK_HOLDS(inspect_scene({asset.save(), {}})["warnings"].dump(), "texture 0 has no image");
        asset.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = 0;
        CHECK(load(asset.save()).materials.at(0).is_textured);
    }
}

TEST_CASE("a flawed normal, or a factor out of range, is mended with a warning") {
    Asset asset;
    const size_t normals = asset.add({std::nanf(""), 0, 1, 0, 0, 1, 0, 0, 1}, 3);
    asset.primitive()["attributes"]["NORMAL"] = normals;
    asset.primitive()["material"] = 0;
    asset.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 2;
    const std::string warnings = inspect_scene({asset.save(), {}})["warnings"].dump();
    CHECK_HOLDS(warnings, "NORMAL values are not finite");
    CHECK_HOLDS(warnings, "metallicFactor is 2");
    const Scene scene = load(asset.save());
    CHECK(scene.instances.at(0).mesh()->vertices.at(0).normal == Vec3f(0));
    CHECK(scene.materials.at(0).as<Pbr>()->metallic == 1);
}

TEST_CASE("a primitive holds only its own share of a list of vertices") {
    Asset asset;
    const size_t positions = asset.add({9, 9, 9, 0, 0, 0, 9, 9, 9, 2, 0, 0, 0, 3, 0}, 3),
                 indices = asset.add(
                     {std::bit_cast<float>(4), std::bit_cast<float>(1), std::bit_cast<float>(3)}, 1);
    asset.json["accessors"][indices]["componentType"] = 5125;
    asset.primitive() = {{"attributes", {{"POSITION", positions}}}, {"indices", indices}};
    const Scene scene = load(asset.save());
    CHECK(scene.instances.at(0).mesh()->vertices.size() == 3);
    CHECK(area_vector(scene.instances.at(0).mesh()->corners(0, Matrix())) == Vec3d(0, 0, 6));
}
