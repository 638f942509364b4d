#pragma once

#include <algorithm>
#include <vector>

#include "base/buffer.h"

namespace tehon {

/// Hands out memory that is all freed together. For one thread.
class Arena {
public:
    explicit Arena(size_t expected_bytes) : next_size_(std::min(expected_bytes, kLargestStep)) {}

    /// Faults in the first blocks that arenas will take, as Block::prepare() does.
    static void prepare(size_t expected_bytes) {
        constexpr size_t kMostBlocks = 8;
        Block::prepare(std::min(expected_bytes / kLargestStep * 3 / 2, kMostBlocks), kLargestStep);
    }

    /// On a cache line of its own. `slack` more bytes after it may be touched, until the next call takes
    /// them.
    template <class T>
    T* allocate(size_t bytes, size_t slack = 0) {
        bytes = (bytes + kLine - 1) / kLine * kLine;
        if (bytes + slack > left_) {
            left_ = std::max(next_size_, bytes + slack);
            free_ = static_cast<char*>(blocks_.emplace_back(left_).data());
            next_size_ = std::min(2 * left_, kLargestStep);
        }
        left_ -= bytes;
        free_ += bytes;
        return reinterpret_cast<T*>(free_ - bytes);
    }

private:
    static constexpr size_t kLine = 64;
    /// A Block adds a line, and comes to a huge page.
    static constexpr size_t kLargestStep = (size_t{2} << 20) - kLine;

    std::vector<Block> blocks_;
    char* free_ = nullptr;
    size_t left_ = 0, next_size_;
};

}  // namespace tehon
