// The path tracer against closed forms.
#include "support/support.h"

using namespace tehon;

namespace {

/// Every pixel sees the origin of a white floor from above.
const std::string kFloor = R"(
render = { mode = "path", size = [32, 32], samples = 64 }
camera = { position = [0, 0.2, 0], look_at = [0, 0, 0], height = 0.001, near = 0.01 }
materials.white.color = 1
materials.lamp = { color = 0, emission = 1 }
objects.floor = { shape = "plane", material = "white" }
)";

const std::string kRoomObj =
    "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
    "f 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 4 3 7 8\nf 1 4 8 5\nf 6 7 3 2\n";
const std::string kGlowingRoom = R"(
render = { mode = "path", size = [48, 48], samples = 128 }
camera.position = [0.1, 0.2, 0.3]
materials.wall = { color = 0.5, emission = 1 }
objects.room = { mesh = "room.obj", material = "wall" }
)";

/// From a point to a parallel square centred above it, whose half side is `x` times its height.
double form_factor(double x) {
    return 4 / std::numbers::pi * x / std::hypot(1, x) * std::atan(x / std::hypot(1, x));
}

}  // namespace

TEST_CASE("a glowing closed room converges to emission / (1 - albedo), one bounce at a time") {
    const Sandbox box;
    box.write("room.obj", kRoomObj);
    CHECK_AGREES(estimate(box.render(kGlowingRoom)), 2);
    for (const int bounces : {0, 1, 3})
        CHECK_AGREES(estimate(box.render(kGlowingRoom, {fmt::format("render.max_bounces={}", bounces)})),
                     2 - std::pow(0.5, bounces));
    const Image layers = box.render(kGlowingRoom, {"render.aov=direct,indirect"});
    CHECK_AGREES(estimate(layers, *layers.find("direct.R")), 1.5);
    CHECK_AGREES(estimate(layers, *layers.find("indirect.R")), 0.5);
    SECTION("and a bias of 1% would not pass") {
        CHECK_FALSE(estimate(box.render(kGlowingRoom, {"materials.wall.color=0.505"})).agrees_with(2));
    }
}

TEST_CASE("no light leaks into a closed room, and none is lost in it, at any scale or place") {
    const Sandbox box;
    box.write("room.obj", kRoomObj);
    const auto [scale, away] =
        GENERATE(table<double, double>({{1e-3, 0}, {1, 0}, {1e3, 0}, {1, 1000}, {1e-3, 1}}));
    const bool needs_bvh = GENERATE(false, true);
    CAPTURE(scale, away, needs_bvh);
    Settings settings = {fmt::format("objects.room.scale={}", scale),
                         fmt::format("objects.room.position=[{0},{0},{0}]", away),
                         "objects.room.rotation=[10,20,30]",
                         fmt::format("camera.position=[{0},{0},{0}]", away),
                         fmt::format("camera.near={}", scale / 100),
                         "camera.far=1e5",
                         "environment.color=[0,1000,0]",
                         "lights.sun={type='directional',direction=[1,-2,1],color=[0,1000,0]}",
                         "materials.wall.emission=[1,0,0]",
                         "render.samples=32"};
    if (needs_bvh)
        settings.push_back(fmt::format("objects.ball={{shape='sphere',scale={},position=[{},{},{}]}}", scale,
                                       away + 5 * scale, away, away));
    const Image image = box.render(kGlowingRoom, settings);
    CHECK(mean_color(image).y == 0);
    // Rays start about a millionth of their coordinates off the walls, which is a thousandth of a far room.
    CHECK_AGREES(estimate(image), 2, 4e-6 * away / scale);
}

TEST_CASE("every material vanishes in a furnace") {
    const std::string material =
        GENERATE("type='lambert'", "type='urp-toon'", "type='pbr',metallic=1,roughness=0",
                 "type='pbr',metallic=1,roughness=0.8", "type='pbr',roughness=0.3",
                 "type='pbr',transmission=1,roughness=0", "type='pbr',transmission=1,roughness=0.5",
                 "type='pbr',transmission=1,roughness=0,thin=true",
                 "type='pbr',transmission=1,roughness=0.5,thin=true", "alpha=0.4");
    CAPTURE(material);
    const Image image = Sandbox().render(R"(
render = { mode = "path", size = [32, 32], samples = 256 }
camera = { position = [1, 2, 3], look_at = [0, 0, 0], height = 0.8 }
environment.color = 1
objects.a = { shape = "cube", material = "m" })",
                                         {"materials.m={color=1," + material + "}"});
    CHECK_AGREES(estimate(image), 1, material.find("pbr") != std::string::npos ? 0.004 : 0);
}

TEST_CASE("lights have their stated units, the same in both modes") {
    const Sandbox box;
    const std::string mode = GENERATE("render.mode=path", "render.mode=shader");
    const auto seen = [&](const std::string& light, const std::string& more = "time=0") {
        return mean_color(box.render(kFloor, {mode, "lights.a={" + light + "}", more})).x;
    };
    CHECK_NEAR(seen("type='directional',direction=[0,-0.8,0.6],intensity=2"), 1.6 / kPi, 1e-5);
    CHECK_NEAR(seen("type='point',position=[0,2,0],intensity=8"), 2 / kPi, 1e-5);
    CHECK_NEAR(seen("type='point',position=[0,2,0],range=10", "convention=unity"), 0.249201, 1e-5);
    CHECK_NEAR(seen("type='point',position=[0,8,0],range=10", "convention=unity"), 0.005446, 1e-6);
    CHECK_NEAR(seen("type='point',position=[0,8,0],range=10") * kPi, 0.009225, 1e-6);
    CHECK_NEAR(seen("type='spot',position=[0,1,0],direction=[0.42261826,-0.90630779,0],cone=[40,60]") * kPi,
               0.299007, 1e-4);
}

TEST_CASE("a sun with a size gives its irradiance, and a straight edge hides half of it") {
    const Sandbox box;
    const std::string sun =
        "lights.sun={type='directional',direction=[0,-1,0],angular_diameter=30,intensity=3.14159265}";
    const std::string roof = "objects.roof={shape='plane',material='lamp',position=[5,1,0]}";
    CHECK_AGREES(estimate(box.render(kFloor, {sun})), 1);
    CHECK_AGREES(estimate(box.render(kFloor, {sun, roof})), 0.5);
    CHECK_AGREES(estimate(box.render(kFloor, {sun, roof, "render.mode=shader", "render.exact=shadows"})),
                 0.5);
    // The edge is a quarter of the disc's diameter from its centre.
    const double segment = (std::acos(0.5) - 0.5 * sqrt(0.75)) / std::numbers::pi;
    const Settings small = {sun, roof, "lights.sun.angular_diameter=2",
                            "objects.roof.position=[5.0087275,1,0]", "render.mode=shader"};
    CHECK(mean_color(box.render(kFloor, small)).x > 0.9999f);
    CHECK_AGREES(estimate(box.render(kFloor + "\n",
                                     [&] {
                                         Settings s = small;
                                         s.emplace_back("render.exact=shadows");
                                         return s;
                                     }())),
                 1 - segment, 2e-4);
}

TEST_CASE("a square lamp gives its form factor, from the front only, and through its cut-outs") {
    const Sandbox box;
    const std::string lamp =
        "objects.lamp={shape='quad',material='lamp',position=[0,1,0],rotation=[90,0,0],scale=2}";
    CHECK_AGREES(estimate(box.render(kFloor, {lamp})), form_factor(1));
    CHECK_AGREES(estimate(box.render(kFloor, {lamp, "render.mode=shader", "render.exact=probes"})),
                 form_factor(1));
    CHECK(mean_color(box.render(kFloor, {lamp, "objects.lamp.rotation=[-90,0,0]"})).x == 0);
    CHECK_AGREES(estimate(box.render(kFloor, {lamp, "materials.lamp.alpha=0.25"})), form_factor(1) / 4);
    Image half = make_image(2, 1, [](int x, int) { return Vec3f(float(x)); });
    std::copy_n(half.plane(0), 2, half.plane(half.add_channel("A")));
    const std::string texture =
        fmt::format("{{file='{}',filter='point'}}", box.write("half.png", half).string());
    CHECK_AGREES(estimate(box.render(kFloor, {lamp, "materials.lamp.emission_texture=" + texture})),
                 form_factor(1) / 2);
    CHECK_AGREES(estimate(box.render(
                     kFloor, {lamp, "materials.lamp.texture=" + texture, "materials.lamp.alpha_cutoff=0.5"})),
                 form_factor(1) / 2);
    // A glowing sphere is as bright as a disc of its angular size. Its facets lie just inside it.
    CHECK_AGREES(
        estimate(box.render(kFloor, {"objects.lamp={shape='sphere',material='lamp',position=[0,1,0]}"})),
        0.25, 4e-4);
}

TEST_CASE("among many lights, those that matter are chosen") {
    constexpr int kSide = 40, kLights = kSide * kSide;
    std::string text = kFloor;
    double truth = 0, squares = 0;
    for (int i = 0; i < kLights; ++i) {
        const int row = i / kSide;
        const Vec3d at(i % kSide - kSide / 2.0 + 0.3, 1, row - kSide / 2.0 + 0.4);
        text += fmt::format("lights.l{} = {{ type = 'point', position = [{}, 1, {}] }}\n", i, at.x, at.z);
        const double light = std::pow(length(at), -3) / std::numbers::pi;
        truth += light;
        squares += light * light;
    }
    const Estimate seen = estimate(Sandbox().render(text, {"render.samples=1", "render.size=[96,96]"}));
    CHECK(seen.agrees_with(truth));
    const double variance_of_blind_choice = kLights * squares - truth * truth;
    CHECK(std::pow(seen.standard_error * 96, 2) < variance_of_blind_choice / 50);
}

TEST_CASE("a bright patch of sky lights the floor by its solid angle") {
    const Sandbox box;
    box.write("sky.exr", make_image(512, 256, [](int x, int y) {
                  return Vec3f(x >= 100 && x < 108 && y >= 40 && y < 48 ? 1000 : 0);
              }));
    const double from = std::numbers::pi * 40 / 256, to = std::numbers::pi * 48 / 256;
    const double truth = 1000 * (std::pow(std::sin(to), 2) - std::pow(std::sin(from), 2)) * 8 / 512;
    const Estimate lit = estimate(box.render(kFloor + "environment.file = 'sky.exr'", {"render.samples=4"}));
    CHECK_AGREES(lit, truth, 1e-4 * truth);
    CHECK(lit.standard_error < 0.01 * truth);
}

TEST_CASE("glass reflects by Fresnel's formulas and absorbs by Beer's law") {
    const Sandbox box;
    const std::string slab = R"(
render = { mode = "path", size = [32, 32], samples = 256 }
camera = { position = [0, 0, 3], height = 0.1 }
materials.glass = { type = "pbr", transmission = 1, roughness = 0, absorption = 0.7 }
materials.lamp = { color = 0, emission = 1 }
objects.slab = { shape = "cube", material = "glass" }
objects.lamp = { shape = "quad", material = "lamp", position = [0, 0, -2] })";
    const double through = std::exp(-0.7);
    CHECK_AGREES(estimate(box.render(slab)), 0.96 * 0.96 * through / (1 - std::pow(0.04 * through, 2)));
    // Even a point light shines through a window.
    const Settings window = {"materials.pane={type='pbr',transmission=1,roughness=0,thin=true,color=0.5}",
                             "render.max_bounces=1",
                             "objects.pane={shape='plane',material='pane',position=[0,0.5,0]}",
                             "lights.a={type='point',position=[0,1,0]}"};
    CHECK_AGREES(estimate(box.render(kFloor, window)), 0.96 * 0.5 / kPi, 1e-6);
}

TEST_CASE("a thin lens is sharp at its focus, and elsewhere blurs by its aperture") {
    const Sandbox box;
    const std::string scene = R"(
render = { mode = "path", size = [64, 2], samples = 4096 }
camera = { position = [0, 0, 2], fov_y = 0.1, lens_radius = 0.02, focus_distance = 2 }
materials.lamp = { color = 0, emission = 1 }
objects.half = { shape = "quad", material = "lamp", position = [0.5, 0, 0] })";
    // The edge is this pixel's own, so rounding may put one sample across it.
    CHECK(pixel(box.render(scene), 31, 0).x <= 1.f / 4096);
    // Twice as far as the focus, the blur's radius is the lens's.
    const double x = 5.5 * 2 * std::tan(radians(0.05)) / 0.02;
    CHECK_NEAR(pixel(box.render(scene, {"camera.focus_distance=1"}), 26, 0).x,
               (std::acos(x) - x * sqrt(1 - x * x)) / std::numbers::pi, 0.004);
}

TEST_CASE("the variance layer is the variance of the picture") {
    const Sandbox box;
    const Image image = box.render(
        kFloor, {"objects.lamp={shape='quad',material='lamp',position=[0.3,1,0],rotation=[90,0,0],scale=2}",
                 "render.aov=variance", "render.size=[128,128]", "render.samples=100"});
    const double actual = std::pow(estimate(image).standard_error, 2) * double(image.pixel_count());
    CHECK_NEAR(mean_color(image, {}, "variance").x / actual, 1, 0.06);
}

TEST_CASE("sampling stops at a noise target or a time limit") {
    const Sandbox box;
    box.write("room.obj", kRoomObj);
    const Path scene = box.write("a.toml", kGlowingRoom);
    const Rendering result = render_file(scene, {"render.noise_target=0.01", "render.samples=100000"});
    const double actual = estimate(result.image).standard_error * 48 / 2;
    CHECK(actual < 0.0108);
    CHECK(actual > 0.005);
    CHECK(same_bits(
        result.image,
        render_file(scene, {fmt::format("render.samples={}", result.samples), "render.replicates=8"}).image));
    CHECK(render_file(scene, {"render.time_limit=0.05", "render.samples=10000000"}).samples < 100000);
}

TEST_CASE("samples that are not finite are counted, located and left in the picture") {
    const Sandbox box;
    box.write("room.obj", kRoomObj);
    const Rendering result = render_file(
        box.write("a.toml", kGlowingRoom),
        {"materials.wall={color=1e20,emission=1e20}", "render.max_bounces=1", "render.samples=1"});
    CHECK(result.non_finite_samples > 100);
    REQUIRE(result.warnings.size() == 1);
    CHECK_HOLDS(result.warnings[0], "NaN or infinite, and are left so: at ");
    CHECK_FALSE(std::isfinite(mean_color(result.image).x));
}
