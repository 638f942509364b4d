#include "shadows/shadow_rays.h"

#include "math/warps.h"

namespace tehon {
namespace {

constexpr size_t kBatch = 32;

/// Adds 1 to the visibility where the ray along `direction_of(query)` gets through.
template <class Direction>
void add_visibility(const Tracer& tracer, std::span<ShadowQuery> queries, Direction&& direction_of) {
    std::array<Ray, kBatch> rays;
    std::array<Mask, kBatch> blocked;
    for (size_t first = 0; first < queries.size(); first += kBatch) {
        const std::span<ShadowQuery> batch = queries.subspan(first, min(kBatch, queries.size() - first));
        for (size_t i = 0; i < batch.size(); ++i) {
            // A lamp that lies on a surface is not hidden by it.
            rays[i] =
                Ray{batch[i].position, direction_of(batch[i]), 0, batch[i].distance * (1 - 0x1p-16f)}.only(
                    batch[i].lanes);
        }
        tracer.occluded(std::span(rays).first(batch.size()), RayKind::kShaderShadow, true, blocked);
        for (size_t i = 0; i < batch.size(); ++i) batch[i].visibility += indicator(!blocked[i]);
    }
}

}  // namespace

void trace_shadows(const Tracer& tracer, std::span<ShadowQuery> queries) {
    for (ShadowQuery& query : queries) query.visibility = 0;
    add_visibility(tracer, queries, [](const ShadowQuery& query) { return query.direction; });
}

void integrate_shadows(const Tracer& tracer, const Light& sun, int samples, std::span<ShadowQuery> queries) {
    const Frame frame = Frame::around(-sun.direction);
    for (ShadowQuery& query : queries) query.visibility = 0;
    for (int sample = 0; sample < samples; ++sample) {
        add_visibility(tracer, queries, [&](const ShadowQuery& query) {
            return frame.to_world(
                sample_cap(sun.cap_height, Sobol(query.stream, uint32_t(sample)).get_2d(0)));
        });
    }
    for (ShadowQuery& query : queries) query.visibility = query.visibility / float(samples);
}

}  // namespace tehon
