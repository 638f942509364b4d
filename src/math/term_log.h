#pragma once

#include <span>
#include <string>
#include <vector>

#include "math/lanes.h"

namespace tehon {

/// The named steps of a packet's calculation, written by the code that does it. The AOVs of single
/// terms and `inspect --pixel` both read these.
class TermLog {
public:
    struct Entry {
        std::string name;
        std::string light;  ///< Empty unless the term belongs to one.
        std::vector<Float> values;
        Mask lanes;
    };

    template <class Value>
    void write(std::string_view name, const Value& value, Mask lanes, std::string_view light = "") {
        const auto* first = reinterpret_cast<const Float*>(&value);
        entries.push_back({std::string(name),
                           std::string(light),
                           {first, reinterpret_cast<const Float*>(&value + 1)},
                           lanes});
    }

    std::vector<Entry> entries;
};

}  // namespace tehon
