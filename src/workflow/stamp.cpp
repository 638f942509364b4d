#include "workflow/stamp.h"

#include <charconv>

#include "base/file_writer.h"
#include "tehon/tehon.h"

namespace tehon {
namespace {

Path stamp_path(const Path& output) {
    return output.parent_path() / ".tehon" / output.filename().concat(".stamp");
}

std::optional<uint64_t> hash_if_there(const Path& path) try { return hash_file(path); } catch (const Error&) {
    return {};
}

/// Paths in a setting are relative to where it was written, so that is part of it.
std::string heading(const SceneRequest& request) {
    std::string settings = std::filesystem::absolute(request.file).lexically_normal().string();
    for (const Node& node : request.overrides)
        settings += "\n" + std::filesystem::absolute(node.origin->folder / ".").lexically_normal().string() +
                    node.to_text();
    return fmt::format("tehon {} settings {:016x} frame {}", version(), hash_bytes(settings), request.frame);
}

uint64_t take_hash(std::string_view& line) {
    const std::string_view word = take_word(line);
    uint64_t hash = 0;
    std::from_chars(word.data(), word.data() + word.size(), hash, 16);
    line.remove_prefix(min<size_t>(1, line.size()));
    return hash;
}

}  // namespace

std::optional<Stamp> Stamps::current(const Path& output, const SceneRequest& request) {
    if (!hash_if_there(stamp_path(output))) return {};
    const std::string text = read_bytes(stamp_path(output));
    std::string_view rest = text, line = take_line(rest);
    Stamp stamp{take_hash(line), {}};
    if (line != heading(request)) return {};
    while (!rest.empty()) {
        line = take_line(rest);
        const uint64_t expected = take_hash(line);
        const auto [known, is_new] = input_hashes_.try_emplace(std::string(line));
        if (is_new) known->second = hash_if_there(known->first);
        if (known->second != expected) return {};
        stamp.files[known->first] = expected;
    }
    return !stamp.files.empty() && hash_if_there(output) == stamp.picture_hash ? std::optional(stamp)
                                                                               : std::nullopt;
}

Stamp write_stamp(const Path& output, const SceneRequest& request, const LoadLog& log) {
    Stamp stamp{hash_file(output), log.files};
    std::string text = fmt::format("{:016x} {}\n", stamp.picture_hash, heading(request));
    for (const auto& [file, hash] : log.files)
        text += fmt::format("{:016x} {}\n", hash, std::filesystem::absolute(file).string());
    make_folders(stamp_path(output).parent_path());
    write_file(stamp_path(output), text);
    return stamp;
}
}  // namespace tehon
