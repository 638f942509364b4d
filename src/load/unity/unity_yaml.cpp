#include "load/unity/unity_yaml.h"

#include <fstream>

namespace tehon {

std::vector<YAML::Node> unity_objects(Inputs& inputs, const Path& path, const std::string& type) {
    // yaml-cpp refuses a header that ends in "stripped", and nothing in a header is needed.
    const std::string text = inputs.text(path);
    std::string plain;
    for (std::string_view rest = text; !rest.empty(); plain += '\n') {
        const std::string_view line = take_line(rest);
        if (!line.starts_with('%')) plain += line.starts_with("--- ") ? "---" : line;
    }
    std::vector<YAML::Node> found;
    try {
        for (const YAML::Node& document : YAML::LoadAll(plain)) {
            if (document.IsMap() && document[type]) found.push_back(document[type]);
        }
    } catch (const YAML::Exception& error) {
        fail("{}:{}: {}", path.string(), error.mark.line + 1, error.msg);
    }
    if (found.empty()) fail("{}: holds no {}", path.string(), type);
    return found;
}

YAML::Node member(const YAML::Node& object, const std::string& key) {
    if (!object.IsMap() || !object[key])
        fail("line {}: {} is missing; is the file cut short, or from an unknown version of Unity?",
             object.Mark().line + 1, key);
    return object[key];
}

double number_of(const YAML::Node& object, const std::string& key) {
    const YAML::Node value = member(object, key);
    const std::optional<double> number = value.IsScalar() ? parse_number(value.Scalar()) : std::nullopt;
    if (!number) fail("line {}: {} is not a finite number", value.Mark().line + 1, key);
    return *number;
}

Path project_root(const Path& file) {
    Path folder = std::filesystem::absolute(file).lexically_normal().parent_path();
    for (Path at = folder; at.has_relative_path(); at = at.parent_path()) {
        if (at.filename() == "Assets") return at.parent_path();
    }
    return folder;
}

std::optional<Path> find_by_guid(Inputs& inputs, const Path& near, const std::string& guid) {
    namespace fs = std::filesystem;
    inputs.log.has_searched = true;
    const Path root = project_root(near);
    for (const Path& folder :
         {fs::absolute(near).parent_path(), fs::exists(root / "Assets") ? root / "Assets" : root}) {
        for (const auto& entry :
             fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
            if (extension_of(entry.path()) != ".meta" || !entry.is_regular_file()) continue;
            std::string start(200, ' ');
            std::ifstream(entry.path()).read(start.data(), std::streamsize(start.size()));
            if (start.find("guid: " + guid) != std::string::npos)
                return Path(entry.path()).replace_extension();
        }
    }
    return {};
}

}  // namespace tehon
