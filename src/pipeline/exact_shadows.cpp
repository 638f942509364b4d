#include "pipeline/exact_shadows.h"

#include "math/sobol.h"
#include "path/transmittance.h"

namespace tehon {

void find_exact_shadows(const LightTransport& world, const Light& light, int samples,
                        std::span<ShadowQuery> queries) {
    const bool has_disc = light.cap_height > 0;
    if (!has_disc) samples = 1;
    Interiors interiors(world);
    std::vector<Interior> inside;
    for (const ShadowQuery& query : queries) inside.push_back(interiors.around(query.position, query.lanes));
    std::vector<Ray> rays(queries.size());
    std::vector<Vec3> shares(queries.size()), sums(queries.size(), Vec3(0));
    for (int sample = 0; sample < samples; ++sample) {
        for (size_t i = 0; i < queries.size(); ++i) {
            const ShadowQuery& query = queries[i];
            rays[i] = query.ray_along(
                has_disc ? sample_sun(light, Sobol(query.stream, uint32_t(sample)).get_2d(0)).direction
                         : query.direction);
        }
        find_transmittance(world, interiors, rays, inside, RayKind::kDeterministic, true, shares);
        for (size_t i = 0; i < queries.size(); ++i) sums[i] += shares[i];
    }
    for (size_t i = 0; i < queries.size(); ++i) {
        const Float brightest = max_component(sums[i]);
        queries[i].visibility = select(queries[i].lanes, brightest / float(samples), 1);
        queries[i].tint = select(brightest > 0, sums[i] / brightest, Vec3(1));
    }
}

}  // namespace tehon
