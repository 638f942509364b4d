#include "workflow/json.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "workflow/jobs/stored_json.h"

namespace tehon {
namespace {

void spell_out_bytes(Json& json) {
    if (json.is_structured()) {
        for (Json& child : json) spell_out_bytes(child);
    } else if (json.is_string() &&
               json_text(json) != json.dump(2, ' ', false, Json::error_handler_t::ignore)) {
        const auto text = json.get<std::string>();
        json = {{"bytes", std::vector<uint8_t>(text.begin(), text.end())}};
    }
}

}  // namespace

std::string json_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

std::string stored_json(Json json) {
    spell_out_bytes(json);
    return json_text(json);
}

Json json_of(float x) {
    return std::isfinite(x) ? Json(*parse_number(fmt::format("{}", x))) : Json(fmt::format("{}", x));
}

Json json_of(const Vec3f& v) { return {json_of(v.x), json_of(v.y), json_of(v.z)}; }

Json parse_json(const std::string& text) {
    // Copying a value recurses through it, so its depth is limited.
    return Json::parse(text, [](int depth, Json::parse_event_t event, Json& value) {
        if (depth > 32) fail("the JSON is nested too deeply");
        if (event == Json::parse_event_t::object_end && value.size() == 1 && value.contains("bytes") &&
            value["bytes"].is_array()) {
            const std::vector<uint8_t> bytes = value["bytes"];
            value = std::string(bytes.begin(), bytes.end());
        }
        return true;
    });
}
}  // namespace tehon
