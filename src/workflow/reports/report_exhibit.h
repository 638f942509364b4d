// What a report shows of one comparison, in a form that outlasts its pictures.
#pragma once

#include <nlohmann/json.hpp>

#include "compare/comparison.h"
#include "workflow/json.h"

namespace tehon {

/// A picture, or packed values. It goes in the page, unless it has been moved to a file beside it.
struct Attachment {
    std::string extension;  ///< ".png" or ".jpg"; ".js" for values.
    std::string bytes;
    size_t size = bytes.size();
    std::string url;  ///< Once it is a file.
};

struct Still {
    std::string caption;
    Attachment picture, thumbnail;
};

struct Exhibit {
    /// For the overview, and for a browser that runs no scripts.
    std::vector<Still> stills;
    /// From pack_planes(), and what the viewer must know of them. Both are empty if there are only stills.
    Attachment values;
    Json settings;

    /// The stills' pictures and thumbnails.
    std::vector<Attachment*> pictures();
    /// Nothing if they are integers, which are never rounded. Else a function of the exact values.
    std::optional<Attachment> values_rounded_to(int bits) const;
    void take_rounded_values(Attachment rounded, int bits);
};

enum class Detail { kThumbnail, kStills, kValues };

struct ExhibitStyle {
    /// What it was judged by. Without one no pixel fails, and its map is FLIP's.
    std::optional<Tolerance> tolerance;
    Detail detail = Detail::kValues;
    std::string golden = "Golden", capture = "Capture";
};

Exhibit exhibit_of(const Comparison& comparison, const ExhibitStyle& style);
/// Of a picture that could not be compared.
Still still_of(const std::string& caption, const Image& file, const std::string& layer);

/// The colours and names that all viewers share.
Json viewer_legend();

/// For a shard's part.
Json record_of(const Exhibit& exhibit);
Exhibit exhibit_in(const Json& record);

}  // namespace tehon
