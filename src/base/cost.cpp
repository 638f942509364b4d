#include "base/cost.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace tehon {
namespace {

/// One thread's, on a cache line of their own.
struct alignas(64) Counters {
    std::array<std::atomic<uint64_t>, kNames<Cost>.size()> values{};
};

std::mutex all_mutex;
std::deque<Counters> all_counters;

[[gnu::noinline]] Counters& new_counters() {
    const std::lock_guard lock(all_mutex);
    return all_counters.emplace_back();
}

}  // namespace

void add_cost(Cost cost, uint64_t amount) {
    // In a shared library, the default model calls into the loader at each use.
    [[gnu::tls_model("initial-exec")]] thread_local Counters* own = nullptr;
    if (own == nullptr) own = &new_counters();
    std::atomic<uint64_t>& value = own->values[size_t(cost)];
    value.store(value.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

Uncounted::Uncounted() : before_(costs_so_far()) {}

Uncounted::~Uncounted() {
    const Costs now = costs_so_far();
    for (size_t i = 0; i < now.size(); ++i) add_cost(Cost(i), before_[i] - now[i]);
}

Costs costs_so_far() {
    const std::lock_guard lock(all_mutex);
    Costs sums{};
    for (const Counters& counters : all_counters) {
        for (size_t i = 0; i < sums.size(); ++i) sums[i] += counters.values[i];
    }
    return sums;
}

}  // namespace tehon
