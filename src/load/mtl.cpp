// The boundary to tinyobjloader's MTL parser, and what MTL's keys mean here.
#include "load/mtl.h"

#include <tiny_obj_loader.h>

#include <sstream>

#include "load/obj_lines.h"

namespace tehon {
namespace {

struct Definition {
    std::string cleaned = "newmtl m\n";
    std::map<std::string, int> lines;  ///< Of each key that is given.
    std::vector<std::string> ignored;
};

struct Library {
    Path path;
    std::map<std::string, Definition> definitions;
};

/// From lower case to the spelling that tinyobjloader knows.
std::optional<std::string> spelling_of(const std::string& keyword) {
    if (keyword == "map_bump") return "bump";
    for (const char* known : {"Kd", "Ks", "Ke", "Tf", "Ns", "Ni", "d", "Tr", "illum", "Pr", "Pm", "map_Kd",
                              "map_Ks", "map_Ke", "map_d", "map_Pr", "map_Pm", "bump", "norm"}) {
        if (keyword == lowercase(known)) return known;
    }
    return {};
}

/// tinyobjloader takes three words after -s, -o and -t, even if the file's name is among them.
void clean_texture_options(std::string_view rest, std::string& cleaned) {
    while ((rest = trim(rest)).starts_with('-')) {
        const std::string option = lowercase(take_word(rest));
        const bool is_vector = option == "-s" || option == "-o" || option == "-t";
        const bool is_numeric =
            is_vector || option == "-mm" || option == "-bm" || option == "-boost" || option == "-texres";
        cleaned += " " + option;
        if (!is_numeric) (cleaned += ' ') += take_word(rest);
        int count = 0;
        for (std::string_view after = rest; is_numeric; rest = after, ++count) {
            const std::string_view word = take_word(after);
            if (word.empty() || trim(after).empty() ||
                word.find_first_not_of("0123456789+-.,eE") != std::string_view::npos ||
                word.starts_with("-e"))
                break;
            clean_numbers(word, cleaned);
        }
        for (; count < (is_vector ? 3 : option == "-mm" ? 2 : 0); ++count)
            cleaned += option == "-s" || option == "-mm" ? " 1" : " 0";
    }
    if (rest.empty()) fail("a texture needs a file name");
    (cleaned += ' ') += rest;
}

std::shared_ptr<const Library> read_library(const Path& path, Inputs& inputs) try {
    auto library = std::make_shared<Library>(Library{path, {}});
    Definition* current = nullptr;
    for_each_statement(inputs.text(path), [&](int line, std::string_view typed, std::string_view rest) {
        const std::string keyword = lowercase(typed);
        if (keyword == "newmtl") {
            current = &(library->definitions[std::string(rest)] = {});
            return;
        }
        if (current == nullptr) fail("\"{}\" comes before any newmtl", typed.substr(0, 40));
        const std::optional<std::string> key = spelling_of(keyword);
        if (!key) {
            // Ambient colours stand in for the indirect light that is computed here.
            if (!keyword.ends_with("ka") && rest.find_first_not_of("0., ") != std::string_view::npos)
                current->ignored.emplace_back(typed);
            return;
        }
        current->lines[*key] = line;
        std::string fields;
        if (key->starts_with("map_") || key == "bump" || key == "norm") {
            clean_texture_options(before_comment(rest), fields);
        } else {
            const bool is_color = key->starts_with('K') || key == "Tf";
            std::array<float, 3> values{};
            const size_t count = clean_numbers(rest, fields, values);
            if (count != 1 && !(is_color && count == 3))
                fail("{} takes {}, not {}", *key, is_color ? "1 or 3 numbers" : "one number", count);
            if (std::ranges::min(values) < 0) fail("{} must not be negative", *key);
            if (is_color && count == 1) fields += fields + fields;
        }
        current->cleaned += *key + fields + "\n";
    });
    return library;
} catch (const LineError& error) {
    fail("{}:{}: {}", path.string(), error.line, error.message);
}

/// A bump map is a height map if it is grey, and otherwise a normal map, as Blender writes them.
std::shared_ptr<const Texture> as_normal_map(const Image& image, const std::string& name) {
    const ColorView colors(image);
    bool is_grey = true;
    for (size_t i = 0; i < image.pixel_count() && is_grey; ++i)
        is_grey = max_component(colors[i]) - min_component(colors[i]) < 0.1f;
    if (!is_grey) return make_texture(image, Texture::Content::kData, name);
    const int w = image.width(), h = image.height();
    Image normals(w, h, {"R", "G", "B"});
    normals.integer_bits = 16;
    const auto height = [&](int x, int y) {
        return colors[size_t((y + h) % h) * size_t(w) + size_t((x + w) % w)].x;
    };
    for (int y = 0; y < h; ++y) {
        for (int x = 0; x < w; ++x) {
            const Vec3f normal =
                normalize(Vec3f(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 1));
            for (int c = 0; c < 3; ++c) normals.row(c, y)[x] = normal[c] / 2 + 0.5f;
        }
    }
    return make_texture(normals, Texture::Content::kData, name);
}

Vec3f color_of(const float* c) { return {c[0], c[1], c[2]}; }

class Converter {
public:
    Converter(const Library& library, const std::string& name, Inputs& inputs)
        : library_(library), name_(name), definition_(library.definitions.at(name)), inputs_(inputs) {
        std::istringstream stream(definition_.cleaned);
        std::map<std::string, int> names;
        std::vector<tinyobj::material_t> parsed;
        std::string warning, error;
        tinyobj::LoadMtl(&names, &parsed, &stream, &warning, &error);
        mtl_ = parsed.at(0);
    }

    Material convert() {
        using Content = Texture::Content;
        Material material{.name = name_};
        if (has("Kd") || has("map_Kd")) material.color.xyz = has("Kd") ? color_of(mtl_.diffuse) : Vec3f(1);
        material.texture = slot("map_Kd", mtl_.diffuse_texname, mtl_.diffuse_texopt, Content::kOpaqueColor);
        // Exporters write Ke 0 0 0 beside a map that is meant to glow.
        material.emission =
            has("map_Ke") && max_component(color_of(mtl_.emission)) == 0 ? Vec3f(1) : color_of(mtl_.emission);
        material.emission_texture =
            slot("map_Ke", mtl_.emissive_texname, mtl_.emissive_texopt, Content::kOpaqueColor);
        material.normal_texture =
            has("norm") ? slot("norm", mtl_.normal_texname, mtl_.normal_texopt, Content::kData) : bump_slot();
        material.normal_scale = (has("norm") ? mtl_.normal_texopt : mtl_.bump_texopt).bump_multiplier;
        read_gloss(material);
        if (!material.transmits()) {
            material.color.w = clamp(mtl_.dissolve, 0.f, 1.f);
            material.alpha_texture = slot("map_d", mtl_.alpha_texname, mtl_.alpha_texopt, Content::kOpacity);
            material.alpha_mode = material.color.w < 1 ? AlphaMode::kBlend
                                  : has("map_d")       ? AlphaMode::kMask
                                                       : AlphaMode::kOpaque;
        }
        if (!definition_.ignored.empty())
            inputs_.warn(fmt::format("{}: material {}: ignored: {}", library_.path.string(), name_,
                                     join(definition_.ignored)));
        return material;
    }

private:
    bool has(const char* key) const { return definition_.lines.contains(key); }

    FileReference reference(const char* key, const std::string& file) const {
        return {file, library_.path.parent_path(),
                fmt::format("{}:{}: material {}", library_.path.string(), definition_.lines.at(key), name_)};
    }

    static TextureSlot placed(std::shared_ptr<const Texture> texture,
                              const tinyobj::texture_option_t& options) {
        const Wrap wrap = options.clamp ? Wrap::kClamp : Wrap::kRepeat;
        return {std::move(texture),
                {.wrap_u = wrap, .wrap_v = wrap},
                0,
                {options.scale[0], 0},
                {0, options.scale[1]},
                {options.origin_offset[0], options.origin_offset[1]}};
    }

    TextureSlot slot(const char* key, const std::string& file, const tinyobj::texture_option_t& options,
                     Texture::Content content) {
        return has(key) ? placed(inputs_.texture(reference(key, file), content), options) : TextureSlot{};
    }

    TextureSlot bump_slot() {
        const auto path = has("bump") ? inputs_.find(reference("bump", mtl_.bump_texname)) : std::nullopt;
        if (!path) return {};
        return placed(
            inputs_.cached<Texture>("bump " + path->string(),
                                    [&] { return as_normal_map(inputs_.image(*path), path->string()); }),
            mtl_.bump_texopt);
    }

    void read_gloss(Material& material) {
        const Vec3f specular = lower(color_of(mtl_.specular), Vec3f(1));
        const int illum = has("illum") ? mtl_.illum : 2;
        Pbr pbr;
        if (has("Ni") && mtl_.ior > 1) pbr.ior = mtl_.ior;
        if (has("Pr") || has("Pm") || has("map_Pr") || has("map_Pm")) {
            pbr.roughness = has("Pr") ? min(mtl_.roughness, 1.f) : has("map_Pr") ? 1 : pbr.roughness;
            pbr.metallic = has("Pm") ? min(mtl_.metallic, 1.f) : has("map_Pm") ? 1 : 0;
            pbr.roughness_texture =
                slot("map_Pr", mtl_.roughness_texname, mtl_.roughness_texopt, Texture::Content::kData);
            pbr.metallic_texture =
                slot("map_Pm", mtl_.metallic_texname, mtl_.metallic_texopt, Texture::Content::kData);
        } else if (illum == 6 || illum == 7 || (illum == 4 && mtl_.dissolve < 1)) {
            // Maya writes illum 4 for every material, so that one is glass only if it is see-through.
            pbr.transmission = 1;
            pbr.roughness = 0;
            pbr.thin = illum == 4;
            material.color.xyz = has("Tf") ? lower(color_of(mtl_.transmittance), Vec3f(1)) : Vec3f(1);
        } else if ((illum == 3 || illum == 5 || illum == 8) &&
                   max_component(specular) > (has("Kd") ? max_component(material.color.xyz) : 0)) {
            pbr.metallic = 1;
            pbr.roughness = 0;
            material.color.xyz = specular;
        } else if (illum >= 2 && (max_component(specular) > 0 || has("map_Ks"))) {
            // The lobe as wide as Blinn-Phong's (Walter et al. 2007). Ks 0.5 is an ordinary dielectric.
            pbr.roughness = sqrt(sqrt(2 / (mtl_.shininess + 2)));
            pbr.specular = has("Ks") ? min(2 * max_component(specular), 1.f) : 1;
            if (pbr.specular > 0 && has("Ks")) pbr.specular_color = specular * (2 / pbr.specular);
            pbr.specular_color_texture =
                slot("map_Ks", mtl_.specular_texname, mtl_.specular_texopt, Texture::Content::kOpaqueColor);
        } else {
            return;
        }
        material.shading = pbr;
    }

    const Library& library_;
    const std::string& name_;
    const Definition& definition_;
    Inputs& inputs_;
    tinyobj::material_t mtl_;
};

/// A mtllib line holds one name, which may have spaces in it, or several.
std::vector<FileReference> files_named_by(const FileReference& line) {
    std::string_view rest = before_comment(line.name);
    if (rest.size() > 2 && rest.starts_with('"') && rest.ends_with('"'))
        rest = rest.substr(1, rest.size() - 2);
    const FileReference whole{std::string(rest), line.folder, line.place};
    if (rest.empty()) return {};
    if (Inputs::look_for(whole)) return {whole};
    std::vector<FileReference> files;
    for (std::string_view word; !(word = take_word(rest)).empty();) {
        if (extension_of(word) != ".mtl") return {whole};
        files.push_back({std::string(word), line.folder, line.place});
    }
    return files;
}

}  // namespace

Material load_mtl_material(const std::vector<FileReference>& libraries, const std::string& name,
                           const std::string& place, Inputs& inputs) {
    if (name.empty()) return {};
    std::vector<FileReference> missing;
    for (const FileReference& line : libraries) {
        for (const FileReference& file : files_named_by(line)) {
            const std::optional<Path> path = Inputs::look_for(file);
            if (!path) {
                missing.push_back(file);
                continue;
            }
            const auto library =
                inputs.cached<Library>("mtl " + path->string(), [&] { return read_library(*path, inputs); });
            for (const std::string& wanted : {name, std::string(before_comment(name))}) {
                if (library->definitions.contains(wanted))
                    return Converter(*library, wanted, inputs).convert();
            }
        }
    }
    for (const FileReference& file : missing) inputs.find(file);
    if (missing.empty())
        inputs.warn(
            fmt::format("{}: no library defines the material \"{}\", so it is plain grey", place, name));
    return {.name = name};
}

}  // namespace tehon
