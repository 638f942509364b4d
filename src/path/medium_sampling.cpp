#include "path/medium_sampling.h"

namespace tehon {

Flight sample_flight(const Medium& medium, const Ray& ray, Float end, const Vec3& throughput, Vec2 u) {
    const Span span = medium.span(ray.origin, ray.direction, end);
    const Float length = max(span.leave - span.enter, 0);
    const Vec3 chances = throughput * (1 / (throughput.x + throughput.y + throughput.z));
    const Vec3 scattering = medium.scattering;
    // Absorption only weighs the path, so a medium that does nothing else adds no noise.
    const Float rate = select(u.x < chances.x, scattering.x,
                              select(u.x < chances.x + chances.y, scattering.y, scattering.z));
    const Float free_path = -log(1 - u.y) / rate;
    const Mask scatters = free_path < length;
    const Float travelled = select(scatters, free_path, length);
    const Vec3 density = exp(-scattering * travelled) * select(scatters, scattering, Vec3(1));
    return {scatters, span.enter + travelled,
            density * exp(Vec3(-medium.absorption) * travelled) * (1 / max(dot(chances, density), 1e-37f))};
}

Vec3 sample_phase(const Medium& medium, const Vec3& ahead, Vec2 u) {
    const Float even = fma(u.x, 2, -1);
    Float cosine;
    if (medium.phase_function == Phase::kRayleigh) {
        // Cardano's root of cosine^3 + 3 cosine = 4 even.
        const Float root = pow(2 * even + sqrt(4 * even * even + 1), 1.f / 3);
        cosine = root - 1 / root;
    } else {
        // The textbook inverse, multiplied out so that it holds at g = 0.
        const float g = medium.anisotropy;
        const Float bent = (even + g) / fma(even, g, 1);
        cosine = bent + 0.5f * g * (1 - bent * bent);
    }
    const Float sine = safe_sqrt(1 - cosine * cosine);
    return Frame::around(ahead).to_world({sine * cos(2 * kPi * u.y), sine * sin(2 * kPi * u.y), cosine});
}

}  // namespace tehon
