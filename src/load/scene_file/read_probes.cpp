#include "load/probe_file.h"
#include "load/shaders/user_code.h"
#include "load/unity/unity_bake.h"
#include "scene/probe_encoding.h"

namespace tehon {
namespace {

void read_representation(SceneReader& reader, Table& table) {
    const auto& key = kProbeKeys;
    ProbeSettings& probes = reader.scene.probes;
    const auto chosen =
        table.get(key.bands, table.has(key.custom) ? ProbeRepresentation::kCustom : ProbeRepresentation::kL2);
    probes.bands = chosen == ProbeRepresentation::kL1 ? ShBands::kL1 : ShBands::kL2;
    // It is read under any choice, so that one scene can be compared in all.
    if (chosen != ProbeRepresentation::kCustom && !table.has(key.custom)) return;
    const std::optional<Kernel> kernel = read_kernel(reader, table.table(key.custom), kHookKeys.shader,
                                                     kHookKeys.properties, CustomProbes::harness);
    if (chosen != ProbeRepresentation::kCustom) warn_of_unused_hook(reader, table, key.custom, key.bands);
    if (kernel && chosen == ProbeRepresentation::kCustom) probes.custom.emplace(*kernel);
}

void check_custom(const Scene& scene, Table& table) {
    const auto& key = kProbeKeys;
    const ProbeSettings& probes = scene.probes;
    if (probes.encoding != ProbeEncoding::kFloat)
        table.refuse(key.encoding, "is for SH; round your own values in EncodeProbe");
    if (scene.render.splits_probe_error())
        table.refuse(key.bands, "must be l1 or l2 for the AOVs that split the error");
    if (probes.bake && probes.bake->samples > kMaxEncodedSamples)
        table.refuse(key.samples,
                     fmt::format("is past the limit of {} for a custom representation", kMaxEncodedSamples));
    if (probes.data && probes.data->custom_count() != probes.custom->value_count()) {
        table.refuse(key.file,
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
        table.refuse(kProbeKeys.min, "is needed, with max, since the scene has nothing with bounds to fit");
    return {box.low - Vec3f(spacing / 2), box.high + Vec3f(spacing / 2)};
}

BakeSettings read_bake(const Scene& scene, Table& table, float metre) {
    const auto& key = kProbeKeys;
    const float spacing = table.get(key.spacing, metre);
    BakeSettings bake{table.has(key.min) || table.has(key.max) ? table.box(key.min, key.max)
                                                               : box_round_scene(scene, table, spacing),
                      spacing, table.get(key.top_level)};
    const Vec3d finest = Vec3d(bake.bounds.size()) / (3 * double{bake.spacing}),
                top = finest / Brick{{}, bake.top_level}.scale();
    const double count = max(ceil(top.x), 1.0) * max(ceil(top.y), 1.0) * max(ceil(top.z), 1.0) * kBrickProbes;
    if (count > kMaxProbes || max_component(finest) >= kMaxBrickCoordinate)
        table.refuse(key.spacing,
                     fmt::format("gives {:.3g} probes, which is past the limit of {}", count, kMaxProbes));
    bake.samples = table.get(key.samples);
    bake.virtual_offset = table.get(key.virtual_offset);
    bake.dilation = table.get(key.dilation);
    bake.windowed = table.get(key.window);
    bake.sky_occlusion = table.get(key.sky_occlusion);
    return bake;
}

std::shared_ptr<const ProbeData> read_probe_file(SceneReader& reader, Table& table) {
    const auto& key = kProbeKeys;
    Inputs& inputs = reader.inputs;
    const FileReference file = table.get(key.file);
    const bool is_unitys = extension_of(file.name) == ".asset";
    if (is_unitys && reader.scene.convention != Convention::kUnity)
        table.refuse(key.file, "is in Unity's axes, so the scene needs convention = \"unity\"");
    const std::string scenario = is_unitys ? table.get(key.scenario, "") : "",
                      other = is_unitys ? table.get(key.other_scenario, "") : "";
    const float factor = other.empty() ? 0 : table.get(key.blend);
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
    const auto& key = kProbeKeys;
    ProbeSettings& probes = reader.scene.probes;
    if (table.has(key.profile)) {
        const std::optional<Path> profile = reader.inputs.find(table.get(key.profile));

        bias_scale = profile && read_volume_profile(reader.inputs, *profile, probes) ? spacing_of(probes) : 1;
    }
    probes.leak_reduction = table.get(key.leak_reduction, probes.leak_reduction);
    probes.normal_bias = table.get(key.normal_bias, probes.normal_bias * bias_scale);
    probes.view_bias = table.get(key.view_bias, probes.view_bias * bias_scale);
    probes.noise = table.get(key.noise, probes.noise);
    probes.noise_frame = table.get(key.noise_frame);
    probes.intensity = table.get(key.intensity, probes.intensity);
    probes.sky_intensity = table.get(key.sky_intensity, probes.sky_intensity);
    probes.world_offset = Vec3f(table.get(key.world_offset, Vec3d(probes.world_offset)));
    probes.overlay_radius = table.get(key.overlay);
}

}  // namespace

void read_probes(SceneReader& reader) {
    const auto& key = kProbeKeys;
    Table& table = reader.root.table(kSceneKeys.probes);
    ProbeSettings& probes = reader.scene.probes;
    const auto metre = float(reader.axes().units_per_metre);
    read_representation(reader, table);
    probes.evaluate = table.get(key.evaluate);
    const bool has_grid = table.has(key.min) || table.has(key.max) || table.has(key.spacing) ||
                          (!table.has(key.file) && (table.has(key.samples) || table.has(key.top_level)));
    if (!has_grid && !table.has(key.file) && probes.custom)
        table.refuse(key.custom, "needs a volume: give a spacing");
    if (!has_grid && !table.has(key.file)) return;
    // A scene can keep the grid that its file was baked from.
    if (has_grid) probes.bake = read_bake(reader.scene, table, metre);
    if (has_grid) probes.bake->seed = uint32_t(table.get(key.seed, int(reader.scene.render.seed)));
    if (table.has(key.file) && !(has_grid && reader.bakes_anew)) {
        probes.bake.reset();
        probes.data = read_probe_file(reader, table);
    }
    const ProbeEncoding stored = probes.data ? probes.data->encoding : ProbeEncoding::kFloat;
    probes.encoding = table.get(key.encoding, stored);
    if (stored == ProbeEncoding::kApv && probes.encoding != stored)
        table.refuse(key.encoding, "the file holds only the apv encoding");
    if (stored == ProbeEncoding::kApv && std::ranges::any_of(reader.scene.render.aovs, [](Aov aov) {
            return aov == Aov::kInterpolationError || aov == Aov::kQuantizationError;
        })) {
        table.refuse(key.file,
                     "holds only quantised probes, so the errors of interpolation and quantisation cannot be "
                     "told apart");
    }
    if (probes.custom) check_custom(reader.scene, table);
    // Unity's biases suit its default spacing of a metre, and would step over the probes of a finer grid.
    const bool is_unitys = table.has(key.file) && extension_of(table.get(key.file).name) == ".asset";
    read_sampling(reader, table, is_unitys ? 1 : min(spacing_of(probes), metre));
}

}  // namespace tehon
