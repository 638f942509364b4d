#include "support/support.h"

using namespace tehon;

TEST_CASE("a bad scene gets one message with its file, line, key and cause") {
    const auto [text, message] = GENERATE(table<std::string, std::string>(
        {{"[lights.lamp]\ntype = 'point'\nposition = [0, 0, 0]\nintensty = 2",
          "a.toml:4: lights.lamp.intensty: unknown key (did you mean \"intensity\"?)"},
         {"[lights.lamp]\ntype = 'point'\npostion = [0, 0, 0]",
          "a.toml:3: lights.lamp.postion: unknown key (did you mean \"position\"?)"},
         {"[light.lamp]", "a.toml:1: light: unknown key (did you mean \"lights\"?)"},
         {"[lights.lamp]\ntype = 'spot'", "lights.lamp.direction: is missing"},
         {"time = '2'", "a.toml:1: time: must be a number"},
         {"time = true", "must be a number"},
         {"time = nan", "must be finite"},
         {"time = .5", "a.toml:1:"},
         {"time = 0.5f", "    time = 0.5f\n              ^"},
         {"camera.position = [0,5, 1,0, 0,25]", "must have 3 numbers, not 6"},
         {"objects.a.mesh = \"models\\table.obj\"", "write / instead of \\"},
         {"objects.a.mesh = \"C:\\Users\\a.obj\"", "write / instead of \\"},
         {"render.size = [0, 10]", "must be from 1 to 32768"},
         {"render.size = [32768, 32768]", "past the limit"},
         {"render.samples = 1.5", "whole number"},
         {"render.crop = [0, 0, 5000, 1]", "within the 1280x720 picture"},
         {"render.mode = 'pth'", "did you mean \"path\""},
         {"camera = { position = [0, 0, 0], look_at = [0, 0, 0] }", "camera's own position"},
         {"camera = { near = 2, far = 1 }", "must be beyond near"},
         {"objects.a = { shape = 'cube', scale = [1, 0, 1] }", "objects.a.scale"},
         {"objects.a = { shape = 'cube', material = 'x' }", "no [materials.x]"},
         {"objects.a = { shape = 'cube', mesh = 'a.obj' }", "cannot be given together"},
         {"[materials.m]\ncolor = [1, -1, 1]", "a.toml:2: materials.m.color: must be at least 0"},
         {"[materials.m]\ntexture = 'lost.png'", "materials.m.texture: cannot find \"lost.png\""},
         {"[materials.m]\nroughness = 1", "materials.m.roughness: unknown key"},
         {"fog = { scattering = -1 }", "fog.scattering"},
         {"fog = { scattering = 1, steps = 0 }", "fog.steps"},
         {"fog = { scattering = 1, anisotropy = 1 }", "fog.anisotropy"},
         {"probes = { min = [0, 0, 0], max = [100, 100, 100], spacing = 0.01 }", "past the limit"}}));
    const Sandbox box;
    box.write("a.toml", text);
    CHECK_HOLDS(box.error_of("a.toml"), message);
}

TEST_CASE("a key of a hundred thousand parts is refused") {
    std::string key = "a";
    for (int i = 0; i < 100000; ++i) key += ".a";
    const Sandbox box;
    box.write("a.toml", key + " = 1");
    CHECK_HOLDS(box.error_of("a.toml"), "more than 64 parts");
}

TEST_CASE("overrides take TOML values and bare words, and are named in errors") {
    const Sandbox box;
    const Path file = box.write(
        "a.toml", "\xEF\xBB\xBF[lights.\"太陽\"]\r\ntype = 'directional'\r\ndirection = [0, -2, 0]\r\n");
    const Scene scene = load(file, {"lights.\"太陽\".intensity=2", "render.mode=path", "render.size=[3, 4]"});
    CHECK(scene.lights.at(0).intensity == Vec3f(2));
    CHECK(scene.lights.at(0).direction == Vec3f(0, -1, 0));
    CHECK(scene.render.mode == Mode::kPath);
    CHECK(scene.render.size.y == 4);
    CHECK_HOLDS(box.error_of("a.toml", {"render.smples=2"}), "render.smples=2: render.smples: unknown key");
}

TEST_CASE("objects keep the order of the file") {
    const Sandbox box;
    const Scene scene = load(box.write("a.toml", "objects.z.shape = 'cube'\nobjects.a.shape = 'quad'"));
    CHECK(scene.objects.at(0).name == "z");
    CHECK(scene.triangle_count() == 14);
}

TEST_CASE("the shapes have their stated sizes and face outward in every convention") {
    for (const std::string convention : {"gltf", "unity", "unreal"}) {
        for (const auto& [shape, area] :
             {std::pair{"cube", 6.0}, {"plane", 100.0}, {"quad", 1.0}, {"sphere", std::numbers::pi}}) {
            const Sandbox box;
            const Scene scene = load(box.write(
                "a.toml", fmt::format("convention = '{}'\nobjects.a.shape = '{}'", convention, shape)));
            const Mesh& mesh = *scene.instances.at(0).mesh();
            CHECK_NEAR(mesh.area(Matrix()), area, 0.001 * area);
            size_t inward = 0;
            for (size_t t = 0; t < mesh.triangles.size(); ++t) {
                inward += dot(area_vector(mesh.corners(t, Matrix())),
                              Vec3d(mesh.vertices[mesh.triangles[t][0]].normal)) > 0
                              ? 0
                              : 1;
            }
            CHECK(inward == 0);
        }
    }
}
