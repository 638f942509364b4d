#include "pipeline/probe_diagnosis.h"

#include "providers/traced_light.h"

namespace tehon {
namespace {

void log_weights(const TracedScene& traced, const BakedLight& baked, const ProbeQuery& query,
                 Fragment& fragment) {
    const Surface& s = fragment.surface;
    const ProbeCube cube = baked.locate(query);
    Float invalid = 0, unseen = 0;
    for (int o = 0; o < 8 && any(cube.found); ++o) {
        const Float weight = keep(cube.found, cube.weights[o]);
        invalid += keep((cube.usable & (1 << o)) == 0, weight);
        if (traced.scene.render.inspects)
            fragment.log.write(fmt::format("probe_weight_{}", o), weight, s.valid);
        if (!traced.scene.render.wants(Aov::kLeak)) continue;
        const Vec3 origin = s.ray_origin(s.face_normal),
                   offset = baked.volume->corner_position(cube, o) - origin;
        const Ray ray = Ray{origin, normalize_or(offset, s.face_normal), 0,
                            length(offset) * (1 - 0x1p-10f) - 2 * s.clearance}
                            .only(s.valid & (weight > 0));
        Mask blocked;
        traced.tracer->occluded({&ray, 1}, RayKind::kScattered, false, {&blocked, 1});
        unseen += keep(blocked, weight);
    }
    fragment.log.write("brick_level", to_float(cube.level), s.valid);
    fragment.log.write("invalid_weight", invalid, s.valid);
    if (traced.scene.render.wants(Aov::kLeak)) fragment.log.write("leak", unseen, s.valid);
}

/// The three add up to the probes' irradiance less the true one. They go from the truth, to a probe baked
/// at the very point, to the unquantised volume, to the volume as it is stored.
void log_errors(const TracedScene& traced, const BakedLight& baked, const ProbeQuery& query,
                Fragment& fragment) {
    const Surface& s = fragment.surface;
    const auto at_normal = sh_polynomials(s.normal);
    Vec3 truth(0), own_probe(0);
    gather_light(traced, fragment, Vec3(0), [&](const Vec3& direction, const Vec3& light) {
        const auto polynomials = sh_polynomials(direction);
        Float lobe = 0;
        for (int i = 0; i < term_count(traced.scene.probes.bands); ++i)
            lobe += polynomials[i] * at_normal[i] * kShFactors[i];
        truth += light * (max(dot(s.normal, direction), 0) * kInvPi);
        own_probe += light * lobe;
    });
    const Vec3 stored = baked.sample_probes(query).irradiance;
    const Vec3 unquantized =
        baked.unquantized_volume ? baked.sample_probes(query, &*baked.unquantized_volume).irradiance : stored;
    fragment.log.write("truncation_error", own_probe - truth, s.valid);
    fragment.log.write("interpolation_error", unquantized - own_probe, s.valid);
    fragment.log.write("quantization_error", stored - unquantized, s.valid);
}

}  // namespace

void diagnose_probes(const TracedScene& traced, const BakedLight& baked, Fragment& fragment) {
    const Surface& s = fragment.surface;
    if (none(s.valid)) return;
    const ProbeQuery query = ProbeQuery::at(fragment, s.normal);
    if (baked.volume) log_weights(traced, baked, query, fragment);
    if (traced.scene.render.splits_probe_error()) log_errors(traced, baked, query, fragment);
}

}  // namespace tehon
