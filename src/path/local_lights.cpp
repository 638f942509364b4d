#include "path/local_lights.h"

#include "math/rows.h"
#include "math/warps.h"
#include "surface/films.h"

namespace tehon {

namespace {

/// The boxes of what may lie over a lamp and let some of its light through.
std::vector<Box> boxes_of_veils(const Scene& scene) {
    std::vector<Box> boxes;
    for (const Instance& instance : scene.instances) {
        const Material& material = scene.material_of(instance);
        if (instance.field() ||
            (material.alpha_mode != AlphaMode::kBlend && (!material.transmits() || material.is_solid())))
            continue;
        const Box box = instance.bounds();
        const Vec3f margin(box.reach() * 0x1p-16f);
        boxes.push_back({box.low - margin, box.high + margin});
    }
    return boxes;
}

}  // namespace

LocalLights::LocalLights(const Scene& scene, const Tracer& tracer, const SurfaceReader& surfaces)
    : scene_(scene), tracer_(tracer), surfaces_(surfaces) {
    std::vector<LightBounds> bounds;
    for (const Light& light : scene.lights) {
        if (light.type != LightType::kDirectional && max_component(light.intensity) > 0)
            add_lamp(light, bounds);
    }
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Material& material = scene.material_of(scene.instances[i]);
        for (const bool front : {true, false}) {
            const bool sampled =
                !scene.instances[i].field() && material.emits_from(front) && material.as<Unlit>() == nullptr;
            first_emitters_.push_back(sampled ? int(emitters_.size()) : -1);
            if (sampled) add_triangles(int(i), front, bounds);
        }
    }
    const std::vector<Box> veils = emitters_.empty() ? std::vector<Box>() : boxes_of_veils(scene);
    for (size_t i = 0; i < first_emitters_.size(); ++i) {
        if (first_emitters_[i] < 0) continue;
        const Box own = scene.instances[i / 2].bounds();
        const bool may_be_veiled = std::ranges::any_of(veils, [&](const Box& box) {
            return max_component(upper(own.low - box.high, box.low - own.high)) <= 0;
        });
        allow_for_coincidence(int(i / 2), i % 2 == 0, may_be_veiled);
    }
    tree_ = LightTree(bounds);
}

void LocalLights::add_lamp(const Light& light, std::vector<LightBounds>& bounds) {
    has_lamps_ = true;
    emitters_.push_back({light.position,
                         0,
                         {light.range, light.cos_outer, light.cone_scale()},
                         -1,
                         Vec3f(0),
                         light.mode == LightMode::kBaked ? 1 : 0,
                         light.direction,
                         0,
                         light.intensity});
    // Within the cone's outer angle the estimate is flat, and beyond it nothing.
    bounds.push_back({{light.position, light.position},
                      light.direction,
                      max(light.cos_outer, -1.f),
                      1,
                      mean(light.intensity)});
}

void LocalLights::add_triangles(int instance_index, bool front, std::vector<LightBounds>& bounds) {
    const Instance& instance = scene_.instances[size_t(instance_index)];
    const Material& material = scene_.material_of(instance);
    const bool varies = material.emission_texture || material.alpha_mode != AlphaMode::kOpaque;
    const int count = int(instance.mesh()->triangles.size());
    for (int first = 0; first < count; first += kLanes) {
        const Mask lanes = lanes_below(count - first);
        const Triangles t = surfaces_.triangles(instance_index, Int::iota() + first, lanes);
        Surface surface;
        // A few reads tell which triangles of a textured mesh glow. The floor is for what they miss.
        Float brightness = 0.01f * mean(material.emission);
        const int reads = varies ? 16 : 1;
        for (int i = 0; i < reads; ++i) {
            surfaces_.read_geometry(t, sample_triangle(Sobol(0U, uint32_t(i)).get_2d(0)), lanes, front,
                                    surface);
            surfaces_.read_material(surface);
            brightness += max(mean(surface.emission), 0) * (0.99f / float(reads));
        }
        for_each_lane(lanes, [&](int lane) {
            const Vec3f a = lane_of(t.positions[0], lane), b = lane_of(t.positions[1], lane),
                        c = lane_of(t.positions[2], lane);
            const float area = max(t.doubled_area[lane] / 2, 1e-30f);
            const Vec3f normal = lane_of(surface.face_normal, lane);
            emitters_.push_back({a, area, b - a, varies ? instance_index : -1, c - a, first + lane, normal,
                                 surface.clearance[lane], material.emission, front ? 0 : kIsBack});
            bounds.push_back({{lower(a, lower(b, c)), upper(a, upper(b, c))},
                              normal,
                              1,
                              0,
                              max(area * brightness[lane], 1e-30f)});
        });
    }
}

int LocalLights::emitter_of(const Crossing& crossing) const {
    const int first = first_emitters_[2 * size_t(crossing.instance) + (crossing.front ? 0 : 1)];
    return first < 0 ? -1 : first + crossing.triangle;
}

/// A lamp set flush in a ceiling must be as far from its shadow rays' ends as the ceiling must. Of two lamps
/// in one place, only the one that rays meet gives light.
void LocalLights::allow_for_coincidence(int instance_index, bool front, bool may_be_veiled) {
    const int count = int(scene_.instances[size_t(instance_index)].mesh()->triangles.size());
    const auto doubt = [&](const Crossing& side) {
        emitters_[size_t(emitter_of(side))].flags |= kMayBeCovered;
        emitters_[size_t(emitter_of(side))].textured_instance = side.instance;
    };
    for (int triangle = 0; triangle < count && may_be_veiled; ++triangle)
        doubt({instance_index, triangle, front});
    for (int first = 0; first < count; first += kLanes) {
        const Mask lanes = lanes_below(count - first);
        Surface surface;
        surfaces_.read_geometry(surfaces_.triangles(instance_index, Int::iota() + first, lanes),
                                {0.3f, 0.37f}, lanes, front, surface);
        const Ray probe = surface.probe(-surface.face_normal).only(lanes);
        Hit hit;
        tracer_.intersect_triangles(probe, RayKind::kScattered, false, hit);
        tracer_.for_each_coincidence(
            probe, RayKind::kScattered, hit, lanes, [&](int lane, const Coincidence& found) {
                const int own = emitter_of({instance_index, first + lane, front});
                if (found.crossings.size() > 1)
                    emitters_[size_t(own)].clearance = max(emitters_[size_t(own)].clearance, found.clearance);
                for (const Crossing& crossing : found.crossings) {
                    if (emitter_of(crossing) < 0 || emitter_of(crossing) == own) continue;
                    doubt({instance_index, first + lane, front});
                    doubt(crossing);
                }
            });
    }
}

Vec3 LocalLights::read_emission(Int instance, Int triangle, Int flags, Vec2 weights, Mask lanes) const {
    Surface surface;
    surfaces_.read_geometry(surfaces_.triangles(instance, triangle, lanes), weights, lanes,
                            (flags & kIsBack) == 0, surface);
    surfaces_.read_material(surface);
    Float share = 1;
    for_each_distinct(surface.material, lanes, [&](int material, Mask same) {
        const Material& m = scene_.materials[size_t(material)];
        assign(same, share,
               m.alpha_mode == AlphaMode::kMask ? indicator(surface.alpha >= m.alpha_cutoff)
                                                : saturate(surface.alpha));
    });
    const Mask doubtful = lanes & ((flags & kMayBeCovered) != 0);
    if (any(doubtful)) {
        Hit hit;
        const Ray probe = surface.probe(-surface.face_normal).only(doubtful);
        tracer_.intersect_triangles(probe, RayKind::kScattered, false, hit);
        surface.emission *= film_tint(scene_, tracer_, probe, RayKind::kScattered, hit, hit.found());
        // This allows for alpha too.
        assign(doubtful, share, indicator((hit.instance == instance) & (hit.triangle == triangle)));
    }
    return surface.emission * share;
}

LightSample LocalLights::sample(const Vec3& point, const Vec3& normal, Mask lanes, Vec2 u, UInt spare_bits,
                                bool baked_only) const {
    const auto [index, chance] = tree_.choose(point, normal, lanes, u.x, spare_bits);
    const RowPointers rows = rows_at(emitters_.data(), index);
    const Vec4 corner = load_rows(rows, 0), side_u = load_rows(rows, 4), side_v = load_rows(rows, 8),
               facing = load_rows(rows, 12);
    auto [emission, flags] = load_rows(rows, 16);
    const Mask is_lamp = corner.w == 0;
    const Vec2 weights = sample_triangle(u);

    const Mask varies = lanes & (bits_as<Int>(side_u.w) >= 0);
    if (any(varies))
        assign(varies, emission,
               read_emission(bits_as<Int>(side_u.w), bits_as<Int>(side_v.w), bits_as<Int>(flags), weights,
                             varies));

    const Vec3 offset =
        corner.xyz + keep(!is_lamp, fma(side_u.xyz, weights.x, side_v.xyz * weights.y)) - point;
    const Float distance_squared = max(dot(offset, offset), 1e-30f);
    const Float distance = sqrt(distance_squared);
    const Vec3 direction = offset * (1 / distance);
    const Float cosine = -dot(direction, facing.xyz);
    const Float pdf = chance * distance_squared / (corner.w * cosine);
    // The shadow ray ends where it is still clear of the light's plane, whatever the rounding at either end.
    const Float clearance = fma(distance, 0x1p-20f, facing.w);
    LightSample result{direction, distance - clearance / cosine,
                       keep(lanes & (cosine > 0), emission * (1 / pdf)), pdf};
    if (has_lamps_) {
        const Float falloff = distance_falloff(scene_.convention, distance_squared, side_u.xyz.x) *
                              cone_falloff(cosine, side_u.xyz.y, side_u.xyz.z);
        assign(
            is_lamp, result.weight,
            keep(lanes & (Mask(!baked_only) | (bits_as<Int>(side_v.w) != 0)), emission * (falloff / chance)));
        assign(is_lamp, result.distance, distance - clearance);
        assign(is_lamp, result.pdf, kInfinity);
    }
    return result;
}

Float LocalLights::pdf(const Vec3& point, const Vec3& normal, const Hit& hit, const Surface& surface,
                       Mask lanes) const {
    const Int first =
        gather(first_emitters_.data(), keep(lanes, hit.instance * 2 + keep(!surface.front, Int(1))));
    lanes &= first >= 0;
    if (none(lanes)) return 0;
    const Int index = keep(lanes, first + hit.triangle);
    const Vec3 offset = point - surface.position;
    const Float distance_squared = dot(offset, offset);
    const Float area = load_rows(rows_at(emitters_.data(), index)).w;
    return keep(lanes, tree_.chance_of(index, point, normal, lanes) * distance_squared *
                           sqrt(distance_squared) / (area * abs(dot(offset, surface.face_normal))));
}

}  // namespace tehon
