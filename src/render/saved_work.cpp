#include "render/saved_work.h"

#include <bit>

#include "scene/render_settings.h"

namespace tehon {
namespace {

constexpr std::string_view kMagic = "tehon work\r\n";
constexpr uint32_t kVersion = 1;
static_assert(std::endian::native == std::endian::little && sizeof(Shard) == 8);

class WorkOutput {
public:
    explicit WorkOutput(const Path& path) : file_(path) {}

    void bytes(const void* data, size_t size) {
        pending_.append(static_cast<const char*>(data), size);
        if (pending_.size() > (1 << 18)) flush();
    }
    template <class... Values>
    void values(const Values&... value) {
        (bytes(&value, sizeof(value)), ...);
    }
    void text(std::string_view text) {
        values(uint64_t{text.size()});
        bytes(text.data(), text.size());
    }
    void commit() {
        flush();
        values(hasher_.value());
        flush();
        file_.commit(Durability::kOnDisk);
    }

private:
    void flush() {
        hasher_.add(pending_);
        file_.write(pending_);
        pending_.clear();
    }

    FileWriter file_;
    Hasher hasher_;
    std::string pending_;
};

/// Reads one stretch of a file, and no further.
class WorkInput {
public:
    WorkInput(const Path& path, uint64_t start, uint64_t size)
        : path_(path), file_(open_file(path)), left_(size) {
        file_.seekg(std::streamoff(start));
    }

    void require(bool holds) const {
        if (!holds) fail("{}: is damaged or cut short", path_.string());
    }
    void bytes(void* data, size_t size) {
        require(size <= left_ && file_.rdbuf()->sgetn(static_cast<char*>(data), std::streamsize(size)) ==
                                     std::streamsize(size));
        left_ -= size;
    }
    template <class Value>
    Value value() {
        Value read{};
        bytes(&read, sizeof(read));
        return read;
    }
    std::string text() {
        const auto size = value<uint64_t>();
        require(size <= left_);
        std::string read(size, '\0');
        bytes(read.data(), size);
        return read;
    }
    Shard shard() {
        const auto read = value<Shard>();
        require(read.index < read.count && read.count <= kMaxShards);
        return read;
    }
    /// Returns where the stretch starts.
    uint64_t skip(uint64_t size) {
        require(size <= left_);
        const auto start = uint64_t(file_.tellg());
        file_.seekg(std::streamoff(size), std::ios::cur);
        left_ -= size;
        return start;
    }
    bool is_at_end() const { return left_ == 0; }

private:
    const Path& path_;
    std::ifstream file_;
    uint64_t left_;
};

/// Each of the shard's items in turn: its level, and then its results if it has any.
void copy_items(Task& task, Shard shard, const Task::Copy& copy) {
    for (size_t place = 0, size = shard.share_size(task.levels.size()); place < size; ++place) {
        const size_t item = shard.item_at(place);
        if (item >= task.levels.size()) continue;
        copy(&task.levels[item], sizeof(uint32_t));
        if (task.levels[item] > 0) task.results(item, copy);
    }
}

}  // namespace

std::optional<std::string> why_not_same_job(const WorkLabel& found, const WorkLabel& wanted,
                                            const std::string& other, Builds builds) {
    if (found.kind != wanted.kind)
        return fmt::format("is a part of {}, and {} of {}", name_of(found.kind), other, name_of(wanted.kind));
    if (found.shard.count != wanted.shard.count)
        return fmt::format("is one of {} shards, and {} one of {}", found.shard.count, other,
                           wanted.shard.count);
    if (builds == Builds::kSame && found.identity.build != wanted.identity.build)
        return fmt::format("is from {}, and {} from {}", found.identity.build, other, wanted.identity.build);
    if (const std::optional<std::string> difference = first_difference(found.identity, wanted.identity))
        return fmt::format("was made from other inputs than {}: {}", other, *difference);
    return {};
}

void save_work(const Path& path, const WorkLabel& label, std::span<Task* const> tasks) {
    WorkOutput out(path);
    out.bytes(kMagic.data(), kMagic.size());
    out.values(kVersion, label.kind, label.shard, uint32_t{label.is_finished});
    out.text(label.identity.to_text());
    out.text(label.details);
    for (Task* task : tasks) {
        uint64_t size = 0;
        copy_items(*task, task->shard, [&](void* /*data*/, size_t piece) { size += piece; });
        out.text(task->name);
        out.values(uint64_t{task->levels.size()}, task->shard, task->level_range().second, size);
        copy_items(*task, task->shard, [&](void* data, size_t piece) { out.bytes(data, piece); });
    }
    out.commit();
}

bool is_saved_work(const Path& path) {
    std::string start(kMagic.size(), '\0');
    std::error_code error;
    return std::filesystem::is_regular_file(path, error) &&
           std::ifstream(path, std::ios::binary).read(start.data(), std::streamsize(start.size())) &&
           start == kMagic;
}

SavedWork::SavedWork(Path path) : path_(std::move(path)) {
    open_file(path_);
    if (!is_saved_work(path_))
        fail("{}: is not a checkpoint or a shard's part, or is damaged", path_.string());
    const uint64_t hashed = std::filesystem::file_size(path_) - sizeof(uint64_t);
    WorkInput in(path_, 0, hashed);
    in.skip(kMagic.size());
    if (const auto version = in.value<uint32_t>(); version != kVersion)
        fail("{}: is of version {}, and this tehon reads up to version {}", path_.string(), version,
             kVersion);
    in.require(WorkInput(path_, hashed, sizeof(uint64_t)).value<uint64_t>() == hash_file(path_, hashed));
    label_ = {in.value<JobKind>(), in.shard(), in.value<uint32_t>() != 0, Identity::from_text(in.text()),
              in.text()};
    in.require(size_t(label_.kind) < kNames<JobKind>.size());
    while (!in.is_at_end()) {
        Section& section = sections_[in.text()];
        section.items = in.value<uint64_t>();
        section.shard = in.shard();
        highest_level_ = std::max(highest_level_, in.value<uint32_t>());
        section.size = in.value<uint64_t>();
        section.start = in.skip(section.size);
    }
    in.require(highest_level_ <= kMaxSamples);
}

void SavedWork::restore(Task& task) const {
    const auto found = sections_.find(task.name);
    if (found == sections_.end()) return;
    const Section& section = found->second;
    WorkInput in(path_, section.start, section.size);
    in.require(section.items == task.levels.size());
    copy_items(task, section.shard, [&](void* data, size_t size) { in.bytes(data, size); });
    in.require(in.is_at_end());
}
}  // namespace tehon
