#include "load/scene_reader.h"

namespace tehon {
namespace {

constexpr int kMaxFogSteps = 65536;

Medium read_medium(const Scene& scene, Table& table) {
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
    return medium;
}

}  // namespace

void read_fog(SceneReader& reader) {
    if (!reader.root.has("fog")) return;
    Table& table = reader.root.table("fog");
    Fog& fog = reader.scene.fog.emplace();
    fog.model = table.choice<FogModel>("model", fog.model);
    fog.steps = table.integer("steps", fog.steps, 1, kMaxFogSteps);
    fog.offset = table.choice<FogOffset>("offset", fog.offset);
    if (fog.model == FogModel::kStepped || table.has("scattering") || table.has("absorption"))
        fog.medium = read_medium(reader.scene, table);
    // Its keys are read under either model, so that one scene can be compared in both.
    const bool accumulates = fog.model == FogModel::kAccumulate;
    if (!accumulates && !table.has("extinction")) return;
    fog.accumulate = {table.real("extinction", {}, kNotNegative), table.real("intensity", 1, kNotNegative),
                      table.color("color", Vec3f(1))};
    if (accumulates && reader.scene.lights.empty())
        table.refuse("model", "accumulate needs a light, whose shadows it shows");
}

}  // namespace tehon
