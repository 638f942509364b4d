#include "pipeline/marks_pass.h"

#include "base/parallel.h"

namespace tehon {
namespace {

constexpr int kShadowBits = 0x0f << 24;
constexpr int kToonBits = ~0 << 28;
/// Neighbours are across a crease if a component of their normals differs by more than 0.25.
constexpr uint32_t kCreaseSteps = 0xff202020U;
/// And across a silhouette if their depth bends by more than this many pixel widths.
constexpr float kDepthStepPixels = 4;

Float mark(Mask where, Fragility kind) { return keep(where, Float(float(kind))); }

Mask crosses_crease(Int a, Int b) {
    const LaneTag<uint8_t> bytes;
    const auto x = hn::BitCast(bytes, a.raw), y = hn::BitCast(bytes, b.raw);
    const auto distance = hn::Or(hn::SaturatedSub(x, y), hn::SaturatedSub(y, x));
    return Int(hn::BitCast(Int::Tag(),
                           hn::SaturatedSub(distance, hn::BitCast(bytes, UInt(kCreaseSteps).raw)))) != 0;
}

}  // namespace

Float own_fragility(const Scene& scene, const Passes& passes, const Fragment& fragment) {
    Float kind = 0;
    for_each_distinct(fragment.pass, fragment.surface.valid, [&](int index, Mask lanes) {
        const Pass& pass = passes[index];
        if (pass.fragment.marches || scene.materials[size_t(pass.material)].is_textured)
            assign(lanes, kind, float(pass.fragment.marches ? Fragility::kField : Fragility::kTexture));
    });
    kind = max(kind, mark((fragment.toon > 0) & (fragment.toon < 1), Fragility::kToon));
    kind = max(kind, mark(fragment.in_penumbra, Fragility::kShadow));
    return max(kind, mark(fragment.march_nearly_failed, Fragility::kMarch));
}

Float edge_key(const Fragment& fragment) {
    const auto byte = [&](int axis) {
        return nearest_int(fma(fragment.surface.smooth_normal[axis], 127, 128)) << (8 * axis);
    };
    const Int toon = keep(fragment.toon > 0, Int(1)) + keep(fragment.toon >= 1, Int(1));
    return bits_as<Float>(byte(0) | byte(1) | byte(2) | fragment.shadow_state << 24 |
                          (toon + 3 * fragment.band) << 28);
}

void mark_edges(const Camera& camera, FrameBuffers& frame) {
    const int width = frame.region.width, height = frame.region.height;
    float* fragile = frame.image.plane(*frame.image.find(kFragileChannel));
    const float* instances = frame.image.plane(*frame.image.find(kInstanceChannel));
    const float pixel_size =
        kDepthStepPixels * 2 / (float(abs(camera.clip_from_view[1][1])) * float(camera.size.y));
    parallel_chunks(size_t(height), 16, [&](size_t begin, size_t end) {
        for (int y = int(begin); y < int(end); ++y) {
            for (int x = 0; x < width; x += kLanes) {
                const ptrdiff_t at = ptrdiff_t{y} * width + x;
                // Left, right, above, below. At the region's edge a pixel is its own neighbour.
                const auto around = [&](const float* plane) {
                    const Float own = Float::load(plane + at);
                    std::array<Float, 5> v = {own, Float::load(plane + at + 1),
                                              Float::load(plane + at - (y > 0 ? width : 0)),
                                              Float::load(plane + at + (y + 1 < height ? width : 0)), own};
                    v[0] = x > 0 ? Float::load(plane + at - 1) : gather(plane + at, max(Int::iota() - 1, 0));
                    if (x + kLanes >= width) assign(!lanes_below(width - 1 - x), v[1], own);
                    return v;
                };
                const auto instance = around(instances);
                if (all((instance[0] + instance[1]) + (instance[2] + instance[3]) + instance[4] == 0))
                    continue;
                const auto key = around(frame.edge_keys.data());
                const auto depth = around(frame.depth.data());
                // Device depth is linear over a plane, however steep.
                const Float bend =
                    max(abs(depth[0] + depth[1] - 2 * depth[4]), abs(depth[2] + depth[3] - 2 * depth[4]));
                const Float per_unit = camera.orthographic
                                           ? Float(1 / (camera.far - camera.near))
                                           : depth[4] + camera.near / (camera.far - camera.near);
                Mask silhouette = bend > pixel_size * per_unit;
                Int changes = 0;
                for (size_t n = 0; n < 4; ++n) {
                    silhouette |= (instance[n] != instance[4]) |
                                  crosses_crease(bits_as<Int>(key[n]), bits_as<Int>(key[4]));
                    changes = changes | (bits_as<Int>(key[n]) ^ bits_as<Int>(key[4]));
                }
                const Float edge = max(mark(silhouette, Fragility::kSilhouette),
                                       max(mark((changes & kShadowBits) != 0, Fragility::kShadow),
                                           mark((changes & kToonBits) != 0, Fragility::kToon)));
                max(edge, Float::load(fragile + at)).store(fragile + at, width - x);
            }
        }
    });
}

}  // namespace tehon
