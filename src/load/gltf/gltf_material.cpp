#include "load/gltf/gltf_material.h"

namespace tehon {
namespace {

using Content = Texture::Content;

Sampler sampler_of(const tinygltf::Sampler& from) {
    const auto wrap = [](int mode) {
        return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::kClamp
               : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror
                                                               : Wrap::kRepeat;
    };
    // In OpenGL's numbers, bit 0 says linear within a level, bit 8 says mipmaps, and bit 1 linear between
    // them.
    const auto filter = [](int mode) {
        return mode < 0 || (mode & 1) != 0 ? Filter::kLinear : Filter::kPoint;
    };
    const MipFilter mips = (from.minFilter & 0x100) == 0 ? MipFilter::kNone
                           : (from.minFilter & 2) != 0   ? MipFilter::kLinear
                                                         : MipFilter::kNearest;
    return {wrap(from.wrapS), wrap(from.wrapT), filter(from.magFilter), filter(from.minFilter), mips};
}

class MaterialReader {
public:
    MaterialReader(const GltfFile& file, const tinygltf::Material& from, Inputs& inputs)
        : file_(file), from_(from), inputs_(inputs) {}

    Material read() const {
        const tinygltf::PbrMetallicRoughness& core = from_.pbrMetallicRoughness;
        Material material;
        const std::vector<double> color = numbers_or(core.baseColorFactor, {1, 1, 1, 1}, "baseColorFactor");
        material.color = {upper(Vec3f(Vec3d(color[0], color[1], color[2])), Vec3f(0)), float(color[3])};
        material.texture = slot(core.baseColorTexture, Content::kColor);
        material.alpha_mode =
            with_context("alphaMode", [&] { return from_name<AlphaMode>(lowercase(from_.alphaMode)); });
        material.alpha_cutoff = float(from_.alphaCutoff);
        material.state.cull = from_.doubleSided ? Cull::kOff : Cull::kBack;
        const GltfObject mtoon = extension("VRMC_materials_mtoon");
        // As three.js does. MToon's own shaders draw both sides at once.
        material.draws_backs_first = from_.doubleSided && !mtoon;
        if (!mtoon && from_.extensions.contains("KHR_materials_unlit")) {
            material.shading = Unlit{};
            return material;
        }
        const std::vector<double> glow = numbers_or(from_.emissiveFactor, {0, 0, 0}, "emissiveFactor");
        material.emission =
            upper(Vec3f(Vec3d(glow[0], glow[1], glow[2]) *
                        extension("KHR_materials_emissive_strength").number("emissiveStrength", 1)),
                  Vec3f(0));
        material.emission_texture = slot(from_.emissiveTexture, Content::kColor);
        material.normal_texture = slot(from_.normalTexture, Content::kData, TextureUse::kNormals);
        material.normal_scale = float(from_.normalTexture.scale);
        if (mtoon) {
            read_mtoon(mtoon, material);
        } else {
            material.shading = read_pbr();
        }
        return material;
    }

private:
    GltfObject extension(const char* name) const { return {from_.extensions, name}; }

    void read_mtoon(const GltfObject& from, Material& material) const {
        const auto real = [&](const char* key, double fallback) { return float(from.number(key, fallback)); };
        const auto texture = [&](const char* key, Content content) {
            return slot(from.object(key), content);
        };
        material.shading = MToon{.shade_color = from.color("shadeColorFactor", Vec3f(0)),
                                 .shade_texture = texture("shadeMultiplyTexture", Content::kColor),
                                 .shading_shift = real("shadingShiftFactor", 0),
                                 .shading_toony = real("shadingToonyFactor", 0.9),
                                 .shift_texture = texture("shadingShiftTexture", Content::kData),
                                 .shift_scale = float(from.object("shadingShiftTexture").number("scale", 1)),
                                 .gi_equalization = real("giEqualizationFactor", 0.9),
                                 .matcap_color = from.color("matcapFactor", Vec3f(1)),
                                 .matcap_texture = texture("matcapTexture", Content::kColor),
                                 .rim_color = from.color("parametricRimColorFactor", Vec3f(0)),
                                 .rim_power = real("parametricRimFresnelPowerFactor", 5),
                                 .rim_lift = real("parametricRimLiftFactor", 0),
                                 .rim_lighting_mix = real("rimLightingMixFactor", 1),
                                 .rim_texture = texture("rimMultiplyTexture", Content::kColor),
                                 .scroll_speed = {real("uvAnimationScrollXSpeedFactor", 0),
                                                  real("uvAnimationScrollYSpeedFactor", 0)},
                                 .rotation_speed = real("uvAnimationRotationSpeedFactor", 0),
                                 .animation_mask = texture("uvAnimationMaskTexture", Content::kData)};
        material.uses_vertex_colors = false;
        // Blended surfaces that write depth come before all that do not.
        if (from.boolean("transparentWithZWrite")) material.state.depth_write = true;
        if (material.alpha_mode == AlphaMode::kBlend)
            material.queue = int(clamp(real("renderQueueOffsetNumber", 0), -9.f, 9.f)) -
                             (material.state.depth_write ? 20 : 0);

        const std::string mode = from.text("outlineWidthMode", "none");
        if (mode == "none") return;
        if (mode != "worldCoordinates" && mode != "screenCoordinates")
            fail("unknown outlineWidthMode \"{}\"", mode);
        material.outline = {
            .width = max(real("outlineWidthFactor", 0), 0.f),
            .space = mode == "worldCoordinates" ? OutlineSpace::kWorld : OutlineSpace::kScreen,
            .width_texture = texture("outlineWidthMultiplyTexture", Content::kData),
            .color = from.color("outlineColorFactor", Vec3f(0)),
            .lighting_mix = real("outlineLightingMixFactor", 1),
            .thins_as_univrm = true};
    }

    Pbr read_pbr() const {
        const tinygltf::PbrMetallicRoughness& core = from_.pbrMetallicRoughness;
        const GltfObject specular = extension("KHR_materials_specular"),
                         glass = extension("KHR_materials_transmission"),
                         volume = extension("KHR_materials_volume");
        Pbr pbr;
        pbr.metallic = float(clamp(core.metallicFactor, 0.0, 1.0));
        pbr.roughness = float(clamp(core.roughnessFactor, 0.0, 1.0));
        pbr.metallic_texture = pbr.roughness_texture = slot(core.metallicRoughnessTexture, Content::kData);
        pbr.occlusion_texture = slot(from_.occlusionTexture, Content::kData);
        pbr.occlusion_strength = float(from_.occlusionTexture.strength);
        // An ior of 0 stands for infinity.
        const double ior = extension("KHR_materials_ior").number("ior", 1.5);
        pbr.ior = ior == 0 ? 1e4f : float(clamp(ior, 1.0, 1e4));
        pbr.specular = float(clamp(specular.number("specularFactor", 1), 0.0, 1.0));
        pbr.specular_color = specular.color("specularColorFactor", Vec3f(1));
        pbr.specular_texture = slot(specular.object("specularTexture"), Content::kData);
        pbr.specular_color_texture = slot(specular.object("specularColorTexture"), Content::kColor);
        pbr.transmission = float(clamp(glass.number("transmissionFactor", 0), 0.0, 1.0));
        pbr.transmission_texture = slot(glass.object("transmissionTexture"), Content::kData);
        pbr.thickness = float(max(volume.number("thicknessFactor", 0), 0.0));
        pbr.thickness_texture = slot(volume.object("thicknessTexture"), Content::kData);
        pbr.thin = pbr.thickness == 0;
        pbr.absorption = absorption_of(volume.color("attenuationColor", Vec3f(1)),
                                       volume.number("attenuationDistance", kInfinity));
        return pbr;
    }

    template <class Info>
    TextureSlot slot(const Info& info, Content content, TextureUse use = TextureUse::kMaterial) const {
        return slot(info.index, info.texCoord, {info.extensions, "KHR_texture_transform"}, content, use);
    }

    TextureSlot slot(const GltfObject& info, Content content) const {
        return slot(int(info.number("index", -1)), int(info.number("texCoord", 0)),
                    info.object("extensions").object("KHR_texture_transform"), content,
                    TextureUse::kMaterial);
    }

    TextureSlot slot(int index, int uv_set, const GltfObject& transform, Content content,
                     TextureUse use) const {
        if (index == -1) return {};
        const tinygltf::Texture& texture = GltfFile::at(file_.model.textures, index, "texture");
        // Where there is a plain source too, it is the same picture, and no more lossy.
        int source = texture.source;
        for (const char* name : {"EXT_texture_webp", "MSFT_texture_dds"}) {
            if (source == -1) source = int(GltfObject(texture.extensions, name).number("source", -1));
        }
        if (source == -1) {
            inputs_.warn(
                fmt::format("{}: texture {} has no image, and is left out", file_.path.string(), index));
            return {};
        }
        TextureSlot slot{file_.texture(source, content, use, inputs_)};
        if (texture.sampler != -1)
            slot.sampler = sampler_of(GltfFile::at(file_.model.samplers, texture.sampler, "sampler"));
        slot.uv_set = int(transform.number("texCoord", uv_set));
        if (slot.uv_set != 0 && slot.uv_set != 1)
            fail("a texture uses TEXCOORD_{}, and only sets 0 and 1 are read", slot.uv_set);
        // glTF's v runs down and ours up, so the transform is flipped on both sides.
        const std::vector<double> scale = transform.numbers("scale", {1, 1}),
                                  offset = transform.numbers("offset", {0, 0});
        const double c = std::cos(transform.number("rotation", 0)),
                     s = std::sin(transform.number("rotation", 0));
        slot.per_u = {float(c * scale[0]), float(s * scale[0])};
        slot.per_v = {float(-s * scale[1]), float(c * scale[1])};
        slot.offset = {float(offset[0] + s * scale[1]), float(1 - offset[1] - c * scale[1])};
        return slot;
    }

    const GltfFile& file_;
    const tinygltf::Material& from_;
    Inputs& inputs_;
};

}  // namespace

std::string gltf_material_name(const GltfFile& file, int index) {
    if (index == -1) return "default";
    const std::string& name = GltfFile::at(file.model.materials, index, "material").name;
    return name.empty() ? std::to_string(index) : name;
}

Material load_gltf_material(const GltfFile& file, int index, Inputs& inputs) {
    const std::string name = gltf_material_name(file, index);
    return with_context(fmt::format("{}: material {}", file.path.string(), name), [&] {
        const tinygltf::Material plain;
        Material material =
            MaterialReader(file, index == -1 ? plain : file.model.materials[size_t(index)], inputs).read();
        material.name = name;
        return material;
    });
}

}  // namespace tehon
