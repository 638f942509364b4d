#include "workflow/jobs/manifest.h"

#include "base/paths.h"

namespace tehon {
std::string manifest_name(const std::string& number, uint32_t count) {
    return fmt::format("shard-{}-of-{}.part", number, count);
}

std::string manifest_name(Shard shard) { return manifest_name(std::to_string(shard.index + 1), shard.count); }

void withdraw_manifest(const Path& path, Shard shard, const Warn& warn) {
    const std::optional<WorkLabel> found = label_of(path, warn);
    if (!found || found->kind == JobKind::kPicture || found->kind == JobKind::kBake) return;
    // Another shard of this very run may have been given the same name by mistake, which Manifest refuses.
    if (found->shard == shard || found->shard.count != shard.count) remove_file(path);
    if (is_taken(path) && found->shard == shard) fail_system("{}: cannot be removed", path.string());
}

std::string plan_line(const std::string& name, const SceneRequest& request) {
    std::string line = name + " =";
    for (const Node& setting : request.overrides) line += " " + setting.to_text();
    return line + '\n';
}

Manifest::Manifest(const Path& path, JobKind kind, Shard shard, const std::string& plan, size_t items)
    : items_(items) {
    Identity identity;
    identity.add_lines(plan);
    job_ = std::make_unique<Job>(kind, std::move(identity), path, JobOptions{shard});
    // Even the same plan may come to something else now.
    if (job_->has_part() || is_saved_work(path)) remove_file(path);
}

void Manifest::add_record(size_t item, Json record) { records_.push_back({item, std::move(record)}); }

void Manifest::add_file(const Path& file, uint64_t hash) { files_[name_for(file)] = hash; }

std::string Manifest::name_for(const Path& file) const {
    return relative_to(job_->output().parent_path(), file);
}

void Manifest::add_inputs(const std::map<std::string, uint64_t>& files, const Path& base) {
    for (const auto& [file, hash] : files)
        inputs_[std::filesystem::proximate(file, base / ".").string()] = hash;
}

void Manifest::write() {
    // As lists of pairs, since an ordered object is searched from its start for each key.
    const auto listed = [](const auto& map) {
        Json list = Json::array();
        for (const auto& [name, hash] : map) list.push_back(Json::array({name, hash}));
        return list;
    };
    job_->save_part(
        {{"items", items_}, {"records", records_}, {"files", listed(files_)}, {"inputs", listed(inputs_)}});
}

Path inner_path(const std::string& name) {
    Path path = Path(name).lexically_normal();
    if (!path.has_filename() || path.is_absolute() || *path.begin() == ".." || path == ".")
        fail("a part names \"{}\", which is outside its folder", name);
    return path;
}

JoinedManifests::JoinedManifests(const Parts& parts) {
    std::map<std::string, std::pair<uint64_t, const SavedWork*>> first_readers;
    size_t items = 0;
    for (const SavedWork& part : parts) {
        const Json details = parse_json(part.label().details);
        items = details.at("items");
        for (const Json& entry : details.at("inputs")) {
            const auto& [hash, reader] =
                first_readers.try_emplace(entry.at(0), entry.at(1), &part).first->second;
            if (hash != entry.at(1))
                fail("{}: was made from other inputs than {}: {} differs", part.path().string(),
                     reader->path().string(), entry.at(0).get<std::string>());
            inputs.add_content(hash);
        }
        for (const Json& entry : details.at("files")) {
            const File& file =
                files[entry.at(0)] = {part.path().parent_path() / inner_path(entry.at(0)), entry.at(1)};
            if (hash_file(file.path) != file.hash)
                fail("{}: has changed since its shard made it", file.path.string());
        }
        for (const Json& entry : details.at("records")) records[entry.at(0)].push_back(entry.at(1));
    }
    if (records.empty() || records.size() != items || records.rbegin()->first != items - 1)
        fail("{}: the parts do not add up to the whole job", parts[0].path().string());
}

const JoinedManifests::File& JoinedManifests::source_of(const std::string& name) const {
    if (!files.contains(name)) fail("no part holds the file {}", name);
    return files.at(name);
}

bool JoinedManifests::is_copied(const std::string& name, const Path& to) const {
    const File& source = source_of(name);
    return is_same_file(source.path, to) || (has_bytes(to) && hash_file(to) == source.hash);
}

void JoinedManifests::copy_file(const std::string& name, const Path& to) const {
    if (is_copied(name, to)) return;
    fail_if_stopped();
    make_folders(to.parent_path());
    write_file(to, read_bytes(source_of(name).path));
}
}  // namespace tehon
