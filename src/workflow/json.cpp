#include "workflow/json.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

Json json_of(float x) {
    return std::isfinite(x) ? Json(*parse_number(fmt::format("{}", x))) : Json(fmt::format("{}", x));
}

Json json_of(const Vec3f& v) { return {json_of(v.x), json_of(v.y), json_of(v.z)}; }

Json parse_json(const std::string& text) {
    // Copying a value recurses through it, so its depth is limited.
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth > 32) fail("the JSON is nested too deeply");
        return true;
    });
}
}  // namespace tehon
