#include "tehon/tehon.h"

namespace tehon {
std::string version() { return TEHON_VERSION; }
}  // namespace tehon
