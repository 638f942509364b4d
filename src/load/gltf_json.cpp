#include "load/gltf_json.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

constexpr size_t kMaxJsonNesting = 200;

bool is_index(std::string_view key) {
    static const std::set<std::string_view> kKeys = {"mesh",
                                                     "material",
                                                     "index",
                                                     "indices",
                                                     "source",
                                                     "sampler",
                                                     "skin",
                                                     "camera",
                                                     "scene",
                                                     "nodes",
                                                     "children",
                                                     "joints",
                                                     "node",
                                                     "bufferView",
                                                     "byteOffset",
                                                     "byteStride",
                                                     "mode",
                                                     "texCoord",
                                                     "inverseBindMatrices"};
    return kKeys.contains(key);
}

bool is_real(std::string_view key) {
    static const std::set<std::string_view> kKeys = {
        "translation", "rotation", "scale",     "matrix", "weights", "offset", "strength",
        "alphaCutoff", "color",    "intensity", "range",  "ior",     "zfar"};
    return key.ends_with("Factor") || kKeys.contains(key);
}

/// Takes the next string, number, word or mark off the front.
std::string_view take_json_token(std::string_view& json) {
    json.remove_prefix(std::min(json.find_first_not_of(" \t\r\n,"), json.size()));
    size_t end = std::max<size_t>(1, json.find_first_of("{}[]:,\" \t\r\n"));
    for (; json.starts_with('"') && end < json.size() && json[end] != '"'; ++end)
        end += json[end] == '\\' ? 1 : 0;
    const std::string_view token = json.substr(0, json.starts_with('"') ? end + 1 : end);
    json.remove_prefix(token.size());
    return token;
}

}  // namespace

void check_gltf_json(std::string_view json) {
    std::vector<std::string_view> keys(1);  // The one in force at each depth.
    for (std::string_view token = take_json_token(json), next; !token.empty(); token = next) {
        next = take_json_token(json);
        const bool is_string = token.size() >= 2 && token[0] == '"';
        const std::string_view text = is_string ? token.substr(1, token.size() - 2) : token,
                               key = keys.back();
        if (token == "{" || token == "[") keys.push_back(key);
        if ((token == "}" || token == "]") && keys.size() > 1) keys.pop_back();
        if (keys.size() > kMaxJsonNesting) fail("the JSON is nested more than {} deep", kMaxJsonNesting);
        if (next == ":") keys.back() = text;
        const bool is_suspect = is_string ? is_index(key) || is_real(key)
                                          : text.find('.') != std::string_view::npos && is_index(key);
        // An application's own data may be anything.
        const auto is_foreign = [](std::string_view outer) {
            return outer == "extras" || outer == "VRM" || outer == "VRMC_vrm";
        };
        if (next != ":" && is_suspect && parse_number(text) && std::ranges::none_of(keys, is_foreign))
            fail("\"{}\" is {}, which must be {}", key, token,
                 is_string ? "a number without quotes" : "a whole number");
    }
}
}  // namespace tehon
