#include "workflow/jobs/stamp.h"

#include <nlohmann/json.hpp>

#include "base/file_writer.h"
#include "base/paths.h"
#include "load/scene_file/identity.h"
#include "workflow/jobs/stored_json.h"

namespace tehon {
namespace {

using State = Freshness::State;

Path stamp_path(const Path& picture) {
    return picture.parent_path() / ".tehon" / picture.filename().concat(".stamp");
}

/// Git LFS leaves a short text in the place of a file that has not been pulled.
bool is_at_hand(const Path& file) {
    std::string first_line(23, '\0');
    std::ifstream(file).read(first_line.data(), std::streamsize(first_line.size()));
    return has_bytes(file) && first_line != "version https://git-lfs";
}

std::string found_from(const SceneRequest& scene, const Path& found) {
    return found.empty() ? "" : relative_to(scene.file.parent_path(), found);
}

std::string scene_line(const SceneRequest& scene) { return "the scene = " + scene.file.filename().string(); }

/// Git may check a text file out with the other system's line ends.
bool differs_only_in_line_ends(const Path& file, uint64_t hash) {
    std::string bare = read_bytes(file), with_returns;
    if (bare.find('\0') != std::string::npos) return false;
    std::erase(bare, '\r');
    for (const char c : bare) with_returns += c == '\n' ? "\r\n" : std::string(1, c);
    return hash_bytes(bare) == hash || hash_bytes(with_returns) == hash;
}

bool misses_as_before(const Stamp& stamp, const SceneRequest& scene) {
    return !stamp.has_searched &&
           std::ranges::all_of(stamp.misses, [&](const std::array<std::string, 3>& miss) {
               const auto& [folder, name, found] = miss;
               const FileReference lookup{name, scene.file.parent_path() / folder, scene.file};
               return found_from(scene, Inputs::look_for(lookup).value_or("")) == found;
           });
}

/// Its files count by their names and bytes, wherever they lie.
Identity identity_of_files(const std::map<std::string, uint64_t>& files) {
    Identity identity;
    for (const auto& [file, hash] : files) identity.add_file(Path(file).filename().string(), hash);
    std::ranges::sort(identity.facts);
    return identity;
}

}  // namespace

Json to_json(const Stamp& stamp) {
    const auto given = [](const Stamp::Given& g) {
        return Json{{"settings", g.settings}, {"places", hash_text(g.places)}};
    };
    Json files = Json::array();
    for (const auto& [file, hash] : stamp.files) files.push_back({{"path", file}, {"hash", hash_text(hash)}});
    return {{"build", stamp.build},
            {"picture", hash_text(stamp.picture_hash)},
            {"scene", given(stamp.scene)},
            {"flags", given(stamp.flags)},
            {"files", files},
            {"misses", stamp.misses},
            {"searched", stamp.has_searched}};
}

Stamp stamp_in(const Json& json) {
    const auto hash = [](const Json& text) { return parse_hash(text.get<std::string>()); };
    const auto given = [&](const Json& g) { return Stamp::Given{g.at("settings"), hash(g.at("places"))}; };
    Stamp stamp{json.at("build"), hash(json.at("picture")), given(json.at("scene")), given(json.at("flags"))};
    for (const Json& file : json.at("files")) stamp.files[file.at("path")] = hash(file.at("hash"));
    json.at("misses").get_to(stamp.misses);
    stamp.has_searched = json.at("searched");
    return stamp;
}

void write_stamp(const Path& picture, const Stamp& stamp) {
    make_folders(stamp_path(picture).parent_path());
    write_file(stamp_path(picture), stored_json(to_json(stamp)) + '\n');
}

std::optional<Stamp> read_stamp(const Path& picture) try {
    if (!has_bytes(stamp_path(picture))) return {};
    const std::string text = read_bytes(stamp_path(picture));
    // Those of 0.1.0 start with the picture's hash, and hold absolute paths.
    if (text.find(" tehon 0.1.0 settings ") == 16) return {};
    return stamp_in(parse_json(text));
} catch (const Json::exception& error) {
    fail("{}: is damaged: {}", stamp_path(picture).string(), error.what());
}

bool has_stamp(const Path& picture) { return is_taken(stamp_path(picture)); }

std::map<std::string, uint64_t> files_of(const Stamp& stamp, const SceneRequest& scene) {
    std::map<std::string, uint64_t> files;
    for (const auto& [name, hash] : stamp.files)
        files[(scene.file.parent_path() / name).lexically_normal()] = hash;
    return files;
}

Freshness Stamps::freshness_of(const Path& golden, const SceneRequest& scene) {
    Freshness freshness;
    std::vector<std::string> settings;
    try {
        const std::optional<Stamp> stamp = read_stamp(golden);
        if (!stamp) return {State::kUnstamped, "it has no stamp that says what it was made from"};
        std::vector<Node> flags;
        for (const std::string& setting : stamp->flags.settings) {
            if (setting.starts_with("the order of ")) continue;
            flags.push_back(parse_assignment(settings.emplace_back(setting), "-D " + setting));
        }
        freshness = compare(*stamp, scene, flags, false);
        if (stamp->picture_hash != hash_file(golden)) {
            // It may have been rendered anew by hand, or only saved in another way.
            if (freshness.state != State::kOutOfDate)
                return {State::kUnstamped, "it is not the picture that tehon batch made"};
            return {
                State::kUnverified,
                fmt::format("{} and its scene have both changed since tehon batch made it", golden.string())};
        }
    } catch (const Error& error) {
        freshness = {State::kOutOfDate, error.what()};
    }
    freshness.flags = std::move(settings);
    return freshness;
}

bool Stamps::is_up_to_date(const Stamp& stamp, const SceneRequest& scene, const std::vector<Node>& flags) {
    const Stamp now = settings_of(scene, flags);
    return stamp.build == now.build && stamp.scene.settings == now.scene.settings &&
           stamp.flags.settings == now.flags.settings &&
           compare(stamp, scene, flags, stamp.flags.places != now.flags.places).state == State::kCurrent;
}

Stamp Stamps::stamp_for(const SceneRequest& scene, const std::vector<Node>& flags, const LoadLog& log) {
    Stamp stamp = settings_of(scene, flags);
    for (const auto& [file, hash] : log.files) {
        if (!documents.has_read(file, hash)) stamp.files[relative_to(scene.file.parent_path(), file)] = hash;
    }
    stamp.has_searched = log.has_searched;
    for (const auto& [lookup, found] : log.misses) {
        const auto& [folder, name] = lookup;
        if (Path(name).is_absolute()) {
            stamp.has_searched = true;
        } else {
            stamp.misses.push_back(
                {relative_to(scene.file.parent_path(), Path(folder) / "."), name, found_from(scene, found)});
        }
    }
    return stamp;
}

Stamp Stamps::settings_of(const SceneRequest& scene, const std::vector<Node>& flags) {
    const auto given = [&](const SceneRequest& request) {
        const Node document = documents.document_of(request);
        return Stamp::Given{settings_in(document), hash_of_places(document, scene.file.parent_path())};
    };
    Stamp stamp{.scene = given(scene), .flags = given({"", flags})};
    stamp.scene.settings.push_back(scene_line(scene));
    stamp.scene.settings.push_back(fmt::format("the frame = {}", scene.frame));
    return stamp;
}

Freshness Stamps::compare(const Stamp& stamp, const SceneRequest& scene, const std::vector<Node>& flags,
                          bool flags_have_moved) {
    const auto not_here = [](const std::string& file) {
        return Freshness{State::kUnverified, fmt::format("the file {} is not here", file)};
    };
    if (!is_at_hand(scene.file)) {
        if (std::ranges::count(stamp.scene.settings, scene_line(scene)) > 0) return not_here(scene.file);
        return {State::kOutOfDate,
                fmt::format("it is not of {}, and there is no such file", scene.file.string())};
    }
    const Stamp::Given now = settings_of(scene, {}).scene;
    if (const auto difference =
            first_difference(without_keys_up_to(Affects::kFileSize, {stamp.scene.settings}),
                             without_keys_up_to(Affects::kFileSize, {now.settings})))
        return {State::kOutOfDate, *difference};

    bool has_moved = flags_have_moved || stamp.scene.places != now.places;
    for (const auto& [file, hash] : files_of(stamp, scene)) {
        if (hash_of_input(file) == hash || (is_at_hand(file) && differs_only_in_line_ends(file, hash)))
            continue;
        if (is_at_hand(file)) return {State::kOutOfDate, fmt::format("the file {} has changed", file)};
        if (has_bytes(file)) return not_here(file);
        has_moved = true;
    }
    if (!has_moved && misses_as_before(stamp, scene)) return {};

    // A name may now mean another file, and only loading the scene can tell which.
    SceneRequest whole = with_overrides(scene, flags);
    whole.lists_missing = true;
    Cache cache;
    const LoadLog log = load_scene(whole, cache).log;
    // If every file that was read is still there, what is missing was missing then too.
    if (has_moved && !log.missing.empty()) return not_here(log.missing[0]);
    const auto difference = first_difference(identity_of_files(stamp.files),
                                             identity_of_files(stamp_for(scene, flags, log).files));
    return difference ? Freshness{State::kOutOfDate, *difference} : Freshness{};
}

std::optional<uint64_t> Stamps::hash_of_input(const Path& file) {
    if (!input_hashes_.contains(file))
        input_hashes_[file] = has_bytes(file) ? std::optional(hash_file(file)) : std::nullopt;
    return input_hashes_.at(file);
}
}  // namespace tehon
