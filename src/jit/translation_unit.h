#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace tehon {
enum class Language { kHlsl, kGlsl };

struct SourceFile {
    std::string name;
    std::string text;
};

/// Finds the file that `#include "name"` means in the file `from`, or throws.
using IncludeHandler = std::function<SourceFile(const std::string& name, const std::string& from)>;

/// What glslang calls a unit's own text, whatever #line says.
inline constexpr const char* kUnitName = "<tehon>";

struct TranslationUnit {
    Language language;
    std::string text;  ///< With `main`.
    IncludeHandler include;
    std::set<std::string> settings;  ///< The globals that will be given values.
};
}  // namespace tehon
