#include "pipeline/marks_pass.h"

#include "base/parallel.h"
#include "pipeline/fragment_marks.h"

namespace tehon {
namespace {

constexpr int kShadowBits = 0x0f << 24;
constexpr int kToonBits = ~0 << 28;
/// Neighbours are across a crease if a component of their normals differs by more than 0.25.
constexpr uint32_t kCreaseSteps = 0xff202020U;
/// And across a silhouette if their depth bends by more than this many pixel widths.
constexpr float kDepthStepPixels = 4;

/// Not 0 where there is one.
TEHON_INLINE Int crease_between(Int a, Int b) {
    const LaneTag<uint8_t> bytes;
    const auto x = hn::BitCast(bytes, a.raw), y = hn::BitCast(bytes, b.raw);
    const auto distance = hn::Or(hn::SaturatedSub(x, y), hn::SaturatedSub(y, x));
    return Int(
        hn::BitCast(Int::Tag(), hn::SaturatedSub(distance, hn::BitCast(bytes, UInt(kCreaseSteps).raw))));
}

/// A packet of one row, and its neighbours. At the region's edge a pixel is its own neighbour.
struct Neighbourhood {
    ptrdiff_t at, up, down;
    int x, width;

    /// Left, right, above, below, and its own.
    template <bool kIsInside>
    TEHON_INLINE std::array<Float, 5> in(const float* plane) const {
        const float* own = plane + at;
        std::array<Float, 5> v = {
            kIsInside || x > 0 ? Float::load(own - 1) : gather(own, max(Int::iota() - 1, 0)),
            Float::load(own + 1), Float::load(own + up), Float::load(own + down), Float::load(own)};
        if (!kIsInside) assign(!lanes_below(width - 1 - x), v[1], v[4]);
        return v;
    }
};

struct EdgeFinder {
    const float *instances, *keys, *depths;
    float* fragile;
    /// In device depth, a silhouette's step is pixel_size * (per_depth * depth + at_far).
    float pixel_size, per_depth, at_far;

    template <bool kIsInside>
    TEHON_INLINE void mark(const Neighbourhood& around) const {
        const auto instance = around.in<kIsInside>(instances);
        if (all(((instance[0] | instance[1]) | (instance[2] | instance[3]) | instance[4]) == 0)) return;
        const auto key = around.in<kIsInside>(keys), depth = around.in<kIsInside>(depths);
        // Device depth is linear over a plane, however steep.
        const Float bend =
            max(abs(depth[0] + depth[1] - 2 * depth[4]), abs(depth[2] + depth[3] - 2 * depth[4]));
        Int differences = 0, changes = 0;
#pragma GCC unroll 4
        for (size_t n = 0; n < 4; ++n) {
            differences = differences | bits_as<Int>(instance[n] ^ instance[4]) |
                          crease_between(bits_as<Int>(key[n]), bits_as<Int>(key[4]));
            changes = changes | bits_as<Int>(key[n] ^ key[4]);
        }
        const Mask silhouette = (bend > pixel_size * fma(depth[4], per_depth, at_far)) | (differences != 0);
        const Float edge = max(mark_if(silhouette, Fragility::kSilhouette),
                               max(mark_if((changes & kShadowBits) != 0, Fragility::kShadow),
                                   mark_if((changes & kToonBits) != 0, Fragility::kToon)));
        // Most packets have no edge, and their marks need not come into the cache.
        if (any(edge > 0))
            max(edge, Float::load(fragile + around.at)).store(fragile + around.at, around.width - around.x);
    }
};

}  // namespace

void mark_edges(const Camera& camera, FrameBuffers& frame) {
    const int width = frame.region.width, height = frame.region.height;
    const EdgeFinder shared{
        frame.image.plane(*frame.image.find(kInstanceChannel)),
        frame.edge_keys.data(),
        frame.depth.data(),
        frame.image.plane(*frame.image.find(kFragileChannel)),
        kDepthStepPixels * 2 / (float(abs(camera.clip_from_view[1][1])) * float(camera.size.y)),
        camera.orthographic ? 0.f : 1.f,
        (camera.orthographic ? 1 : camera.near) / (camera.far - camera.near)};
    parallel_chunks(size_t(height), 16, [&](size_t begin, size_t end) {
        const EdgeFinder finder = shared;
        for (int y = int(begin); y < int(end); ++y) {
            Neighbourhood around{ptrdiff_t{y} * width, y > 0 ? -width : 0, y + 1 < height ? width : 0, 0,
                                 width};
            for (; around.x < around.width; around.x += kLanes, around.at += kLanes)
                around.x > 0 && around.x + kLanes < around.width ? finder.mark<true>(around)
                                                                 : finder.mark<false>(around);
        }
    });
}

}  // namespace tehon
