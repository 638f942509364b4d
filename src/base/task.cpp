#include "base/task.h"

#include <algorithm>

#include "base/parallel.h"

namespace tehon {
Task::Task(TaskStore& store, std::string task_name, size_t items, Shard task_shard, Results task_results)
    : name(std::move(task_name)),
      shard(task_shard),
      results(std::move(task_results)),
      levels(items),
      store_(store) {
    store_.restore(*this);
    store_.tasks.push_back(this);
}

Task::~Task() { std::erase(store_.tasks, this); }

void Task::run_to_level(uint32_t level, size_t chunk, Progress& progress,
                        const std::function<void(std::span<const size_t>)>& work) {
    std::vector<char> is_done((share_size() + chunk - 1) / chunk);
    for (std::atomic<bool> is_paused = false;; is_paused = false) {
        parallel_chunks(share_size(), chunk, [&](size_t begin, size_t end) {
            if (is_paused || is_done[begin / chunk] != 0) return;
            std::vector<size_t> items;
            items.reserve(end - begin);
            for (size_t place = begin; place < end; ++place) {
                const size_t item = shard.item_at(place);
                if (item < levels.size() && levels[item] < level) items.push_back(item);
            }
            if (!items.empty()) work(items);
            for (const size_t item : items) levels[item] = level;
            is_done[begin / chunk] = 1;
            progress.advance(end - begin);
            // Only after some work, so that the most eager store still lets it end.
            if (!items.empty() && store_.wants_pause()) is_paused = true;
        });
        if (!is_paused) return;
        store_.pause();
    }
}

std::pair<uint32_t, uint32_t> Task::level_range() const {
    uint32_t lowest = ~0U, highest = 0;
    for (size_t place = 0, count = share_size(); place < count; ++place) {
        if (const size_t item = shard.item_at(place); item < levels.size()) {
            lowest = std::min(lowest, levels[item]);
            highest = std::max(highest, levels[item]);
        }
    }
    return {std::min(lowest, highest), highest};
}
}  // namespace tehon
