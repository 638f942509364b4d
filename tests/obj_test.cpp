#include "support/support.h"
#include "workflow/inspect.h"

using namespace tehon;

namespace {

const std::string kSquare = "v 0 0 0\nv 2 0 0\nv 2 1.5 0\nv 0 1.5 0\n";

Json inspect(const Path& file) { return inspect_scene({file, {}}); }

Material material_of(const Sandbox& box, const std::string& keys, const std::string& header = "") {
    box.write("a.mtl", header + "newmtl m\n" + keys);
    return load(box.write("a.obj", "mtllib a.mtl\nusemtl m\n" + kSquare + "f 1 2 3 4")).materials.at(0);
}

}  // namespace

TEST_CASE("every sample OBJ has its triangles and its area") {
    const auto folder = shared_path("data/obj");
    if (!folder) return;
    const std::tuple<const char*, int, double> samples[] = {
        {"cornell/CornellBox-Original", 36, 0},
        {"cornell/CornellBox-Water", 7088, 0},
        {"spot/spot_triangulated", 5856, 5.7095},
        {"kaykit/table_long_decorated_A", 1961, 0},
        {"spider/spider", 1368, 0},
        {"tinyobjloader/cornell_box", 36, 0},
        {"tinyobjloader/missing_material_file", 36, 0},
        {"tinyobjloader/cube-vertexcol", 12, 24},
        {"tinyobjloader/issue-162-smoothing-group", 12, 6},
        {"tinyobjloader/issue-295-trianguation-failure", 28, 14},
        {"tinyobjloader/issue-319-002", 14, 19.58},
        {"tinyobjloader/tr-and-d-issue-43", 400, 0},
        {"tinyobjloader/pbr-mat-ext", 2, 0},
        {"tinyobjloader/texture-filename-with-whitespace", 12, 0}};
    for (const auto& [name, triangles, area] : samples) {
        CAPTURE(name);
        const Json json = inspect(*folder / fmt::format("{}.obj", name));
        CHECK(json["triangles"] == triangles);
        if (area > 0) CHECK_NEAR(json["area"].get<double>(), area, 5e-4 * area);
    }
    CHECK(inspect(*folder / "spider/spider.obj")["missing"].empty());
    CHECK(inspect(*folder / "tinyobjloader/texture-filename-with-whitespace.obj")["missing"][0] ==
          "texture 01.png");
    CHECK(inspect(*folder / "tinyobjloader/pbr-mat-ext.obj")["materials"][0]["metallic"] == 0.3);
    CHECK(load(*folder / "tinyobjloader/tr-and-d-issue-43.obj").materials.at(0).color.w == 0.75f);

    const Sandbox box;
    REQUIRE(box.run("tar xf " + quote(*folder / "staircase/models.tar.xz")).code == 0);
    size_t staircase = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(box / "")) {
        if (extension_of(entry.path()) == ".obj") staircase += load(entry.path()).triangle_count();
    }
    CHECK(staircase == 262661);
}

TEST_CASE("an OBJ as people save and type it is the same square") {
    const std::string text =
        GENERATE(as<std::string>(), "\xEF\xBB\xBF" + kSquare + "f 1 2 3 4",
                 "v 0 0 0\r\nv 2 0 0\r\nv 2 1.5 0\r\nv 0 1.5 0\r\nf 1 2 3 4\r\n",
                 "v 0 0 0\rv 2 0 0\rv 2 1.5 0\rv 0 1.5 0\rf 1 2 3 4\r",
                 "v 0 0 0\nv 2,0 0 0\nv 2 1,5 0\nv 0 1,5 0\nf 1 2 3 4",
                 "v 0 0 0\nv 2 \\\n 0 0\n\tV 2 +1.5e0 0 # corner\nv 0 1.5 0 1\nf 1 2 \\\n3 4 # note",
                 "# from C:\\models\\\n" + kSquare + "f -4 -3 -2 -1", "f 1// 2// 3// 4//\n" + kSquare);
    CAPTURE(text);
    const Sandbox box;
    const Json json = inspect(box.write("a.obj", text));
    CHECK(json["triangles"] == 2);
    CHECK(json["area"] == 3);
}

TEST_CASE("concave faces and faces of many corners keep their area") {
    const Sandbox box;
    const std::string u_shape = "v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\n";
    for (const char* face : {"f 1 2 3 4 5 6 7 8", "f 8 7 6 5 4 3 2 1", "f 4 5 6 7 8 1 2 3"})
        CHECK(inspect(box.write("a.obj", u_shape + face))["area"] == 7);
    CHECK(inspect(box.write("a.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4"))["area"] == 4);
    std::string disc, face = "f";
    for (int i = 0; i < 300; ++i) {
        disc += fmt::format("v {} {} 0\n", std::cos(radians(1.2 * i)), std::sin(radians(1.2 * i)));
        face += fmt::format(" {}", i + 1);
    }
    CHECK(inspect(box.write("a.obj", disc + face))["triangles"] == 298);
}

TEST_CASE("a bad OBJ gets an error with its line and its cause") {
    const auto [text, message] =
        GENERATE(table<std::string, std::string>({{"v nan 0 0", "a.obj:5: \"nan\""},
                                                  {"v 0 inf 0", "a.obj:5: \"inf\""},
                                                  {"v 0 0 1.#QNAN", "a.obj:5:"},
                                                  {"v 1e39 0 0", "a.obj:5: \"1e39\""},
                                                  {"v 1 2", "a.obj:5: a vertex needs"},
                                                  {"f 1 2 5", "a.obj:5: there is no vertex 5"},
                                                  {"\nf 1 2 3 -9", "a.obj:6: there is no vertex -9"},
                                                  {"f 0 1 2", "a.obj:5: \"0\""},
                                                  {"f 1 2", "at least 3"},
                                                  {"l 1 2", "holds no triangles"},
                                                  {"v 1e13 0 0\nf 1 2 5", "past the limit"},
                                                  {std::string("f\0", 2), "save it as UTF-8"}}));
    const Sandbox box;
    box.write("a.obj", kSquare + text);
    CHECK_HOLDS(box.error_of("a.obj"), message);
}

TEST_CASE("lines and relative indices are counted through a file of many chunks") {
    const Sandbox box;
    std::string text;
    for (int i = 0; i < 50000; ++i) text += kSquare + "f -4 -3 -2 -1\n";
    CHECK(inspect(box.write("a.obj", text))["area"] == 150000);
    box.write("a.obj", text + "v 1 x 1");
    CHECK_HOLDS(box.error_of("a.obj"), "a.obj:250001:");
}

TEST_CASE("what is not a file of text says so") {
    const Sandbox box;
    box.write("empty.obj", "");
    box.write("folder.toml/a", "a");
    box.write("lfs.obj", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    CHECK_HOLDS(box.error_of("empty.obj"), "is empty");
    CHECK_HOLDS(box.error_of("folder.toml"), "not a regular file");
    CHECK_HOLDS(box.error_of("lfs.obj"), "Git LFS pointer");
    CHECK_HOLDS(box.error_of("absent.obj"), "no such file");
}

TEST_CASE("libraries and textures are found as on Windows") {
    const Sandbox box;
    box.write("Sub/One.MTL", "\xEF\xBB\xBFnewmtl Material 2\nKd 0,5 0,25 0,125\n");
    box.write("two.mtl", "newmtl 肌\nMAP_KD -s 2 2 C:\\art\\my texture.png\n");
    box.write("My Texture.png", make_image(1, 1, [](int, int) { return Vec3f(1); }));
    const Scene scene = load(box.write("a.obj", "mtllib sub\\one.mtl two.mtl\n" + kSquare +
                                                    "usemtl Material 2\nf 1 2 3\nusemtl 肌\nf 1 3 4"));
    CHECK(scene.materials.at(0).color.xyz == Vec3f(0.5f, 0.25f, 0.125f));
    CHECK(scene.materials.at(1).color.xyz == Vec3f(1));
    CHECK(scene.materials.at(1).texture.per_v.y == 2);
    CHECK(scene.materials.at(1).is_textured);
}

TEST_CASE("MTL's keys map to lambert and pbr") {
    const Sandbox box;
    CHECK(material_of(box, "Kd 0.5").color.xyz == Vec3f(0.5f));
    CHECK(material_of(box, "Ke 1 2 3").color.xyz == Material().color.xyz);
    CHECK(material_of(box, "Kd 1 0 0\nKe 1 2 3\nKs 0 0 0\nillum 2").as<Lambert>() != nullptr);
    CHECK(material_of(box, "Kd 0.01\nKs 0.9\nillum 5").as<Pbr>()->metallic == 1);
    CHECK(material_of(box, "Ni 1.33\nillum 7").as<Pbr>()->ior == 1.33f);
    CHECK(material_of(box, "Ni 1.33\nillum 7").transmits());
    CHECK_FALSE(material_of(box, "Kd 0.5\nTf 1 1 1\nillum 4").transmits());
    CHECK(material_of(box, "Pr 0.25\nPm 1").as<Pbr>()->roughness == 0.25f);
    CHECK(material_of(box, "Tr 0.25").color.w == 0.75f);
    box.write("a.mtl", "newmtl m\nKd 1 1\n");
    CHECK_HOLDS(box.error_of("a.obj"), "a.mtl:2: Kd takes 1 or 3 numbers");
}

TEST_CASE("a file's materials are needed only if the picture shows them") {
    const Sandbox box;
    box.write("a.mtl", "newmtl m\nmap_Kd lost.png\n");
    const Path model = box.write("a.obj", "mtllib a.mtl\nusemtl m\n" + kSquare + "f 1 2 3 4");
    CHECK_HOLDS(box.error_of("a.obj"), "a.mtl:2: material m: cannot find \"lost.png\"");
    CHECK(inspect(model)["missing"] == Json{"lost.png"});
    CHECK(box.error_of("a.obj", {"materials.mine.color=1", "objects.model.material=mine"}).empty());
    CHECK(box.error_of("a.obj", {"materials.mine.color=1", "objects.model.materials.m=mine"}).empty());
    CHECK_HOLDS(box.error_of("a.obj", {"materials.mine.color=1", "objects.model.material=mine",
                                       "objects.model.materials.n=mine"}),
                "did you mean \"m\"");
}

TEST_CASE("a smoothing group shares its normals, and other faces are flat") {
    const Sandbox box;
    const std::string roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
    const auto ridge_normal = [&](const std::string& faces) {
        return load(box.write("a.obj", roof + faces)).instances.at(0).mesh()->vertices.at(0).normal;
    };
    CHECK_VECTOR(ridge_normal("s 1\nf 1 2 3\nf 2 1 4"), Vec3f(0, 1, 0), 1e-6);
    CHECK_VECTOR(ridge_normal("s 1\nf 1 2 3\ns 2\nf 2 1 4"), normalize(Vec3f(1, 1, 0)), 1e-6);
    CHECK(ridge_normal("s off\nf 1 2 3\nf 2 1 4") == Vec3f(0));
}

TEST_CASE("whole geometry is drawn in spite of flawed extras, with a warning that names the line") {
    const auto [text, message] = GENERATE(table<std::string, std::string>(
        {{"vn -nan(ind) 0 1\nf 1//1 2//1 3//1", "a.obj:5: a normal is not"},
         {"vn 0 1 0\nvn 1.#QNAN 1.#QNAN 1.#QNAN\nf 1//1 2//1 3//2", "a.obj:6: a normal is not"},
         {"vn\nf 1//1 2//1 3//1", "a.obj:5: a normal is not"},
         {"vt 0.5 inf\nf 1/1 2/1 3/1", "a.obj:5: a texture coordinate is not"},
         {"f 1/1 2/1 3/1", "a.obj:5: a face names a texture coordinate"},
         {"vn 0 1 0\nf 1/0/1 2/0/1 3/0/2", "a.obj:6: a face names a normal"},
         {"v 0 0 0 nan 0 0\nf 5 2 3", "a.obj:5: a vertex's colour"},
         {"mtllib lost.mtl\nusemtl m\nf 1 2 3", "a.obj:5: cannot find"}}));
    CAPTURE(text);
    const Sandbox box;
    const Json json = inspect(box.write("a.obj", kSquare + text));
    CHECK(json["area"] == 1.5);
    CHECK_HOLDS(json["warnings"].dump(), message);
    const Scene scene = load(box / "a.obj");
    for (const Vertex& vertex : scene.instances.at(0).mesh()->vertices)
        CHECK((vertex.normal == Vec3f(0) && vertex.u == 0 && vertex.v == 0));
}

TEST_CASE("vertex colours are sRGB, and are the whole colour where no material gives one") {
    const Sandbox box;
    for (const std::string color : {" 1 0.50196 0\n", " 255 128 0\n"}) {
        const Path file = box.write("a.obj", fmt::format("v 0 0 0{0}v 1 0 0{0}v 0 1 0{0}f 1 2 3", color));
        const Scene scene = load(file);
        CHECK_VECTOR(scene.instances.at(0).mesh()->extras.at(0).color.xyz, Vec3f(1, 0.21586f, 0), 1e-5);
        CHECK(scene.materials.at(0).color.xyz == Vec3f(1));
        CHECK_NEAR(load(file, {"render.color_space=gamma"}).instances.at(0).mesh()->extras.at(0).color.xyz.y,
                   0.50196, 1e-5);
    }
}

TEST_CASE("MTL files mean what their exporters meant") {
    const Sandbox box;
    box.write("my map.png", make_image(1, 1, [](int, int) { return Vec3f(0.5f, 0.5f, 1); }));
    CHECK(material_of(box, "Kd 0.5\nmap_Kd my map.png").color.xyz == Vec3f(0.5f));
    SECTION("Maya") {
        CHECK(material_of(box, "illum 4\nKd 0 0 0\nTf 1 1 1\nmap_Kd my map.png").color.xyz == Vec3f(1));
        CHECK(material_of(box, "Ks 0 0 0\nmap_Ks my map.png").as<Pbr>()->specular == 1);
        CHECK(material_of(box, "Pm 0\nmap_Pm my map.png").as<Pbr>()->metallic == 1);
        CHECK(material_of(box, "bump my map.png -bm 0.25").normal_scale == 0.25f);
        CHECK_NEAR(material_of(box, "illum 4\nKd 1 0 0\nTf 0.25 0.25 0.25").color.w, 0.25, 1e-6);
    }
    SECTION("MeshLab") {
        CHECK(material_of(box, "Tr 1").alpha_mode == AlphaMode::kOpaque);
        CHECK(!material_of(box, "Tr 1\nillum 4").transmits());
        CHECK(material_of(box, "Tr 1\nd 0.5").color.w == 0.5f);
    }
    SECTION("Blender") {
        const auto exported = [&](const char* keys) {
            return material_of(box, keys, "# Blender 4.2.0 MTL File: 'None'\n");
        };
        CHECK(exported("Kd 0.8 0.8 0.8\nmap_Kd my map.png").color.xyz == Vec3f(1));
        CHECK(exported("Ns 250\nKa 1 1 1\nKs 0.5 0.5 0.5\nillum 2").as<Pbr>()->roughness == 0.5f);
        const Material brass =
            exported("Ns 640\nKa 0.75 0.75 0.75\nKd 0.4 0.3 0.1\nKs 0.5 0.5 0.5\nd 0.5\nillum 6");
        CHECK_NEAR(brass.as<Pbr>()->metallic, 0.75, 1e-6);
        CHECK((brass.color.xyz == Vec3f(0.4f, 0.3f, 0.1f) && brass.color.w == 0.5f && !brass.transmits()));
        const Pbr mapped = *exported("map_Ns my map.png\nmap_refl my map.png").as<Pbr>();
        CHECK((mapped.roughness_texture && mapped.metallic_texture && mapped.roughness == 1 &&
               mapped.metallic == 1));
        CHECK(!exported("map_Kd .").is_textured);
    }
    SECTION("names") {
        for (const std::string name :
             {"\"my map.png\"", "-s 2 2 'my map.png' # note", "\"my map.png\" -clamp on",
              "/Users/me/art/my map.png", "sourceimages\\my map.png"}) {
            CAPTURE(name);
            CHECK(material_of(box, "map_Kd " + name).is_textured);
        }
        box.write("my one.mtl", "newmtl \"m 1\"\nKd 0.25");
        box.write("b.mtl", "newmtl m 1\nKd 0.5");
        box.write("empty.mtl", "");
        const auto grey = [&](const std::string& libraries) {
            return load(box.write("b.obj", "mtllib " + libraries + "\nusemtl m 1\n" + kSquare + "f 1 2 3"))
                .materials.at(0)
                .color.xyz.x;
        };
        CHECK(grey("\"empty.mtl\" \"my one.mtl\"") == 0.25f);
        CHECK(grey("renamed.mtl") == 0.5f);
    }
}
