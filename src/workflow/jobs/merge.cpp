#include "workflow/jobs/merge.h"

#include <nlohmann/json.hpp>

namespace tehon {
namespace {

std::vector<Path> parts_in(const Path& path) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) return {path};
    std::vector<Path> found;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
        if (extension_of(entry.path()) == ".part") found.push_back(entry.path());
    }
    if (found.empty())
        fail("{}: holds no .part file; a shard writes its own when it has finished", path.string());
    std::ranges::sort(found);
    return found;
}

void check_same_job(const SavedWork& part, const SavedWork& first) {
    if (!part.label().is_part())
        fail("{}: is a checkpoint, not a finished part; run its command again to finish it",
             part.path().string());
    if (const auto reason = why_not_same_job(part.label(), first.label(), first.path().string()))
        fail("{}: {}", part.path().string(), *reason);
}

}  // namespace

Parts open_parts(const std::vector<Path>& paths) {
    std::map<uint32_t, SavedWork> by_shard;
    for (const Path& path : paths) {
        for (const Path& file : parts_in(path)) {
            const SavedWork part(file);
            check_same_job(part, by_shard.empty() ? part : by_shard.begin()->second);
            const Shard shard = part.label().shard;
            if (const auto [entry, is_new] = by_shard.emplace(shard.index, part); !is_new)
                fail("shard {}/{} is repeated: {} and {}", shard.index + 1, shard.count,
                     entry->second.path().string(), file.string());
        }
    }
    const uint32_t count = by_shard.begin()->second.label().shard.count;
    std::vector<std::string> missing;
    for (uint32_t i = 0; i < count && missing.size() < 20; ++i) {
        if (!by_shard.contains(i)) missing.push_back(fmt::format("{}/{}", i + 1, count));
    }
    if (!missing.empty())
        fail("{} of the {} shards are missing: {}{}", count - by_shard.size(), count, join(missing),
             count - by_shard.size() > missing.size() ? " ..." : "");
    Parts parts;
    for (auto& [index, part] : by_shard) parts.push_back(std::move(part));
    return parts;
}

ProtectedFiles inputs_of(const Parts& parts) {
    ProtectedFiles inputs;
    for (const SavedWork& part : parts) {
        inputs.add(part.path());
        // By its place, which finds one that has been edited since; and by its bytes, wherever the parts have
        // gone.
        for (const Json& file : parse_json(part.label().details).value("read", Json::array()))
            inputs.add(part.path().parent_path() / file.get<std::string>());
    }
    for (const uint64_t hash : parts[0].label().identity.file_hashes()) inputs.add_content(hash);
    return inputs;
}

void MergedParts::restore(Task& task) {
    for (const SavedWork& part : parts_) part.restore(task);
    const auto [lowest, highest] = task.level_range();
    if (lowest == 0 || lowest != highest)
        fail("{}: the parts do not add up to the whole job", parts_[0].path().string());
}

void MergedParts::expect_bytes(double bytes) const {
    for (const SavedWork& part : parts_) bytes -= double(std::filesystem::file_size(part.path()));
    if (bytes > 0) fail("{}: the parts do not add up to the whole job", parts_[0].path().string());
}
}  // namespace tehon
