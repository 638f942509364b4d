#include "load/scene_reader.h"

namespace tehon {
namespace {

using Content = Texture::Content;

enum class Filtering { kPoint, kBilinear, kTrilinear };

}  // namespace

template <>
inline constexpr auto kNames<Filtering> = std::array{"point", "bilinear", "trilinear"};

namespace {

struct Keys {
    SceneReader& reader;
    Table& table;

    TextureSlot texture(std::string_view key, Content content) const {
        return read_texture_slot(reader, table, key, content);
    }
};

void read_model(const Keys& /*keys*/, Unlit& /*model*/) {}
void read_model(const Keys& /*keys*/, Lambert& /*model*/) {}

void read_model(const Keys& keys, Pbr& m) {
    Table& table = keys.table;
    m.metallic = table.real("metallic", m.metallic, kUnit);
    m.roughness = table.real("roughness", m.roughness, kUnit);
    m.ior = table.real("ior", m.ior, {1, 100});
    m.specular = table.real("specular", m.specular, kUnit);
    m.specular_color = table.color("specular_color", m.specular_color);
    m.transmission = table.real("transmission", m.transmission, kUnit);
    m.thin = table.boolean("thin", m.thin);
    m.absorption = table.color("absorption", m.absorption);
    m.thickness = table.real("thickness", m.thickness, kNotNegative);
    m.metallic_texture = keys.texture("metallic_texture", Content::kData);
    m.roughness_texture = keys.texture("roughness_texture", Content::kData);
    m.transmission_texture = keys.texture("transmission_texture", Content::kData);
    m.occlusion_texture = keys.texture("occlusion_texture", Content::kData);
}

void read_model(const Keys& keys, UrpToon& m) {
    m.fog_before_lighting = keys.table.boolean("fog_before_lighting", true);
    m.fog_from_object_z = keys.table.boolean("fog_from_object_z", true);
    m.raw_normal = keys.table.boolean("raw_normal", true);
}

template <size_t... kIndices>
Shading shading_named(Table& table, std::index_sequence<kIndices...> /*all*/) {
    const std::string type = table.text("type", "lambert");
    const std::array<std::string, sizeof...(kIndices)> names = {
        std::variant_alternative_t<kIndices, Shading>::kName...};
    const auto found = std::ranges::find(names, type);
    if (found == names.end())
        table.refuse("type", fmt::format("unknown value \"{}\"{}", type, suggestion(type, names)));
    return std::array{Shading(std::in_place_index<kIndices>)...}[size_t(found - names.begin())];
}

}  // namespace

TextureSlot read_texture_slot(SceneReader& reader, Table& table, std::string_view key, Content content) {
    if (!table.has(key)) return {};
    if (table.find(key)->as<Node::Entries>() == nullptr)
        return {reader.inputs.texture(table.file(key), content)};
    Table& options = table.table(key);
    const bool is_srgb = options.boolean("srgb", content == Content::kColor);
    TextureSlot slot{reader.inputs.texture(options.file("file"), is_srgb ? Content::kColor : Content::kData)};
    const Wrap wrap = options.choice<Wrap>("wrap", Wrap::kRepeat);
    const Filtering filtering = options.choice<Filtering>("filter", Filtering::kTrilinear);
    const Filter filter = filtering == Filtering::kPoint ? Filter::kPoint : Filter::kLinear;
    const MipFilter mips = filtering == Filtering::kTrilinear ? MipFilter::kLinear : MipFilter::kNearest;
    slot.sampler = {options.choice<Wrap>("wrap_u", wrap),
                    options.choice<Wrap>("wrap_v", wrap),
                    filter,
                    filter,
                    options.boolean("mipmaps", true) ? mips : MipFilter::kNone,
                    options.integer("anisotropy", 1, 1, 16)};
    slot.uv_set = options.integer("uv_set", 0, 0, 1);
    const Vec2f tiling = options.pair("tiling", {1, 1});
    slot.per_u = {tiling.x, 0};
    slot.per_v = {0, tiling.y};
    slot.offset = options.pair("offset", {0, 0});
    return slot;
}

Material read_material(SceneReader& reader, Table& table, const std::string& name) {
    const Keys keys{reader, table};
    Material material{
        .name = name,
        .shading = shading_named(table, std::make_index_sequence<std::variant_size_v<Shading>>())};
    material.texture = keys.texture("texture", Content::kColor);
    const bool is_plain = !table.has("texture") && !table.has("transmission");
    material.color = {table.color("color", is_plain ? material.color.xyz : Vec3f(1)),
                      table.real("alpha", 1, kUnit)};
    material.emission_texture = keys.texture("emission_texture", Content::kColor);
    material.emission = table.color("emission", Vec3f(table.has("emission_texture") ? 1 : 0));
    material.normal_texture = keys.texture("normal_texture", Content::kData);
    material.normal_scale = table.real("normal_scale", 1);
    material.uses_vertex_colors = table.boolean("vertex_colors", false);
    const AlphaMode implied = table.has("alpha_cutoff") ? AlphaMode::kMask
                              : material.color.w < 1    ? AlphaMode::kBlend
                                                        : AlphaMode::kOpaque;
    material.alpha_mode = table.choice<AlphaMode>("alpha_mode", implied);
    material.alpha_cutoff = table.real("alpha_cutoff", material.alpha_cutoff, kUnit);
    material.writes_depth = table.boolean("writes_depth", false);
    material.cull = table.choice<Cull>("cull", material.cull);
    std::visit([&](auto& model) { read_model(keys, model); }, material.shading);
    table.check_all_read();
    return material;
}

}  // namespace tehon
