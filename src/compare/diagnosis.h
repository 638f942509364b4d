#pragma once

#include "compare/image_pair.h"

namespace tehon {

struct Finding {
    std::string cause;
    std::string detail;
};

/// Tries the usual mistakes, one in the layout and one in the colours, and names those that account for
/// nearly all of the pixels that are off. If none does, it names nothing.
std::vector<Finding> diagnose(const ImagePair& pair, const Tolerance& tolerance);

}  // namespace tehon
