// A study makes up the names of its tables, figures and pictures, so it lists those that are its own.
#pragma once

#include <mutex>

#include "workflow/jobs/protected_files.h"

namespace tehon {
class StudyFolder {
public:
    /// Fails if the tables or the report could not be written, so that no work is done in vain.
    StudyFolder(Path root, ProtectedFiles inputs);

    const Path& root() const { return root_; }
    bool is_input(const std::string& name) const { return inputs_.holds(root_ / name); }
    /// The path to write a file of this name to. Fails if an input has it, or a file that no study made. From
    /// any thread.
    Path claim(const std::string& name);

private:
    Path list_file() const { return root_ / ".tehon" / "study.files"; }
    void adopt_unlisted_study();
    void refuse_if_taken(const std::string& name) const;
    void add_to_list(const std::string& name);

    Path root_;
    ProtectedFiles inputs_;
    std::set<std::string> own_;
    std::mutex mutex_;
};
}  // namespace tehon
