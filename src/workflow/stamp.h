// Remembers what each picture was made from, in a folder `.tehon` beside it.
#pragma once

#include "load/scene_loader.h"

namespace tehon {
struct Stamp {
    uint64_t picture_hash;
    std::map<std::string, uint64_t> files;
};

class Stamps {
public:
    /// Nothing unless the picture, its settings, its files and tehon's version are all as they were.
    std::optional<Stamp> current(const Path& output, const SceneRequest& request);

private:
    /// Inputs are shared by many pictures, and are hashed once.
    std::map<std::string, std::optional<uint64_t>> input_hashes_;
};

Stamp write_stamp(const Path& output, const SceneRequest& request, const LoadLog& log);
}  // namespace tehon
