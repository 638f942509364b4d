#include "pipeline/tile_renderer.h"

#include "pipeline/indirect_light.h"
#include "pipeline/marks_pass.h"

namespace tehon {
namespace {

/// In the sample buffer, the owner that stands for a field's fragment.
int field_owner(size_t fragment) { return SampleBuffer::kNothing - 1 - int(fragment); }

}  // namespace

TileRenderer::TileRenderer(const Stage& stage, const View& view, FrameBuffers& frame)
    : stage_(stage),
      scene_(stage.scene),
      view_(view),
      frame_(frame),
      shader_(stage),
      buffer_(scene_.render.msaa),
      fragments_(FragmentShader::kBatch),
      colors_(size_t(scene_.render.msaa) * kTilePackets),
      planes_((frame.image.channels().size() + 2) * kTilePackets) {
    for (const Aov aov : scene_.render.aovs) aov_widths_.push_back(channel_names(aov).size());
}

void TileRenderer::render(const Tile& tile) {
    tile_ = tile;
    clear();
    view_.runs_in(tile, runs_);
    const auto transparent =
        std::ranges::find(runs_, Queue::kTransparent, [](const DrawRun& run) { return run.call->queue; });
    for (const DrawRun& run : std::span(runs_.begin(), transparent)) {
        if (run.call->queue != Queue::kField) {
            view_.draw_solid(run, tile, buffer_, layers_);
            continue;
        }
        const size_t first = field_layers_.size();
        march_field(run);
        for (size_t i = first; i < field_layers_.size(); ++i) {
            buffer_.test(field_layers_[i]);
            buffer_.write(field_layers_[i], field_owner(i));
        }
    }
    blending_ = false;
    if (!runs_.empty()) shade_meshes();
    for (size_t i = 0; i < field_layers_.size(); ++i)
        field_layers_[i].coverage = buffer_.coverage_of(field_layers_[i].packet, field_owner(i));
    shade_fields();
    blending_ = true;
    for (const DrawRun& run : std::span(transparent, runs_.end())) draw_transparent(run);
    store();
}

void TileRenderer::clear() {
    buffer_.clear();
    std::fill(planes_.begin() + 4 * kTilePackets, planes_.end(), 0.f);
    const Environment& environment = scene_.environment;
    for (int packet = 0; packet < kTilePackets; ++packet) {
        Vec4 background{environment.color, 1};
        if (environment.panorama)
            background.xyz =
                environment.radiance(scene_.camera.ray(centers_of(tile_.pixels_of(packet))).direction);
        if (environment.transparent) background = {};
        for (int sample = 0; sample < buffer_.samples(); ++sample) color(packet, sample) = background;
        for (size_t i = 0, channel = 4; i < aov_widths_.size(); ++i) {
            const AovValues values = background_values(scene_.render.aovs[i], scene_, background.xyz);
            for (size_t c = 0; c < aov_widths_[i]; ++c) plane(channel++)[packet] = values[c];
        }
    }
}

/// Appends the run's hits to the field fragments, with their depths not yet tested.
void TileRenderer::march_field(const DrawRun& run) {
    const Part& part = scene_.parts[size_t(run.call->part)];
    const bool has_proxy = run.call->draw.mesh != nullptr;
    layers_.clear();
    if (has_proxy) {
        // A march can end nearer than its proxy only if it may start from the near plane.
        buffer_.collect(view_.rasterizer(), tile_, run.triangles, !part.field->march.camera_inside, layers_);
    } else {
        for (int packet = 0; packet < kTilePackets; ++packet)
            layers_.push_back({packet, 0, (1 << buffer_.samples()) - 1, {}});
    }
    const size_t first = field_layers_.size();
    if (field_fragments_.size() < first + layers_.size()) field_fragments_.resize(first + layers_.size());
    proxies_.resize(layers_.size());
    for (size_t i = 0; i < layers_.size(); ++i) {
        const Layer& layer = layers_[i];
        Fragment& fragment = field_fragments_[first + i];
        address(fragment, layer.packet);
        const Ray ray = scene_.camera.ray(centers_of(fragment.pixel));
        proxies_[i] = {layer.lanes(), ray, ray.origin, -ray.direction, buffer_.depth(layer.packet, 0), 0};
        if (!has_proxy) continue;
        view_.read_geometry(layer.triangle, fragment.pixel, layer.lanes(), fragment.surface);
        proxies_[i].position = fragment.surface.position;
        proxies_[i].normal = fragment.surface.raw_normal;
    }
    find_field_surfaces(stage_, run.call->part, proxies_,
                        std::span(field_fragments_).subspan(first, layers_.size()));
    for (size_t i = 0; i < layers_.size(); ++i) {
        if (none(proxies_[i].lanes)) continue;
        Layer& layer = field_layers_.emplace_back(layers_[i]);
        layer.coverage = keep(proxies_[i].lanes, layer.coverage);
        layer.depth.fill(proxies_[i].depth);
        if (field_layers_.size() - 1 != first + i)
            field_fragments_[field_layers_.size() - 1] = field_fragments_[first + i];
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
            add_mesh_fragment(owner, {packet, coverage});
        }
    }
    flush();
}

void TileRenderer::shade_fields() {
    const std::span<Fragment> all = std::span(field_fragments_).first(field_layers_.size());
    for (size_t i = 0; i < all.size(); ++i) all[i].surface.valid = field_layers_[i].lanes();
    for (size_t first = 0; first < all.size(); first += FragmentShader::kBatch) {
        const std::span<Fragment> batch = all.subspan(first, min(FragmentShader::kBatch, all.size() - first));
        shader_.shade(batch);
        for (size_t i = 0; i < batch.size(); ++i)
            write(batch[i], {field_layers_[first + i].packet, field_layers_[first + i].coverage});
    }
    field_layers_.clear();
}

void TileRenderer::draw_transparent(const DrawRun& run) {
    const Part& part = scene_.parts[size_t(run.call->part)];
    const auto test = [&](Layer& layer) {
        buffer_.test(layer);
        if (scene_.material_of(part).writes_depth) buffer_.write(layer, SampleBuffer::kNothing);
    };
    if (part.field) {
        march_field(run);
        std::ranges::for_each(field_layers_, test);
        return shade_fields();
    }
    layers_.clear();
    buffer_.collect(view_.rasterizer(), tile_, run.triangles, true, layers_);
    for (Layer& layer : layers_) {
        test(layer);
        if (any(layer.lanes())) add_mesh_fragment(layer.triangle, {layer.packet, layer.coverage});
    }
    flush();
}

void TileRenderer::address(Fragment& fragment, int packet) const {
    fragment.pixel = tile_.pixels_of(packet);
    if (!scene_.render.exact.empty())
        fragment.stream =
            stream_of(fragment.pixel.y * scene_.render.size.x + fragment.pixel.x, scene_.render.seed);
    fragment.lit_at_vertices = fragment.march_nearly_failed = false;
}

void TileRenderer::add_mesh_fragment(Int triangle, const Target& target) {
    Fragment& fragment = fragments_[targets_.size()];
    targets_.push_back(target);
    address(fragment, target.packet);
    const auto [triangles, weights] =
        view_.read_geometry(triangle, fragment.pixel, target.coverage != 0, fragment.surface);
    stage_.surfaces.read_material(fragment.surface);
    fragment.view = scene_.camera.toward_eye(fragment.surface.position);
    light_vertices(stage_, triangles, weights, fragment);
    if (targets_.size() == fragments_.size()) flush();
}

void TileRenderer::flush() {
    shader_.shade(std::span(fragments_).first(targets_.size()));
    for (size_t i = 0; i < targets_.size(); ++i) write(fragments_[i], targets_[i]);
    targets_.clear();
}

void TileRenderer::write(const Fragment& fragment, const Target& target) {
    const auto [packet, coverage] = target;
    const Vec3& behind = fragment.shaded.see_through;
    for (int sample = 0; sample < buffer_.samples(); ++sample) {
        Vec4& stored = color(packet, sample);
        const Vec4 result =
            blending_ ? Vec4{fragment.color + stored.xyz * behind, 1 - (1 - stored.w) * mean(behind)}
                      : Vec4{fragment.color, 1};
        assign(fragment.surface.valid & ((coverage & (1 << sample)) != 0), stored, result);
    }

    // The other layers show the first sample, and the last surface drawn on it.
    const Mask lanes = fragment.surface.valid & ((coverage & 1) != 0);
    size_t channel = 4;
    for (size_t i = 0; i < aov_widths_.size(); ++i) {
        const Aov aov = scene_.render.aovs[i];
        const AovValues values = aov_values(aov, scene_, fragment);
        for (size_t c = 0; c < aov_widths_[i]; ++c) {
            Float& stored = plane(channel++)[packet];
            assign(lanes, stored,
                   blending_ && is_radiometric(aov) ? values[c] + stored * behind[int(c)] : values[c]);
        }
    }
    if (!frame_.is_marked()) return;
    Float& fragile = plane(channel)[packet];
    const Mask partly_covered = (coverage != 0) & (coverage != (1 << buffer_.samples()) - 1);
    assign(lanes, fragile, max(fragile, own_fragility(scene_, fragment)));
    assign(partly_covered, fragile, float(Fragility::kSilhouette));
    assign(lanes, plane(channel + 1)[packet], to_float(fragment.surface.part + 1));
    Float& key = plane(channel + 3)[packet];
    // Edges behind a blended surface still show.
    assign(lanes, key,
           blending_ ? bits_as<Float>(bits_as<Int>(key) ^ bits_as<Int>(edge_key(fragment)))
                     : edge_key(fragment));
}

void TileRenderer::store() {
    const size_t channels = frame_.image.channels().size();
    for (int packet = 0; packet < kTilePackets; ++packet) {
        Vec4 sum = color(packet, 0);
        for (int sample = 1; sample < buffer_.samples(); ++sample) sum = sum + color(packet, sample);
        sum = sum * (1 / float(buffer_.samples()));
        for (int c = 0; c < 3; ++c) plane(size_t(c))[packet] = sum.xyz[c];
        plane(3)[packet] = sum.w;
        plane(channels)[packet] = buffer_.depth(packet, 0);
    }
    for (size_t c = 0; c < channels; ++c)
        store_tile(plane(c), tile_, frame_.region, frame_.image.plane(int(c)));
    if (frame_.depth.size() > 0) store_tile(plane(channels), tile_, frame_.region, frame_.depth.data());
    if (frame_.is_marked()) store_tile(plane(channels + 1), tile_, frame_.region, frame_.edge_keys.data());
    finish_storing();
}

}  // namespace tehon
