// A shard's part of a job that is a list: of frames, cases or a study's scenes.
#pragma once

#include <nlohmann/json.hpp>

#include "workflow/jobs/job.h"

namespace tehon {
/// Such as shard-2-of-8.part. `number` may be a shell's pattern.
std::string manifest_name(const std::string& number, uint32_t count);
std::string manifest_name(Shard shard);

/// Removes an earlier run's manifest, so that it cannot stand for a run that fails. Any other file stays.
void withdraw_manifest(const Path& path, Shard shard, const Warn& warn);

/// For a manifest's plan: a line with the name and what the request overrides.
std::string plan_line(const std::string& name, const SceneRequest& request);

class Manifest {
public:
    /// `plan` is lines of text, on which all the shards must agree. An earlier part at `path` is removed.
    Manifest(const Path& path, JobKind kind, Shard shard, const std::string& plan, size_t items);

    void add_record(size_t item, Json record);
    /// A file that the shard made, within the manifest's folder.
    void add_file(const Path& file, uint64_t hash);
    /// Files that the shard read. They are named from `base`, which may lie elsewhere on another machine.
    void add_inputs(const std::map<std::string, uint64_t>& files, const Path& base);
    /// What it is called in the manifest.
    std::string name_for(const Path& file) const;
    void write();

private:
    std::unique_ptr<Job> job_;
    Json records_ = Json::array();
    std::map<std::string, uint64_t> files_, inputs_;
    size_t items_;
};

/// All the shards' manifests together.
class JoinedManifests {
public:
    struct File {
        Path path;
        uint64_t hash;
    };

    /// Fails unless each item is there once, each file is as its shard left it, and all read the same inputs.
    explicit JoinedManifests(const Parts& parts);

    /// The file of that name, relative to its manifest.
    const File& source_of(const std::string& name) const;
    /// Whether `to` has that file's bytes already.
    bool is_copied(const std::string& name, const Path& to) const;
    void copy_file(const std::string& name, const Path& to) const;

    std::map<size_t, std::vector<Json>> records;  ///< By item. There are several only if it was split.
    std::map<std::string, File> files;
    ProtectedFiles inputs;
};

/// Fails unless the name stays within a folder.
Path inner_path(const std::string& name);
}  // namespace tehon
