// A shard's part of a job that is a list: of frames, cases or a study's scenes.
#pragma once

#include <nlohmann/json.hpp>

#include "workflow/job.h"

namespace tehon {
/// Such as shard-2-of-8.part. `number` may be a shell's pattern.
std::string manifest_name(const std::string& number, uint32_t count);

class Manifest {
public:
    /// An earlier one at `path` is removed, so that it cannot stand for a run that fails.
    Manifest(Path path, JobKind kind, Shard shard, const std::string& inputs, size_t items);

    void add_record(size_t item, Json record);
    /// A file that the shard made, within the manifest's folder.
    void add_file(const Path& file, uint64_t hash);
    /// Files that the shard read. They are named from `base`, which may lie elsewhere on another machine.
    void add_inputs(const std::map<std::string, uint64_t>& files, const Path& base);
    void write();

private:
    Path path_;
    WorkLabel label_;
    Json records_ = Json::array();
    std::map<std::string, uint64_t> files_, inputs_;
    size_t items_;
};

/// All the shards' manifests together.
class JoinedManifests {
public:
    /// Fails unless each item is there once, each file is as its shard left it, and all read the same inputs.
    explicit JoinedManifests(const Parts& parts);

    /// Where a file of that name, relative to its manifest, is.
    const Path& source_of(const std::string& name) const;
    void copy_file(const std::string& name, const Path& to) const;

    std::map<size_t, std::vector<Json>> records;  ///< By item. There are several only if it was split.
    std::map<std::string, Path> files;
};

/// Fails unless the name stays within a folder.
Path inner_path(const std::string& name);
}  // namespace tehon
