#pragma once

#include <memory>
#include <vector>

#include "base/parallel.h"

namespace tehon {

/// One T for each thread of a parallel_for, made when the thread first asks for it.
template <class T>
class PerThread {
public:
    template <class... Args>
    T& local(Args&&... args) {
        std::unique_ptr<T>& slot = slots_[size_t(thread_index())];
        if (!slot) slot = std::make_unique<T>(std::forward<Args>(args)...);
        return *slot;
    }

private:
    std::vector<std::unique_ptr<T>> slots_{size_t(thread_count())};
};

}  // namespace tehon
