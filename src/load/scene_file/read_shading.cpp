// The keys of each shading model.
#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

using Content = Texture::Content;

struct Keys {
    SceneReader& reader;
    Table& table;

    void operator()(std::string_view key, float& value, Range range = {}) const {
        value = table.real(key, value, range);
    }
    void operator()(std::string_view key, bool& value) const { value = table.boolean(key, value); }
    void operator()(std::string_view key, Vec3f& value) const { value = table.color(key, value); }
    void operator()(std::string_view key, TextureSlot& slot, Content content = Content::kData) const {
        slot = read_texture_slot(reader, table, key, content);
    }
    /// Leaves the default out of the resolved settings, by which a checkpoint knows its scene.
    template <class Value, class... Limits>
    void if_given(std::string_view key, Value& value, Limits... limits) const {
        if (table.has(key)) (*this)(key, value, limits...);
    }
};

void read_model(const Keys& /*read*/, Unlit& /*model*/) {}
void read_model(const Keys& /*read*/, Lambert& /*model*/) {}
void read_model(const Keys& read, Custom& m) { m = read_custom(read.reader, read.table); }

void read_model(const Keys& read, Pbr& m) {
    read("metallic", m.metallic, kUnit);
    read("roughness", m.roughness, kUnit);
    read("ior", m.ior, {1, 100});
    read("specular", m.specular, kUnit);
    read("specular_color", m.specular_color);
    read("transmission", m.transmission, kUnit);
    read("thin", m.thin);
    read("absorption", m.absorption);
    read("thickness", m.thickness, kNotNegative);
    read("metallic_texture", m.metallic_texture);
    read("roughness_texture", m.roughness_texture);
    read("transmission_texture", m.transmission_texture);
    read("occlusion_texture", m.occlusion_texture);
}

void read_model(const Keys& read, UnityLit& m) {
    read.table.at_most_one_of({"metallic", "specular"});
    if (read.table.has("specular")) m.specular = read.table.color("specular", {}, kUnit);
    read("metallic", m.metallic, kUnit);
    read("smoothness", m.smoothness, kUnit);
    read("mask_texture", m.mask_texture, m.specular ? Content::kColor : Content::kData);
    read("occlusion_texture", m.occlusion_texture);
    read("occlusion_strength", m.occlusion_strength, kUnit);
    read("highlights", m.highlights);
    read("reflections", m.reflections);
    read.if_given("preserve_specular", m.preserves_specular);
}

void read_model(const Keys& read, UrpLit& m) {
    // A factor that is given is the GPU's own, which the material's editor has already chosen.
    m.preserves_specular = !read.table.has("source_blend");
    m.fades_to_white = read.table.has("source_blend") &&
                       read.table.choice<BlendFactor>("source_blend", {}) == BlendFactor::kDstColor;
    read_model(read, static_cast<UnityLit&>(m));
}

void read_model(const Keys& read, UrpToon& m) {
    read("fog_before_lighting", m.fog_before_lighting);
    read("fog_from_object_z", m.fog_from_object_z);
    read("raw_normal", m.raw_normal);
}

void read_model(const Keys& read, ToonLit& m) {
    m.shadow_color = read.table.color("shadow_color", m.shadow_color, kUnit);
    m.face_forward = Vec3f(read.table.vector(
        "face_forward", read.table.has("face_texture") ? std::nullopt : std::optional(Vec3d(0))));
    read("face_texture", m.face_texture);
    read("highlight_exponent", m.highlight_exponent, {0, 255});
    read("highlight_jitter", m.highlight_jitter, kUnit);
    read("jitter_texture", m.jitter_texture);
    read("highlight_mask", m.highlight_mask);
    read("rim_width", m.rim_width, kUnit);
    read("rim_intensity", m.rim_intensity, kUnit);
    read("quantize", m.quantized);
}

void read_model(const Keys& read, MToon& m) {
    read("shade_color", m.shade_color);
    read("shade_texture", m.shade_texture, Content::kColor);
    read("shading_shift", m.shading_shift);
    read("shading_toony", m.shading_toony, kUnit);
    read("shift_texture", m.shift_texture);
    read("shift_scale", m.shift_scale);
    read("gi_equalization", m.gi_equalization, kUnit);
    read("matcap_color", m.matcap_color);
    read("matcap_texture", m.matcap_texture, Content::kColor);
    read("rim_color", m.rim_color);
    read("rim_power", m.rim_power, kNotNegative);
    read("rim_lift", m.rim_lift);
    read("rim_lighting_mix", m.rim_lighting_mix, kUnit);
    read("rim_texture", m.rim_texture, Content::kColor);
    m.scroll_speed = read.table.pair("scroll_speed", m.scroll_speed);
    read("rotation_speed", m.rotation_speed);
    read("animation_mask", m.animation_mask);
}

void read_model(const Keys& read, Ramp& m) {
    Table& table = read.table;
    table.at_most_one_of({"ramp", "bands", "colors"});
    read("half_lambert", m.half_lambert);
    if (table.has("ramp")) {
        read("ramp", m.ramp, Content::kColor);
        read("row", m.row, kUnit);
    } else if (table.has("colors")) {
        const std::vector<double> thresholds = table.numbers("thresholds", {}, kUnit),
                                  colors =
                                      table.numbers("colors", {3 * (thresholds.size() + 1)}, kNotNegative);
        const std::vector<double> widths = table.has("widths")
                                               ? table.numbers("widths", {thresholds.size()}, kUnit)
                                               : std::vector<double>(thresholds.size());
        if (!std::ranges::is_sorted(thresholds)) table.refuse("thresholds", "must rise");
        for (size_t i = 0; i <= thresholds.size(); ++i) {
            m.bands.push_back({Vec3f(Vec3d(colors[3 * i], colors[3 * i + 1], colors[3 * i + 2])),
                               i > 0 ? float(thresholds[i - 1]) : 0, i > 0 ? float(widths[i - 1]) : 0});
        }
    } else {
        m.equal_bands = table.integer("bands", m.equal_bands, 2, 256);
        read("shade_color", m.shade_color);
    }
}

void read_model(const Keys& read, DoubleShade& m) {
    for (size_t i = 0; i < 2; ++i) {
        const Keys shade{read.reader, read.table.table(i == 0 ? "first_shade" : "second_shade")};
        shade("color", m.shades[i].color);
        shade("texture", m.shades[i].texture, Content::kColor);
        shade("position_texture", m.shades[i].position_texture);
        shade("step", m.shades[i].step, kUnit);
        shade("feather", m.shades[i].feather, {0.0001, 1});
        shade("takes_light_color", m.shades[i].takes_light_color);
    }
    read("takes_light_color", m.base_takes_light_color);
    read("unlit_intensity", m.unlit_intensity, kNotNegative);
    read("clamp_light", m.clamps_light);
    read("normal_map_to_base", m.normal_map_to_base);
    read("receives_shadows", m.receives_shadows);
    read("shadow_level", m.shadow_level, {-0.5, 0.5});
    read("highlight_color", m.highlight_color);
    read("highlight_power", m.highlight_power, kUnit);
    read("soft_highlight", m.soft_highlight);
    read("add_highlight", m.adds_highlight);
    read("rim_color", m.rim_color);
    read("rim_power", m.rim_power, kUnit);
    read("rim_inside_mask", m.rim_inside_mask, {0, 0.9999});
    read("hard_rim", m.hard_rim);
    read.if_given("highlight_takes_light_color", m.highlight_takes_light_color);
    read.if_given("rim_takes_light_color", m.rim_takes_light_color);
    read.if_given("normal_map_to_highlight", m.normal_map_to_highlight);
    read.if_given("normal_map_to_rim", m.normal_map_to_rim);
    read.if_given("step_offset", m.step_offset, Range{-0.5, 0.5});
    read.if_given("further_highlights", m.further_highlights);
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

Shading read_shading(SceneReader& reader, Table& table) {
    Shading shading = shading_named(table, std::make_index_sequence<std::variant_size_v<Shading>>());
    std::visit([&](auto& model) { read_model({reader, table}, model); }, shading);
    return shading;
}

}  // namespace tehon
