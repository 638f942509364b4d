// What a shard's manifest says of one of a batch's pictures.
#pragma once

#include "workflow/jobs/batch.h"
#include "workflow/jobs/stamp.h"

namespace tehon {
struct BatchRecord {
    ItemKind kind = ItemKind::kCase;
    std::string name;
    int frame = 0;
    std::string file;                  ///< The picture, from the manifest's folder.
    std::optional<std::string> tiles;  ///< The shard's part of it, if it was split.
    std::optional<std::string> error;
    std::optional<Stamp> stamp;
};

Json to_json(const BatchRecord& record);
}  // namespace tehon
