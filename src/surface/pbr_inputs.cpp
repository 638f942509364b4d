#include "surface/pbr_inputs.h"

namespace tehon {
namespace {

float glass_ior(const Pbr& pbr) { return max(pbr.ior, kLeastIor); }

void read_unity_lit(const UnityLit& model, const Surface& surface, Mask lanes, PbrInputs& in) {
    assign(lanes, in.metallic, model.specular ? 0 : saturate(surface.lit.metallic));
    assign(lanes, in.roughness, saturate(1 - surface.lit.smoothness));
    assign(lanes, in.dielectric_f0, model.specular ? each(surface.lit.specular, saturate) : Vec3(0.04f));
    assign(lanes, in.dielectric_f90, 1);
}

}  // namespace

PbrMaterials::PbrMaterials(const std::vector<Material>& materials, bool for_paths) : materials_(materials) {
    std::map<float, int> by_ior;
    for (const Material& material : materials) {
        const Pbr* pbr = material.as<Pbr>();
        if ((pbr != nullptr || (for_paths && material.as_unity_lit() != nullptr)) &&
            std::exchange(empty_, false))
            tables_.add_reflector();
        int table = AlbedoTables::kReflector;
        if (material.transmits() && !pbr->thin) {
            if (!by_ior.contains(pbr->ior)) by_ior[pbr->ior] = tables_.add_glass(glass_ior(*pbr));
            table = by_ior[pbr->ior];
        }
        glass_tables_.push_back(table);
    }
}

Mask PbrMaterials::read(const Surface& surface, Mask lanes, PbrInputs& in) const {
    Mask found = false;
    in.color = surface.color;
    for_each_distinct(surface.material, lanes, [&](int index, Mask same) {
        const Pbr* pbr = materials_[size_t(index)].as<Pbr>();
        if (const UnityLit* lit = materials_[size_t(index)].as_unity_lit()) {
            found |= same;
            read_unity_lit(*lit, surface, same, in);
        }
        if (pbr == nullptr) return;
        found |= same;
        const TextureCoordinates& at = surface.coordinates;
        const Vec3 rough = pbr->roughness_texture.sample(at).xyz;
        const Vec3 metal =
            pbr->metallic_texture == pbr->roughness_texture ? rough : pbr->metallic_texture.sample(at).xyz;
        assign(same, in.metallic, saturate(pbr->metallic * metal.z));
        assign(same, in.roughness, saturate(pbr->roughness * rough.y));
        const Float specular = saturate(pbr->specular * pbr->specular_texture.sample(at).w);
        const float amplitude = (pbr->ior - 1) / (pbr->ior + 1);
        const Vec3 f0 =
            pbr->specular_color_texture.sample(at).xyz * (pbr->specular_color * (amplitude * amplitude));
        assign(same, in.dielectric_f0, lower(f0, Vec3(1)) * specular);
        assign(same, in.dielectric_f90, specular);
        if (pbr->transmission == 0) return;
        assign(same, in.glass,
               (1 - in.metallic) * saturate(pbr->transmission * pbr->transmission_texture.sample(at).xyz.x));
        assign(same, in.metallic, saturate(in.metallic / (1 - in.glass)));  // Of what is not glass.
        assign(same, in.ior, glass_ior(*pbr));
        assign(same, in.thin, pbr->thin);
        assign(same, in.glass_table, glass_tables_[size_t(index)]);
    });
    return found;
}

}  // namespace tehon
