#include "workflow/manifest.h"

namespace tehon {
std::string manifest_name(const std::string& number, uint32_t count) {
    return fmt::format("shard-{}-of-{}.part", number, count);
}

Manifest::Manifest(Path path, JobKind kind, Shard shard, const std::string& inputs, size_t items)
    : path_(std::move(path)),
      label_{kind, shard, true, fmt::format("tehon {}\n{}", version(), inputs)},
      items_(items) {
    check_writable(path_);
    if (has_part(path_, label_) || is_saved_work(path_)) remove_file(path_);
}

void Manifest::add_record(size_t item, Json record) { records_.push_back({item, std::move(record)}); }

void Manifest::add_file(const Path& file, uint64_t hash) {
    const auto whole = [](const Path& path) { return std::filesystem::absolute(path).lexically_normal(); };
    files_[whole(file).lexically_relative(whole(path_).parent_path()).string()] = hash;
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
    label_.details = json_text(
        {{"items", items_}, {"records", records_}, {"files", listed(files_)}, {"inputs", listed(inputs_)}});
    save_work(path_, label_);
}

Path inner_path(const std::string& name) {
    Path path = Path(name).lexically_normal();
    if (!path.has_filename() || path.is_absolute() || *path.begin() == ".." || path == ".")
        fail("a part names \"{}\", which is outside its folder", name);
    return path;
}

JoinedManifests::JoinedManifests(const Parts& parts) {
    std::map<std::string, std::pair<uint64_t, const SavedWork*>> inputs;
    size_t items = 0;
    for (const SavedWork& part : parts) {
        const Json details = parse_json(part.label().details);
        items = details.at("items");
        for (const Json& entry : details.at("inputs")) {
            const auto& [hash, reader] = inputs.try_emplace(entry.at(0), entry.at(1), &part).first->second;
            if (hash != entry.at(1))
                fail("{}: was made from other inputs than {}: {} differs", part.path().string(),
                     reader->path().string(), entry.at(0).get<std::string>());
        }
        for (const Json& entry : details.at("files")) {
            const Path& file = files[entry.at(0)] = part.path().parent_path() / inner_path(entry.at(0));
            if (hash_file(file) != entry.at(1))
                fail("{}: has changed since its shard made it", file.string());
        }
        for (const Json& entry : details.at("records")) records[entry.at(0)].push_back(entry.at(1));
    }
    if (records.empty() || records.size() != items || records.rbegin()->first != items - 1)
        fail("{}: the parts do not add up to the whole job", parts[0].path().string());
}

const Path& JoinedManifests::source_of(const std::string& name) const {
    if (!files.contains(name)) fail("no part holds the file {}", name);
    return files.at(name);
}

void JoinedManifests::copy_file(const std::string& name, const Path& to) const {
    if (std::error_code error; std::filesystem::equivalent(source_of(name), to, error)) return;
    fail_if_stopped();
    make_folders(to.parent_path());
    write_file(to, read_bytes(source_of(name)));
}
}  // namespace tehon
