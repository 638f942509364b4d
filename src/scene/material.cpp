#include "scene/material.h"

namespace tehon {
namespace {

bool any_texture(std::initializer_list<const TextureSlot*> slots) {
    return std::ranges::any_of(slots, [](const TextureSlot* slot) { return bool(*slot); });
}

bool reads_textures(const Unlit& /*model*/) { return false; }
bool reads_textures(const Lambert& /*model*/) { return false; }
bool reads_textures(const UrpToon& /*model*/) { return false; }
bool reads_textures(const Pbr& m) {
    return any_texture({&m.metallic_texture, &m.roughness_texture, &m.specular_texture,
                        &m.specular_color_texture, &m.transmission_texture, &m.thickness_texture,
                        &m.occlusion_texture});
}

}  // namespace

bool has_textures(const Material& m) {
    return any_texture({&m.texture, &m.alpha_texture, &m.emission_texture, &m.normal_texture}) ||
           std::visit([](const auto& model) { return reads_textures(model); }, m.shading);
}

}  // namespace tehon
