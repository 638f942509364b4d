#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

using Content = Texture::Content;

enum class Filtering { kPoint, kBilinear, kTrilinear };

}  // namespace

template <>
inline constexpr auto kNames<Filtering> = std::array{"point", "bilinear", "trilinear"};

namespace {

Outline read_outline(SceneReader& reader, Table& table, const Material& material) {
    const bool is_mtoon = material.as<MToon>() != nullptr;
    Outline outline{.space = table.choice<OutlineSpace>("space", OutlineSpace::kWorld)};
    outline.width =
        table.real("width", {}, outline.space == OutlineSpace::kScreen ? kUnit : Range{0, kMaxCoordinate});
    outline.width_texture = read_texture_slot(reader, table, "width_texture", Content::kData);
    outline.color = table.color("color", Vec3f(0));
    outline.lighting_mix = table.real("lighting_mix", is_mtoon ? 1 : 0, kUnit);
    outline.averages_normals = table.boolean("average_normals", false);
    outline.thins_as_univrm = is_mtoon;
    if (table.has("fade")) outline.fade = table.pair("fade", {});
    if (outline.fade && !(outline.fade->x < outline.fade->y))
        table.refuse("fade", "must be [near, far], with far the greater");
    outline.state = read_render_state(table, material.state);
    return outline;
}

void read_blending(Table& table, Material& material) {
    material.state = read_render_state(table, {.cull = table.choice<Cull>("cull", Cull::kBack)});
    const bool is_veil = material.color.w < 1 || material.state.blend || material.state.alpha_to_coverage;
    const AlphaMode implied = table.has("alpha_cutoff") ? AlphaMode::kMask
                              : is_veil                 ? AlphaMode::kBlend
                                                        : AlphaMode::kOpaque;
    material.alpha_mode = table.choice<AlphaMode>("alpha_mode", implied);
    material.alpha_cutoff = table.real("alpha_cutoff", material.alpha_cutoff, kUnit);
    if (table.has("queue")) material.queue = table.integer("queue", 0, -5000, 5000);
}

}  // namespace

TextureSlot read_texture_slot(SceneReader& reader, Table& table, std::string_view key, Content content,
                              TextureUse use) {
    if (!table.has(key)) return {};
    if (table.find(key)->as<Node::Entries>() == nullptr)
        return {reader.inputs.texture(table.file(key), content, use)};
    Table& options = table.table(key);
    const bool is_srgb = options.boolean("srgb", content == Content::kColor);
    TextureSlot slot{
        reader.inputs.texture(options.file("file"), is_srgb ? Content::kColor : Content::kData, use)};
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
    Material material{.name = name, .shading = read_shading(reader, table)};
    material.texture = read_texture_slot(reader, table, "texture", Content::kColor);
    const bool is_plain = !table.has("texture") && !table.has("transmission");
    material.color = {table.color("color", is_plain ? material.color.xyz : Vec3f(1)),
                      table.real("alpha", 1, kUnit)};
    material.emission_texture = read_texture_slot(reader, table, "emission_texture", Content::kColor);
    material.emission = table.color("emission", Vec3f(table.has("emission_texture") ? 1 : 0));
    material.normal_texture =
        read_texture_slot(reader, table, "normal_texture", Content::kData, TextureUse::kNormals);
    material.normal_scale = table.real("normal_scale", 1);
    material.uses_vertex_colors = table.boolean("vertex_colors", false);
    read_blending(table, material);
    if (table.has("outline")) material.outline = read_outline(reader, table.table("outline"), material);
    table.check_all_read();
    return material;
}

}  // namespace tehon
