// Frame numbers, and the names of their files.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace tehon {
inline constexpr size_t kMaxFrames = 100'000;

/// From such as "7", "1-240", "1-240x2" or "1-10,50". Each comes once.
std::vector<int> parse_frames(const std::string& text);

/// Whether the file's name holds a run of #.
bool is_frame_pattern(const Path& path);
/// With the last run of # replaced, and padded with zeros to its length.
Path frame_path(const Path& pattern, int frame);
/// The name without its number and extension, for the sequence's other files: out.####.exr gives "out.".
std::string frame_prefix(const Path& pattern);
}  // namespace tehon
