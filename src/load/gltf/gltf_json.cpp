#include "load/gltf/gltf_json.h"

#include <algorithm>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

constexpr size_t kMaxJsonNesting = 200;

/// The members that are read of each kind of object in glTF 2.0 and its extensions, as `key:type`. The key *
/// stands for any, and ! marks one that must be there. A type is a kind of object, `a|b` for one of those
/// values, one of the plain types below, or an array of any of these, with its length if that is fixed.
constexpr std::pair<std::string_view, std::string_view> kGltfObjects[] = {
    {"root",
     "scene:index scenes:scene[] nodes:node[] meshes:mesh[] accessors:accessor[] bufferViews:view[] "
     "buffers:file[] images:file[] textures:texture[] samplers:sampler[] materials:material[] skins:skin[] "
     "cameras:camera[] animations:animation[] extensionsRequired:text[] extensions:rootExtensions"},
    {"rootExtensions", "KHR_lights_punctual:lights"},
    {"lights", "lights:light[] light:index"},
    {"light", "type:directional|point|spot color:number[3] intensity:number range:number spot:cone"},
    {"cone", "innerConeAngle:number outerConeAngle:number"},
    {"scene", "nodes:index[]"},
    {"node",
     "mesh:index camera:index skin:index children:index[] matrix:number[16] translation:number[3] "
     "rotation:number[4] scale:number[3] weights:number[] extensions:nodeExtensions"},
    {"nodeExtensions", "KHR_lights_punctual:lights EXT_mesh_gpu_instancing:primitive"},
    {"mesh", "primitives:primitive[] weights:number[]"},
    {"primitive",
     "attributes:attributes indices:index material:index mode:0|1|2|3|4|5|6 targets:attributes[]"},
    {"attributes", "*:index"},
    {"accessor",
     "bufferView:index byteOffset:size componentType:index count:size normalized:truth sparse:sparse"},
    {"sparse", "count:index indices:accessor values:accessor"},
    {"view", "buffer:index byteOffset:size byteLength:size byteStride:size"},
    {"file", "uri:text bufferView:index byteLength:size"},
    {"texture", "source:index sampler:index extensions:textureExtensions"},
    {"textureExtensions", "EXT_texture_webp:texture MSFT_texture_dds:texture"},
    {"sampler", "magFilter:index minFilter:index wrapS:10497|33071|33648 wrapT:10497|33071|33648"},
    {"skin", "joints:index[] inverseBindMatrices:index"},
    {"camera", "type:perspective|orthographic perspective:lens orthographic:lens"},
    {"lens", "yfov:number ymag:number znear:number zfar:number"},
    {"animation", "channels:channel[] samplers:curve[]"},
    {"channel", "sampler:index target:target"},
    {"target", "node:index path:text"},
    {"curve", "input:index output:index interpolation:LINEAR|STEP|CUBICSPLINE"},
    {"material",
     "pbrMetallicRoughness:factors normalTexture:map occlusionTexture:map emissiveTexture:map "
     "emissiveFactor:number[3] alphaMode:text alphaCutoff:number doubleSided:truth "
     "extensions:materialExtensions"},
    {"materialExtensions",
     "KHR_materials_emissive_strength:factors KHR_materials_ior:factors KHR_materials_specular:factors "
     "KHR_materials_transmission:factors KHR_materials_volume:factors VRMC_materials_mtoon:mtoon"},
    {"factors",
     "baseColorFactor:number[4] baseColorTexture:map metallicFactor:share roughnessFactor:share "
     "metallicRoughnessTexture:map emissiveStrength:number ior:number specularFactor:share "
     "specularTexture:map "
     "specularColorFactor:number[3] specularColorTexture:map transmissionFactor:share "
     "transmissionTexture:map "
     "thicknessFactor:number thicknessTexture:map attenuationColor:number[3] attenuationDistance:number"},
    {"mtoon",
     "shadeColorFactor:number[3] matcapFactor:number[3] parametricRimColorFactor:number[3] "
     "outlineColorFactor:number[3] transparentWithZWrite:truth outlineWidthMode:text "
     "shadeMultiplyTexture:map "
     "shadingShiftTexture:map matcapTexture:map rimMultiplyTexture:map uvAnimationMaskTexture:map "
     "outlineWidthMultiplyTexture:map"},
    {"map", "index!:index texCoord:index scale:number strength:number extensions:mapExtensions"},
    {"mapExtensions", "KHR_texture_transform:transform"},
    {"transform", "offset:number[2] rotation:number scale:number[2] texCoord:index"}};

using GltfMembers = std::vector<std::pair<std::string, std::string>>;

const std::map<std::string_view, GltfMembers>& gltf_schema() {
    static const auto kSchema = [] {
        std::map<std::string_view, GltfMembers> schema;
        for (const auto& [kind, members] : kGltfObjects) {
            for (const std::string& member : split(members, ' '))
                schema[kind].emplace_back(split(member, ':')[0], split(member, ':')[1]);
        }
        return schema;
    }();
    return kSchema;
}

/// Calls `visit(position, depth)` for each character that is in no string, and for each opening quote. A
/// bracket counts as inside what it encloses.
template <class Visit>
void scan_json(std::string_view json, Visit&& visit) {
    size_t depth = 0;
    for (size_t i = 0; i < json.size(); ++i) {
        const char c = json[i];
        if (c == '[' || c == '{') ++depth;
        visit(i, depth);
        if ((c == ']' || c == '}') && depth > 0) --depth;
        if (c != '"') continue;
        for (++i; i < json.size() && json[i] != '"'; ++i) i += json[i] == '\\' ? 1 : 0;
    }
}

/// On the text, so that nothing is built of what is then refused.
void check_json_nesting(std::string_view json) {
    scan_json(json, [](size_t /*position*/, size_t depth) {
        if (depth >= kMaxJsonNesting) fail("the JSON is nested more than {} deep", kMaxJsonNesting);
    });
}

class GltfChecker {
public:
    using Value = nlohmann::json;

    void check(const Value& value, std::string_view type) {
        if (type.ends_with(']')) return check_array(value, type);
        if (const auto kind = gltf_schema().find(type); kind != gltf_schema().end())
            return check_object(value, kind->second);
        if (type == "index" || type == "size") {
            // Some exporters write -1 for none.
            require(
                value.is_number_integer() &&
                    (type == "size" ? value >= 0 : value >= -1 && value <= std::numeric_limits<int>::max()),
                value, "a whole number, from 0");
        } else if (type == "number" || type == "share") {
            require(value.is_number() && std::abs(value.get<double>()) <= std::numeric_limits<float>::max(),
                    value, "a finite number");
            if (type == "share" && (value < 0 || value > 1) && warnings.size() < kMostWarnings)
                warnings.push_back(fmt::format("{} is {}, and is held between 0 and 1", path_, value.dump()));
        } else if (type == "text") {
            require(value.is_string(), value, "a string");
        } else if (type == "truth") {
            require(value.is_boolean(), value, "true or false");
        } else {
            const bool is_numeric = std::isdigit(uint8_t(type[0])) != 0;
            const std::string word =
                !is_numeric && value.is_string() ? value.get<std::string>() : value.dump();
            require(std::ranges::count(split(type, '|'), word) > 0, value, fmt::format("one of {}", type));
        }
    }

    void check_within(const std::string& step, const Value& value, std::string_view type) {
        const size_t before = path_.size();
        path_ += before == 0 || step.starts_with('[') ? step : "." + step;
        check(value, type);
        path_.resize(before);
    }

    std::vector<std::string> warnings;

private:
    static constexpr size_t kMostWarnings = 8;

    void require(bool holds, const Value& value, std::string_view expected) const {
        if (!holds)
            fail("{} is {}, and must be {}", path_.empty() ? "the JSON" : path_,
                 value.dump(-1, ' ', true).substr(0, 40), expected);
    }

    void check_array(const Value& value, std::string_view type) {
        require(value.is_array(), value, "an array");
        const size_t bracket = type.find('[');
        const std::optional<double> length =
            parse_number(type.substr(bracket + 1, type.size() - bracket - 2));
        if (length && double(value.size()) != *length)
            fail("{} has {} numbers, not {}", path_, value.size(), *length);
        for (size_t i = 0; i < value.size(); ++i)
            check_within(fmt::format("[{}]", i), value[i], type.substr(0, bracket));
    }

    void check_object(const Value& value, const GltfMembers& members) {
        require(value.is_object(), value, "an object");
        for (const auto& [name, type] : members) {
            if (name == "*") {
                for (const auto& [key, member] : value.items()) check_within(key, member, type);
                continue;
            }
            const bool is_required = name.ends_with('!');
            const std::string key = name.substr(0, name.find('!'));
            const auto member = value.find(key);
            // Where a number belongs, null is how JSON writers put a NaN. Elsewhere it is how they leave a
            // thing out.
            const bool is_absent = member == value.end() ||
                                   (member->is_null() && !type.starts_with("number") && type != "share");
            if (is_absent && is_required) fail("{} has no {}", path_, key);
            if (!is_absent) check_within(key, *member, type);
        }
    }

    std::string path_;
};

/// Parses and checks the nodes one at a time, so that no tree is built of them all. The JSON must be valid.
std::string without_plain_nodes(std::string_view json, GltfNodes& nodes) {
    std::string rest;
    bool is_in_nodes = false;
    size_t done = 0;  // Up to here the text has been passed on or taken.
    scan_json(json, [&](size_t i, size_t depth) {
        const char c = json[i];
        if (depth == 1 && c == '"') is_in_nodes = done == 0 && json.substr(i).starts_with("\"nodes\"");
        if (depth == 2 && c == '{') is_in_nodes = false;
        if (!is_in_nodes || depth != 2 || (c != '[' && c != ',' && c != ']')) return;
        const std::string_view text = json.substr(done, i - done);
        done = i + 1;
        if (c == '[') {
            rest.append(text) += c;
        } else if (text.find_first_not_of(" \t\r\n") != std::string_view::npos) {
            const auto node = GltfChecker::Value::parse(text);
            GltfChecker().check_within(fmt::format("nodes[{}]", nodes.size()), node, "node");
            if (!nodes.take(node)) rest.append(rest.back() == '[' ? "" : ",").append(text);
        }
        if (c == ']') rest += c;
    });
    return rest.append(json.substr(done));
}

}  // namespace

CheckedJson check_gltf_json(std::string_view json, GltfNodes& nodes) {
    check_json_nesting(json);
    // tinygltf says where the syntax is wrong.
    if (!GltfChecker::Value::accept(json)) return {std::string(json)};
    // The parser takes a zero byte for the end.
    std::string rest = without_plain_nodes(json.substr(0, json.find('\0')), nodes);
    const auto root = GltfChecker::Value::parse(rest);
    if (const GltfChecker::Value::json_pointer at("/asset/version"); root.contains(at)) {
        const std::string version = root[at].is_string() ? root[at].get<std::string>() : root[at].dump();
        if (!version.starts_with('2')) fail("it is glTF {}, and only 2.0 can be read", version.substr(0, 20));
    }
    GltfChecker checker;
    checker.check(root, "root");
    return {std::move(rest), checker.warnings};
}

}  // namespace tehon
