// Fog, against closed forms and values worked out in double precision.
#include <rapidcheck.h>

#include "fog/fog_buffer.h"
#include "math/dither.h"
#include "support/support.h"

using namespace tehon;

namespace {

/// One ray along -z.
const std::string kFogRay =
    "render = { size = [1, 1], samples = 64, aov = 'fog_buffer' }\ncamera = { position = [0, 0, 0], height = "
    "1e-4, far = 100 }\n";
const std::string kSun = "lights.sun = { type = 'directional', direction = [0, -1, 0], intensity = 10 }\n";
const std::string kLamp = "lights.lamp = { type = 'point', position = [0, 2, -5], intensity = 100 }\n";
const std::string kMedium = "fog = { scattering = 0.08, absorption = 0.02, range = 20 }\n";

float light_of(const std::string& scene, const Settings& settings = {}) {
    return pixel(Sandbox().render(scene, settings), 0, 0).x;
}

Estimate traced(const Sandbox& box, const std::string& scene, Settings settings = {}) {
    settings.insert(settings.begin(), "render={mode='path',size=[32,32],aov=[]}");
    return estimate(box.render(scene, settings));
}

}  // namespace

TEST_CASE("accumulate gives its worked values") {
    const std::string scene =
        kFogRay + kSun + "fog = { model = 'accumulate', steps = 16, extinction = 0.01, intensity = 0.5 }\n";
    CHECK_NEAR(light_of(scene), 0.68, 1e-5);
    CHECK_NEAR(light_of(scene, {"fog.steps=32"}), 2.64, 1e-5);
    CHECK_NEAR(light_of(scene, {"objects.roof={shape='cube',position=[0,3,-34],scale=[1,1,22]}"}), 0.55,
               1e-5);
    CHECK_NEAR(light_of(kFogRay + kSun +
                        "fog = { model = 'accumulate', steps = 16, falloff = [1, 0.5, 2], intensity = 0.5 }"),
               0.826748, 1e-5);
    const std::string wall =
        "objects.wall = { shape = 'quad', position = [0, 0, -30], material = 'black' "
        "}\nmaterials.black.color = 0";
    CHECK_NEAR(light_of(scene + wall, {"fog.stop_at_depth=true"}), 0.075, 1e-5);
    // The gradient noise of the first pixel is 0.932491.
    CHECK_NEAR(light_of(scene + wall, {"fog.stop_at_depth=true", "fog.offset=gradient-noise"}), 0.05, 1e-5);
    for (const auto& [blend, expected] :
         {std::pair{"premultiplied", 0.676}, {"additive", 0.812}, {"alpha", 0.48016}}) {
        CHECK_NEAR(
            light_of(scene, {"fog.color=0.9", "environment.color=0.2", fmt::format("fog.blend={}", blend)}),
            expected, 1e-5);
    }
}

TEST_CASE("phases, offsets, the blur and the enlargement give their worked values") {
    const Medium forward{.anisotropy = 0.6f}, rayleigh{.phase_function = Phase::kRayleigh};
    CHECK_VECTOR(Vec3f(forward.phase(1)[0], forward.phase(0)[0], forward.phase(-1)[0]),
                 Vec3f(0.795775f, 0.032112f, 0.012434f), 1e-5);
    CHECK_VECTOR(Vec3f(rayleigh.phase(1)[0], rayleigh.phase(0)[0], rayleigh.phase(-1)[0]),
                 Vec3f(0.119366f, 0.059683f, 0.119366f), 1e-5);
    CHECK_NEAR(interleaved_gradient_noise({0.5f, 0.5f})[0], 0.932491, 1e-5);
    CHECK_NEAR(interleaved_gradient_noise({10.5f, 20.5f})[0], 0.67501, 2e-5);
    const std::vector<float> taps = gaussian_weights(2, 1);
    CHECK_VECTOR(Vec3f(taps[2], taps[1], taps[4]), Vec3f(0.40262f, 0.244201f, 0.054489f), 1e-5);
    for (const auto& [mode, expected] : {std::pair{FogUpsampling::kBilinear, 0.4},
                                         {FogUpsampling::kDepthAware, 0.200067},
                                         {FogUpsampling::kNearestDepth, 0.2}}) {
        const auto w =
            upsampling_weights(mode, {9.f / 16, 3.f / 16, 3.f / 16, 1.f / 16}, {10, 10, 50, 50}, 10);
        CHECK_NEAR((0.2f * (w[0] + w[1]) + w[2] + w[3])[0], expected, 1e-6);
    }
}

TEST_CASE("uniform fog in sunlight, by each form of integration") {
    const std::string scene = kFogRay + kSun + kMedium;
    CHECK_NEAR(light_of(scene, {"fog.steps=4"}), 0.550463, 1e-5);
    CHECK_NEAR(light_of(scene, {"fog={steps=77,offset='bayer',divisor=2,blur=true}"}), 0.550463, 1e-5);
    CHECK_NEAR(light_of(scene, {"fog={steps=4,integration='before'}"}), 0.699499, 1e-5);
    CHECK_NEAR(light_of(scene, {"fog={steps=4,integration='after'}"}), 0.424267, 1e-5);
    CHECK_NEAR(Sandbox().terms(scene, {"fog.steps=4"}).at("step 3.transmittance").x, 0.135335, 1e-5);
    // Very thin and very thick.
    CHECK_NEAR(light_of(scene, {"fog={scattering=1e-12,absorption=0}"}) * 1e12, 200 / (4 * std::numbers::pi),
               1e-3);
    CHECK_NEAR(light_of(scene, {"fog={scattering=1e9,absorption=0}"}), 10 / (4 * std::numbers::pi), 1e-5);
}

TEST_CASE("a lamp in fog: the stepper converges to the closed forms, at second order") {
    const std::string scene = kFogRay + kLamp + kMedium;
    CHECK_NEAR(light_of(scene, {"fog={scattering=8e-8,absorption=0,steps=512}"}) * 1e6, 0.836689, 2e-5);
    CHECK_NEAR(light_of(scene, {"fog={dim_light=true,steps=1024}"}), 0.366631, 1e-5);
    CHECK_NEAR(light_of(scene, {"fog={dim_light=true,steps=1024,anisotropy=0.6}"}), 0.387292, 1e-5);
    const auto error = [&](int steps) {
        return light_of(scene, {"fog.dim_light=true", fmt::format("fog.steps={}", steps)}) - 0.366631;
    };
    CHECK_NEAR(error(32) / error(64), 4, 0.3);
}

TEST_CASE("water under an open sheet dims what the fog in it scatters") {
    const std::string scene = kFogRay + R"(
fog = { scattering = 0.08, absorption = 0, range = 20, max_scatterings = 1 }
materials.water = { type = "pbr", transmission = 1, roughness = 0, ior = 1, absorption = 0.02 }
objects.water = { shape = "quad", material = "water", position = [0, 3, 0], rotation = [-90, 0, 0], scale = 100 }
)";
    const Sandbox box;
    // As if the fog itself absorbed so much.
    CHECK_AGREES(traced(box, scene + kLamp), 0.366631, 1e-5);
    // The sun comes down through the ball of fog and 3 m of water to each point of the ray.
    double sum = 0;
    for (double t = 0.0005; t < 20; t += 0.001)
        sum += 0.001 * std::exp(-0.1 * t - 0.02 * 3 - 0.08 * std::sqrt(400 - t * t));
    CHECK_AGREES(traced(box, scene + kSun), 10 * 0.08 / (4 * kPi) * sum, 1e-6);
}

TEST_CASE("paths give the closed forms") {
    const Sandbox box;
    box.write("even.hlsl", "float Density(float3 p) { return 0.5; }");
    // The same medium again, followed by null collisions.
    const std::string medium =
        GENERATE("fog.scattering=0.08", "fog={density='even.hlsl',scattering=0.16,absorption=0.04}");
    CAPTURE(medium);
    const std::string lamp = kFogRay + kLamp + kMedium;
    CHECK_AGREES(traced(box, lamp, {medium, "fog.max_scatterings=1"}), 0.366631, 1e-5);
    CHECK_AGREES(traced(box, lamp, {medium, "fog={max_scatterings=1,anisotropy=0.6}"}), 0.387292, 1e-5);
    CHECK_AGREES(
        estimate(box.render(lamp, {medium, "fog.max_scatterings=1", "render={exact='fog',size=[16,16]}"})),
        0.366631, 1e-5);
    CHECK(traced(box, lamp, {"fog.max_scatterings=1", "render.samples=1"}).standard_error * 32 <
          0.5 * 0.366631);

    // A slab ten thick, with the sun 60 degrees from its normal.
    const std::string slab =
        kFogRay + kMedium +
        "lights.sun = { type = 'directional', direction = [0.8660254, 0, -0.5], intensity = 10 }";
    CHECK_AGREES(
        traced(box, slab,
               {medium, "fog={max_scatterings=1,range=1e4,bounds={min=[-1e3,-1e3,-11],max=[1e3,1e3,-1]}}"}),
        0.201641, 1e-5);
    // A furnace, in coloured fog.
    CHECK_AGREES(traced(box, kFogRay + kMedium,
                        {medium, "environment.color=1",
                         "fog={scattering=[0.3,0.1,0.02],absorption=0,anisotropy=0.5,range=8}"}),
                 1, 1e-4);
}

TEST_CASE("height fog has its closed form, and the user's own density matches it") {
    const Sandbox box;
    box.write("height.glsl", "float density(vec3 p) { return exp(-0.2 * p.y); }");
    const std::string scene = kFogRay +
                              "environment = { color = 1, sh = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]] "
                              "}\nfog = { absorption = 0.1, range = 20, steps = 512 }";
    const std::string upward = "camera={position=[0,1,0],look_at=[0,1.5,-0.8660254]}";
    CHECK_NEAR(pixel(box.render(scene, {upward, "fog.height_falloff=0.2"}), 0, 0).x, 0.492664, 1e-5);
    CHECK_NEAR(pixel(box.render(scene, {upward, "fog.density=height.glsl"}), 0, 0).x, 0.492664, 1e-5);
    CHECK_AGREES(traced(box, scene, {upward, "fog.height_falloff=0.2"}), 0.492664, 1e-5);
    CHECK_AGREES(traced(box, scene, {upward, "fog={density='height.glsl',max_density=1}"}), 0.492664, 1e-5);
    CHECK_THROWS_WITH(traced(box, scene, {upward, "fog={density='height.glsl',max_density=0.5}"}),
                      Catch::Matchers::StartsWith("fog.max_density"));

    // With scattering, paths agree with a fine stepper.
    const std::string lit = kFogRay + kSun + kLamp + kMedium;
    const Settings thinning = {upward,
                               "fog={height_falloff=0.2,max_scatterings=1,dim_light=true,steps=2048}"};
    CHECK_AGREES(traced(box, lit, thinning), light_of(lit, thinning), 1e-4);
}

TEST_CASE("no light falls outside a spot light's lit span") {
    CHECK(rc::check([] {
        const auto number = [] { return float(*rc::gen::resize(100, rc::gen::inRange(-1000, 1001))) / 200; };
        const auto vector = [&] { return Vec3f{number(), number(), number()}; };
        const float cosine = 0.5f + number() / 10.1f;
        const Light spot{.type = LightType::kSpot,
                         .position = vector(),
                         .direction = normalize(vector() + Vec3f(1e-3f)),
                         .cos_inner = 1,
                         .cos_outer = cosine};
        const Vec3f origin = vector(), direction = normalize(vector() + Vec3f(1e-3f));
        const Span lit = lit_span(spot, origin, direction);
        for (int step = -200; step < 200; step += kLanes) {
            const Float t = (Float::iota() + float(step)) / 10;
            RC_ASSERT(none(
                (incidence(Convention::kGltf, spot, fma(Vec3(direction), t, Vec3(origin))).attenuation > 0) &
                !((t >= lit.enter) & (t <= lit.leave))));
        }
    }));
}

TEST_CASE("fog that makes no sense is refused") {
    const Sandbox box;
    box.write("a.toml", kFogRay + kMedium);
    for (const std::string key : {"fog.scattering=-1", "fog.steps=0", "fog.anisotropy=1", "fog.divisor=0"})
        CHECK_HOLDS(box.error_of("a.toml", {key}), key.substr(0, key.find('=')));
}
