#include "pipeline/view.h"

namespace tehon {
namespace {

std::vector<Draw> draws_of(const std::vector<DrawCall>& calls) {
    std::vector<Draw> draws(calls.size());
    std::ranges::transform(calls, draws.begin(), &DrawCall::draw);
    return draws;
}

/// To the centre of the instance's bounds. Unity measures from a perspective camera's position; three.js,
/// Godot and Unity's orthographic camera measure along the view axis.
float sorting_distance(const Scene& scene, const Instance& instance) {
    if (scene.render.blend_order == BlendOrder::kFile) return 0;
    if (!instance.mesh()) return kInfinity;
    const Camera& camera = scene.camera;
    const Vec3f offset =
        Vec3f(instance.world_from_object().point(Vec3d(instance.mesh()->bounds.center()))) - camera.position;
    return scene.convention == Convention::kUnity && !camera.orthographic ? length(offset)
                                                                          : dot(offset, camera.forward);
}

}  // namespace

Queue queue_of(const Scene& scene, const Instance& instance) {
    const Material& material = scene.material_of(instance);
    if (scene.blends(material)) return Queue::kTransparent;
    if (material.as<Custom>() != nullptr && material.as<Custom>()->kernel->program().code.discards)
        return Queue::kDiscarding;
    return instance.field()                          ? Queue::kField
           : material.alpha_mode == AlphaMode::kMask ? Queue::kCutout
                                                     : Queue::kOpaque;
}

std::vector<DrawCall> camera_draws(const Scene& scene) {
    const Camera& camera = scene.camera;
    const Matrix clip_from_world = camera.reversed_clip_from_world();
    std::vector<DrawCall> calls;
    float distance = 0;
    for (size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (scene.object_of(instance).shadows_only) continue;
        const Material& material = scene.material_of(instance);
        const Queue queue = queue_of(scene, instance);
        // An outline follows its surface.
        if (!material.is_hull)
            distance = queue == Queue::kTransparent ? sorting_distance(scene, instance) : 0;
        const Mesh* mesh = instance.field() && scene.render.is_exact(Term::kSdf) ? nullptr : instance.mesh();
        const auto add = [&](Cull cull) {
            calls.push_back({int(i),
                             queue,
                             {mesh, clip_from_world * instance.world_from_object(), cull,
                              camera.is_mirrored() != instance.is_mirrored()},
                             distance});
        };
        const bool in_two =
            queue == Queue::kTransparent && material.draws_backs_first && material.state.cull == Cull::kOff;
        if (in_two) add(Cull::kFront);
        add(in_two ? Cull::kBack : material.state.cull);
    }
    std::ranges::stable_sort(calls, {}, [&](const DrawCall& call) {
        return std::tuple(call.queue, scene.material_of(scene.instances[size_t(call.instance)]).queue,
                          -call.distance);
    });
    return calls;
}

View::View(const SurfaceReader& surfaces, std::vector<DrawCall> calls, const Viewport& viewport)
    : surfaces_(surfaces), calls_(std::move(calls)), rasterizer_(draws_of(calls_), viewport) {
    for (size_t i = 0; i < calls_.size(); ++i) {
        instances_.push_back(calls_[i].instance);
        if (calls_[i].draw.mesh == nullptr) screen_calls_.push_back(int(i));
    }
}

void View::runs_in(const Tile& tile, std::vector<DrawRun>& runs) const {
    runs.clear();
    const auto draw_of = [&](int32_t triangle) { return rasterizer_.triangle(triangle).draw; };
    for (std::span<const int32_t> rest = rasterizer_.triangles_in(tile); !rest.empty();) {
        const int draw = draw_of(rest[0]);
        const auto count = size_t(std::ranges::upper_bound(rest, draw, {}, draw_of) - rest.begin());
        runs.push_back({&calls_[size_t(draw)], rest.first(count)});
        rest = rest.subspan(count);
    }
    for (const int call : screen_calls_) runs.push_back({&calls_[size_t(call)], {}});
    if (!screen_calls_.empty()) std::ranges::sort(runs, {}, &DrawRun::call);
}

void View::draw_solid(const DrawRun& run, const Tile& tile, SampleBuffer& buffer,
                      std::vector<Layer>& layers) const {
    if (run.call->queue == Queue::kOpaque) return buffer.draw(rasterizer_, tile, run.triangles);
    const Scene& scene = surfaces_.scene();
    const Material& material = scene.material_of(scene.instances[size_t(run.call->instance)]);
    layers.clear();
    buffer.collect(rasterizer_, tile, run.triangles, true, layers);
    for (Layer& layer : layers) {
        buffer.test(layer);
        if (none(layer.lanes())) continue;
        Surface surface;
        read_geometry(layer.triangle, tile.pixels_of(layer.packet), layer.lanes(), surface);
        layer.coverage =
            keep(material.base_color(surface.coordinates, surface.vertex_color).w >= material.alpha_cutoff,
                 layer.coverage);
        buffer.write(layer, layer.triangle);
    }
}

std::pair<Triangles, Vec2> View::read_geometry(Int triangle, const Pixels& pixels, Mask lanes,
                                               Surface& surface) const {
    const bool with_gradient = surfaces_.has_textures();
    const Interpolants at =
        rasterizer_.interpolate(select(lanes, triangle, triangle[first_lane(lanes)]), pixels, with_gradient);
    const Int instance =
        all(at.draw == at.draw[0]) ? instances_[size_t(at.draw[0])] : gather(instances_.data(), at.draw);
    std::pair<Triangles, Vec2> result{surfaces_.triangles(instance, at.triangle, true), at.weights};
    surfaces_.read_geometry(result.first, at.weights, with_gradient ? &at.gradient : nullptr, lanes, at.front,
                            surface);
    return result;
}

}  // namespace tehon
