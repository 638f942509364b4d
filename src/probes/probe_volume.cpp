#include "probes/probe_volume.h"

#include "base/cost.h"
#include "math/dither.h"
#include "math/rows.h"
#include "scene/probe_encoding.h"

namespace tehon {
namespace {

constexpr int kProbeFloats = sizeof(Probe) / sizeof(float);

/// Each probe's row is `stride` after the last one's.
Vec4 blend_rows(const ProbeCube& cube, const Vec4f* rows, int stride) {
    Vec4 sum{};
    for (int o = 0; o < 8; ++o)
        sum = sum + load_rows(rows_at(rows, (cube.low_probe + corner_offset(o)) * stride)) * cube.weights[o];
    return sum;
}

constexpr int kShFloats = 3 * kShTerms, kOcclusionStart = offsetof(Probe, occlusion) / sizeof(float);

/// For lanes that lie in one cube: each number of its probes is read once for them all.
TEHON_INLINE void blend_together(const Probe* low, const CornerWeights& weights, Mask lanes,
                                 ProbeBlend& result) {
    const auto blended = [&](int number) {
        Float sum = 0;
        for (int o = 0; o < 8; ++o) sum = fma(as_row(low[corner_offset(o)])[number], weights[o], sum);
        return sum;
    };
#pragma GCC unroll 32
    for (int i = 0; i < kShFloats; ++i) assign(lanes, result.sh[i / 3][i % 3], blended(i));
    assign(lanes, result.occlusion,
           {{blended(kOcclusionStart), blended(kOcclusionStart + 1), blended(kOcclusionStart + 2)},
            blended(kOcclusionStart + 3)});
}

/// The same sums for scattered lanes. Each blends its probes with a register across the numbers, and one
/// transpose ends it.
ProbeBlend blend_apart(const Probe* probes, const ProbeCube& cube) {
    alignas(Float) std::array<std::array<float, kProbeFloats>, kLanes> blended;
    RowPointers rows;
    for (int lane = 0; lane < kLanes; ++lane) {
        const Probe* low = &probes[cube.low_probe[lane]];
        std::array<Float, kProbeFloats / kLanes> sums{};
        for (int o = 0; o < 8; ++o) {
            const Float weight = cube.weights[o][lane];
            for (size_t i = 0; i < sums.size(); ++i) {
                // The masks' bits could be a denormal, which is slow to multiply.
                const Float values = keep(Int::iota() + int(i) * kLanes != kShFloats,
                                          Float::load(as_row(low[corner_offset(o)]) + i * kLanes));
                sums[i] = fma(values, weight, sums[i]);
            }
        }
        std::memcpy(blended[lane].data(), sums.data(), sizeof(sums));
        rows[lane] = blended[lane].data();
    }
    std::array<Vec4, kProbeFloats / 4> lanes_of;
    for (size_t i = 0; i < lanes_of.size(); ++i) lanes_of[i] = load_rows(rows, 4 * int(i));
    ProbeBlend result{{}, lanes_of.back()};
    std::memcpy(static_cast<void*>(&result.sh), lanes_of.data(), sizeof(result.sh));
    return result;
}

/// Lanes that found no cube get anything. Neighbouring pixels mostly lie in one or two.
ProbeBlend blend_probes(const Probe* probes, const ProbeCube& cube) {
    const int first = any(cube.found) ? cube.low_probe[first_lane(cube.found)] : 0;
    const Mask rest = cube.found & (cube.low_probe != first);
    const int second = any(rest) ? cube.low_probe[first_lane(rest)] : first;
    if (any(rest & (cube.low_probe != second))) return blend_apart(probes, cube);
    ProbeBlend result;
    blend_together(probes + first, cube.weights, true, result);
    if (any(rest)) blend_together(probes + second, cube.weights, rest, result);
    return result;
}

}  // namespace

ProbeCube ProbeVolume::locate(const Vec3& position, const Vec3& normal, const Vec3& view,
                              Int rendering_layers, Mask lanes) const {
    const Vec3 in_bricks = (position - (data_->origin + settings_.world_offset) +
                            normal * settings_.normal_bias + view * settings_.view_bias) /
                           (3 * data_->spacing);
    lanes &= max_component(abs(in_bricks)) < float(kMaxBrickCoordinate);
    const Vector3<Int> cell(to_int(floor(in_bricks.x)), to_int(floor(in_bricks.y)),
                            to_int(floor(in_bricks.z)));
    Mask found = false;
    Int low_probe = 0, level = -1;
    Vec3 t(0);
    // Neighbouring pixels mostly share a cell, so each cell is looked up once.
    while (any(lanes)) {
        const int lane = first_lane(lanes);
        const Vector3<int> at(cell.x[lane], cell.y[lane], cell.z[lane]);
        const Mask same = lanes & (cell == Vector3<Int>(at));
        lanes = lanes ^ same;
        const int index = index_.find(at);
        if (index < 0) continue;
        const Brick& brick = data_->bricks[size_t(index)];
        const Vec3 g = (in_bricks - Vec3f(brick.position)) * (3 / float(brick.scale()));
        const Vec3 low = each(g, [](Float x) { return clamp(floor(x), 0, 2); });
        found |= same;
        assign(same, low_probe, index * kBrickProbes + to_int(dot(low, Vec3(1, 4, 16))));
        assign(same, level, brick.level);
        assign(same, t, g - low);
    }
    if (none(found)) return {false, 0, -1, 0xff, {}};
    const Int usable = usable_corners(low_probe, rendering_layers);
    return {found, low_probe, level, usable, leak_reduced_weights(settings_.leak_reduction, t, usable)};
}

Int ProbeVolume::usable_corners(Int low_probe, Int rendering_layers) const {
    const Int bytes = bits_as<Int>(load_rows(rows_at(data_->probes.data(), low_probe), 24).w);
    if (data_->regions.empty()) return bytes & 0xff;
    Int own = 0, every = 0;
    Mask overlaps = false;
    for (size_t i = 0; i < data_->regions.size(); ++i) {
        const Int byte = (bytes >> int(8 * i)) & 0xff;
        const Mask is_in = (rendering_layers & int(data_->regions[i])) != 0;
        own = own | keep(is_in, byte);
        every = every | byte;
        overlaps |= is_in;
    }
    return select(overlaps, own, every);
}

ProbeBlend ProbeVolume::blend(const ProbeCube& cube) const {
    // A GPU reads four numbers at a time: three textures for L1, and seven for L2.
    add_cost(Cost::kProbeFetches, size_t(count(cube.found)) * ((3 * settings_.values_per_probe() + 3) / 4));
    ProbeBlend result = blend_probes(data_->probes.data(), cube);
    if (data_->encoding == ProbeEncoding::kApv) result.sh = decode_apv(result.sh);
    return result;
}

Vec3 ProbeVolume::evaluate(const ProbeCube& cube, const ProbeBlend& blend, const Vec3& normal) const {
    if (!settings_.custom) return evaluate_sh(blend.sh, normal, settings_.bands);
    const auto stride = int(data_->custom_count());
    return settings_.custom->evaluate(
        [&](size_t i) { return blend_rows(cube, &data_->custom[i], stride).xyz; }, normal, cube.found);
}

Vec3 ProbeVolume::sky_light(const ProbeCube& cube, const Vec3& normal, const Sh& ambient) const {
    if (data_->sky.empty()) return Vec3(0);
    const Vec4 sky = blend_rows(cube, data_->sky.data(), 1);
    Vec3 toward = normal;
    for (int lane = 0; lane < kLanes && !data_->sky_directions.empty(); ++lane) {
        const uint8_t entry = data_->sky_directions[size_t(cube.low_probe[lane])];
        if (entry < sky_directions().size()) set_lane(toward, lane, sky_directions()[entry]);
    }
    return evaluate_sh(ambient, toward, ShBands::kL2) *
           (settings_.sky_intensity * (kSkyBand0 * sky.w + kSkyBand1 * dot(sky.xyz, normal)));
}

Vec3 ProbeVolume::corner_position(const ProbeCube& cube, int corner) const {
    Vec3 position(0);
    for_each_lane(cube.found, [&](int lane) {
        set_lane(position, lane,
                 data_->position_of_probe(size_t(cube.low_probe[lane]) + size_t(corner_offset(corner))) +
                     settings_.world_offset);
    });
    return position;
}

Vec3 sampling_noise(Vec2 pixel_center, int frame, const Vec3& view, const Vec3f& camera_right,
                    const Vec3f& camera_up) {
    const Float u =
        interleaved_gradient_noise(pixel_center + Vec2{2.083f * float(frame), 4.867f * float(frame)});
    return (view + Vec3(camera_up) * (frac(100 * u) - 0.5f) + Vec3(camera_right) * (frac(1000 * u) - 0.5f)) *
           u;
}

const std::array<Vec3f, 255>& sky_directions() {
    static const auto kSpiral = [] {
        std::array<Vec3f, 255> spiral{};
        double angle = 0;
        for (size_t i = 0; i < spiral.size(); ++i) {
            const double height = double(i) / 127 - 1, radius = sqrt(1 - height * height);
            angle = radius == 0 ? 0 : angle + 3.6 / (radius * sqrt(255.0));
            spiral[i] = Vec3f(Vec3d(radius * std::cos(angle), radius * std::sin(angle), height));
        }
        return spiral;
    }();
    return kSpiral;
}

}  // namespace tehon
