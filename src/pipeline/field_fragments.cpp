#include "pipeline/field_fragments.h"

namespace tehon {
namespace {

/// A march and what its later rules need to remember.
struct Start {
    March march;
    Vec3 proxy_normal;
};

Start start_march(const Camera& camera, const Field& field, const ProxyFragment& proxy) {
    const MarchSettings& settings = field.march;
    const bool is_2016 = settings.variant == Variant::k2016;
    const bool is_shadertoy = settings.style == MarchStyle::kShadertoy;
    Start s{{.active = proxy.lanes,
             .start = proxy.position,
             .direction = proxy.ray.direction,
             .travelled = 0,
             .limit = settings.max_distance},
            proxy.normal};
    March& m = s.march;
    if (field.placement.bound == Bound::kScreen) {
        // uRaymarching starts on a sphere round the camera, not on the near plane.
        m.start = proxy.ray.at(is_shadertoy ? 0 : camera.near);
        if (is_2016) m.limit -= camera.near;
    } else {
        // It aims from the camera's position even when the camera is orthographic.
        if (!is_shadertoy) m.direction = normalize(proxy.position - camera.position);
        if (settings.camera_inside) {
            const Vec3 on_near = fma(
                m.direction,
                is_2016 ? Float(camera.near + 0.01f) : camera.near / dot(m.direction, Vec3(camera.forward)),
                proxy.ray.origin);
            const Mask inside = field.inside(on_near);
            assign(inside, m.start, on_near);
            assign(inside, s.proxy_normal, -m.direction);
        }
        if (is_2016) m.limit = kInfinity;
    }
    if (!is_shadertoy && !is_2016) m.travelled = length(m.start - proxy.ray.origin);
    if (settings.stops_at_depth)
        m.limit = camera.view_depth_of(proxy.scene_depth) / dot(m.direction, Vec3(camera.forward));
    return s;
}

void march_proxies(const Stage& stage, int part, std::span<ProxyFragment> proxies,
                   std::span<Fragment> fragments) {
    const Camera& camera = stage.scene.camera;
    const Field& field = *stage.scene.parts[size_t(part)].field;
    const MarchSettings& settings = field.march;
    std::vector<March> marches(proxies.size());
    std::vector<NormalQuery> normals(proxies.size());
    std::vector<Float> travelled_at_start(proxies.size());
    for (size_t i = 0; i < proxies.size(); ++i) {
        const Start start = start_march(camera, field, proxies[i]);
        marches[i] = start.march;
        normals[i].normal = start.proxy_normal;
        travelled_at_start[i] = start.march.travelled;
    }
    march(field, settings.view, marches);

    const bool cuts = settings.style == MarchStyle::kURaymarching && field.placement.bound != Bound::kScreen;
    const Mask camera_is_inside = Mask(cuts && settings.camera_inside) & field.inside(camera.position);
    for (size_t i = 0; i < proxies.size(); ++i) {
        March& m = marches[i];
        // Where the near plane or the proxy cuts the solid, the cut is shown, flat.
        const Mask near_cut = camera_is_inside & (m.travelled < camera.near);
        const Mask proxy_cut = Mask(cuts) &
                               (m.travelled - travelled_at_start[i] < settings.view.min_distance) &
                               !(camera_is_inside & Mask(settings.variant == Variant::kUrp));
        const Mask cut = near_cut | proxy_cut;
        assign(near_cut, normals[i].normal, -m.direction);
        const Vec3 deep =
            settings.writes_marched_depth ? select(cut, m.start, m.position) : proxies[i].position;
        proxies[i].depth = min(camera.device_depth(max(camera.view_depth(deep), camera.near)), 1);
        if (settings.variant == Variant::kUrp) assign(cut, m.position, m.start);
        proxies[i].lanes = m.hit;
        normals[i] = {m.hit & !cut, m.position, normalize_or(normals[i].normal, -m.direction)};
    }
    marched_normals(field, normals);
    for (size_t i = 0; i < proxies.size(); ++i) {
        const March& m = marches[i];
        stage.surfaces.read_field_geometry(part, m.position, normals[i].normal, settings.shadow_offset, m.hit,
                                           true, fragments[i].surface);
        // A shadow ray leaves along the normal, whichever way the light is.
        fragments[i].surface.ray_base = fma(normals[i].normal, settings.shadow_offset, m.position);
        fragments[i].surface.clearance = 0;
        fragments[i].march_nearly_failed = m.hit & (m.loop >= settings.view.loop - 1);
    }
}

void find_true_surfaces(const Stage& stage, int part, std::span<ProxyFragment> proxies,
                        std::span<Fragment> fragments) {
    const Camera& camera = stage.scene.camera;
    const Field& field = *stage.scene.parts[size_t(part)].field;
    std::vector<Ray> rays;
    for (const ProxyFragment& proxy : proxies) rays.push_back(proxy.ray.only(proxy.lanes));
    std::vector<Root> roots(rays.size());
    find_roots(field, rays, true, roots, stage.tracer->trouble());
    for (size_t i = 0; i < proxies.size(); ++i) {
        const Vec3 position = rays[i].at(roots[i].t);
        const Vec3 normal = root_normal(field, rays[i], roots[i]);
        proxies[i].lanes = roots[i].t < kInfinity;
        proxies[i].depth = camera.device_depth(camera.view_depth(position));
        stage.surfaces.read_field_geometry(part, position, normal, root_clearance(field, position),
                                           proxies[i].lanes, dot(normal, rays[i].direction) < 0,
                                           fragments[i].surface);
    }
}

}  // namespace

ProxyFragment trace_proxy(const Scene& scene, const Part& part, const Ray& ray, Float scene_depth) {
    ProxyFragment proxy{ray.active(), ray, ray.origin, -ray.direction, scene_depth, 0};
    if (!part.mesh || scene.render.is_exact(Term::kSdf)) return proxy;
    const Affine object_from_world(inverse(part.world_from_object));
    const Vec3 origin = object_from_world.point(ray.origin),
               direction = object_from_world.vector(ray.direction);
    const bool is_ball = part.field->placement.bound == Bound::kSphere;
    const Span span = is_ball ? span_in_ball(0.5f, origin, direction)
                              : span_in_box({Vec3f(-0.5f), Vec3f(0.5f)}, origin, direction);
    const Cull cull = scene.material_of(part).cull;
    const Mask on_front = cull == Cull::kOff ? span.enter > ray.near : Mask(cull == Cull::kBack);
    const Float t = select(on_front, span.enter, span.leave);
    proxy.lanes &= span.filled() & (t > ray.near) & (t < ray.far);
    proxy.position = ray.at(t);
    const Vec3 p = fma(direction, t, origin);
    const Vec3 outward =
        is_ball ? p : each(p, [&](Float x) { return keep(abs(x) == max_component(abs(p)), x); });
    proxy.normal = normalize(Affine(normal_matrix(part.world_from_object)).vector(outward));
    return proxy;
}

void find_field_surfaces(const Stage& stage, int part, std::span<ProxyFragment> proxies,
                         std::span<Fragment> fragments) {
    for (Fragment& fragment : fragments) fragment.surface = {};
    (stage.scene.render.is_exact(Term::kSdf) ? find_true_surfaces : march_proxies)(stage, part, proxies,
                                                                                   fragments);
    for (size_t i = 0; i < proxies.size(); ++i) {
        Surface& surface = fragments[i].surface;
        stage.surfaces.read_material(surface);
        fragments[i].view = stage.scene.camera.toward_eye(surface.position);
    }
}

}  // namespace tehon
