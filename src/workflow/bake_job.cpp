#include "workflow/bake_job.h"

#include <nlohmann/json.hpp>

#include "base/stopwatch.h"
#include "image/image_file.h"
#include "load/probe_file.h"
#include "pipeline/stage.h"

namespace tehon {
namespace {

/// All but the probes' own values.
Json describe_layout(const ProbeData& data, Convention convention) {
    Json json = {{"format", "tehon probes"},
                 {"version", 1},
                 {"convention", name_of(convention)},
                 {"origin", json_of(data.origin)},
                 {"spacing", data.spacing},
                 {"encoding", name_of(data.encoding)},
                 {"polynomials", {"1", "y", "z", "x", "xy", "yz", "3zz-1", "xz", "xx-yy"}},
                 {"scale", "the sum of coefficient times polynomial is irradiance / pi"},
                 {"regions", data.regions}};
    for (const Brick& b : data.bricks)
        json["bricks"].push_back({b.position.x, b.position.y, b.position.z, b.level});
    return json;
}

std::string export_json(const ProbeData& data, Convention convention) {
    // A line at a time, since a tree of a million probes would take gigabytes.
    std::string text = describe_layout(data, convention).dump();
    text.back() = ',';
    text += "\"probes\":[";
    for (size_t i = 0; i < data.probes.size(); ++i) {
        const Probe& probe = data.probes[i];
        Json line = {{"position", json_of(data.position_of_probe(i))},
                     {"cube_masks", probe.cube_masks},
                     {"occlusion", probe.occlusion}};
        for (const Vec3f& coefficient : probe.sh) line["sh"].push_back(json_of(coefficient));
        if (!data.sky.empty())
            line["sky"] = {data.sky[i].w, data.sky[i].xyz.x, data.sky[i].xyz.y, data.sky[i].xyz.z};
        if (!data.sky_directions.empty()) line["sky_direction"] = data.sky_directions[i];
        text += fmt::format("{}\n{}", i > 0 ? "," : "", line.dump());
    }
    return text + "]}\n";
}

/// Rows of 128 bricks, each 4 texels wide and 16 high: the bytes of a 3D texture that is 512x4 across.
std::string export_planes(const ProbeData& data, Convention convention, const Path& output) {
    constexpr size_t kRowBricks = 128;
    std::vector<std::string> channels;
    for (int i = 0; i < 3 * kShTerms; ++i) channels.push_back(fmt::format("sh{}.{}", i / 3, "RGB"[i % 3]));
    for (const char* layer : {"masks", "occlusion", "sky"}) {
        for (int c = 0; c < 4; ++c) channels.push_back(fmt::format("{}.{}", layer, "RGBA"[c]));
    }
    Image image(4 * kRowBricks, 16 * int((data.bricks.size() + kRowBricks - 1) / kRowBricks), channels);
    for (int c = 0; c < int(channels.size()); ++c) std::fill_n(image.plane(c), image.pixel_count(), 0.f);
    for (size_t i = 0; i < data.probes.size(); ++i) {
        const size_t brick = i / kBrickProbes,
                     texel = (brick / kRowBricks * 16 + i % kBrickProbes / 4) * 4 * kRowBricks +
                             brick % kRowBricks * 4 + i % 4;
        const Probe& probe = data.probes[i];
        for (int c = 0; c < 3 * kShTerms; ++c) image.plane(c)[texel] = probe.sh[size_t(c / 3)][c % 3];
        for (int c = 0; c < 4; ++c) {
            image.plane(3 * kShTerms + c)[texel] = float(probe.cube_masks >> (8 * c) & 0xff);
            image.plane(3 * kShTerms + 4 + c)[texel] = probe.occlusion[size_t(c)];
            if (!data.sky.empty())
                image.plane(3 * kShTerms + 8 + c)[texel] = c == 0 ? data.sky[i].w : data.sky[i].xyz[c - 1];
        }
    }
    image.metadata["tehon_probes"] = describe_layout(data, convention).dump();
    return encode_image(image, output.string());
}

}  // namespace

Json bake_to_file(SceneRequest request, const Path& output, const ProgressCallback& progress) {
    const std::string extension = extension_of(output);
    if (extension != ".probes" && extension != ".json" && extension != ".exr")
        fail("{}: probes are written as .probes, .json or .exr", output.string());
    check_writable(output);
    request.bakes_anew = true;
    request.overrides.push_back(parse_setting("render.mode", "shader", {"bake", "", false}));
    AssetCache cache;
    LoadedScene loaded = load_scene(request, cache);
    Scene& scene = loaded.scene;
    if (!scene.probes.has_volume())
        fail("{}: has no probe volume; give min, max and spacing under [probes]", request.file.string());
    refuse_to_overwrite(loaded.log, output);
    scene.render.exact.clear();
    scene.shadows.method = ShadowMethod::kNone;
    const Stopwatch clock;
    const Stage stage(scene, progress);
    const double seconds = clock.seconds();
    const ProbeData& data = stage.probes->data();
    write_file(output, extension == ".probes" ? encode_probe_file(data)
                       : extension == ".json" ? export_json(data, scene.convention)
                                              : export_planes(data, scene.convention, output));
    size_t unusable = 0;
    for (size_t i = 0; i < data.probes.size(); ++i) unusable += data.is_usable(i) ? 0 : 1;
    return {{"output", output.string()}, {"bricks", data.bricks.size()}, {"probes", data.probes.size()},
            {"unusable", unusable},      {"seconds", seconds},           {"warnings", loaded.log.warnings}};
}

}  // namespace tehon
