#include "surface/surface_reader.h"

#include "math/rows.h"
#include "sdf/root.h"
#include "surface/field_effect.h"
#include "trace/clearance.h"
#include "trace/triangle_index.h"

namespace tehon {
namespace {

/// About so many fit in a core's own cache, beside a wave of paths.
constexpr size_t kCachedTriangles = 4096;

Gradient gradient_of(const std::array<Vec2, 3>& corners, const Gradient& weights) {
    const auto change = [&](Vec2 w) {
        return (corners[1] - corners[0]) * w.x + (corners[2] - corners[0]) * w.y;
    };
    return {change(weights.dx), change(weights.dy)};
}

/// Unity keeps only red and green of a normal map, and works z out from them: URP before it scales them
/// (UnpackNormalAG), and the built-in pipeline after (UnpackScaleNormalRGorAG). Other models read blue,
/// unless the map has none.
Vec3 unpack_normal(Convention convention, const Material& material, const Vec3& texel) {
    const Vec3 read = fma(texel, 2, Vec3(-1));
    const Vec2 unscaled{read.x, read.y}, scaled = unscaled * material.normal_scale;
    const Vec2 flat = material.as<Standard>() != nullptr ? scaled : unscaled;
    const bool reads_blue = material.as<Lambert>() != nullptr || material.as<Pbr>() != nullptr ||
                            (material.as<MToon>() != nullptr && convention != Convention::kUnity) ||
                            material.as<Ramp>() != nullptr;
    return {scaled.x, scaled.y,
            select(Mask(reads_blue) & (texel.z > 0), read.z, safe_sqrt(1 - dot(flat, flat)))};
}

/// The bitangent comes from the interpolated vectors, not renormalised, as MikkTSpace asks.
Vec3 mapped_normal(Convention convention, const Material& material, const Surface& s) {
    const Vec3 bump = unpack_normal(convention, material, material.normal_texture.sample(s.coordinates).xyz);
    const Vec3 bitangent = cross(s.raw_normal, s.tangent.xyz) * copysign(1, s.tangent.w);
    const Vec3 normal = fma(s.tangent.xyz, bump.x, fma(bitangent, bump.y, s.raw_normal * bump.z));
    return normalize_or(negate_if(!s.front, normal), s.smooth_normal);
}

void read_unity_inputs(const UnityLit& model, Mask lanes, Surface& s) {
    const Vec4 mask = model.mask_texture.sample(s.coordinates);
    // A map replaces the metallic or specular value, and scales the smoothness.
    assign(lanes, s.lit.specular, model.mask_texture ? mask.xyz : Vec3(model.specular.value_or(Vec3f(0))));
    assign(lanes, s.lit.metallic, model.mask_texture ? mask.xyz.x : model.metallic);
    assign(lanes, s.lit.smoothness, mask.w * model.smoothness);
    assign(lanes, s.lit.occlusion,
           lerp(1, model.occlusion_texture.sample(s.coordinates).xyz.y, model.occlusion_strength));
}

}  // namespace

std::pair<Vec2, Float> Triangles::crossing(const Ray& ray) const {
    const Float t = dot(positions[0] - ray.origin, front_normal) / dot(ray.direction, front_normal);
    const Vec3 along_u = positions[1] - positions[0], along_v = positions[2] - positions[0];
    const Vec3 normal = cross(along_u, along_v);
    const Vec3 across =
        cross(fma(ray.direction, t, ray.origin - positions[0]), normal * (1 / dot(normal, normal)));
    // A hit by a whisker may come out just beyond an edge.
    const Float u = saturate(-dot(across, along_v));
    return {{u, clamp(dot(across, along_u), 0, 1 - u)}, max(t, 0)};
}

SurfaceReader::SurfaceReader(const Scene& scene, bool casts_rays)
    : scene_(scene), casts_rays_(casts_rays), outgrows_caches_(scene.triangle_count() > kCachedTriangles) {
    for (const Instance& instance : scene.instances) {
        InstanceRecord record{Affine(instance.world_from_object()),
                              Affine(normal_matrix(instance.world_from_object())), nullptr, nullptr, nullptr};
        record.normal_from_object.rows[0].w = std::bit_cast<float>(instance.material());
        record.normal_from_object.rows[1].w = instance.is_mirrored() ? -1 : 1;
        if (instance.mesh()) {
            const Mesh& mesh = *instance.mesh();
            record.vertices = mesh.vertices.data();
            record.triangles = mesh.triangles.data();
            record.extras = mesh.extras.empty() ? nullptr : mesh.extras.data();
            has_extras_ |= !mesh.extras.empty();
            has_transforms_ |= instance.world_from_object() != Matrix();
            has_normals_ |= mesh.has_smooth_vertices;
            has_flat_faces_ |= mesh.has_flat_vertices;
        }
        instances_.push_back(record);
    }
    const std::vector<float> errors = casts_rays ? placement_errors(scene) : std::vector<float>();
    for (size_t i = 0; i < errors.size(); ++i) instances_[i].normal_from_object.rows[2].w = errors[i];
    has_textures_ = std::ranges::any_of(scene.materials, &Material::is_textured);
}

AffineOf<Float> SurfaceReader::matrices(Int instance, Affine InstanceRecord::* which) const {
    AffineOf<Float> result;
    if (all(instance == instance[0])) {
        const Affine& shared = instances_[size_t(instance[0])].*which;
        for (int r = 0; r < 3; ++r) result.rows[r] = {shared.rows[r].xyz, shared.rows[r].w};
        return result;
    }
    RowPointers rows;
    for (int lane = 0; lane < kLanes; ++lane) rows[lane] = as_row(instances_[size_t(instance[lane])].*which);
    for (int r = 0; r < 3; ++r) result.rows[r] = load_rows(rows, 4 * r);
    return result;
}

Triangles SurfaceReader::triangles(Int instance, Int triangle, Mask valid) const {
    Triangles t;
    t.instance = select(valid, instance, instance[first_lane(valid)]);
    t.index = select(valid, triangle, triangle[first_lane(valid)]);
    std::array<RowPointers, 3> corners;
    for (int lane = 0; lane < kLanes; ++lane) {
        const InstanceRecord& record = instances_[size_t(t.instance[lane])];
        for (int c = 0; c < 3; ++c)
            corners[c][lane] = as_row(record.vertices[record.triangles[t.index[lane]][c]]);
    }
    for (int c = 0; c < 3; ++c) {
        const Vec4 first = load_rows(corners[c], 0);
        const Vec4 second = has_normals_ || has_textures_ || scene_.render.mode == Mode::kShader
                                ? load_rows(corners[c], 4)
                                : Vec4{};
        t.positions[c] = first.xyz;
        t.normals[c] = second.xyz;
        t.uvs[c] = {first.w, second.w};
        t.object_z[c] = first.xyz.z;
    }
    const AffineOf<Float> normal_from_object = matrices(t.instance, &InstanceRecord::normal_from_object);
    t.material = bits_as<Int>(normal_from_object.rows[0].w);
    t.placement_error = normal_from_object.rows[2].w;
    if (has_transforms_) {
        const AffineOf<Float> world_from_object = matrices(t.instance, &InstanceRecord::world_from_object);
        for (Vec3& position : t.positions) position = world_from_object.point(position);
    }
    if (casts_rays_ || has_flat_faces_) {
        find_face(normal_from_object.rows[1].w, t);
    } else {
        t.front_normal = t.normals[0];
    }
    for (Vec3& normal : t.normals) {
        if (!has_normals_) {
            normal = t.front_normal;
        } else if (has_transforms_) {
            normal = normalize_or(normal_from_object.vector(normal), t.front_normal);
        } else if (has_flat_faces_) {
            assign(normal == Vec3(0), normal, t.front_normal);
        }
    }
    return t;
}

void SurfaceReader::prefetch(const Hit& hit, bool vertices) const {
    for_each_lane(hit.found() & (hit.triangle >= 0), [&](int lane) {
        const InstanceRecord& record = instances_[size_t(hit.instance[lane])];
        const Triangle& corners = record.triangles[hit.triangle[lane]];
        if (!vertices) return __builtin_prefetch(&corners);
        for (const uint32_t corner : corners) __builtin_prefetch(&record.vertices[corner]);
    });
}

TEHON_INLINE void SurfaceReader::find_face(Float handedness, Triangles& t) const {
    const Vec3 area = cross(t.positions[1] - t.positions[0], t.positions[2] - t.positions[0]);
    // Scaled first: the square of a tiny or huge area would leave the range of floats.
    const Float size = max(max_component(abs(area)), 1e-37f);
    const Vec3 scaled = area * (handedness / size);
    const Float scaled_length = length(scaled);
    t.doubled_area = size * scaled_length;
    t.front_normal = select(scaled_length > 0, scaled * (1 / scaled_length), Vec3(0, 1, 0));
}

void SurfaceReader::read_extras(const Triangles& t, Vec2 weights, const Gradient* gradient,
                                Surface& s) const {
    static constexpr VertexExtra kPlain;
    const AffineOf<Float> world_from_object = matrices(t.instance, &InstanceRecord::world_from_object);
    const Float handedness = matrices(t.instance, &InstanceRecord::normal_from_object).rows[1].w;
    std::array<Vec4, 3> colors, tangents;
    std::array<Vec2, 3> uvs;
    for (int c = 0; c < 3; ++c) {
        RowPointers rows;
        for (int lane = 0; lane < kLanes; ++lane) {
            const InstanceRecord& record = instances_[size_t(t.instance[lane])];
            rows[lane] =
                as_row(record.extras != nullptr ? record.extras[record.triangles[t.index[lane]][c]] : kPlain);
        }
        colors[c] = load_rows(rows, 0);
        const Vec4 tangent = load_rows(rows, 4);
        tangents[c] = {normalize_or(world_from_object.vector(tangent.xyz), Vec3(0)), tangent.w * handedness};
        const Vec3 uv = load_rows(rows, 8).xyz;
        uvs[c] = {uv.x, uv.y};
    }
    s.vertex_color = interpolate(colors, weights);
    s.tangent = interpolate(tangents, weights);
    s.coordinates.uv[1] = interpolate(uvs, weights);
    if (gradient != nullptr) s.coordinates.gradient[1] = gradient_of(uvs, *gradient);
}

void SurfaceReader::read_geometry(const Triangles& t, Vec2 weights, const Gradient* gradient, Mask valid,
                                  Mask front, Surface& s, Float least_clearance) const {
    s.valid = valid;
    s.front = front;
    s.instance = t.instance;
    s.triangle = t.index;
    s.material = t.material;
    s.position = interpolate(t.positions, weights);
    s.face_normal = negate_if(!front, t.front_normal);
    s.raw_normal = has_normals_ ? interpolate(t.normals, weights) : t.front_normal;
    s.smooth_normal =
        has_normals_ ? negate_if(!front, normalize_or(s.raw_normal, t.front_normal)) : s.face_normal;
    s.normal = s.smooth_normal;
    s.coordinates.uv = {interpolate(t.uvs, weights), Vec2{}};
    s.coordinates.has_gradients = gradient != nullptr;
    if (gradient != nullptr) s.coordinates.gradient = {gradient_of(t.uvs, *gradient), Gradient{}};
    s.vertex_color = {Vec3(1), 1};
    s.tangent = {Vec3(0), 1};
    if (has_extras_) read_extras(t, weights, gradient, s);
    if (!casts_rays_) return;
    find_ray_base(t, weights, least_clearance, s);
    s.bend = 0;
    if (has_normals_) find_bend(t, s);
}

TEHON_INLINE void SurfaceReader::find_ray_base(const Triangles& t, Vec2 weights, Float least_clearance,
                                               Surface& s) const {
    s.clearance =
        max(clearance_at(t.positions, t.front_normal, t.doubled_area, s.position, t.placement_error),
            least_clearance);
    // Rounding could also put the point behind the next wall, so rays start as far in from the edges.
    const Float sideways = max(s.clearance, 0.25f * kRounding * max_component(extent_of(t.positions)));
    const Vec3 side_u = abs(t.positions[1] - t.positions[0]), side_v = abs(t.positions[2] - t.positions[0]);
    const Float inward = min(6 * sideways * max_component(side_u + side_v) / t.doubled_area, 1);
    const Float margin = inward * (1.f / 3);
    const Vec2 above{max(weights.x, margin), max(weights.y, margin)};
    const Float excess =
        max(above.x + above.y - (1 - margin), 0) / max(above.x + above.y - 2 * margin, 1e-30f);
    s.ray_base = interpolate(t.positions, {lerp(above.x, margin, excess), lerp(above.y, margin, excess)});
}

TEHON_INLINE void SurfaceReader::find_bend(const Triangles& t, Surface& s) const {
    Float least_cosine = 1;
    for (const Vec3& normal : t.normals) least_cosine = min(dot(normal, t.front_normal), least_cosine);
    // A flat face's normals differ from it by rounding.
    s.bend = keep(least_cosine < 0.99999f, safe_sqrt(1 - square(max(least_cosine, 0))));
    s.facet_size = max_component(abs(t.positions[1] - t.positions[0]) + abs(t.positions[2] - t.positions[0]));
}

void SurfaceReader::read_field_geometry(Int instance, const Vec3& position, const Vec3& outward,
                                        Float clearance, Mask lanes, Mask front, Surface& s) const {
    const Vec3 normal = negate_if(!front, outward);
    s.valid |= lanes;
    assign(lanes, s.front, front);
    assign(lanes, s.instance, instance);
    for_each_distinct(instance, lanes, [&](int index, Mask same) {
        assign(same, s.material, scene_.instances[size_t(index)].material());
    });
    for (Vec3* point : {&s.position, &s.ray_base}) assign(lanes, *point, position);
    for (Vec3* direction : {&s.face_normal, &s.smooth_normal, &s.normal}) assign(lanes, *direction, normal);
    assign(lanes, s.raw_normal, outward);
    assign(lanes, s.clearance, clearance);
    assign(lanes, s.bend, 0);
    assign(lanes, s.triangle, -1);
    assign(lanes, s.vertex_color, {Vec3(1), 1});
    assign(lanes, s.tangent, {Vec3(0), 1});
    for (Vec2& uv : s.coordinates.uv) assign(lanes, uv, Vec2{});
    s.coordinates.has_gradients = false;
}

void SurfaceReader::read_material(Surface& s) const {
    s.color = s.emission = Vec3(0);
    s.alpha = 1;
    for_each_distinct(s.material, s.valid, [&](int index, Mask lanes) {
        const Material& material = scene_.materials[size_t(index)];
        const Vec4 base = material.base_color(s.coordinates, s.vertex_color);
        assign(lanes, s.color, base.xyz);
        if (material.alpha_mode != AlphaMode::kOpaque) assign(lanes, s.alpha, base.w);
        if (material.emits_from(true)) {
            assign(lanes & (s.front | Mask(material.emits_from(false))), s.emission,
                   material.emission_texture.sample(s.coordinates).xyz * material.emission);
        }
        if (material.normal_texture) assign(lanes, s.normal, mapped_normal(scene_.convention, material, s));
        if (const UnityLit* lit = material.as_unity_lit()) read_unity_inputs(*lit, lanes, s);
    });
}

Float SurfaceReader::read_hit(const Ray& ray, const Hit& hit, Surface& surface) const {
    const Mask on_mesh = hit.found() & (hit.triangle >= 0);
    const Mask on_field = hit.found() ^ on_mesh;
    Float distance = select(on_field, hit.t, kInfinity);
    if (any(on_mesh)) {
        const Triangles hit_triangles = triangles(hit.instance, hit.triangle, on_mesh);
        const auto [weights, t] = hit_triangles.crossing(ray);
        assign(on_mesh, distance, t);
        read_geometry(hit_triangles, weights, nullptr, on_mesh,
                      dot(ray.direction, hit_triangles.front_normal) < 0, surface, hit.clearance);
    } else {
        surface = {};
    }
    for_each_distinct(hit.instance, on_field, [&](int instance, Mask lanes) {
        const Vec3 position = ray.at(hit.t);
        const Float clearance =
            max(root_clearance(*scene_.instances[size_t(instance)].field(), position), hit.t * 0x1p-20f);
        read_field_geometry(hit.instance, position, hit.field_normal, clearance, lanes,
                            dot(ray.direction, hit.field_normal) < 0, surface);
    });
    read_material(surface);
    for_each_distinct(hit.instance, on_field, [&](int instance, Mask lanes) {
        const std::optional<Kernel>& effect = scene_.instances[size_t(instance)].field()->effect;
        if (effect)
            apply_post_effect(*effect, unmarched_info(scene_, ray, distance, surface), lanes, surface);
    });
    return distance;
}

}  // namespace tehon
