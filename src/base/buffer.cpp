#include "base/buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <vector>

namespace tehon {
namespace {

constexpr size_t kPacket = 64;
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kMostBytesKept = size_t{160} << 20;

class SpareBlocks {
public:
    void* take(size_t bytes) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find(blocks_, bytes, &Spare::bytes);
        if (found == blocks_.end()) return nullptr;
        void* data = found->data;
        blocks_.erase(found);
        total_ -= bytes;
        return data;
    }

    void keep(void* data, size_t bytes) {
        const std::lock_guard lock(mutex_);
        blocks_.push_back({data, bytes});
        for (total_ += bytes; total_ > kMostBytesKept; blocks_.pop_front()) {
            std::free(blocks_.front().data);
            total_ -= blocks_.front().bytes;
        }
    }

private:
    struct Spare {
        void* data;
        size_t bytes;
    };
    std::mutex mutex_;
    std::deque<Spare> blocks_;
    size_t total_ = 0;
};

/// Never destroyed, since a Buffer may outlive any other static.
SpareBlocks& spare_blocks() {
    static auto* const blocks = new SpareBlocks;
    return *blocks;
}

}  // namespace

Block::Block(size_t bytes) {
    const size_t alignment = bytes >= kHugePage / 2 ? kHugePage : kPacket;
    bytes = (bytes + kPacket + alignment - 1) / alignment * alignment;
    void* data = alignment == kHugePage ? spare_blocks().take(bytes) : nullptr;
    if (data == nullptr) data = std::aligned_alloc(alignment, bytes);
    if (data == nullptr) throw std::bad_alloc();
    if (alignment == kHugePage) madvise(data, bytes, MADV_HUGEPAGE);
    data_ = {data, Release{bytes}};
}

void Block::Release::operator()(void* data) const {
    bytes >= kHugePage ? spare_blocks().keep(data, bytes) : std::free(data);
}

void Block::prepare(size_t count, size_t bytes) {
    std::vector<Block> blocks;
    while (blocks.size() < count && (blocks.size() + 1) * (bytes + kHugePage) <= kMostBytesKept) {
        madvise(blocks.emplace_back(bytes).data(), bytes, MADV_POPULATE_WRITE);
    }
}

}  // namespace tehon
