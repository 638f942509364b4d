#include "workflow/merge.h"

#include "load/identity.h"

namespace tehon {
namespace {

std::vector<Path> parts_in(const Path& path) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) return {path};
    std::vector<Path> found;
    for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
        if (extension_of(entry.path()) == ".part") found.push_back(entry.path());
    }
    if (found.empty())
        fail("{}: holds no .part file; a shard writes its own when it has finished", path.string());
    std::ranges::sort(found);
    return found;
}

void check_same_job(const SavedWork& part, const SavedWork& first) {
    const WorkLabel &label = part.label(), &wanted = first.label();
    const std::string name = part.path().string(), other = first.path().string();
    if (!label.is_finished || label.details.empty())
        fail("{}: is a checkpoint, not a finished part; run its command again to finish it", name);
    if (label.kind != wanted.kind)
        fail("{}: is a part of {}, and {} of {}", name, name_of(label.kind), other, name_of(wanted.kind));
    if (label.shard.count != wanted.shard.count)
        fail("{}: is one of {} shards, and {} one of {}", name, label.shard.count, other, wanted.shard.count);
    if (label.inputs != wanted.inputs)
        fail("{}: was made from other inputs than {}: {}", name, other,
             first_difference(label.inputs, wanted.inputs));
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
}  // namespace tehon
