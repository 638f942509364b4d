#include "workflow/jobs/frames.h"

#include <regex>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
std::vector<int> parse_frames(const std::string& text) {
    static const std::regex kRange(R"((-?\d{1,8})(?: *- *(-?\d{1,8})(?: *[xX:] *(\d{1,8}))?)?)");
    std::vector<int> frames;
    std::set<int> seen;
    for (const std::string& piece : split(text, ',')) {
        const std::string range(trim(piece).substr(0, 64));
        std::smatch match;
        if (!std::regex_match(range, match, kRange))
            fail("--frames: must be such as 7, 1-240, 1-240x2 or 1-10,50, not \"{}\"", text);
        const int first = std::stoi(match[1]), last = match[2].matched ? std::stoi(match[2]) : first,
                  step = match[3].matched ? std::stoi(match[3]) : 1;
        if (last < first || step == 0) fail("--frames: {} holds no frame", range);
        for (int frame = first; frame <= last; frame += step) {
            if (seen.insert(frame).second) frames.push_back(frame);
            if (frames.size() > kMaxFrames) fail("--frames: is past the limit of {} frames", kMaxFrames);
        }
    }
    return frames;
}

bool is_frame_pattern(const Path& path) { return path.filename().string().find('#') != std::string::npos; }

Path frame_path(const Path& pattern, int frame) {
    std::string name = pattern.filename().string();
    const size_t end = name.rfind('#') + 1, begin = name.find_last_not_of('#', end - 1) + 1;
    return pattern.parent_path() /
           name.replace(begin, end - begin, fmt::format("{:0{}}", frame, end - begin));
}

std::string frame_prefix(const Path& pattern) {
    std::string name = pattern.stem().string();
    std::erase(name, '#');
    return name.empty() || name.ends_with('.') ? name : name + '.';
}
}  // namespace tehon
