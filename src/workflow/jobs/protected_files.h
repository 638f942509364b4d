// No output replaces a file that its own run reads.
#pragma once

#include <map>
#include <set>

#include "base/files.h"

namespace tehon {
class ProtectedFiles {
public:
    /// It is then known by any name or link. One that does not exist is passed over.
    void add(const Path& input);
    /// Those of a scene, as its LoadLog lists them.
    void add(const std::map<std::string, uint64_t>& inputs);
    /// For a run that knows its inputs only by their hashes, as a merge does.
    void add_content(uint64_t hash) { contents_.insert(hash); }

    bool holds(const Path& file) const;
    /// Fails if `output` is one of them.
    void refuse(const Path& output) const;

private:
    std::set<std::pair<uint64_t, uint64_t>> inodes_;
    std::set<uint64_t> contents_;
};
}  // namespace tehon
