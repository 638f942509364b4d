#include "workflow/jobs/bake_job.h"

#include <nlohmann/json.hpp>

#include "bake/baker.h"
#include "image/image_file.h"
#include "load/probe_file.h"
#include "load/scene_file/identity.h"
#include "providers/traced_scene.h"
#include "scene/probe_encoding.h"
#include "workflow/jobs/merge.h"
#include "workflow/jobs/probe_export.h"

namespace tehon {
namespace {

/// All that turns captured sites into a file.
struct BakeRecipe {
    ProbeData layout;
    BakeSettings settings;
    size_t custom_values;
    ProbeEncoding encoding;
    Convention convention;
};

Json recipe_json(const BakeRecipe& r, const std::vector<std::string>& warnings) {
    Json json = {{"origin", {r.layout.origin.x, r.layout.origin.y, r.layout.origin.z}},
                 {"spacing", r.layout.spacing},
                 {"top_level", r.settings.top_level},
                 {"dilation", r.settings.dilation},
                 {"sky_occlusion", r.settings.sky_occlusion},
                 {"custom_values", r.custom_values},
                 {"encoding", name_of(r.encoding)},
                 {"convention", name_of(r.convention)},
                 {"warnings", warnings}};
    for (const Brick& b : r.layout.bricks)
        json["bricks"].push_back({b.position.x, b.position.y, b.position.z, b.level});
    return json;
}

BakeRecipe read_recipe(const Json& json) {
    const std::array<float, 3> origin = json.at("origin");
    BakeRecipe r{{{origin[0], origin[1], origin[2]}, json.at("spacing")},
                 {.top_level = json.at("top_level"),
                  .dilation = clamp(json.at("dilation").get<int>(), 0, kMaxDilation),
                  .sky_occlusion = json.at("sky_occlusion")},
                 std::min(json.at("custom_values").get<size_t>(), size_t{kMaxProbeValues}),
                 from_name<ProbeEncoding>(json.at("encoding").get<std::string>()),
                 from_name<Convention>(json.at("convention").get<std::string>())};
    for (const Json& b : json.at("bricks"))
        r.layout.bricks.push_back({{b.at(0).get<int>(), b.at(1).get<int>(), b.at(2).get<int>()}, b.at(3)});
    check_probes(r.layout);
    return r;
}

Json write_volume(ProbeData data, ProbeEncoding encoding, Convention convention, const Path& output) {
    if (data.encoding != encoding) data = encoded_as_apv(std::move(data));
    write_probes(output, data, convention);
    size_t unusable = 0;
    for (size_t i = 0; i < data.probes.size(); ++i) unusable += data.is_usable(i) ? 0 : 1;
    return {{"output", output.string()},
            {"bricks", data.bricks.size()},
            {"probes", data.probes.size()},
            {"unusable", unusable}};
}

}  // namespace

BakeJob::BakeJob(SceneRequest request, const Path& output, const JobOptions& options) {
    options.shard ? check_writable(output) : check_probe_path(output);
    request.bakes_anew = true;
    request.overrides.push_back(parse_setting("render.mode", "shader", {"bake", "", false}));
    loaded_ = load_scene(request, cache_);
    const ProbeSettings& probes = loaded_.scene.probes;
    if (!probes.bake && (!probes.data || options.shard))
        fail("{}: has no probe volume to bake; give min, max and spacing under [probes]",
             request.file.string());
    Identity identity = without_keys_up_to(Affects::kPicture, identity_for(loaded_, request, options));
    // 0.1.0 had these in the hash alone.
    identity.digests.insert({"render.max_bounces", "render.color_space"});
    identity.add_hash(*identity.digests.emplace("all that light depends on").first,
                      probes.bake.value_or(BakeSettings{}).identity);
    job_.emplace(JobKind::kBake, std::move(identity), output, options, loaded_.log);
    // A scene that is traced for paths has all that a bake needs, and nothing else.
    loaded_.scene.render.mode = Mode::kPath;
}

Json BakeJob::run() {
    const Scene& scene = loaded_.scene;
    const Path& output = job_->output();
    const Stopwatch clock;
    const auto described = [&](Json json) {
        json.update({{"seconds", clock.seconds()}, {"warnings", loaded_.log.warnings}});
        return json;
    };
    if (!scene.probes.bake)
        return described(write_volume(*scene.probes.data, scene.probes.encoding, scene.convention, output));

    Checkpoints& checkpoints = job_->start(1, ".exr");
    Json json = {{"output", output.string()}, {"resumed", checkpoints.is_resumed()}};
    if (job_->has_part()) return described(json);
    const TracedScene traced(scene, cache_);
    const BakeRecipe recipe{lay_out_probes(traced.transport->scene), *scene.probes.bake,
                            scene.probes.custom_values(), scene.probes.encoding, scene.convention};
    ProbeBake bake(recipe.layout, recipe.settings, recipe.custom_values, checkpoints, job_->shard());
    checkpoints.write_preview = [&](const Path& file) { write_image(file, bake.so_far()); };
    bake.capture(*traced.transport, job_->progress());
    if (job_->makes_part()) {
        job_->save_part(recipe_json(recipe, loaded_.log.warnings), checkpoints.tasks);
    } else {
        json.update(write_volume(bake.finish(), recipe.encoding, recipe.convention, output));
    }
    job_->finish();
    return described(json);
}

Json merge_bake(const Parts& parts, const Path& output) {
    check_probe_path(output);
    inputs_of(parts).refuse(output);
    const Stopwatch clock;
    const Json details = parse_json(parts[0].label().details);
    const BakeRecipe recipe = read_recipe(details);
    MergedParts store(parts);
    // A brick has at least its eight inner sites to itself.
    store.expect_bytes(8.0 * double(recipe.layout.bricks.size()) * sizeof(Probe));
    const ProbeBake bake(recipe.layout, recipe.settings, recipe.custom_values, store, {});
    Json json = write_volume(bake.finish(), recipe.encoding, recipe.convention, output);
    json.update(
        {{"seconds", clock.seconds()}, {"warnings", details.at("warnings").get<std::vector<std::string>>()}});
    return json;
}
}  // namespace tehon
