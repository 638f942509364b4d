#include "sdf/march.h"

#include "base/cost.h"

namespace tehon {
namespace {

/// Packets that go through the kernel together. This many fit the first-level cache.
constexpr size_t kBatch = 256 / kLanes;

/// A packet that still has lanes on the way.
struct Walker {
    March* march;
    Mask going;
    Float factor;
};

void finish(Walker& walker, int step, Mask hit, Mask too_far, Mask outside) {
    const Mask ended = walker.going & (hit | too_far | outside);
    if (none(ended)) return;
    March& m = *walker.march;
    const Int missed = select(too_far, Int(int(MarchEnding::kTooFar)), int(MarchEnding::kLeftBound));
    assign(ended, m.ending, select(hit, Int(int(MarchEnding::kHit)), missed));
    assign(ended, m.loop, step);
    walker.going = walker.going ^ ended;
}

/// uRaymarching moves first and tests afterwards, so even the last step is taken, backwards if need be.
TEHON_INLINE void step_then_test(const Field& field, float min_distance, int step, Float distance,
                                 Walker& walker) {
    March& m = *walker.march;
    const Float h = walker.factor * distance;
    assign(walker.going, m.last_step, h);
    m.travelled += keep(walker.going, h);
    m.position = fma(m.direction, keep(walker.going, h), m.position);
    finish(walker, step, h<min_distance, m.travelled> m.limit, !field.inside(m.position));
}

/// Shadertoy's custom is to test first, and to measure every position from the start.
TEHON_INLINE void test_then_step(const Field& field, float min_distance, int step, Float distance,
                                 Walker& walker) {
    March& m = *walker.march;
    const Float h = walker.factor * distance;
    const Mask hit = h < min_distance;
    assign(walker.going, m.last_step, h);
    m.travelled += keep(walker.going & !hit, h);
    m.position = fma(m.direction, m.travelled, m.start);
    finish(walker, step, hit, m.travelled > m.limit, !field.inside(m.position));
}

template <auto kAdvance>
void march_batch(const Field& field, const MarchBudget& budget, std::span<March* const> marches) {
    std::array<Walker, kBatch> walkers;
    std::array<DistanceRecord, kBatch> records;
    size_t going = 0;
    for (March* each_march : marches) {
        March& m = *each_march;
        m.position = m.start;
        m.last_step = 0;
        m.loop = keep(m.active, Int(budget.loop));
        m.ending = keep(m.active, Int(int(MarchEnding::kRanOut)));
        if (none(m.active)) continue;
        walkers[going] = {&m, m.active, field.step_factor(m.direction)};
        records[going++] = field.query(m.position, m.active);
    }
    for (int step = 0; step < budget.loop && going > 0; ++step) {
        field.distance.run(std::span(records).first(going));
        const size_t evaluated = std::exchange(going, 0);
        for (size_t i = 0; i < evaluated; ++i) {
            Walker walker = walkers[i];
            kAdvance(field, budget.min_distance, step, records[i].distance, walker);
            walkers[going] = walker;
            records[going] = field.query(walker.march->position, walker.going);
            going += any(walker.going) ? 1 : 0;
        }
    }
    Int evaluations = 0;
    for (March* m : marches) {
        evaluations += keep(m->active, min(m->loop + 1, budget.loop));
        m->hit = (m->ending == int(MarchEnding::kHit)) |
                 (Mask(field.march.exhausted_is_hit) & (m->ending == int(MarchEnding::kRanOut)));
    }
    add_cost(Cost::kFieldEvaluations, uint64_t(hn::GetLane(hn::SumOfLanes(Int::Tag(), evaluations.raw))));
}

std::span<const Vec3f> taps_of(Differences differences) {
    static constexpr Vec3f kForward[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    static constexpr Vec3f kTetrahedron[] = {{1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {1, 1, 1}};
    static constexpr Vec3f kCentral[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    if (differences == Differences::kCentral) return kCentral;
    return differences == Differences::kForward ? kForward : kTetrahedron;
}

}  // namespace

void march(const Field& field, const MarchBudget& budget, std::span<March> marches) {
    std::vector<March*> pointers;
    pointers.reserve(marches.size());
    for (March& m : marches) pointers.push_back(&m);
    march(field, budget, pointers);
}

void march(const Field& field, const MarchBudget& budget, std::span<March* const> marches) {
    for (size_t first = 0; first < marches.size(); first += kBatch) {
        const std::span<March* const> batch = marches.subspan(first, min(kBatch, marches.size() - first));
        if (field.march.style == MarchStyle::kShadertoy) {
            march_batch<test_then_step>(field, budget, batch);
        } else {
            march_batch<step_then_test>(field, budget, batch);
        }
    }
}

void gradient_normals(const Field& field, Differences differences, float delta,
                      std::span<NormalQuery> queries) {
    const std::span<const Vec3f> taps = taps_of(differences);
    for (NormalQuery& query : queries) {
        if (none(query.active)) continue;
        std::array<DistanceRecord, 6> records;
        for (size_t i = 0; i < taps.size(); ++i)
            records[i] = field.query(query.position + taps[i] * delta, query.active);
        field.distance.run(std::span(records).first(taps.size()));
        add_cost(Cost::kFieldEvaluations, taps.size() * size_t(count(query.active)));
        const Float base = differences == Differences::kForward ? records[3].distance : 0;
        Vec3 slope(0);
        for (size_t i = 0; i < taps.size(); ++i) slope += Vec3(taps[i]) * (records[i].distance - base);
        assign(query.active, query.normal, normalize_or(slope, query.normal));
    }
}

void marched_normals(const Field& field, std::span<NormalQuery> queries) {
    const Differences differences =
        field.march.style == MarchStyle::kShadertoy ? Differences::kTetrahedron : Differences::kForward;
    gradient_normals(field, differences, field.march.normal_delta, queries);
}

void march_shadows(const Field& field, std::span<const Ray> rays, std::span<Mask> blocked) {
    if (field.march.proxy_casts_shadow) {
        for (size_t i = 0; i < rays.size(); ++i)
            blocked[i] |= field.span_in_proxy(rays[i].origin, rays[i].direction)
                              .within({rays[i].near, rays[i].far})
                              .filled();
        return;
    }
    std::array<March, kBatch> marches;
    for (size_t first = 0; first < rays.size(); first += kBatch) {
        const size_t count = min(kBatch, rays.size() - first);
        for (size_t i = 0; i < count; ++i) {
            const Ray& ray = rays[first + i];
            const Span span = field.span_in_bound(ray.origin, ray.direction).within({ray.near, ray.far});
            March& m = marches[i];
            m.active = span.filled() & !blocked[first + i];
            m.start = ray.at(span.enter);
            m.direction = ray.direction;
            m.travelled = 0;
            m.limit = min(ray.far - span.enter, field.march.max_distance);
        }
        march(field, field.march.shadow, std::span(marches).first(count));
        for (size_t i = 0; i < count; ++i) blocked[first + i] |= marches[i].hit;
    }
}

}  // namespace tehon
