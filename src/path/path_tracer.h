// An unbiased path tracer. A wave of paths takes each bounce together, and is packed tight after it.
#pragma once

#include "math/packer.h"
#include "path/light_transport.h"
#include "surface/bsdf.h"

namespace tehon {

/// Sobol dimensions below this are the caller's: the pixel, the lens, a probe's direction.
inline constexpr uint32_t kFirstPathDimension = 4;

/// A wave of about this many packets keeps lanes full and stays in the second-level cache.
inline constexpr size_t kWavePackets = 1024 / kLanes;

struct PathStart {
    Ray ray;
    UInt stream, sample;
    /// If the caller samples lights too: the pdf of this direction, and the normal that it gave them.
    Float pdf = kInfinity;
    Vec3 normal{0};
};

struct PathRadiance {
    Vec3f direct{0};  ///< From emitters, seen as they are or after one scattering.
    float alpha = 1;
    Vec3f indirect{0};
    float back_face = 0;  ///< 1 if the first thing met was the back of a one-sided surface.

    Vec3f total() const { return direct + indirect; }
};

struct PathOptions {
    bool from_camera = true;
    int max_bounces = kUnlimitedBounces;
    bool sees_sky = true;
    /// Only the light that the medium scatters into the first ray, up to its far end.
    bool medium_only = false;
};

/// One for each thread.
class PathTracer {
public:
    explicit PathTracer(const LightTransport& transport) : world_(transport) {}

    /// One result for each lane of each packet, valid until the next call.
    std::span<const PathRadiance> trace(std::span<const PathStart> starts, const PathOptions& options);

private:
    struct Path {
        Vec3 throughput;
        UInt stream, sample;
        Int slot;
        Int bounces;
        Int scatterings;  ///< Those of the bounces that were in the medium.
        Int interior;     ///< Into LightTransport::interiors.
        // Of the last scattering, for weighing a light that is hit against having sampled it from there.
        Float pdf;
        Vec3 point, normal;
    };

    /// Where a packet of paths scatters: on a surface or in the medium.
    struct Vertex {
        const Surface& surface;
        const Bsdf& bsdf;
        Mask lanes, in_medium;
        Vec3 position, normal, ahead;
    };

    /// Shadow rays toward one kind of light, and what each brings if it gets through.
    struct Connections {
        struct Payload {
            Vec3 radiance;
            Int slot, bounces;
        };
        std::vector<Ray> rays;
        std::vector<Payload> payloads;
        Packer<Ray> ray_packer{{}};
        Packer<Payload> payload_packer{{}};
    };

    Mask advance(Ray& ray, const Hit& hit, Path& path, uint32_t dimension);
    Mask cross_medium(const Ray& ray, Float end, Path& path, const Sobol& sobol, uint32_t dimension,
                      Vec3& position);
    void gather_sky(const Ray& ray, const Path& path, Mask lanes);
    void gather_emission(const Hit& hit, Surface& surface, const Path& path);
    void sample_lights(const Vertex& vertex, const Path& path, const Sobol& sobol, uint32_t dimension);
    void connect(const Vertex& vertex, const Path& path, const LightSample& light,
                 Connections& connections) const;
    void resolve(Connections& connections, bool coherent);
    Mask scatter(const Vertex& vertex, Ray& ray, Path& path, const Sobol& sobol, uint32_t dimension) const;
    void add(const Vec3& radiance, Int slot, Int bounces, Mask lanes);

    const LightTransport& world_;
    PathOptions options_;
    int round_ = 0;
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    std::vector<Path> paths_;
    std::vector<Connections>
        connections_;  ///< For each sun, then the sky, the local lights, and lamps in fog.
    std::vector<Vec3> shares_;
    std::vector<PathRadiance> results_;
};

}  // namespace tehon
