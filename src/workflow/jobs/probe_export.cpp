#include "workflow/jobs/probe_export.h"

#include <nlohmann/json.hpp>

#include "image/image_file.h"
#include "load/probe_file.h"
#include "workflow/json.h"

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
        for (size_t v = 0; v < data.custom_count(); ++v)
            line["custom"].push_back(json_of(data.custom[i * data.custom_count() + v].xyz));
        text += fmt::format("{}\n{}", i > 0 ? "," : "", line.dump());
    }
    return text + "]}\n";
}

/// Rows of 128 bricks, each 4 texels wide and 16 high: the bytes of a 3D texture that is 512x4 across.
Image export_planes(const ProbeData& data, Convention convention) {
    constexpr size_t kRowBricks = 128;
    std::vector<std::string> channels;
    for (int i = 0; i < 3 * kShTerms; ++i) channels.push_back(fmt::format("sh{}.{}", i / 3, "RGB"[i % 3]));
    for (const char* layer : {"masks", "occlusion", "sky"}) {
        for (int c = 0; c < 4; ++c) channels.push_back(fmt::format("{}.{}", layer, "RGBA"[c]));
    }
    const auto first_custom = int(channels.size()), custom_channels = 3 * int(data.custom_count());
    for (int i = 0; i < custom_channels; ++i)
        channels.push_back(fmt::format("custom{}.{}", i / 3, "RGB"[i % 3]));
    Image image(4 * kRowBricks, 16 * int((data.bricks.size() + kRowBricks - 1) / kRowBricks), channels);
    for (int c = 0; c < int(channels.size()); ++c) std::fill_n(image.plane(c), image.pixel_count(), 0.f);
    for (size_t i = 0; i < data.probes.size(); ++i) {
        const size_t brick = i / kBrickProbes,
                     texel = (brick / kRowBricks * 16 + i % kBrickProbes / 4) * 4 * kRowBricks +
                             brick % kRowBricks * 4 + i % 4;
        const Probe& probe = data.probes[i];
        for (int c = 0; c < 3 * kShTerms; ++c) image.plane(c)[texel] = probe.sh[size_t(c / 3)][c % 3];
        for (int c = 0; c < custom_channels; ++c)
            image.plane(first_custom + c)[texel] =
                data.custom[i * data.custom_count() + size_t(c / 3)].xyz[c % 3];
        for (int c = 0; c < 4; ++c) {
            image.plane(3 * kShTerms + c)[texel] = float(probe.cube_masks >> (8 * c) & 0xff);
            image.plane(3 * kShTerms + 4 + c)[texel] = probe.occlusion[size_t(c)];
            if (!data.sky.empty())
                image.plane(3 * kShTerms + 8 + c)[texel] = c == 0 ? data.sky[i].w : data.sky[i].xyz[c - 1];
        }
    }
    image.metadata["tehon_probes"] = describe_layout(data, convention).dump();
    return image;
}

}  // namespace

void check_probe_path(const Path& output) {
    const std::string extension = extension_of(output);
    if (extension != ".probes" && extension != ".json" && extension != ".exr")
        fail("{}: probes are written as .probes, .json or .exr", output.string());
    check_writable(output);
}

void write_probes(const Path& output, const ProbeData& data, Convention convention) {
    if (extension_of(output) == ".exr") {
        write_image(output, export_planes(data, convention), {}, Durability::kOnDisk);
        return;
    }
    write_file(output,
               extension_of(output) == ".probes" ? encode_probe_file(data) : export_json(data, convention),
               Durability::kOnDisk);
}

}  // namespace tehon
