// The researcher's own fog integrator and probe representation.
#include "support/support.h"

using namespace tehon;

namespace {

std::string hook(const std::string& table, const std::string& file) {
    return table + ".custom.shader=" + source_path("scenes/shaders/" + file).string();
}

const std::string kLampInFog = R"(
render.size = [1, 1]
camera = { position = [0, 0, 0], height = 1e-4 }
lights.lamp = { type = "point", position = [0, 0.3, -5], intensity = 100 }
fog = { scattering = 1e-6, range = 20 })";

const std::string kFloorUnderBakedSun = R"(
render.size = [4, 4]
camera = { position = [0, 3, 0], look_at = [0, 0, 0], height = 0.1 }
lights.sun = { type = "directional", direction = [-3, -4, 0], intensity = 3.14159265, mode = "baked" }
materials.white.color = 1
objects.floor = { shape = "quad", rotation = [-90, 0, 0], material = "white", scale = 0.2, position = [0, 0.3, 0] }
probes = { min = [-1.5, 1.5, -1.5], max = [1.5, 4.5, 1.5], spacing = 1, world_offset = [0, -3, 0], samples = 64 }
render.max_bounces = 1)";

}  // namespace

TEST_CASE("tehon's stepper, written as an integrator, gives the built-in picture") {
    const Settings variation = GENERATE(
        Settings{}, Settings{"fog.height_falloff=0.4", "fog.offset=gradient-noise", "shadows.method=rays"},
        Settings{"fog.divisor=2", "fog.blur=true", "fog.scattering=[0.3,0.02,1e-4]",
                 "lights.extra={type='point',position=[0,2,0]}"});
    CAPTURE(variation);
    Settings settings = {"render.size=[96,54]", "fog.steps=12", "fog.model=custom",
                         hook("fog", "stepped_fog.hlsl")};
    settings.insert(settings.end(), variation.begin(), variation.end());
    const Image own = render_file(source_path("scenes/fog.toml"), settings).image;
    settings.emplace_back("fog.model=stepped");
    const Image built_in = render_file(source_path("scenes/fog.toml"), settings).image;
    CHECK(share_over(own, built_in, 1e-4f) == 0);
    CHECK(!same_bits(own, built_in));
}

TEST_CASE("the equiangular example integrates a lamp in thin fog exactly in one step") {
    const Sandbox box;
    const double exact = 1e-6 * 100 / (4 * kPi) * (std::atan(15 / 0.3) + std::atan(5 / 0.3)) / 0.3;
    CHECK_NEAR(
        pixel(box.render(kLampInFog, {"fog.steps=1", hook("fog", "equiangular_fog.glsl")}), 0, 0).x / exact,
        1, 1e-4);
    CHECK(pixel(box.render(kLampInFog, {"fog.steps=1"}), 0, 0).x < 0.1 * exact);
}

TEST_CASE("an integrator sees no medium past its range and no light past the last, and takes properties") {
    const Sandbox box;
    box.write("own.hlsl", R"(float _Far;
FogResult IntegrateFog(FogRay ray) {
    FogResult r;
    r.light = float3(GetFogMedium(ray.origin + ray.direction * ray.leave).scattering.x * 1e6,
                     GetFogMedium(ray.origin + ray.direction * _Far).scattering.x * 1e6, GetFogLight(7, ray.origin).irradiance.x);
    r.transmittance = 1;
    return r;
})");
    CHECK_VECTOR(
        pixel(box.render(kLampInFog, {"fog.custom={shader='own.hlsl',properties={_Far=20.1}}"}), 0, 0),
        Vec3f(1, 0, 0), 1e-6);
    box.write("own.hlsl", "FogResult IntegrateFog(FogRay ray) {\n return mist; }");
    CHECK_HOLDS(box.error_of("scene.toml", {"fog.custom.shader=own.hlsl"}), "own.hlsl:2:");
    CHECK_HOLDS(box.error_of("scene.toml", {"fog.model=custom"}), "fog.custom.shader: is missing");
}

TEST_CASE("tehon's L2 probes, written as a representation, give the built-in picture") {
    const Settings variation = GENERATE(
        Settings{"probes.spacing=2"},
        Settings{"probes.spacing=1", "probes.top_level=1", "probes.dilation=1", "probes.evaluate=vertex"});
    Settings settings = {"render.size=[64,36]", "probes.samples=48", hook("probes", "sh_l2.glsl"),
                         "probes.bands=custom"};
    settings.insert(settings.end(), variation.begin(), variation.end());
    const Image own = render_file(source_path("scenes/probes.toml"), settings).image;
    settings.emplace_back("probes.bands=l2");
    const Image built_in = render_file(source_path("scenes/probes.toml"), settings).image;
    CHECK(share_over(own, built_in, 1e-4f) == 0);
    CHECK(!same_bits(own, built_in));
}

TEST_CASE("the ambient cube is exact along an axis, where SH is not, and can be baked to a file") {
    const Sandbox box;
    const std::string cube = hook("probes", "ambient_cube.hlsl");
    const Image baked = box.render(kFloorUnderBakedSun, {cube});
    CHECK_NEAR(pixel(baked, 1, 1).x, 0.8, 1e-5);
    CHECK(abs(pixel(box.render(kFloorUnderBakedSun), 1, 1).x - 0.8) > 0.005);

    REQUIRE(box.run("tehon bake scene.toml -o plain.probes && tehon bake scene.toml -o cube.probes -D " +
                    shell_word(cube))
                .code == 0);
    CHECK(same_bits(baked, box.render(kFloorUnderBakedSun, {cube, "probes.file=cube.probes"})));
    CHECK_HOLDS(box.error_of("scene.toml", {cube, "probes.file=plain.probes"}),
                "holds 0 custom values a probe, and the shader takes 6");
    CHECK_HOLDS(box.error_of("scene.toml", {cube, "probes.encoding=apv"}), "is for SH");
}

TEST_CASE("a representation must say how many values it has, within the limit") {
    const Sandbox box;
    box.write("scene.toml", kFloorUnderBakedSun);
    const std::string functions =
        "void EncodeProbe(out float3 p[65]) {}\nfloat3 EvaluateProbe(float3 p[65], float3 n) { return p[0]; "
        "}\n";
    box.write("own.hlsl", functions);
    CHECK_HOLDS(box.error_of("scene.toml", {"probes.custom.shader=own.hlsl"}), "PROBE_VALUES as the number");
    box.write("own.hlsl", "#define PROBE_VALUES 65\n" + functions);
    CHECK_HOLDS(box.error_of("scene.toml", {"probes.custom.shader=own.hlsl"}), "past the limit of 64");
}
