#include "pipeline/tile_renderer.h"

#include "pipeline/vertex_stage.h"

namespace tehon {
namespace {

/// In the sample buffer, the owner that stands for a field's fragment.
int field_owner(size_t fragment) { return SampleBuffer::kNothing - 1 - int(fragment); }

/// The largest value in each 2x2 block, in all four of its lanes.
Int largest_in_quad(Int values) {
    const auto from = [](Int v, int flip) -> Int {
        return hn::TableLookupLanes(v.raw, hn::IndicesFromVec(Int::Tag(), (Int::iota() ^ flip).raw));
    };
    values = max(values, from(values, 1));
    return max(values, from(values, kBlockWidth));
}

}  // namespace

TileRenderer::TileRenderer(const Stage& stage, const View& view, FrameBuffers& frame)
    : stage_(stage),
      scene_(stage.scene),
      view_(view),
      shader_(stage),
      buffer_(scene_.render.msaa),
      target_(scene_, frame),
      needs_quads_(std::ranges::any_of(scene_.materials,
                                       [](const Material& m) {
                                           return m.as<Custom>() != nullptr &&
                                                  m.as<Custom>()->kernel->program().code.takes_derivatives;
                                       })),
      fragments_(FragmentShader::kBatch) {}

void TileRenderer::render(const Tile& tile, const std::function<void()>& before_blending) {
    tile_ = tile;
    buffer_.clear();
    target_.clear(tile);
    view_.runs_in(tile, runs_);
    const auto late =
        std::ranges::find_if(runs_, [](const DrawRun& run) { return run.call->queue >= Queue::kDiscarding; });
    for (const DrawRun& run : std::span(runs_.begin(), late)) {
        if (run.call->queue == Queue::kField) {
            march_field(run);
        } else {
            view_.draw_solid(run, tile, buffer_, layers_);
        }
    }
    if (!runs_.empty()) shade_meshes();
    for (size_t i = 0; i < field_layers_.size(); ++i)
        field_layers_[i].coverage = buffer_.coverage_of(field_layers_[i].packet, field_owner(i));
    shade_fields(false);
    const auto blended = std::ranges::find_if(
        runs_, [](const DrawRun& run) { return run.call->queue == Queue::kTransparent; });
    for (const DrawRun& run : std::span(late, blended)) draw_late(run);
    if (before_blending) {
        target_.store(buffer_);
        before_blending();
        target_.load();
    }
    for (const DrawRun& run : std::span(blended, runs_.end())) draw_late(run);
    target_.store(buffer_);
    const Rect kept = tile.rect().within(scene_.render.crop);
    if (stage_.probes && !kept.empty()) stage_.points_shaded += kept.area();
}

/// Appends the run's hits that are not hidden yet to the field fragments, and writes an opaque field's depth.
void TileRenderer::march_field(const DrawRun& run) {
    const Field& field = *scene_.instances[size_t(run.call->instance)].field();
    const bool has_proxy = run.call->draw.mesh != nullptr;
    const auto ray_at = [&](int packet) { return scene_.camera.ray(centers_of(tile_.pixels_of(packet))); };
    layers_.clear();
    // A march can end nearer than its proxy only if it may start from the near plane.
    if (has_proxy)
        buffer_.collect(view_.rasterizer(), tile_, run.triangles,
                        !field.march.camera_inside && !field.march.ignores_far_plane, layers_);
    for (int packet = 0; packet < kTilePackets && !has_proxy; ++packet) {
        if (field.is_bounded() &&
            none(field.span_in_bound(ray_at(packet).origin, ray_at(packet).direction).filled()))
            continue;
        layers_.push_back({packet, 0, (1 << buffer_.samples()) - 1});
    }
    for (size_t done = 0; done < layers_.size(); done += proxies_.size()) {
        const std::span<Layer> layers =
            std::span(layers_).subspan(done, min<size_t>(256 / kLanes, layers_.size() - done));
        const size_t first = field_layers_.size();
        if (field_fragments_.size() < first + layers.size()) field_fragments_.resize(first + layers.size());
        proxies_.resize(layers.size());
        marched_.resize(layers.size());
        for (size_t i = 0; i < layers.size(); ++i) {
            const Layer& layer = layers[i];
            Fragment& fragment = field_fragments_[first + i];
            address(fragment, layer.packet);
            const Ray ray = ray_at(layer.packet);
            proxies_[i] = {layer.lanes(), ray, ray.origin, -ray.direction, buffer_.depth(layer.packet, 0)};
            if (!has_proxy) continue;
            const auto [triangles, weights] =
                view_.read_geometry(layer.triangle, fragment.pixel, layer.lanes(), fragment.surface);
            proxies_[i].position = fragment.surface.position;
            proxies_[i].normal = fragment.surface.raw_normal;
            run_vertex_stage(stage_, triangles, weights, layer.lanes(), fragment);
        }
        find_field_surfaces(stage_, run.call->instance, proxies_, marched_,
                            std::span(field_fragments_).subspan(first, layers.size()));
        for (size_t i = 0; i < layers.size(); ++i) {
            Layer& layer = layers[i];
            const Mask missed_in_front = layer.lanes() & (!field_fragments_[first + i].surface.valid) &
                                         (buffer_.owner(layer.packet, 0) >= SampleBuffer::kNothing);
            layer.coverage = keep(field_fragments_[first + i].surface.valid, layer.coverage);
            std::fill_n(layer.depth.begin(), buffer_.samples(), marched_[i].depth);
            buffer_.test(layer);
            target_.write_march(marched_[i].march, layer.packet, layer.lanes() | missed_in_front);
            if (none(layer.lanes())) continue;
            if (field_layers_.size() != first + i)
                field_fragments_[field_layers_.size()] = field_fragments_[first + i];
            field_layers_.push_back(layer);
        }
        // With no culling, a later layer of this proxy may lie behind an earlier one.
        for (size_t i = first; i < field_layers_.size() && run.call->queue == Queue::kField; ++i) {
            buffer_.test(field_layers_[i]);
            buffer_.write(field_layers_[i], field_owner(i));
        }
    }
}

/// Each pixel is shaded once for each triangle that holds any of its samples.
void TileRenderer::shade_meshes() {
    for (int packet = 0; packet < kTilePackets; ++packet) {
        Int done = 0;
        for (int sample = 0; sample < buffer_.samples(); ++sample) {
            const Int owner = buffer_.owner(packet, sample);
            const Mask lanes = (owner >= 0) & ((done & (1 << sample)) == 0);
            if (none(lanes)) continue;
            const Int coverage = keep(lanes, buffer_.coverage_of(packet, owner));
            done = done | coverage;
            add_mesh_fragments(owner, {packet, coverage, nullptr});
        }
    }
    flush();
}

void TileRenderer::shade_fields(bool late) {
    const std::span<Fragment> all = std::span(field_fragments_).first(field_layers_.size());
    for (size_t i = 0; i < all.size(); ++i) all[i].surface.valid &= field_layers_[i].lanes();
    for (size_t first = 0; first < all.size(); first += FragmentShader::kBatch) {
        const std::span<Fragment> batch = all.subspan(first, min(FragmentShader::kBatch, all.size() - first));
        shader_.shade(batch);
        for (size_t i = 0; i < batch.size(); ++i) {
            const Layer& layer = field_layers_[first + i];
            write(batch[i], {layer.packet, layer.coverage, late ? &layer : nullptr});
        }
    }
    field_layers_.clear();
}

void TileRenderer::draw_late(const DrawRun& run) {
    if (scene_.instances[size_t(run.call->instance)].field()) {
        march_field(run);
        return shade_fields(true);
    }
    layers_.clear();
    buffer_.collect(view_.rasterizer(), tile_, run.triangles, true, layers_);
    for (const Layer& layer : layers_)
        add_mesh_fragments(layer.triangle, {layer.packet, layer.coverage, &layer});
    flush();
}

void TileRenderer::address(Fragment& fragment, int packet) const {
    fragment.start_at(tile_.pixels_of(packet));
    if (stage_.tracer)
        fragment.stream =
            stream_of(fragment.pixel.y * scene_.render.size.x + fragment.pixel.x, scene_.render.seed);
}

/// User code that takes derivatives needs one triangle in each 2x2 block, with helper lanes, as on a GPU.
void TileRenderer::add_mesh_fragments(Int triangle, const Destination& destination) {
    if (!needs_quads_) return add_mesh_fragment(triangle, destination.coverage != 0, destination);
    for (Int left = destination.coverage; any(left != 0);) {
        const Int chosen = largest_in_quad(select(left != 0, triangle, -1));
        add_mesh_fragment(chosen, chosen >= 0,
                          {destination.packet, keep(triangle == chosen, left), destination.late});
        left = keep(triangle != chosen, left);
    }
}

void TileRenderer::add_mesh_fragment(Int triangle, Mask helpers, const Destination& destination) {
    Fragment& fragment = fragments_[destinations_.size()];
    destinations_.push_back(destination);
    address(fragment, destination.packet);
    const auto [triangles, weights] =
        view_.read_geometry(triangle, fragment.pixel, helpers, fragment.surface);
    stage_.surfaces.read_material(fragment.surface);
    fragment.helpers = helpers;
    fragment.surface.valid = destination.coverage != 0;
    fragment.view = scene_.camera.toward_eye(fragment.surface.position);
    run_vertex_stage(stage_, triangles, weights, helpers, fragment);
    if (stage_.logs_terms()) {
        fragment.log.write("triangle", to_float(triangles.index), helpers);
        fragment.log.write("barycentrics", weights, helpers);
    }
    if (destinations_.size() == fragments_.size()) flush();
}

void TileRenderer::flush() {
    shader_.shade(std::span(fragments_).first(destinations_.size()));
    for (size_t i = 0; i < destinations_.size(); ++i) write(fragments_[i], destinations_[i]);
    destinations_.clear();
}

void TileRenderer::write(const Fragment& fragment, const Destination& destination) {
    if (any(fragment.is_outside_volume)) {
        const Rect& crop = scene_.render.crop;
        const auto& [x, y] = fragment.pixel;
        stage_.points_outside_volume += size_t(
            count(fragment.is_outside_volume & fragment.surface.valid & ((destination.coverage & 1) != 0) &
                  (x >= crop.x) & (x < crop.right()) & (y >= crop.y) & (y < crop.bottom())));
    }
    if (destination.late == nullptr)
        return target_.write(fragment, destination.packet, destination.coverage, false);
    const Surface& surface = fragment.surface;
    if (none(surface.valid)) return;
    const Material& material = scene_.materials[size_t(surface.material[first_lane(surface.valid)])];
    Layer layer = *destination.late;
    layer.coverage = keep(surface.valid, destination.coverage);
    buffer_.test(layer);
    if (material.state.depth_write.value_or(false) || !scene_.blends(material))
        buffer_.write(layer, SampleBuffer::kNothing);
    target_.write(fragment, destination.packet, layer.coverage, scene_.blends(material));
}

}  // namespace tehon
