// Remembers what each picture was made from, in a folder `.tehon` beside it.
#pragma once

#include "load/scene_loader.h"

namespace tehon {

class Stamps {
public:
    bool is_current(const Path& output, const SceneRequest& request);
    void write(const Path& output, const SceneRequest& request, const LoadLog& log) const;

private:
    /// Inputs are shared by many cases, and are hashed once.
    std::map<std::string, std::optional<uint64_t>, std::less<>> input_hashes_;
};

}  // namespace tehon
