// Long work as items that can be done in any order, on any machine, and saved between any two.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "base/shard.h"

namespace tehon {
class Task;

/// Knows the tasks under way. This plain one saves nothing, and never pauses them.
class TaskStore {
public:
    virtual ~TaskStore() = default;

    /// Gives a new task whatever was done of it before.
    virtual void restore(Task& /*task*/) {}
    /// Asked from any thread.
    virtual bool wants_pause() const { return false; }
    /// Called while no item is being worked on. It throws to end the work.
    virtual void pause() {}

    std::vector<Task*> tasks;
};

class Task {
public:
    /// Copies to or from a stretch of memory.
    using Copy = std::function<void(void* data, size_t size)>;
    /// Passes all of one item's results to `copy`.
    using Results = std::function<void(size_t item, const Copy& copy)>;

    /// The results' memory must exist already.
    Task(TaskStore& store, std::string name, size_t items, Shard shard, Results results);
    ~Task();
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    /// Calls `work`, in parallel, on the shard's items that are below `level`, up to `chunk` at a time.
    void run_to_level(uint32_t level, size_t chunk, Progress& progress,
                      const std::function<void(std::span<const size_t>)>& work);

    /// The lowest and the highest among the shard's items.
    std::pair<uint32_t, uint32_t> level_range() const;
    size_t share_size() const { return shard.share_size(levels.size()); }

    const std::string name;
    const Shard shard;
    const Results results;
    /// How far each item has got, such as a pixel's number of samples. At 0 it has no results.
    std::vector<uint32_t> levels;

private:
    TaskStore& store_;
};
}  // namespace tehon
