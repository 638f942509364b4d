#include "workflow/study/study_folder.h"

#include "base/error.h"
#include "base/file_writer.h"
#include "base/job_identity.h"
#include "base/paths.h"
#include "base/text.h"

namespace tehon {
StudyFolder::StudyFolder(Path root, ProtectedFiles inputs)
    : root_(std::move(root)), inputs_(std::move(inputs)) {
    if (has_bytes(list_file())) {
        for (const std::string& name : split(read_bytes(list_file()), '\n')) own_.insert(name);
    } else if (has_bytes(root_ / "results.json") &&
               read_bytes(root_ / "results.json").find("\n  \"reused\": ") != std::string::npos) {
        adopt_unlisted_study();
    }
    for (const char* name : {"results.json", "results.csv", "results.tex", "report.html"})
        refuse_if_taken(name);
}

/// 0.1.0 kept no list, and a copy of the folder may lack its hidden files.
void StudyFolder::adopt_unlisted_study() {
    for (const Path& folder : {root_, root_ / "pictures"}) {
        if (!is_taken(folder)) continue;
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            const std::string name = relative_to(root_, entry.path());
            constexpr std::array kStarts = {"results.",     "budget.", "cost.",    "cost-flip.",
                                            "convergence-", "insets-", "pictures/"};
            if (name == "report.html" ||
                std::ranges::any_of(kStarts, [&](const char* start) { return name.starts_with(start); }))
                add_to_list(name);
        }
    }
}

void StudyFolder::refuse_if_taken(const std::string& name) const {
    inputs_.refuse(root_ / name);
    if (!own_.contains(name) && is_taken(root_ / name))
        fail(
            "{}: was not made by a study, so it is not overwritten; move it away, or give the study a folder "
            "of its own",
            (root_ / name).string());
}

Path StudyFolder::claim(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    refuse_if_taken(name);
    make_folders((root_ / name).parent_path());
    add_to_list(name);
    return root_ / name;
}

void StudyFolder::add_to_list(const std::string& name) {
    if (!own_.insert(name).second) return;
    make_folders(list_file().parent_path());
    if (!(std::ofstream(list_file(), std::ios::app) << name << '\n' << std::flush))
        fail_system("{}: writing failed", list_file().string());
}
}  // namespace tehon
