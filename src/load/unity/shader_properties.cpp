#include "load/unity/shader_properties.h"

#include "load/shaders/user_code.h"
#include "load/unity/unity_yaml.h"

namespace tehon {
namespace {

TextureSlot stock_texture(const std::string& name) {
    const std::map<std::string, Vec4f> colors = {{"white", {Vec3f(1), 1}},
                                                 {"black", {Vec3f(0), 0}},
                                                 {"bump", {{0.5f, 0.5f, 1}, 0.5f}},
                                                 {"red", {{1, 0, 0}, 0}}};
    const Vec4f color = colors.contains(name) ? colors.at(name) : Vec4f{Vec3f(0.5f), 0.5f};
    Image image(1, 1, {"R", "G", "B", "A"});
    for (int c = 0; c < 4; ++c) *image.plane(c) = c < 3 ? color.xyz[c] : color.w;
    return {std::make_shared<Texture>(image, Texture::Content::kData)};
}

/// Unity has written these lists in three ways over the years.
void for_each_saved(const YAML::Node& saved, const char* list,
                    const std::function<void(const std::string&, const YAML::Node&)>& visit) {
    if (!saved[list]) return;
    for (const auto& entry : saved[list]) {
        const YAML::Node item = saved[list].IsMap() ? entry.second : YAML::Node(entry);
        if (!item.IsMap()) continue;
        if (item["first"]) {
            visit(member(item["first"], "name").Scalar(), member(item, "second"));
        } else {
            for (const auto& pair : item) visit(pair.first.Scalar(), pair.second);
        }
    }
}

void read_unity_material(Inputs& inputs, const Path& path, std::map<std::string, ShaderProperty>& properties,
                         std::map<std::string, TextureSlot>& textures) {
    const YAML::Node material = unity_objects(inputs, path, "Material")[0];
    with_context(path.string(), [&] {
        // A material also remembers the values of shaders that it once had.
        const YAML::Node saved = member(material, "m_SavedProperties");
        member(saved, "m_Colors");
        for (const char* list : {"m_Floats", "m_Ints"}) {
            for_each_saved(saved, list, [&](const std::string& name, const YAML::Node& value) {
                const std::optional<double> number = parse_number(value.Scalar());
                if (properties.contains(name) && !number)
                    fail("line {}: {} is not a finite number", value.Mark().line + 1, name);
                if (properties.contains(name)) properties[name].numbers = {*number};
            });
        }
        for_each_saved(saved, "m_Colors", [&](const std::string& name, const YAML::Node& c) {
            if (properties.contains(name))
                properties[name].numbers = {number_of(c, "r"), number_of(c, "g"), number_of(c, "b"),
                                            number_of(c, "a")};
        });
        for_each_saved(saved, "m_TexEnvs", [&](const std::string& name, const YAML::Node& entry) {
            if (!textures.contains(name)) return;
            TextureSlot& slot = textures[name];
            const auto pair = [&](const char* key) {
                return Vec2f{float(number_of(member(entry, key), "x")),
                             float(number_of(member(entry, key), "y"))};
            };
            slot.per_u = {pair("m_Scale").x, 0};
            slot.per_v = {0, pair("m_Scale").y};
            slot.offset = pair("m_Offset");
            const YAML::Node reference = member(entry, "m_Texture");
            if (!reference.IsMap() || !reference["guid"]) return;
            const std::string guid = reference["guid"].Scalar();
            const Path file = find_by_guid(inputs, path, guid).value_or("the asset with GUID " + guid);
            if (const auto texture =
                    inputs.texture({file.string(), "", name}, content_of_property(name), TextureUse::kShader))
                slot.texture = texture;
        });
    });
}

}  // namespace

Properties shader_properties(SceneReader& reader, const ShaderFile& shader,
                             const std::optional<Path>& material) {
    std::map<std::string, ShaderProperty> values = shader.properties;
    std::map<std::string, TextureSlot> textures;
    for (const auto& [name, property] : values) {
        if (property.is_texture) textures[name] = stock_texture(property.texture);
    }
    if (material) read_unity_material(reader.inputs, *material, values, textures);

    Properties properties;
    for (const auto& [name, slot] : textures) add_texture_property(properties, name, slot);
    for (auto& [name, property] : values) {
        if (property.is_texture) continue;
        std::vector<double> linear = property.numbers;
        for (size_t i = 0; i < min<size_t>(linear.size(), 3); ++i)
            linear[i] = linear_from_srgb(Float(float(linear[i])))[0];
        properties[name] =
            property.is_srgb ? Property(ColorProperty{linear, property.numbers}) : property.numbers;
    }
    return properties;
}

}  // namespace tehon
