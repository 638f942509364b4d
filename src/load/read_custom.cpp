// Joins a user's fragment function to the renderer.
#include "base/embedded.h"
#include "jit/declarations.h"
#include "load/user_code.h"
#include "scene/custom_record.h"

namespace tehon {
namespace {

/// By the names that people give them, in lower case. Each is a float4, cut to fit.
const std::vector<std::pair<std::string, std::string>> kVaryings = {
    {"positioncs positionhcs vertex pos", "tehon_load4(1)"},
    {"positionws worldpos posws", "float4(tehon_load3(5), 1.0)"},
    {"positionos", "float4(TransformWorldToObject(tehon_load3(5)), 1.0)"},
    {"normalws normal worldnormal", "float4(tehon_load3(8), 0.0)"},
    {"tangentws tangent", "tehon_load4(11)"},
    {"bitangentws bitangent binormal", "float4(cross(tehon_load3(8), tehon_load3(11)) * tehon_io[14], 0.0)"},
    {"uv uv0 texcoord", "float4(tehon_load2(15), 0.0, 0.0)"},
    {"uv1 uv2 lightmapuv", "float4(tehon_load2(17), 0.0, 0.0)"},
    {"color vertexcolor", "tehon_load4(19)"},
    {"viewdirws viewdir", "float4(tehon_load3(23), 0.0)"},
    {"fogfactor fogcoord", "float4(tehon_io[26], 0.0, 0.0, 0.0)"},
    {"facing", "float4(tehon_io[27], 0.0, 0.0, 0.0)"},
    {"basecolor", "tehon_load4(28)"},
    {"shadowcoord", "float4(tehon_load3(5), 1.0)"},
    {"positionwsandfogfactor", "float4(tehon_load3(5), tehon_io[26])"},
    {"vertexsh", "float4(SampleBakedGI(), 0.0)"}};

std::string value_of_varying(Table& renames, const std::string& member) {
    const std::string wanted = lowercase(renames.has(member) ? renames.text(member, {}) : member);
    std::vector<std::string> known;
    for (const auto& [names, expression] : kVaryings) {
        if (std::ranges::count(split(names, ' '), wanted) > 0) return expression;
        known.push_back(split(names, ' ')[0]);
    }
    renames.refuse(member, fmt::format("no vertex shader runs, so say which value the member \"{}\" holds{}",
                                       member, suggestion(wanted, known)));
}

Harness harness_for(Language language, const Declarations& user, Table& table) {
    const bool hlsl = language == Language::kHlsl;
    Harness harness{.record_floats = sizeof(CustomRecord) / sizeof(Float)};
    const std::string glsl_types = "#define float2 vec2\n#define float3 vec3\n#define float4 vec4\n";
    harness.prelude = hlsl ? fmt::format("#define TEHON_HLSL\n{}", embedded("jit/unity.hlsl"))
                           : std::string(embedded("jit/shadertoy.glsl")) + glsl_types;
    harness.prelude += embedded("scene/custom.hlsl");

    const auto is_entry = [&, given = table.text("entry", "")](const FunctionDefinition& f) {
        return given.empty() ? lowercase(f.name).ends_with("frag") || lowercase(f.name).ends_with("fragment")
                             : f.name == given;
    };
    const auto entry = std::ranges::find_if(user.functions, is_entry);
    if (entry == user.functions.end())
        table.refuse("shader", "has no function such as half4 frag(Varyings input); name it with `entry`");
    const std::vector<std::string> types = split(entry->signature, ' ');
    const auto structs = user.structs.contains(types.size() > 1 ? types[1] : "")
                             ? user.structs
                             : find_declarations(without_comments(harness.prelude)).structs;
    if (types.size() < 2 || types.size() > 3 || !structs.contains(types[1]))
        table.refuse("shader", entry->name + " must take a struct, and may then take the face's side");

    harness.main = fmt::format("void main() {{\n{} tehon_in;\n", types[1]);
    for (const auto& [type, member] : structs.at(types[1])) {
        harness.main +=
            fmt::format(fmt::runtime(hlsl ? "tehon_in.{} = ({})({});\n" : "tehon_in.{} = {}({});\n"), member,
                        type, value_of_varying(table.table("varyings"), member));
    }
    harness.main += fmt::format(
        "float4 tehon_out = {}(tehon_in{});\ntehon_store3(28, tehon_out.xyz);\ntehon_io[31] = "
        "tehon_out.w;\n}}\n",
        entry->name,
        types.size() < 3     ? ""
        : types[2] == "bool" ? ", tehon_io[27] > 0.0"
                             : ", tehon_io[27]");
    return harness;
}

Properties lighting_properties(const Scene& scene) {
    using Numbers = std::vector<double>;
    const auto numbers = [](const Vec3f& v) { return Numbers{v.x, v.y, v.z}; };
    const Light* main = scene.main_light();
    const auto lights = std::ranges::count_if(
        scene.lights, [&](const Light& light) { return &light != main && light.mode != LightMode::kBaked; });
    const DistanceFog fog = scene.distance_fog.value_or(DistanceFog{});
    return {{"tehon_shadows", Numbers{1}},
            {"tehon_main_direction",
             numbers(main != nullptr ? -main->direction : Vec3f(axes_of(scene.convention).up))},
            {"tehon_main_color", numbers(main != nullptr ? main->shader_color() : Vec3f(0))},
            {"tehon_additional_lights", Numbers{double(lights)}},
            {"tehon_fog",
             Numbers{scene.distance_fog ? double(fog.mode) + 1 : 0, fog.start, fog.end, fog.density}},
            {"unity_FogColor", numbers(fog.color)}};
}

}  // namespace

Custom read_custom(SceneReader& reader, Table& table) {
    const FileReference file = table.file("shader");
    const Language language = language_of(file);
    const std::optional<Path> path = reader.inputs.find(file);
    const auto kernel = std::make_shared<Kernel>();
    Properties properties = read_properties(reader, table.table("properties"));
    table.has("entry");
    table.table("varyings").pass_over();
    if (!path) return {kernel};

    std::string text = reader.inputs.text(*path);
    const Declarations declarations =
        with_context(path->string(), [&] { return find_declarations(without_comments(text)); });
    for (const FunctionDefinition& function : declarations.functions) {
        if (!lowercase(function.name).ends_with("vert") && !lowercase(function.name).ends_with("vertex"))
            continue;
        if (lowercase(function.name).ends_with("invert") || lowercase(function.name).ends_with("convert"))
            continue;
        blank(text, function.begin, function.end);
        reader.inputs.warn(fmt::format(
            "{}: the vertex function {} is not run; the usual varyings are filled in by their names",
            path->string(), function.name));
    }
    Harness harness = harness_for(language, declarations, table);
    reader.deferred.emplace_back([&reader, &table, kernel, harness, properties,
                                  source = shader_source(reader.inputs, language, *path, text)]() mutable {
        harness.derivatives =
            reader.scene.render.is_exact(Term::kCoverage) ? Derivatives::kZero : Derivatives::kFromQuads;
        properties.merge(lighting_properties(reader.scene));
        *kernel = load_kernel(reader, source, harness, properties, table.table("properties"));
    });
    return {kernel, lowercase(text).find("tangent") != std::string::npos};
}

}  // namespace tehon
