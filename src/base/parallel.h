// The boundary to oneTBB.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace tehon {

/// Calls `work(i)` for each i below `count`, in any order, on any thread. A thread that waits for
/// these calls takes up no other work, so that its caller may hold a lock or per-thread scratch.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

/// Calls `work(begin, end)` for consecutive ranges of `chunk` items.
void parallel_chunks(size_t count, size_t chunk, const std::function<void(size_t, size_t)>& work);

inline void parallel_invoke(std::initializer_list<std::function<void()>> jobs) {
    parallel_for(jobs.size(), [&](size_t i) { jobs.begin()[i](); });
}

/// Work that is done when it is first needed, by all the threads that need it.
class OnceTogether {
public:
    OnceTogether();
    ~OnceTogether();

    /// Calls `work` unless it has been called. Threads that must wait for it share its parallel_for()s.
    void run(const std::function<void()>& work);

private:
    struct Flag;
    std::unique_ptr<Flag> flag_;
};

/// Runs `work` with this many threads at its disposal; 0 means one for each CPU that we may use.
void with_threads(int threads, const std::function<void()>& work);

int thread_count();
/// For another library's own threads. It holds on a thread that with_threads() did not start, too.
int thread_limit();
/// Below thread_count(), and unique among the threads inside one parallel_for.
int thread_index();

}  // namespace tehon
