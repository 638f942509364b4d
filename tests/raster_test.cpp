#include <rapidcheck.h>

#include "support/support.h"

using namespace tehon;

namespace {

/// One unit is one pixel, and y counts up from the bottom of a 16x16 picture.
const std::string kFlat = R"(
render.size = [16, 16]
camera = { position = [8, 8, 5], height = 16 }
materials.white = { type = "unlit", color = 1, cull = "off" }
materials.veil = { type = "unlit", color = 1, alpha = 0.5, cull = "off" }
objects.a = { mesh = "a.obj", material = "white" }
)";

}  // namespace

TEST_CASE("every scene matches its capture from a real GPU") {
    const std::string name = GENERATE("toon", "sdf", "sdf-glsl", "ambient-pixel", "ambient-vertex",
                                      "fog-accumulate", "fog-stepped");
    const auto folder = shared_path("gpu-captures/" + name);
    if (!folder) return;
    CAPTURE(name);
    CHECK(share_over(render_file(*folder / "scene.toml").image, read_image(*folder / "capture.exr"), 1e-3f) <=
          0.0005);
}

TEST_CASE("camera rays and depth give their worked values") {
    const Sandbox box;
    const Scene scene = load(box.write(
        "a.toml",
        "convention = 'unity'\nrender.size = [640, 360]\ncamera = { position = [0, 0, 0], fov_y = 60 }"));
    CHECK_VECTOR(first(scene.camera.ray({0.5f, 0.5f}).direction), Vec3f(-0.664041f, 0.373068f, 0.647973f),
                 1e-5);
    CHECK_NEAR(scene.camera.device_depth(10)[0], 0.029709, 1e-6);
    CHECK_NEAR(scene.camera.view_depth_of(0.5f)[0], 0.599820, 1e-6);
}

TEST_CASE("a pixel centre on an edge belongs to the triangle below or to the right of it") {
    const Sandbox box;
    box.write("a.obj", "v 2.5 3.5 0\nv 6.5 3.5 0\nv 6.5 9.5 0\nv 2.5 9.5 0\nf 1 2 3 4\n");
    CHECK(same_bits(
        box.render(kFlat).extract({0, 0, 16, 16}, {0, 1, 2}),
        make_image(16, 16, [](int x, int y) { return Vec3f(x >= 2 && x < 6 && y >= 6 && y < 12 ? 1 : 0); })));
    const Image from_bottom = box.render(kFlat, {"render.row_origin=bottom"});
    CHECK(pixel(from_bottom, 3, 6).x == 0);
    CHECK(pixel(from_bottom, 3, 12).x == 1);
}

TEST_CASE("vertices snap to 1/256 of a pixel") {
    const Sandbox box;
    const auto covers_center = [&](double left) {
        box.write("a.obj", fmt::format("v {0} 0 0\nv 16 0 0\nv 16 16 0\nv {0} 16 0\nf 1 2 3 4\n", left));
        return pixel(box.render(kFlat), 4, 8).x == 1;
    };
    CHECK(covers_center(4.5 + 0.4 / 256));
    CHECK_FALSE(covers_center(4.5 + 0.6 / 256));
}

TEST_CASE("a fan round any point covers each pixel exactly once, however far it reaches") {
    const Sandbox box;
    CHECK(rc::check([&] {
        const auto half_pixels = [] { return *rc::gen::inRange(0, 33) / 2.0; };
        const double x = half_pixels(), y = half_pixels(), reach = *rc::gen::element(24.5, 1000.0, 3e5);
        box.write(
            "a.obj",
            fmt::format("v {0} {1} 0\nv -{2} -{2} 0\nv {2} -{2} 0\nv {2} {1} 0\nv {2} {2} 0\nv -{2} {2} 0\n"
                        "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6\nf 1 6 2\n",
                        x, y, reach));
        RC_ASSERT(share_over(box.render(kFlat, {"objects.a.material=veil"}),
                             make_image(16, 16, [](int, int) { return Vec3f(0.5f); }), 0) == 0.0);
    }));
}

TEST_CASE("of two surfaces at one depth, the later is seen") {
    const Sandbox box;
    const Image image = box.render(R"(
render.size = [8, 8]
camera.position = [0, 0, 1]
materials = { red = { type = "unlit", color = [1, 0, 0] }, blue = { type = "unlit", color = [0, 0, 1] } }
objects.wall = { shape = "quad", material = "red", scale = 4 }
objects.decal = { shape = "quad", material = "blue", scale = 0.3 })");
    CHECK(pixel(image, 4, 4) == Vec3f(0, 0, 1));
    CHECK(pixel(image, 0, 0) == Vec3f(1, 0, 0));
}

TEST_CASE("a floor that runs behind the camera is clipped, and its depth is perspective-correct") {
    const Sandbox box;
    const Image image = box.render(R"(
render = { size = [64, 64], aov = ["depth"] }
camera = { position = [0, 1, 0], fov_y = 90, near = 1.5, far = 20 }
objects.floor = { shape = "plane", scale = 100 })");
    for (int y = 32; y < 64; ++y) {
        const double depth = 32 / (y + 0.5 - 32);
        CAPTURE(y);
        CHECK_NEAR(pixel(image, 20, y, "depth").x, depth > 1.5 && depth < 20 ? depth : 20, 2e-3 * depth);
    }
}

TEST_CASE("each convention has its own right, front face and light units") {
    const Sandbox box;
    box.write("a.obj", "v 0.2 -1 0\nv 1 -1 0\nv 1 1 0\nv 0.2 1 0\nf 1 2 3 4\n");
    const std::string scene = R"(
render.size = [32, 32]
camera = { position = [0, 0, 3], look_at = [0, 0, 0] }
lights.sun = { type = "directional", direction = [0, 0, -1], intensity = 1 }
objects.a.mesh = "a.obj")";
    // An importer mirrors the model, so from its front it looks the same in both.
    CHECK_NEAR(pixel(box.render(scene), 24, 16).x, 0.8 / kPi, 1e-6);
    CHECK_NEAR(pixel(box.render(scene, {"convention=unity"}), 24, 16).x, 0.8, 1e-6);
    CHECK(pixel(box.render(scene, {"convention=unity", "objects.a.position=[1.2,0,0]"}), 8, 16).x > 0);
    CHECK(pixel(box.render(scene, {"objects.a.scale=[-1,1,1]"}), 8, 16).x > 0);
    CHECK(mean_color(box.render(scene, {"objects.a.rotation=[0,180,0]", "environment.color=1"})).x == 1);
    const Settings unreal = {"convention=unreal", "camera.position=[0,300,0]",
                             "lights.sun.direction=[0,-1,0]"};
    CHECK_NEAR(pixel(box.render(scene, unreal), 24, 16).x, 0.8 / kPi, 1e-6);
}

TEST_CASE("an engine's matrices give the picture of the camera that they describe") {
    const Sandbox box;
    const std::string objects =
        "convention = 'unity'\nrender.size = [48, 24]\nenvironment.sh = "
        "[[1,1,1],[0.2,0,0],[0,0.3,0],[0,0,0.4]]\n"
        "objects.a = { shape = 'cube', rotation = [10, 30, 0], position = [1, 0, 0] }\n";
    const Image plain =
        box.render(objects + "camera = { position = [0, 1, -3], fov_y = 90, near = 1, far = 9 }");
    const Image given =
        box.render(objects +
                   "camera.view = [[1,0,0,0],[0,1,0,-1],[0,0,-1,-3],[0,0,0,1]]\n"
                   "camera.projection = [[0.5,0,0,0],[0,1,0,0],[0,0,-1.25,-2.25],[0,0,-1,0]]");
    CHECK(mean_color(plain).x > 0.01f);
    CHECK(share_over(plain, given, 1e-5f) == 0);
}

TEST_CASE("exact coverage and MSAA give an edge's share of its pixel") {
    const Sandbox box;
    box.write("a.obj", "v 4.3 0 0\nv 16 0 0\nv 16 16 0\nv 4.3 16 0\nf 1 2 3 4\n");
    CHECK(pixel(box.render(kFlat), 4, 8).x == 1);
    CHECK_NEAR(pixel(box.render(kFlat, {"render.exact=coverage", "render.samples=1024"}), 4, 8).x, 0.7,
               1.0 / 1024);
    CHECK_NEAR(
        pixel(box.render(kFlat, {"render.exact=coverage", "render.samples=1024", "objects.a.material=veil"}),
              4, 8)
            .x,
        0.35, 1.0 / 1024);
    // The standard patterns have their samples at odd eighths and sixteenths.
    CHECK(pixel(box.render(kFlat, {"render.msaa=4"}), 4, 8).x == 0.75f);
    CHECK(pixel(box.render(kFlat, {"render.msaa=8"}), 4, 8).x == 0.75f);
    CHECK(pixel(box.render(kFlat, {"render.msaa=2"}), 4, 8).x == 0.5f);
    const double beyond = 0.5 * std::erfc(-0.2 / (0.5 * std::numbers::sqrt2));
    CHECK_NEAR(
        pixel(box.render(kFlat, {"render.mode=path", "render.filter=gaussian", "render.samples=16384"}), 4, 8)
            .x,
        beyond, 2e-3);
}
