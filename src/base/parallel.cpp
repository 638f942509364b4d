#include "base/parallel.h"

#include <tbb/collaborative_call_once.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

namespace tehon {
namespace {

/// Set where oneTBB has isolated this thread already. Isolating it again would shut out those who would help.
thread_local bool is_isolated = false;

class IsolationScope {
public:
    explicit IsolationScope(bool isolated) : before(std::exchange(is_isolated, isolated)) {}
    ~IsolationScope() { is_isolated = before; }

    const bool before;
};

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
    const auto loop = [&] { tbb::parallel_for(size_t{0}, count, work, tbb::simple_partitioner()); };
    const IsolationScope scope(false);
    scope.before ? loop() : tbb::this_task_arena::isolate(loop);
}

struct OnceTogether::Flag : tbb::collaborative_once_flag {};

OnceTogether::OnceTogether() : flag_(std::make_unique<Flag>()) {}
OnceTogether::~OnceTogether() = default;

void OnceTogether::run(const std::function<void()>& work) {
    tbb::collaborative_call_once(*flag_, [&] {
        const IsolationScope scope(true);
        work();
    });
}

void parallel_chunks(size_t count, size_t chunk, const std::function<void(size_t, size_t)>& work) {
    parallel_for((count + chunk - 1) / chunk,
                 [&](size_t i) { work(i * chunk, std::min(count, (i + 1) * chunk)); });
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads == 0) return work();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, size_t(threads));
    tbb::task_arena(threads).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_limit() {
    return std::min(thread_count(),
                    int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism)));
}

int thread_index() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

}  // namespace tehon
