#include "load/obj/mtl_library.h"

#include "load/obj/obj_lines.h"

namespace tehon {
namespace {

/// From lower case to the spelling that tinyobjloader knows.
std::optional<std::string> spelling_of(const std::string& keyword, bool is_blenders) {
    if (keyword == "map_bump") return "bump";
    if (keyword == "map_norm" || keyword == "map_kn") return "norm";
    if (is_blenders && keyword == "map_ns") return "map_Pr";
    if (is_blenders && (keyword == "map_refl" || keyword == "refl")) return "map_Pm";
    if (is_blenders && keyword == "ka") return "Ka";
    for (const char* known : {"Kd", "Ks", "Ke", "Tf", "Ns", "Ni", "d", "Tr", "illum", "Pr", "Pm", "map_Kd",
                              "map_Ks", "map_Ke", "map_d", "map_Pr", "map_Pm", "bump", "norm"}) {
        if (keyword == lowercase(known)) return known;
    }
    return {};
}

/// How many numbers a texture's option takes at most: 0 if it takes a word, and nothing if it is no option.
std::optional<int> numbers_of_option(std::string_view word) {
    static const std::map<std::string, int> kOptions = {
        {"-s", 3},     {"-o", 3},       {"-t", 3},      {"-mm", 2},        {"-bm", 1},
        {"-boost", 1}, {"-texres", 1},  {"-blendu", 0}, {"-blendv", 0},    {"-cc", 0},
        {"-clamp", 0}, {"-imfchan", 0}, {"-type", 0},   {"-colorspace", 0}};
    const auto found = word.starts_with('-') ? kOptions.find(lowercase(word)) : kOptions.end();
    return found == kOptions.end() ? std::nullopt : std::optional(found->second);
}

/// Takes the options off the front, and appends those that are used with all their numbers: tinyobjloader
/// takes three words after -s and -o, even if the file's name is among them.
void take_texture_options(std::string_view& rest, bool ends_in_name, std::string& cleaned) {
    for (std::string_view after = rest;; rest = after) {
        const std::string option = lowercase(take_word(after));
        const std::optional<int> most = numbers_of_option(option);
        if (!most) return;
        std::string values = most == 0 ? fmt::format(" {}", take_word(after)) : "";
        for (int i = 0; i < *most; ++i) {
            std::string_view next = after;
            std::string number;
            const NumberFields found = scan_numbers(take_word(next), number);
            const bool is_given =
                found.count == 1 && !found.first_flaw && !(ends_in_name && trim(next).empty());
            if (is_given) after = next;
            values += is_given ? number : option == "-o" ? " 0" : " 1";
        }
        if (option == "-s" || option == "-o" || option == "-bm" || option == "-clamp")
            cleaned += fmt::format(" {}{}", option, values);
    }
}

/// The options and then the name; empty if there is no name. Maya puts a bump map's options after it.
std::string clean_texture(std::string_view rest) {
    std::string cleaned;
    take_texture_options(rest, true, cleaned);
    rest = trim(rest);
    const size_t closing = rest.starts_with('"') ? rest.find('"', 1) : std::string_view::npos;
    std::string_view after = rest.substr(closing == std::string_view::npos ? 0 : closing + 1);
    for (std::string_view next = after, word;
         !(word = take_word(next)).empty() && !word.starts_with('#') && !numbers_of_option(word);)
        after = next;
    const std::string_view name = unquoted(trim(rest.substr(0, rest.size() - after.size())));
    take_texture_options(after, false, cleaned);
    if (!before_comment(after).empty()) fail("\"{}\" is not a texture's option", trim(after).substr(0, 40));
    // Blender writes a dot for an image that was never saved.
    return name.empty() || name == "." ? "" : fmt::format("{} {}", cleaned, name);
}

std::string clean_values(const std::string& key, std::string_view rest) {
    const bool is_color = key.starts_with('K') || key == "Tf";
    std::string fields;
    std::array<float, 3> values{};
    const size_t count = clean_numbers(rest, fields, values);
    // Some write a colour's alpha too, and say it again with d.
    if (count != 1 && !(is_color && (count == 3 || count == 4)))
        fail("{} takes {}, not {}", key, is_color ? "1 or 3 numbers" : "one number", count);
    // Blender writes Ns -3.92 for the least hardness.
    if (key == "Ns" && values[0] < 0) return " 0";
    if (std::ranges::min(values) < 0) fail("{} must not be negative", key);
    return is_color && count == 1 ? fields + fields + fields : fields;
}

std::shared_ptr<const MtlLibrary> read_library(const Path& path, Inputs& inputs) try {
    const std::string text = inputs.text(path);
    auto library = std::make_shared<MtlLibrary>(MtlLibrary{path, trim(text).starts_with("# Blender"), {}});
    MtlDefinition* current = nullptr;
    for_each_statement(text, [&](int line, std::string_view typed, std::string_view rest) {
        const std::string keyword = lowercase(typed);
        if (keyword == "newmtl") {
            current = &(library->definitions[std::string(unquoted(rest))] = {});
            return;
        }
        if (current == nullptr) fail("\"{}\" comes before any newmtl", typed.substr(0, 40));
        const std::optional<std::string> key = spelling_of(keyword, library->is_blenders);
        const bool is_texture = key && (key->starts_with("map_") || key == "bump" || key == "norm");
        const std::string fields = !key ? "" : is_texture ? clean_texture(rest) : clean_values(*key, rest);
        if (!fields.empty()) {
            current->lines[*key] = line;
            current->cleaned += *key + fields + "\n";
        } else if (is_texture) {
            current->ignored.push_back(fmt::format("{} with no file", typed));
        } else if (!keyword.ends_with("ka") && rest.find_first_not_of("0., ") != std::string_view::npos) {
            // Ambient colours stand in for the indirect light that is computed here.
            current->ignored.emplace_back(typed);
        }
    });
    return library;
} catch (const LineError& error) {
    fail("{}:{}: {}", path.string(), error.line, error.message);
}

/// A mtllib line holds one name or several, and each may have spaces in it or quotes round it.
std::vector<FileReference> files_named_by(const FileReference& line, Inputs& inputs) {
    const std::string_view all = before_comment(line.name);
    if (all.empty()) return {};
    if (const FileReference whole{std::string(unquoted(all)), line.folder, line.place}; inputs.locate(whole))
        return {whole};
    std::vector<FileReference> files;
    for (std::string_view rest = all, start = all; !rest.empty();) {
        const std::string word = lowercase(take_word(rest));
        if (!word.ends_with(".mtl") && !word.ends_with(".mtl\"") && !rest.empty()) continue;
        files.push_back({std::string(unquoted(trim(start.substr(0, start.size() - rest.size())))),
                         line.folder, line.place});
        start = rest;
    }
    return files;
}

/// All the libraries of one OBJ.
struct Catalogue {
    std::map<std::string_view, std::shared_ptr<const MtlLibrary>> libraries;  ///< By the materials' names.
    std::vector<FileReference> missing;
    std::vector<size_t> undefined;  ///< Uses, in order.

    MtlMatch match(std::string_view name) const {
        for (const std::string_view wanted : {unquoted(name), unquoted(before_comment(name))}) {
            if (const auto found = libraries.find(wanted); found != libraries.end())
                return {found->second, &found->second->definitions.find(wanted)->second, std::string(wanted)};
        }
        return {};
    }
};

Catalogue read_catalogue(const ObjMaterials& materials, Inputs& inputs) {
    Catalogue catalogue;
    std::set<Path> read;
    const auto add = [&](const Path& path) {
        if (!read.insert(path).second) return;
        const auto library =
            inputs.cached<MtlLibrary>("mtl " + path.string(), [&] { return read_library(path, inputs); });
        for (const auto& [name, definition] : library->definitions)
            catalogue.libraries.try_emplace(name, library);
    };
    std::set<std::string_view> lines;
    for (const FileReference& line : materials.libraries) {
        if (!lines.insert(line.name).second) continue;
        for (const FileReference& file : files_named_by(line, inputs)) {
            const std::optional<Path> path = locate_companion(file, inputs);
            // An exporter with no materials to write leaves an empty file.
            std::error_code error;
            if (path && std::filesystem::file_size(*path, error) != 0) add(*path);
            if (!path) catalogue.missing.push_back(file);
        }
    }
    // A model and its library are often renamed together, which leaves the old name inside.
    const Path namesake = materials.model.filename().replace_extension(".mtl");
    const auto stand_in =
        read.empty() && !catalogue.missing.empty()
            ? inputs.locate({namesake.string(), materials.model.parent_path(), catalogue.missing[0].place})
            : std::nullopt;
    if (stand_in) add(*stand_in);
    for (const FileReference& file : catalogue.missing) {
        inputs.log.lack(file.name);
        inputs.warn(fmt::format("{}: cannot find \"{}\"{}", file.place, file.name,
                                stand_in ? ", so " + stand_in->string() + " is read" : ""));
    }
    for (size_t use = 0; use < materials.uses.size(); ++use) {
        if (!materials.uses[use].name.empty() && !catalogue.match(materials.uses[use].name).library)
            catalogue.undefined.push_back(use);
    }
    return catalogue;
}

}  // namespace

std::optional<Path> locate_companion(const FileReference& reference, Inputs& inputs) {
    if (std::optional<Path> path = inputs.locate(reference)) return path;
    std::string name = reference.name;
    std::ranges::replace(name, '\\', '/');
    // Ever shorter ends of the name, down to the file's own.
    constexpr size_t kLongestPath = 4096;
    for (size_t slash = name.find('/'); slash != std::string::npos && name.size() < kLongestPath;
         slash = name.find('/', slash + 1)) {
        const std::string end = name.substr(slash + 1);
        const auto path = end.empty() || end.starts_with('/')
                              ? std::nullopt
                              : inputs.locate({end, reference.folder, reference.place});
        if (!path) continue;
        inputs.warn(fmt::format("{}: cannot find \"{}\", so {} is read", reference.place, reference.name,
                                path->string()));
        return path;
    }
    return {};
}

MtlMatch find_mtl_definition(const ObjMaterials& materials, size_t use, Inputs& inputs) {
    const auto& [name, line] = materials.uses[use];
    if (name.empty()) return {};
    const auto catalogue = inputs.cached<Catalogue>("libraries of " + materials.model.string(), [&] {
        return std::make_shared<Catalogue>(read_catalogue(materials, inputs));
    });
    MtlMatch match = catalogue->match(name);
    if (match.library) return match;
    constexpr size_t kMostNamed = 8;
    const std::vector<size_t>& undefined = catalogue->undefined;
    inputs.warn(undefined.size() <= kMostNamed || use < undefined[kMostNamed]
                    ? fmt::format("{}:{}: no library defines the material \"{}\", so it is the default",
                                  materials.model.string(), line, name)
                    : fmt::format("{}: no library defines {} more of its materials", materials.model.string(),
                                  undefined.size() - kMostNamed));
    return {};
}

}  // namespace tehon
