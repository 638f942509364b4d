#include "sdf/root.h"

#include "math/packer.h"
#include "math/warps.h"
#include "sdf/march.h"

namespace tehon {
namespace {

constexpr int kMaxSteps = 100'000;
/// Stands in for the bound's diagonal when there is no bound.
constexpr float kUnboundedSize = 16;
/// With no bound, the longest step grows to this share of the distance travelled.
constexpr float kStepGrowth = 1.f / 32;

struct Search {
    Vec3 origin, direction;
    Float t;       ///< Where the field is being evaluated.
    Float before;  ///< The last place on the starting side.
    Float value_before;
    Float beyond;  ///< The first place known to be on the other side; infinite until then.
    Float end;
    Float side;   ///< 1 outside the solid and -1 inside.
    Float slope;  ///< The steepest allowed for, which grows if a steeper one is met.
    Int starts_on_bound, ends_on_bound;
    Int slot;
};

/// Positions are floats, so far from the origin they are coarser than the tolerance.
Float resolution(const Field& field, const Vec3& position) {
    return max(max_component(abs(position)) * 0x1p-21f, field.root.tolerance);
}

Span solid_span(const Field& field, const Ray& ray) {
    return field.is_bounded() ? field.span_in_bound(ray.origin, ray.direction)
                              : span_in_box(field.root.region, ray.origin, ray.direction);
}

/// Takes in the field's value at search.t. Returns the lanes that are done, with their answer in `root`.
Mask advance(const Field& field, bool first, bool refine, Float value, Search& s, Root& root) {
    const RootSettings& settings = field.root;
    const Mask solid = value <= 0;
    if (first) s.side = select(solid & (s.starts_on_bound == 0), Float(-1), 1);
    const Mask crossed = solid ^ (s.side < 0);
    assign(crossed, s.beyond, s.t);
    assign(!crossed, s.before, s.t);
    assign(!crossed, s.value_before, value);

    const Float tolerance = max(resolution(field, fma(s.direction, s.t, s.origin)), s.t * 0x1p-22f);
    const Mask bracketed = s.beyond < kInfinity;
    const Mask found = bracketed & (Mask(!refine) | (s.beyond - s.before <= tolerance));
    const Mask at_end = (!bracketed) & (s.t >= s.end);
    const Mask leaves_through_bound = at_end & (s.side < 0) & (s.ends_on_bound != 0);
    root = {select(found, 0.5f * (s.before + s.beyond), select(leaves_through_bound, s.end, kInfinity)),
            indicator((Mask(first) & found) | leaves_through_bound)};

    const Float longest =
        field.is_bounded() ? Float(settings.max_step) : max(s.t * kStepGrowth, settings.max_step);
    const Float step = max(min(abs(value) / s.slope, longest), tolerance);
    s.t = select(bracketed, 0.5f * (s.before + s.beyond), min(s.t + step, s.end));
    return found | at_end;
}

}  // namespace

void find_roots(const Field& field, std::span<const Ray> rays, bool refine, std::span<Root> roots,
                RootTrouble& trouble) {
    std::vector<Search> searches(rays.size());
    std::vector<DistanceRecord> records(rays.size());
    Packer<Search> starting(searches);
    for (size_t i = 0; i < rays.size(); ++i) {
        const Ray& ray = rays[i];
        roots[i] = {kInfinity, 0};
        const Span bound = solid_span(field, ray);
        const Span span = bound.within({ray.near, ray.far});
        starting.push({ray.origin, ray.direction, span.enter, span.enter, 0, kInfinity, span.leave, 1,
                       field.root.lipschitz, active_lanes(bound.enter > ray.near),
                       active_lanes(bound.leave < ray.far), Int::iota() + int(i) * kLanes},
                      span.filled());
    }
    int going = starting.size();
    size_t not_a_number = 0, too_steep = 0;
    for (int step = 0; step < kMaxSteps && going > 0; ++step) {
        const size_t packets = packets_for(size_t(going));
        for (size_t i = 0; i < packets; ++i) {
            const Search& s = searches[i];
            records[i] = field.query(fma(s.direction, s.t, s.origin), lanes_below(going - int(i) * kLanes));
        }
        field.distance.run(std::span(records).first(packets));

        Packer<Search> remaining(searches);
        for (size_t i = 0; i < packets; ++i) {
            Search s = searches[i];
            const Mask active = records[i].active != 0;
            const Float value = records[i].distance - field.root.level;
            not_a_number += size_t(count(active & !(abs(value) <= kInfinity)));
            // Over short steps the slope is all rounding. A jump would stall the search, so the raise is
            // limited.
            const Float seen = abs(value - s.value_before) / (s.t - s.before);
            const Mask steeper =
                active & (s.t - s.before > 64 * field.root.tolerance) & (seen > s.slope) & is_finite(seen);
            too_steep += size_t(count(steeper));
            assign(steeper, s.slope, min(1.25f * seen, 4 * field.root.lipschitz));

            Root root;
            const Mask done = active & advance(field, step == 0, refine, value, s, root);
            for_each_lane(done & (root.t < kInfinity), [&](int lane) {
                Root& answer = roots[size_t(s.slot[lane] / kLanes)];
                answer.t.set(s.slot[lane] % kLanes, root.t[lane]);
                answer.on_bound.set(s.slot[lane] % kLanes, root.on_bound[lane]);
            });
            remaining.push(s, active ^ done);
        }
        going = remaining.size();
    }
    if (not_a_number > 0) trouble.not_a_number += not_a_number;
    if (too_steep > 0) trouble.steeper_than_allowed += too_steep;
    if (going > 0) trouble.exhausted += size_t(going);
}

Vec3 root_normal(const Field& field, const Ray& ray, const Root& root) {
    NormalQuery query{(root.t < kInfinity) & (root.on_bound == 0), ray.at(root.t), -ray.direction};
    // Wide enough to rise above rounding; far out, where it does not, a wider differences takes over.
    const Float coarseness = resolution(field, query.position) * (1 / field.root.tolerance);
    const Mask wanted = query.active;
    for (int octaves = 0;
         any(query.active = wanted & (coarseness >= float(1 << octaves) - 0.5f)) && octaves <= 16;
         octaves += 4) {
        gradient_normals(field, Differences::kCentral, 8 * field.root.tolerance * float(1 << octaves),
                         std::span(&query, 1));
    }
    return any(root.on_bound != 0)
               ? select(root.on_bound != 0, field.bound_normal(query.position), query.normal)
               : query.normal;
}

Float root_clearance(const Field& field, const Vec3& position) { return 4 * resolution(field, position); }

float sample_steepest_slope(const Field& field, const Box& box) {
    constexpr int kPoints = 4096;
    const float reach = length(box.size()) * 1e-3f;
    std::vector<float> slopes;
    for (int first = 0; first < kPoints; first += kLanes) {
        const Sobol sobol(0U, bits_as<UInt>(Int::iota() + first));
        const Vec2 u = sobol.get_2d(0);
        const Vec3 point = Vec3(u.x, u.y, sobol.get_1d(1)) * box.size() + box.low;
        std::array<DistanceRecord, 4> records;
        const auto taps = std::array{Vec3f(reach, 0, 0), Vec3f(0, reach, 0), Vec3f(0, 0, reach), Vec3f(0)};
        for (size_t i = 0; i < taps.size(); ++i) records[i] = field.query(point + taps[i], true);
        field.distance.run(std::span<DistanceRecord>(records));
        const Float slope = length(Vec3(records[0].distance, records[1].distance, records[2].distance) -
                                   Vec3(records[3].distance)) /
                            reach;
        for_each_lane(is_finite(slope), [&](int lane) { slopes.push_back(slope[lane]); });
    }
    if (slopes.empty()) return 1;
    std::ranges::sort(slopes);
    // A jump looks as steep as the differences is short, and is left to the limit on steps.
    const auto smooth_end = std::ranges::upper_bound(slopes, 16 * max(slopes[slopes.size() * 9 / 10], 0.5f));
    return *(smooth_end - 1 - (smooth_end - slopes.begin()) / 1000);
}

Box slope_region(const Field& field, const Vec3f& focus) {
    return field.is_bounded() ? field.world_box()
                              : Box{focus - Vec3f(kUnboundedSize / 2), focus + Vec3f(kUnboundedSize / 2)};
}

RootSettings complete_root_settings(const Field& field, RootSettings wanted, const Vec3f& focus) {
    const Box box = slope_region(field, focus);
    const float size = field.is_bounded() ? length(box.size()) : kUnboundedSize;
    if (field.is_bounded()) wanted.region = box;
    if (wanted.region.empty())
        wanted.region = {focus - Vec3f(field.march.max_distance), focus + Vec3f(field.march.max_distance)};
    if (wanted.tolerance == 0) wanted.tolerance = 1e-5f * size;
    if (wanted.max_step == 0) wanted.max_step = size / 64;
    if (wanted.lipschitz == 0) wanted.lipschitz = 1.25f * max(sample_steepest_slope(field, box), 0.1f);
    return wanted;
}

}  // namespace tehon
