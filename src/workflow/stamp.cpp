#include "workflow/stamp.h"

#include "workflow/render_job.h"

namespace tehon {
namespace {

Path stamp_path(const Path& output) {
    return output.parent_path() / ".tehon" / output.filename().concat(".stamp");
}

std::optional<uint64_t> hash_of_file(const Path& path) try {
    return hash_bytes(read_bytes(path));
} catch (const Error&) {
    return {};
}

/// Paths in a setting are relative to where it was written, so that is part of it.
std::string heading(const Path& output, const SceneRequest& request) {
    std::string settings = std::filesystem::absolute(request.file).lexically_normal().string();
    for (const Node& node : request.overrides)
        settings += "\n" + std::filesystem::absolute(node.origin->folder / ".").lexically_normal().string() +
                    node.to_text();
    return fmt::format("tehon {} settings {:016x} picture {:016x}", version(), hash_bytes(settings),
                       hash_of_file(output).value_or(0));
}

}  // namespace

bool Stamps::is_current(const Path& output, const SceneRequest& request) {
    if (!hash_of_file(stamp_path(output))) return false;
    const std::string stamp = read_bytes(stamp_path(output));
    std::string_view rest = stamp;
    if (take_line(rest) != heading(output, request)) return false;
    while (!rest.empty()) {
        std::string_view line = take_line(rest);
        const std::string_view expected = take_word(line);
        const auto [known, is_new] =
            input_hashes_.try_emplace(std::string(line.substr(min<size_t>(1, line.size()))));
        if (is_new) known->second = hash_of_file(known->first);
        if (!known->second || fmt::format("{:016x}", *known->second) != expected) return false;
    }
    return true;
}

void Stamps::write(const Path& output, const SceneRequest& request, const LoadLog& log) const {
    std::string stamp = heading(output, request) + "\n";
    for (const auto& [file, hash] : log.files)
        stamp += fmt::format("{:016x} {}\n", hash, std::filesystem::absolute(file).string());
    make_folders(stamp_path(output).parent_path());
    write_file(stamp_path(output), stamp);
}

}  // namespace tehon
