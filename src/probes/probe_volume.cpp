#include "probes/probe_volume.h"

#include "math/rows.h"
#include "probes/encoding.h"

namespace tehon {
namespace {

constexpr int kProbeFloats = sizeof(Probe) / sizeof(float);
constexpr int corner_offset(int o) { return (o & 1) + (o >> 1 & 1) * 4 + (o >> 2) * 16; }

}  // namespace

ProbeVolume::Cube ProbeVolume::locate(const Vec3& from_origin, Mask lanes) const {
    const Vec3 in_bricks = from_origin / (3 * data_->spacing);
    lanes &= max_component(abs(in_bricks)) < float(1 << 20);
    const Vector3<Int> cell(to_int(floor(in_bricks.x)), to_int(floor(in_bricks.y)),
                            to_int(floor(in_bricks.z)));
    Cube cube{false, 0, Vec3(0)};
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
        cube.found |= same;
        assign(same, cube.low_probe, index * kBrickProbes + to_int(dot(low, Vec3(1, 4, 16))));
        assign(same, cube.t, g - low);
    }
    return cube;
}

ProbeBlend ProbeVolume::blend(const Vec3& position, const Vec3& normal, const Vec3& view, Mask lanes) const {
    const Cube cube =
        locate(position - data_->origin + normal * settings_.normal_bias + view * settings_.view_bias, lanes);
    if (none(cube.found)) return {false, {}, {Vec3(1), 1}};
    Int masks;
    for (int lane = 0; lane < kLanes; ++lane)
        masks.set(lane, int(data_->probes[size_t(cube.low_probe[lane])].cube_masks & 0xff));
    const CornerWeights weights = leak_reduced_weights(settings_.leak_reduction, cube.t, masks);

    // Each lane blends its eight probes with a register across the coefficients; one transpose ends it.
    alignas(Float) std::array<std::array<float, kProbeFloats>, kLanes> blended;
    RowPointers rows;
    for (int lane = 0; lane < kLanes; ++lane) {
        const Probe* low = &data_->probes[size_t(cube.low_probe[lane])];
        std::array<Float, kProbeFloats / kLanes> sums{};
        for (int o = 0; o < 8; ++o) {
            const Float weight = weights[o][lane];
            for (size_t i = 0; i < sums.size(); ++i)
                sums[i] = fma(Float::load(as_row(low[corner_offset(o)]) + i * kLanes), weight, sums[i]);
        }
        std::memcpy(blended[lane].data(), sums.data(), sizeof(sums));
        rows[lane] = blended[lane].data();
    }
    std::array<Vec4, kProbeFloats / 4> lanes_of;
    for (size_t i = 0; i < lanes_of.size(); ++i) lanes_of[i] = load_rows(rows, 4 * int(i));
    ProbeBlend result{cube.found, {}, select(cube.found, lanes_of.back(), Vec4{Vec3(1), 1})};
    std::memcpy(static_cast<void*>(&result.sh), lanes_of.data(), sizeof(result.sh));
    if (data_->encoding == ProbeEncoding::kApv) result.sh = decode_apv(result.sh);
    return result;
}

}  // namespace tehon
