#include "base/embedded.h"
#include "load/shaders/user_code.h"
#include "math/sobol.h"
#include "scene/custom_fog_record.h"

namespace tehon {
namespace {

constexpr int kMaxFogSteps = 65536;

/// Half as much again as the most that many points in the medium show.
float guess_max_density(const Medium& medium) {
    constexpr int kPoints = 1 << 16;
    const Vec3f low = upper(medium.bounds.low, medium.center - Vec3f(medium.range)),
                high = lower(medium.bounds.high, medium.center + Vec3f(medium.range));
    float most = 1e-3f;
    for (int first = 0; first < kPoints; first += kLanes) {
        const Sobol sobol(0U, bits_as<UInt>(Int::iota() + first));
        const Float density = medium.users_density(
            Vec3(low) + Vec3(sobol.get_2d(0).x, sobol.get_2d(0).y, sobol.get_1d(1)) * (high - low), true);
        for (int lane = 0; lane < kLanes; ++lane) most = max(most, density[lane]);
    }
    return 1.5f * most;
}

void read_density(SceneReader& reader, Table& table, Medium& medium) {
    medium.up = Vec3f(reader.axes().up);
    medium.height_falloff = table.real("height_falloff", 0, kNotNegative);
    medium.base_height = table.real("base_height", 0);
    if (!table.has("density")) return;
    table.has("max_density");
    medium.density_function = read_kernel(reader, table, "density", density_harness);
    if (!medium.density_function) return;
    medium.max_density =
        table.real("max_density", table.has("max_density") ? 0 : guess_max_density(medium), kPositive);
}

Harness integrator_harness(Language language) {
    return {.prelude = common_prelude(language) + std::string(embedded("scene/custom_fog.hlsl")),
            .main =
                "void main() {\nFogResult tehon_out = IntegrateFog(tehon_ray());\n"
                "tehon_store3(13, tehon_out.light);\ntehon_store3(16, tehon_out.transmittance);\n}\n",
            .record_floats = sizeof(CustomFogRecord) / sizeof(Float)};
}

std::optional<Kernel> read_integrator(SceneReader& reader, Table& table, const Fog& fog) {
    using Numbers = std::vector<double>;
    const Medium medium = fog.medium.value_or(Medium{});
    const Vec3f scattering = medium.scattering, extinction = medium.extinction();
    return read_kernel(reader, table, "shader", integrator_harness,
                       {{"tehon_steps", Numbers{double(fog.steps)}},
                        {"tehon_lights", Numbers{double(reader.scene.lights.size())}},
                        {"tehon_scattering", Numbers{scattering.x, scattering.y, scattering.z}},
                        {"tehon_extinction", Numbers{extinction.x, extinction.y, extinction.z}}});
}

Fog::Accumulate read_accumulate(Table& table) {
    Fog::Accumulate a;
    table.at_most_one_of({"extinction", "falloff"});
    if (table.has("falloff")) {
        a.falloff = Vec3f(table.vector("falloff", {}, kNotNegative));
        if (max_component(*a.falloff) == 0) table.refuse("falloff", "must not be all zero");
        if (table.has("falloff_step")) a.falloff_step = table.real("falloff_step", {}, kPositive);
    } else {
        a.extinction = table.real("extinction", {}, kNotNegative);
    }
    a.intensity = table.real("intensity", 1, kNotNegative);
    a.color = table.color("color", Vec3f(1));
    a.blend = table.choice<FogBlend>("blend", a.blend);
    return a;
}

void read_optimisations(SceneReader& reader, Table& table, Fog& fog) {
    fog.stops_at_depth = table.boolean("stop_at_depth", false);
    fog.offset_texture = read_texture_slot(reader, table, "offset_texture", Texture::Content::kData);
    fog.offset =
        table.choice<FogOffset>("offset", table.has("offset_texture") ? FogOffset::kTexture : fog.offset);
    if (fog.offset == FogOffset::kTexture && !table.has("offset_texture"))
        table.refuse("offset", "needs an offset_texture");
    fog.offset_frame = table.integer("offset_frame", 0, 0, 1 << 30);
    read_fog_buffer(table, fog);
}

Medium read_medium(SceneReader& reader, Table& table) {
    const Scene& scene = reader.scene;
    Medium medium;
    medium.scattering = table.color(
        "scattering", table.has("absorption") ? std::optional(Vec3f(0)) : std::nullopt, {0, 1e12});
    medium.absorption = table.color("absorption", Vec3f(0), {0, 1e12});
    medium.phase_function = table.choice<Phase>("phase", medium.phase_function);
    medium.anisotropy = table.real("anisotropy", 0, {-1, 1, true});
    if (medium.anisotropy != 0 && medium.phase_function != Phase::kHenyeyGreenstein)
        table.refuse("anisotropy", "is for the henyey-greenstein phase");
    medium.center = scene.camera.position;
    medium.range = table.real("range", scene.camera.far, {0, 1e13, true});
    if (table.has("bounds")) medium.bounds = table.table("bounds").box();
    if (table.has("max_scatterings"))
        medium.max_scatterings = table.integer("max_scatterings", {}, 0, 1'000'000);
    read_density(reader, table, medium);
    const bool is_lit_from_outside =
        max_component(scene.environment.color) > 0 || scene.environment.panorama ||
        std::ranges::count(scene.lights, LightType::kDirectional, &Light::type) > 0;
    medium.is_endless =
        is_lit_from_outside && medium.is_uniform() && !table.has("range") && !table.has("bounds");
    return medium;
}

}  // namespace

void read_fog_buffer(Table& table, Fog& fog) {
    fog.divisor = table.integer("divisor", 1, 1, 16);
    fog.upsampling = table.choice<FogUpsampling>("upsampling", fog.upsampling);
    const bool blurs = table.boolean("blur", table.has("blur_radius") || table.has("blur_sigma"));
    const int radius = table.integer("blur_radius", 2, 0, 32);
    fog.blur_radius = blurs ? radius : 0;
    fog.blur_sigma = table.real("blur_sigma", 1, {0.01f, 1e6});
}

void read_distance_fog(SceneReader& reader) {
    Table& table = reader.root.table("distance_fog");
    if (table.empty()) return;
    DistanceFog& fog = reader.scene.distance_fog.emplace();
    fog.mode = table.choice<DistanceFogMode>("mode", fog.mode);
    fog.color = table.color("color", fog.color);
    fog.density = table.real("density", fog.density, kNotNegative);
    fog.start = table.real("start", fog.start);
    fog.end = table.real("end", fog.end);
    if (fog.end <= fog.start) table.refuse("end", "must be greater than start");
}

void read_fog(SceneReader& reader) {
    if (!reader.root.has("fog")) return;
    Table& table = reader.root.table("fog");
    Fog& fog = reader.scene.fog.emplace();
    fog.model = table.choice<FogModel>("model", table.has("custom") ? FogModel::kCustom : fog.model);
    fog.steps = table.integer("steps", fog.steps, 1, kMaxFogSteps);
    fog.integration = table.choice<FogIntegration>("integration", fog.integration);
    fog.dims_light = table.boolean("dim_light", false);
    read_optimisations(reader, table, fog);
    if (fog.model != FogModel::kAccumulate || table.has("scattering") || table.has("absorption"))
        fog.medium = read_medium(reader, table);
    // Each model's keys are read under any, so that one scene can be compared in all.
    if (fog.model == FogModel::kCustom || table.has("custom"))
        fog.integrator = read_integrator(reader, table.table("custom"), fog);
    if (fog.model != FogModel::kCustom) warn_of_unused_hook(reader, table, "model");
    if (fog.model == FogModel::kCustom &&
        (fog.dims_light || fog.stops_at_depth || fog.integration != FogIntegration::kConserving))
        reader.inputs.warn(table.place_of() +
                           ": dim_light, stop_at_depth and integration are tehon's own stepper's; a custom "
                           "one does not see them");
    const bool accumulates = fog.model == FogModel::kAccumulate;
    if (accumulates || table.has("extinction") || table.has("falloff"))
        fog.accumulate = read_accumulate(table);
    if (!accumulates && (table.has("extinction") || table.has("falloff"))) {
        reader.inputs.warn(table.place_of() +
                           ": extinction and falloff are for the accumulate model; stepped fog takes "
                           "scattering and absorption");
    }
    if (accumulates && reader.scene.lights.empty())
        table.refuse("model", "accumulate needs a light, whose shadows it shows");
}

}  // namespace tehon
