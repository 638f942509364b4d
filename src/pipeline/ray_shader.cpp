#include "pipeline/ray_shader.h"

#include "pipeline/field_fragments.h"
#include "pipeline/vertex_stage.h"

namespace tehon {
namespace {

/// Takes the chosen lanes from `from`. A Surface is masks followed by lanes of 32-bit words.
void merge(Mask lanes, const Surface& from, Surface& to) {
    to.valid |= lanes;
    assign(lanes, to.front, from.front);
    const auto* source = reinterpret_cast<const Float*>(&from.instance);
    auto* target = reinterpret_cast<Float*>(&to.instance);
    for (size_t i = 0; i < (sizeof(Surface) - offsetof(Surface, instance)) / sizeof(Float); ++i)
        assign(lanes, target[i], source[i]);
    to.coordinates.has_gradients = false;
}

}  // namespace

std::vector<Float> RayShader::find_surfaces(std::span<const Ray> whole_rays, std::span<const Ray> rays,
                                            std::span<Int> layers, std::span<Fragment> fragments) const {
    const Scene& scene = stage_.scene;
    const Camera& camera = scene.camera;
    std::vector<Float> distances(rays.size());
    for (size_t i = 0; i < rays.size(); ++i) {
        Hit hit;
        stage_.tracer->intersect_triangles(rays[i], RayKind::kCoverage, true, hit, layers[i]);
        layers[i] = keep(layers[i] + 1 < hit.coincident, layers[i] + 1);
        Fragment& fragment = fragments[i];
        distances[i] = stage_.surfaces.read_hit(rays[i], hit, fragment.surface);
        fragment.view = -rays[i].direction;
        fragment.start_at(fragment.pixel);
        if (none(hit.found())) continue;
        const Triangles triangles = stage_.surfaces.triangles(hit.instance, hit.triangle, hit.found());
        run_vertex_stage(stage_, triangles, triangles.crossing(rays[i]).first, hit.found(), fragment);
    }
    for (size_t index = 0; index < scene.instances.size(); ++index) {
        const Instance& instance = scene.instances[index];
        if (!instance.field() || scene.object_of(instance).shadows_only) continue;
        std::vector<ProxyFragment> proxies;
        const auto depth_at = [&](size_t i, Float t) {
            return camera.device_depth(t * dot(rays[i].direction, Vec3(camera.forward)));
        };
        // As in the rasteriser, a field shows its nearest surface, wherever the last layer lay. Only a true
        // surface has a back to show too.
        const bool is_exact = scene.render.is_exact(Term::kSdf);
        const bool shows_backs = is_exact && scene.material_of(instance).state.cull == Cull::kOff;
        for (size_t i = 0; i < rays.size(); ++i) {
            proxies.push_back(trace_proxy(scene, instance, (shows_backs ? rays : whole_rays)[i],
                                          max(depth_at(i, distances[i]), 0)));
            proxies[i].lanes = (proxies[i].lanes | Mask(is_exact)) & rays[i].active();
        }
        if (std::ranges::none_of(proxies, [](const ProxyFragment& proxy) { return any(proxy.lanes); }))
            continue;
        std::vector<Fragment> found(rays.size());
        std::vector<MarchedFragment> marched(rays.size());
        for (size_t i = 0; i < rays.size(); ++i) found[i].pixel = fragments[i].pixel;
        find_field_surfaces(stage_, int(index), proxies, marched, found);
        for (size_t i = 0; i < rays.size(); ++i) {
            const Float depth = marched[i].depth;
            const Float distance = camera.view_depth_of(depth) / dot(rays[i].direction, Vec3(camera.forward));
            const Mask is_ahead =
                (distance >= rays[i].near) | ((rays[i].near == whole_rays[i].near) & (depth <= 1 + 1e-6f));
            const Mask nearer = found[i].surface.valid & (depth >= proxies[i].scene_depth) & is_ahead;
            merge(nearer, found[i].surface, fragments[i].surface);
            assign(nearer, fragments[i].clear_coat.mask, found[i].clear_coat.mask);
            assign(nearer, fragments[i].clear_coat.smoothness, found[i].clear_coat.smoothness);
            assign(nearer, layers[i], 0);
            fragments[i].is_outside_volume &= !nearer;
            fragments[i].lit_at_vertices &= !nearer;
            fragments[i].fogged_at_vertices &= !nearer;
            assign(nearer, distances[i], distance);
        }
    }
    return distances;
}

void RayShader::shade_batch(std::span<const PathStart> starts, std::span<const Pixels> pixels,
                            PathRadiance* results) {
    const Scene& scene = stage_.scene;
    struct Sum {
        Vec3 direct{0}, indirect{0}, through{1};
        Float solid_distance = kInfinity;
    };
    std::vector<Sum> sums(starts.size());
    std::vector<Ray> rays(starts.size());
    std::vector<Int> layers(starts.size(), 0);
    std::vector<Fragment> fragments(starts.size());
    for (size_t i = 0; i < starts.size(); ++i) {
        rays[i] = starts[i].ray;
        fragments[i].pixel = pixels[i];
        fragments[i].stream = mix_bits(starts[i].stream + mix_bits(starts[i].sample));
    }
    const std::vector<Ray> whole_rays = rays;
    // Layers are blended from the front to the back.
    constexpr int kMostLayers = 256;
    for (int layer = 0; layer < kMostLayers && std::ranges::any_of(
                                                   rays, [](const Ray& ray) { return any(ray.active()); });
         ++layer) {
        const std::vector<Float> distances = find_surfaces(whole_rays, rays, layers, fragments);
        shader_.shade(fragments);
        for (size_t i = 0; i < rays.size(); ++i) {
            const Shaded& shaded = fragments[i].shaded;
            const Mask hit = fragments[i].surface.valid;
            Sum& sum = sums[i];
            sum.direct += keep(hit, sum.through * shaded.direct);
            sum.indirect += keep(hit, sum.through * shaded.indirect);
            assign(hit, sum.through, sum.through * shaded.see_through);
            const Mask discarded = (distances[i] < kInfinity) & !hit;
            const Mask goes_on = discarded | (hit & (max_component(sum.through) > 0));
            assign(hit & !goes_on, sum.solid_distance, distances[i]);
            const Surface& surface = fragments[i].surface;
            const Float step =
                surface.clearance / max(abs(dot(rays[i].direction, surface.face_normal)), 1e-3f);
            assign(layers[i] == 0, rays[i].near, fma(max(distances[i], rays[i].near), 1 + 0x1p-20f, step));
            if (layer == 0 && stage_.probes) {
                stage_.points_shaded += size_t(count(rays[i].active()));
                stage_.points_outside_volume += size_t(count(hit & fragments[i].is_outside_volume));
            }
            rays[i] = rays[i].only(goes_on);
        }
    }
    for (size_t i = 0; i < starts.size(); ++i) {
        Sum& sum = sums[i];
        FogRay ray{
            starts[i].ray,
            sum.solid_distance,
            {pixels[i].x, scene.render.bottom_origin ? scene.render.size.y - 1 - pixels[i].y : pixels[i].y}};
        const bool fog_is_exact = scene.render.is_exact(Term::kFog);
        if (fog_is_exact) {
            // Each surface has brought its own, which leaves that of the sky.
            ray.ray = ray.ray.only(max_component(sum.through) > 0);
            const FogColor fog = fog_.find(ray, fragments[i].stream);
            sum.direct += sum.through * fog.light;
            sum.through *= fog.transmittance;
        }
        if (!scene.environment.transparent)
            sum.direct +=
                std::exchange(sum.through, Vec3(0)) * scene.environment.radiance(starts[i].ray.direction);
        if (scene.fog && !fog_is_exact) {
            const FogColor fog = blended(*scene.fog, fog_.find(ray, fragments[i].stream));
            sum = {sum.direct * fog.transmittance + fog.light, sum.indirect * fog.transmittance,
                   sum.through * fog.transmittance};
        }
        for (int lane = 0; lane < kLanes; ++lane)
            *results++ = {lane_of(sum.direct, lane), 1 - mean(lane_of(sum.through, lane)),
                          lane_of(sum.indirect, lane)};
    }
}

std::span<const PathRadiance> RayShader::shade(std::span<const PathStart> starts,
                                               std::span<const Pixels> pixels) {
    results_.resize(starts.size() * kLanes);
    for (size_t first = 0; first < starts.size(); first += FragmentShader::kBatch) {
        const size_t count = min(FragmentShader::kBatch, starts.size() - first);
        shade_batch(starts.subspan(first, count), pixels.subspan(first, count), &results_[first * kLanes]);
    }
    return results_;
}

}  // namespace tehon
