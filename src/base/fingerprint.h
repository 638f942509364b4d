#pragma once

#include "base/files.h"

namespace tehon {

/// A hash of plain values with no padding, for a cache's key that would be too long if it held them all.
class Fingerprint {
public:
    template <class... Values>
    void add(const Values&... values) {
        static_assert((std::is_trivially_copyable_v<Values> && ...));
        (hasher_.add({reinterpret_cast<const char*>(&values), sizeof(values)}), ...);
    }
    uint64_t value() const { return hasher_.value(); }

private:
    Hasher hasher_;
};

}  // namespace tehon
