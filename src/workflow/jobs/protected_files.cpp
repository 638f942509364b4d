#include "workflow/jobs/protected_files.h"

#include <sys/stat.h>

#include "base/error.h"

namespace tehon {
void ProtectedFiles::add(const Path& input) {
    if (struct stat found{}; stat(input.c_str(), &found) == 0) inodes_.emplace(found.st_dev, found.st_ino);
}

void ProtectedFiles::add(const std::map<std::string, uint64_t>& inputs) {
    for (const auto& [file, hash] : inputs) add(Path(file));
}

bool ProtectedFiles::holds(const Path& file) const {
    struct stat found{};
    if (stat(file.c_str(), &found) != 0 || !S_ISREG(found.st_mode)) return false;
    return inodes_.contains({found.st_dev, found.st_ino}) ||
           (!contents_.empty() && found.st_size > 0 && contents_.contains(hash_file(file)));
}

void ProtectedFiles::refuse(const Path& output) const {
    if (holds(output)) fail("{}: is an input, so it is not overwritten", output.string());
}
}  // namespace tehon
