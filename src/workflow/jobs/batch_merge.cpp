#include "workflow/jobs/batch_guard.h"
#include "workflow/jobs/batch_record.h"
#include "workflow/jobs/frames.h"
#include "workflow/jobs/manifest.h"
#include "workflow/jobs/merge.h"
#include "workflow/jobs/picture_part.h"

namespace tehon {
namespace {

BatchRecord batch_record_in(const Json& json) {
    const auto if_there = [&](const char* key) {
        return json.contains(key) ? std::optional(json.at(key).get<std::string>()) : std::nullopt;
    };
    // 0.1.0 stored the kind and the name as one text.
    const std::string both = json.value("label", "");
    return {from_name<ItemKind>(if_there("kind").value_or(both.substr(0, both.find(' ')))),
            if_there("name").value_or(both.substr(both.find(' ') + 1)),
            json.at("frame"),
            json.at("file"),
            if_there("tiles"),
            if_there("error"),
            json.contains("stamp") ? std::optional(stamp_in(json.at("stamp"))) : std::nullopt};
}

Path destination_of(const BatchRecord& record, const Path& output, bool is_alone) {
    const bool names_picture = extension_of(output) == extension_of(record.file);
    if (record.kind == ItemKind::kFrame && names_picture && (is_frame_pattern(output) || is_alone))
        return is_frame_pattern(output) ? frame_path(output, record.frame) : output;
    if (is_frame_pattern(output) || names_picture)
        fail(
            "{}: these parts hold pictures such as {}; merge them into a folder, or frames under a name with "
            "#### and that extension",
            output.string(), Path(record.file).filename().string());
    return output / inner_path(record.file);
}

/// `shares` has a record from each shard that worked on the picture.
void gather(const JoinedManifests& joined, const std::vector<BatchRecord>& shares, BatchResult& result) {
    if (shares[0].tiles) {
        std::vector<Path> tiles;
        for (const BatchRecord& share : shares)
            tiles.push_back(joined.source_of(share.tiles.value_or("")).path);
        make_folders(result.output.parent_path());
        result.warnings = merge_picture(open_parts(tiles), result.output).rendering.warnings;
    } else {
        joined.copy_file(shares[0].file, result.output);
    }
    if (std::optional<Stamp> stamp = shares[0].stamp) {
        if (shares[0].tiles) stamp->picture_hash = hash_file(result.output);
        write_stamp(result.output, *stamp);
    }
}

}  // namespace

Json to_json(const BatchRecord& record) {
    Json json = {{"kind", name_of(record.kind)},
                 {"name", record.name},
                 {"frame", record.frame},
                 {"file", record.file}};
    if (record.tiles) json["tiles"] = *record.tiles;
    if (record.error) json["error"] = *record.error;
    if (record.stamp) json["stamp"] = to_json(*record.stamp);
    return json;
}

BatchOutcome merge_batch(const Parts& parts, const Path& output) {
    const JoinedManifests joined(parts);
    BatchOutcome outcome;
    std::vector<std::vector<BatchRecord>> items;
    // Every name is looked at before any file is written.
    for (const auto& [index, entries] : joined.records) {
        std::vector<BatchRecord>& shares = items.emplace_back();
        std::ranges::transform(entries, std::back_inserter(shares), batch_record_in);
        const BatchRecord& record = shares[0];
        outcome.kind = record.kind;
        BatchResult& result = outcome.results.emplace_back(
            BatchResult{record.name, destination_of(record, output, joined.records.size() == 1)});
        if (const auto failed =
                std::ranges::find_if(shares, [](const BatchRecord& r) { return r.error.has_value(); });
            failed != shares.end()) {
            result.state = BatchResult::State::kFailed;
            result.error = Error(Error::Blame::kInput, *failed->error);
        } else if (record.tiles || !joined.is_copied(record.file, result.output)) {
            joined.inputs.refuse(result.output);
            if (result.output != output) refuse_foreign_picture(result.output, "move it away");
        }
    }
    for (size_t i = 0; i < items.size(); ++i) {
        if (!outcome.results[i].error) gather(joined, items[i], outcome.results[i]);
    }
    return outcome;
}
}  // namespace tehon
