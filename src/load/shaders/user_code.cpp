#include "load/shaders/user_code.h"

#include "base/stopwatch.h"
#include "load/gamma_space.h"
#include "load/unity/unity_yaml.h"

namespace tehon {
namespace {

using Numbers = std::vector<double>;

Properties engine_properties(const Scene& scene) {
    const double t = scene.time;
    const Camera& camera = scene.camera;
    const double width = camera.size.x, height = camera.size.y;
    const Vec3f to_sun = scene.main_light() != nullptr ? -scene.main_light()->direction : Vec3f(0);
    const Light sun = scene.main_light() != nullptr ? *scene.main_light() : Light{.intensity = Vec3f(0)};
    const auto shader_color = [](const Light& light) {
        const Vec3f color = light.shader_color();
        return Numbers{color.x, color.y, color.z, 1};
    };
    const double rate = scene.frames_per_second;
    return {{"_Time", Numbers{t / 20, t, 2 * t, 3 * t}},
            {"_SinTime", Numbers{std::sin(t / 8), std::sin(t / 4), std::sin(t / 2), std::sin(t)}},
            {"_CosTime", Numbers{std::cos(t / 8), std::cos(t / 4), std::cos(t / 2), std::cos(t)}},
            {"unity_DeltaTime", Numbers{1 / rate, rate, 1 / rate, rate}},
            {"_LightColor0", ColorProperty{shader_color(sun), shader_color(in_gamma_space(sun))}},
            {"_WorldSpaceCameraPos", Numbers{camera.position.x, camera.position.y, camera.position.z}},
            {"_WorldSpaceLightPos0", Numbers{to_sun.x, to_sun.y, to_sun.z, 0}},
            {"_ProjectionParams", Numbers{1, camera.near, camera.far, 1 / camera.far}},
            {"_ScreenParams", Numbers{width, height, 1 + 1 / width, 1 + 1 / height}},
            {"UNITY_MATRIX_V", matrix_property(camera.view_from_world)},
            {"UNITY_MATRIX_P", matrix_property(camera.clip_from_view)},
            {"UNITY_MATRIX_VP", matrix_property(camera.clip_from_view * camera.view_from_world)},
            {"iTime", Numbers{t}},
            {"iTimeDelta", Numbers{1 / rate}},
            {"iFrame", Numbers{round(t * rate)}},
            {"iResolution", Numbers{width, height, 1}},
            {"iMouse", Numbers{0, 0, 0, 0}}};
}

}  // namespace

Language language_of(const FileReference& file) {
    const std::string extension = extension_of(file.name);
    if (extension == ".glsl" || extension == ".frag") return Language::kGlsl;
    if (extension == ".hlsl" || extension == ".cginc" || extension == ".shader" || extension == ".txt")
        return Language::kHlsl;
    fail("{}: \"{}\" must end in .hlsl or .glsl", file.place, file.name);
}

ShaderSource shader_source(Inputs& inputs, Language language, const Path& path, std::string text) {
    return {
        language,
        {path.string(), std::move(text)},
        [&inputs, paths = std::make_shared<std::map<std::string, std::string>>()](
            const std::string& name, const std::string& includer) -> SourceFile {
            const std::string from = paths->contains(includer) ? paths->at(includer) : includer;
            // tehon has its own form of uRaymarching's library, too.
            if (name.find("uRaymarching/") != std::string::npos &&
                name.find("/Include/") != std::string::npos)
                return {name, "\n"};
            const std::optional<Path> found = inputs.locate(
                {name, name.starts_with("Assets/") ? project_root(from) : Path(from).parent_path(), from});
            if (found) {
                // The preprocessor writes the name between quotes, and escapes nothing.
                std::string shown = found->lexically_normal().string();
                std::ranges::replace_if(
                    shown, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
                (*paths)[shown] = found->lexically_normal().string();
                return {shown, inputs.text(*found)};
            }
            // What tehon has of Unity's own library is there already.
            if (name.starts_with("Packages/com.unity.") || name == "UnityCG.cginc") return {name, "\n"};
            fail("cannot find \"{}\"", name);
        }};
}

Texture::Content content_of_property(const std::string& name) {
    const std::string lower = lowercase(name);
    return lower.find("bump") != std::string::npos || lower.find("normal") != std::string::npos
               ? Texture::Content::kData
               : Texture::Content::kColor;
}

void add_texture_property(Properties& properties, const std::string& name, const TextureSlot& slot) {
    if (!slot) return;
    const double width = slot.texture->width(), height = slot.texture->height();
    properties[name] = SampledTexture{slot.texture, slot.sampler};
    properties[name + "_ST"] = Numbers{slot.per_u.x, slot.per_v.y, slot.offset.x, slot.offset.y};
    properties[name + "_TexelSize"] = Numbers{1 / width, 1 / height, width, height};
}

Properties read_properties(SceneReader& reader, Table& table) {
    Properties properties;
    for (const std::string& name : table.names()) {
        const auto numbers = kPropertyKeys.numbers.named(name);
        const Node& value = *table.find(numbers);
        if (value.as<std::string>() != nullptr || value.as<Node::Entries>() != nullptr) {
            add_texture_property(properties, name,
                                 read_texture_slot(reader, table, kPropertyKeys.texture.named(name),
                                                   content_of_property(name), TextureUse::kShader));
        } else {
            properties[name] = value.as<bool>() != nullptr
                                   ? Numbers{table.get(kPropertyKeys.flag.named(name)) ? 1.0 : 0.0}
                                   : table.get(numbers);
        }
    }
    return properties;
}

Kernel load_kernel(SceneReader& reader, const ShaderSource& source, const Harness& harness,
                   Properties properties, Table& given, const std::set<std::string>& also_declared) {
    Inputs& inputs = reader.inputs;
    properties.merge(engine_properties(reader.scene));
    std::set<std::string> names;
    std::string key = source.file.name + source.file.text + harness.prelude + harness.main +
                      std::to_string(int(harness.derivatives));
    for (const auto& [name, value] : properties) key += " " + *names.insert(name).first;
    const auto program = inputs.cached<Program>(fmt::format("program {:x}", hash_bytes(key)), [&] {
        const Stopwatch clock;
        auto compiled = compile_program(source, harness, names);
        inputs.compile_seconds += clock.seconds();
        return compiled;
    });

    std::vector<std::string> globals(program->declared.begin(), program->declared.end());
    globals.insert(globals.end(), also_declared.begin(), also_declared.end());
    for (const Uniform& uniform : program->code.uniforms) {
        if (uniform.used) globals.push_back(uniform.name);
    }
    for (const std::string& name : given.names()) {
        if (std::ranges::count(globals, name) == 0)
            given.refuse(kPropertyKeys.numbers.named(name),
                         fmt::format("{} has no such global{}", program->name, suggestion(name, globals)));
    }
    Kernel kernel = with_context(given.place(), [&] { return Kernel(program, properties); });
    if (!kernel.unset().empty()) {
        inputs.warn(
            fmt::format("{}: nothing sets {}, so 0 is used, or grey for a texture; give a value under {}",
                        program->name, join(kernel.unset()), given.path()));
    }
    return kernel;
}

void warn_of_unused_hook(SceneReader& reader, Table& table, const TableKey& hook, const Key& choice) {
    if (table.has(hook) && table.find(choice)->origin->has_lines)
        reader.inputs.warn(fmt::format("{}: is not \"custom\", so {}.custom is not used",
                                       table.place_of(choice), table.path()));
}

std::optional<Kernel> read_kernel(SceneReader& reader, Table& table, const FileKey& code,
                                  const TableKey& values, Harness (*harness)(Language),
                                  Properties properties) {
    const FileReference file = table.get(code);
    const Language language = language_of(file);
    properties.merge(read_properties(reader, table.table(values)));
    const std::optional<Path> path = reader.inputs.find(file);
    if (!path) return {};
    return load_kernel(reader, shader_source(reader.inputs, language, *path, reader.inputs.text(*path)),
                       harness(language), std::move(properties), table.table(values));
}

}  // namespace tehon
