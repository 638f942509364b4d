#pragma once

#include <string>
#include <variant>

#include "scene/texture_slot.h"

namespace tehon {

struct Unlit {
    static constexpr const char* kName = "unlit";
};

struct Lambert {
    static constexpr const char* kName = "lambert";
};

/// glTF's metallic-roughness model, with its ior, specular, transmission and volume extensions.
struct Pbr {
    static constexpr const char* kName = "pbr";
    float metallic = 0;
    float roughness = 0.5f;
    float ior = 1.5f;
    float specular = 1;
    Vec3f specular_color{1};
    float transmission = 0;
    bool thin = false;    ///< Glass that is a sheet rather than the boundary of a solid.
    Vec3f absorption{0};  ///< Inside a solid, per unit of length.
    float thickness = 0;  ///< How much solid shader mode takes a ray to cross.
    float occlusion_strength = 1;
    // The channels read are glTF's.
    TextureSlot metallic_texture;   ///< Blue.
    TextureSlot roughness_texture;  ///< Green.
    TextureSlot specular_texture;   ///< Alpha.
    TextureSlot specular_color_texture;
    TextureSlot transmission_texture;  ///< Red.
    TextureSlot thickness_texture;     ///< Green.
    TextureSlot occlusion_texture;     ///< Red. It dims indirect light in shader mode only.
};

/// The absorption that leaves `color` of white light after `distance`.
inline Vec3f absorption_of(const Vec3f& color, double distance) {
    const auto channel = [&](float kept) {
        return float(-std::log(clamp(double{kept}, 1e-30, 1.0)) / max(distance, 1e-9));
    };
    return {channel(color.x), channel(color.y), channel(color.z)};
}

/// A hand-written URP toon shader. Each switch is a quirk of the original.
struct UrpToon {
    static constexpr const char* kName = "urp-toon";
    bool fog_before_lighting = true;
    bool fog_from_object_z = true;
    bool raw_normal = true;
};

using Shading = std::variant<Unlit, Lambert, Pbr, UrpToon>;

enum class AlphaMode { kOpaque, kMask, kBlend };
template <>
inline constexpr auto kNames<AlphaMode> = std::array{"opaque", "mask", "blend"};

enum class Cull { kOff, kFront, kBack };
template <>
inline constexpr auto kNames<Cull> = std::array{"off", "front", "back"};

struct Material {
    std::string name = "default";
    Shading shading = Lambert{};
    Vec4f color{Vec3f(0.8f), 1};
    TextureSlot texture;
    TextureSlot alpha_texture;
    bool uses_vertex_colors = true;
    Vec3f emission{0};
    TextureSlot emission_texture;
    TextureSlot normal_texture;
    float normal_scale = 1;
    AlphaMode alpha_mode = AlphaMode::kOpaque;
    float alpha_cutoff = 0.5f;
    Cull cull = Cull::kBack;
    bool writes_depth = false;  ///< If it is blended; other surfaces always do.

    /// Whether any of its slots holds a texture.
    bool is_textured = false;

    template <class Model>
    const Model* as() const {
        return std::get_if<Model>(&shading);
    }
    const char* type_name() const {
        return std::visit([](const auto& model) { return model.kName; }, shading);
    }
    bool transmits() const { return as<Pbr>() != nullptr && as<Pbr>()->transmission > 0; }

    /// Whether seeing its back means being inside something.
    bool is_one_sided() const { return cull != Cull::kOff && !transmits(); }

    TEHON_INLINE Vec4 base_color(const TextureCoordinates& at, const Vec4& vertex_color) const {
        Vec4 result{color.xyz, color.w};
        const auto tint = [&](const Vec4& by) { result = {result.xyz * by.xyz, result.w * by.w}; };
        if (uses_vertex_colors) tint(vertex_color);
        if (texture) tint(texture.sample(at));
        if (alpha_texture) result.w *= alpha_texture.sample(at).w;
        return result;
    }
};

bool has_textures(const Material& material);

}  // namespace tehon
