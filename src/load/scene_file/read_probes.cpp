#include "load/probe_file.h"
#include "load/shaders/user_code.h"
#include "load/unity/unity_bake.h"
#include "scene/probe_encoding.h"

namespace tehon {
namespace {

enum class Representation { kL1, kL2, kCustom };

}  // namespace

template <>
inline constexpr auto kNames<Representation> = std::array{"l1", "l2", "custom"};

namespace {

void read_representation(SceneReader& reader, Table& table) {
    ProbeSettings& probes = reader.scene.probes;
    const Representation chosen = table.choice<Representation>(
        "bands", table.has("custom") ? Representation::kCustom : Representation::kL2);
    probes.bands = chosen == Representation::kL1 ? ShBands::kL1 : ShBands::kL2;
    // It is read under any choice, so that one scene can be compared in all.
    if (chosen != Representation::kCustom && !table.has("custom")) return;
    const std::optional<Kernel> kernel =
        read_kernel(reader, table.table("custom"), "shader", CustomProbes::harness);
    if (chosen != Representation::kCustom) warn_of_unused_hook(reader, table, "bands");
    if (kernel && chosen == Representation::kCustom) probes.custom.emplace(*kernel);
}

void check_custom(const Scene& scene, Table& table) {
    const ProbeSettings& probes = scene.probes;
    if (probes.encoding != ProbeEncoding::kFloat)
        table.refuse("encoding", "is for SH; round your own values in EncodeProbe");
    if (scene.render.splits_probe_error())
        table.refuse("bands", "must be l1 or l2 for the AOVs that split the error");
    if (probes.bake && probes.bake->samples > kMaxEncodedSamples)
        table.refuse("samples",
                     fmt::format("is past the limit of {} for a custom representation", kMaxEncodedSamples));
    if (probes.data && probes.data->custom_count() != probes.custom->value_count()) {
        table.refuse("file",
                     fmt::format("holds {} custom values a probe, and the shader takes {}; bake it again",
                                 probes.data->custom_count(), probes.custom->value_count()));
    }
}

/// Half a cell wider all round, so that no probe lies in the floor and no biased look-up falls outside.
Box box_round_scene(const Scene& scene, Table& table, float spacing) {
    Box box = scene.bounds();
    for (const Instance& instance : scene.instances) {
        if (instance.field() && instance.field()->is_bounded()) box.include(instance.bounds());
    }
    if (box.empty())
        table.refuse("min", "is needed, with max, since the scene has nothing with bounds to fit");
    return {box.low - Vec3f(spacing / 2), box.high + Vec3f(spacing / 2)};
}

BakeSettings read_bake(const Scene& scene, Table& table, float metre) {
    const float spacing = table.real("spacing", metre, kPositive);
    BakeSettings bake{
        table.has("min") || table.has("max") ? table.box() : box_round_scene(scene, table, spacing), spacing,
        table.integer("top_level", 0, 0, kMaxBrickLevel)};
    const Vec3d finest = Vec3d(bake.bounds.size()) / (3 * double{bake.spacing}),
                top = finest / Brick{{}, bake.top_level}.scale();
    const double count = max(ceil(top.x), 1.0) * max(ceil(top.y), 1.0) * max(ceil(top.z), 1.0) * kBrickProbes;
    if (count > kMaxProbes || max_component(finest) >= kMaxBrickCoordinate)
        table.refuse("spacing",
                     fmt::format("gives {:.3g} probes, which is past the limit of {}", count, kMaxProbes));
    bake.samples = table.integer("samples", bake.samples, 1, kMaxSamples);
    bake.virtual_offset = table.boolean("virtual_offset", true);
    bake.dilation = table.integer("dilation", 0, 0, kMaxDilation);
    bake.windowed = table.boolean("window", false);
    bake.sky_occlusion = table.boolean("sky_occlusion", false);
    return bake;
}

std::shared_ptr<const ProbeData> read_probe_file(SceneReader& reader, Table& table) {
    Inputs& inputs = reader.inputs;
    const FileReference file = table.file("file");
    const bool is_unitys = extension_of(file.name) == ".asset";
    if (is_unitys && reader.scene.convention != Convention::kUnity)
        table.refuse("file", "is in Unity's axes, so the scene needs convention = \"unity\"");
    const std::string scenario = is_unitys ? table.text("scenario", "") : "",
                      other = is_unitys ? table.text("other_scenario", "") : "";
    const float factor = other.empty() ? 0 : table.real("blend", {}, kUnit);
    const std::optional<Path> path = inputs.find(file);
    if (!path) return nullptr;
    const auto load = [&](const std::string& name) {
        return inputs.cached<ProbeData>(fmt::format("probes {} {}", name, path->string()), [&] {
            if (is_unitys) return std::make_shared<ProbeData>(load_unity_bake(inputs, *path, name));
            const std::string bytes = inputs.bytes(*path);
            return std::make_shared<ProbeData>(
                with_context(path->string(), [&] { return decode_probe_file(bytes); }));
        });
    };
    if (factor == 0) return load(scenario);
    const auto blended = std::make_shared<ProbeData>(*load(scenario));
    std::ranges::transform(blended->probes, load(other)->probes, blended->probes.begin(),
                           [&](const Probe& a, const Probe& b) {
                               return blend_scenarios(a, b, factor, reader.scene.probes.bands);
                           });
    return blended;
}

float spacing_of(const ProbeSettings& probes) {
    return probes.data ? probes.data->spacing : probes.bake.value_or(BakeSettings{}).spacing;
}

void read_sampling(SceneReader& reader, Table& table, float bias_scale) {
    ProbeSettings& probes = reader.scene.probes;
    if (table.has("profile")) {
        const std::optional<Path> profile = reader.inputs.find(table.file("profile"));

        bias_scale = profile && read_volume_profile(reader.inputs, *profile, probes) ? spacing_of(probes) : 1;
    }
    probes.leak_reduction = table.choice<LeakReduction>("leak_reduction", probes.leak_reduction);
    probes.normal_bias = table.real("normal_bias", probes.normal_bias * bias_scale);
    probes.view_bias = table.real("view_bias", probes.view_bias * bias_scale);
    probes.noise = table.real("noise", probes.noise, kNotNegative);
    probes.noise_frame = table.integer("noise_frame", 0, 0, 1 << 20);
    probes.intensity = table.real("intensity", probes.intensity, kNotNegative);
    probes.sky_intensity = table.real("sky_intensity", probes.sky_intensity, kNotNegative);
    probes.world_offset = Vec3f(table.vector("world_offset", Vec3d(probes.world_offset)));
    probes.overlay_radius = table.real("overlay", 0, kNotNegative);
}

}  // namespace

void read_probes(SceneReader& reader) {
    Table& table = reader.root.table("probes");
    ProbeSettings& probes = reader.scene.probes;
    const auto metre = float(reader.axes().units_per_metre);
    read_representation(reader, table);
    probes.evaluate = table.choice<Evaluate>("evaluate", probes.evaluate);
    const bool has_grid = table.has("min") || table.has("max") || table.has("spacing") ||
                          (!table.has("file") && (table.has("samples") || table.has("top_level")));
    if (!has_grid && !table.has("file") && probes.custom)
        table.refuse("custom", "needs a volume: give a spacing");
    if (!has_grid && !table.has("file")) return;
    // A scene can keep the grid that its file was baked from.
    if (has_grid) probes.bake = read_bake(reader.scene, table, metre);
    if (has_grid)
        probes.bake->seed = uint32_t(
            table.integer("seed", int(reader.scene.render.seed), 0, std::numeric_limits<int>::max()));
    if (table.has("file") && !(has_grid && reader.bakes_anew)) {
        probes.bake.reset();
        probes.data = read_probe_file(reader, table);
    }
    const ProbeEncoding stored = probes.data ? probes.data->encoding : ProbeEncoding::kFloat;
    probes.encoding = table.choice<ProbeEncoding>("encoding", stored);
    if (stored == ProbeEncoding::kApv && probes.encoding != stored)
        table.refuse("encoding", "the file holds only the apv encoding");
    if (stored == ProbeEncoding::kApv && std::ranges::any_of(reader.scene.render.aovs, [](Aov aov) {
            return aov == Aov::kInterpolationError || aov == Aov::kQuantizationError;
        })) {
        table.refuse("file",
                     "holds only quantised probes, so the errors of interpolation and quantisation cannot be "
                     "told apart");
    }
    if (probes.custom) check_custom(reader.scene, table);
    // Unity's biases suit its default spacing of a metre, and would step over the probes of a finer grid.
    const bool is_unitys = table.has("file") && extension_of(table.file("file").name) == ".asset";
    read_sampling(reader, table, is_unitys ? 1 : min(spacing_of(probes), metre));
}

}  // namespace tehon
