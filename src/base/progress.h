#pragma once

#include <atomic>
#include <functional>
#include <string_view>

namespace tehon {

/// Told, from any thread, which stage is running and what fraction of it is done. May be empty.
using ProgressCallback = std::function<void(std::string_view stage, double fraction)>;

/// Counts the finished work of one stage.
class Progress {
public:
    Progress(const ProgressCallback& callback, std::string_view stage, size_t total)
        : callback_(callback), stage_(stage), total_(total) {}

    void advance(size_t amount = 1) {
        if (callback_) callback_(stage_, double(done_ += amount) / double(total_));
    }

private:
    const ProgressCallback& callback_;
    std::string_view stage_;
    size_t total_;
    std::atomic<size_t> done_ = 0;
};

}  // namespace tehon
