#include "path/path_tracer.h"

#include "math/rows.h"
#include "path/medium_sampling.h"

namespace tehon {
namespace {

/// The Sobol dimensions of one bounce.
enum Dimension : uint32_t {
    kLight,
    kDirection,
    kLobeAndRoulette,
    kGlass,
    kFlight,
    kSpare,
    kLampInFog,
    kDimensionsPerBounce
};

/// A path lives on for sure while it carries this much, and by roulette after that.
constexpr float kRouletteThroughput = 0.25f;
/// Past this many bounces every path risks the roulette, so that even a closed white room ends.
constexpr int kLongPath = 1024;

/// True for NaN too, which must reach the film to be reported.
TEHON_INLINE Mask carries_light(const Vec3& radiance) { return !(radiance == Vec3(0)); }

}  // namespace

std::span<const PathRadiance> PathTracer::trace(std::span<const PathStart> starts,
                                                const PathOptions& options) {
    options_ = options;
    rays_.resize(starts.size());
    hits_.resize(starts.size());
    paths_.resize(starts.size());
    shares_.resize(starts.size());
    results_.assign(starts.size() * kLanes, {});
    connections_.resize(world_.suns.size() + 3);
    for (size_t i = 0; i < starts.size(); ++i) {
        const PathStart& start = starts[i];
        rays_[i] = start.ray;
        paths_[i] = {Vec3(1),   start.stream,     start.sample, Int::iota() + int(i) * kLanes, 0, 0, 0,
                     start.pdf, start.ray.origin, start.normal};
    }

    round_ = 0;
    for (size_t packets = starts.size(); packets > 0; ++round_) {
        const bool from_camera = round_ == 0 && options.from_camera;
        if (round_ == 0 && options.medium_only) {
            std::ranges::fill(hits_, Hit{.part = -1});
        } else {
            world_.tracer.intersect(std::span(rays_).first(packets),
                                    from_camera ? RayKind::kCamera : RayKind::kScattered, from_camera, hits_);
        }
        for (Connections& c : connections_) {
            c.rays.resize(starts.size());
            c.payloads.resize(starts.size());
            c.ray_packer = Packer<Ray>(c.rays);
            c.payload_packer = Packer<Connections::Payload>(c.payloads);
        }
        Packer<Ray> next_rays(rays_);
        Packer<Path> next_paths(paths_);
        for (size_t i = 0; i < packets; ++i) {
            if (!from_camera && i + 2 < packets) world_.surfaces.prefetch(hits_[i + 2], false);
            if (!from_camera && i + 1 < packets) world_.surfaces.prefetch(hits_[i + 1], true);
            const Mask lives = advance(rays_[i], hits_[i], paths_[i],
                                       kFirstPathDimension + uint32_t(round_) * kDimensionsPerBounce);
            next_rays.push(rays_[i], lives);
            next_paths.push(paths_[i], lives);
        }
        for (size_t i = 0; i < connections_.size(); ++i)
            resolve(connections_[i], from_camera && i < world_.suns.size());
        packets = packets_for(size_t(next_rays.size()));
        if (packets > 0)
            rays_[packets - 1] =
                rays_[packets - 1].only(lanes_below(next_rays.size() - int(packets - 1) * kLanes));
    }
    return results_;
}

/// Takes a packet of paths from their hits to their next rays. Returns the lanes that go on.
Mask PathTracer::advance(Ray& ray, const Hit& hit, Path& path, uint32_t dimension) {
    const Mask active = ray.active();
    const Sobol sobol(path.stream, path.sample);
    Surface surface;
    const Float distance = world_.surfaces.read_hit(ray, hit, surface);
    if (round_ == 0 && !options_.from_camera) {
        for_each_distinct(surface.material, surface.valid & !surface.front, [&](int index, Mask lanes) {
            if (!world_.scene.materials[size_t(index)].is_one_sided()) return;
            for_each_lane(lanes, [&](int lane) { results_[size_t(path.slot[lane])].back_face = 1; });
        });
    }

    if (world_.has_solids) {
        // Meeting the back of a solid also tells that the path was inside it, as one from a camera may be.
        const Mask leaving = surface.valid & !surface.front;
        const Vec4 left = load_rows(rows_at(world_.interiors.data(), keep(leaving, surface.material + 1)));
        const Vec3 absorption =
            select(left.w > 0, left.xyz,
                   load_rows(rows_at(world_.interiors.data(), keep(active, path.interior))).xyz);
        assign(surface.valid, path.throughput, path.throughput * exp(-absorption * distance));
    }
    Mask in_medium = false;
    Vec3 position = surface.ray_base;
    const bool ends_in_air = round_ == 0 && options_.medium_only;
    if (world_.scene.medium() != nullptr) {
        in_medium = cross_medium(ray, ends_in_air ? ray.far : distance, path, sobol, dimension, position);
        surface.valid &= !in_medium;
    }
    if (!ends_in_air) gather_sky(ray, path, active & !(surface.valid | in_medium));
    // Light that would scatter more often than the medium allows is lost.
    if (any(in_medium)) in_medium &= path.scatterings <= world_.scene.medium()->max_scatterings;
    gather_emission(hit, surface, path);

    const Mask may_bounce = path.bounces < options_.max_bounces;
    if (none((surface.valid | in_medium) & (may_bounce | Mask(world_.has_windows || world_.has_solids))))
        return false;
    const Bsdf bsdf(world_.pbr, surface, -ray.direction,
                    world_.pbr.empty() ? 0 : unit_float(sobol.get_bits(dimension + kGlass)));
    Vertex vertex{surface,      bsdf,     (surface.valid | in_medium) & may_bounce,
                  in_medium,    position, keep(!in_medium, bsdf.receiving_normal()),
                  ray.direction};
    sample_lights(vertex, path, sobol, dimension);
    // Passing clear glass is no bounce, so it is open even to a path that has had all of its own.
    vertex.lanes |= surface.valid & bsdf.is_clear();
    return scatter(vertex, ray, path, sobol, dimension);
}

/// Returns the lanes that scatter before `end`, and moves their position there.
Mask PathTracer::cross_medium(const Ray& ray, Float end, Path& path, const Sobol& sobol, uint32_t dimension,
                              Vec3& position) {
    const Medium& medium = *world_.scene.medium();
    const Mask may_scatter =
        ray.active() & (path.bounces < options_.max_bounces) & (path.scatterings < medium.max_scatterings);
    if (world_.has_lamps_in_fog && any(may_scatter)) {
        const auto [shadow, radiance] = sample_lamps_along(world_.scene, ray.only(may_scatter), end,
                                                           sobol.get_2d(dimension + kLampInFog));
        const Mask lanes = may_scatter & carries_light(radiance);
        connections_.back().ray_packer.push(shadow, lanes);
        connections_.back().payload_packer.push({path.throughput * radiance, path.slot, path.bounces + 1},
                                                lanes);
    }
    const Flight flight = sample_flight(medium, ray, end, path.throughput, sobol.get_2d(dimension + kFlight));
    const Mask scatters = ray.active() & flight.scatters;
    path.throughput *= flight.weight;
    path.scatterings += keep(scatters, Int(1));
    assign(scatters, position, ray.at(flight.distance));
    return scatters;
}

void PathTracer::gather_sky(const Ray& ray, const Path& path, Mask lanes) {
    if (none(lanes)) return;
    const Environment& environment = world_.scene.environment;
    if (environment.transparent && options_.from_camera && round_ == 0) {
        // What the medium took away stands in front of the background.
        for_each_lane(lanes, [&](int lane) {
            results_[size_t(path.slot[lane])].alpha = 1 - mean(lane_of(path.throughput, lane));
        });
        return;
    }
    Vec3 radiance = environment.color;
    if (environment.panorama) {
        const Vec2 uv = environment.uv_of(ray.direction);
        radiance = environment.radiance_at(uv) *
                   (world_.sky.is_useful() ? mis_weight(path.pdf, world_.sky.pdf(uv)) : 1);
    }
    if (!options_.sees_sky) radiance = Vec3(0);
    // Like a lamp, a sun is seen only by what it lights.
    for (const Light* sun : world_.suns) {
        if (sun->cap_height == 0) continue;
        const Float pdf = sun_pdf(*sun, ray.direction);
        radiance += keep(path.bounces > 0, Vec3(sun_weight(*sun)) * (pdf * mis_weight(path.pdf, pdf)));
    }
    add(path.throughput * radiance, path.slot, path.bounces, lanes);
}

void PathTracer::gather_emission(const Hit& hit, Surface& surface, const Path& path) {
    for_each_distinct(surface.material, surface.valid & Mask(world_.has_unlit), [&](int index, Mask lanes) {
        if (world_.scene.materials[size_t(index)].as<Unlit>() == nullptr) return;
        add(path.throughput * (surface.color + surface.emission), path.slot, path.bounces, lanes);
        surface.valid &= !lanes;
    });
    const Mask glows = surface.valid & carries_light(surface.emission);
    if (none(glows)) return;
    const Float light_pdf =
        world_.local.pdf(path.point, path.normal, hit, surface, glows & (path.pdf < kInfinity));
    add(path.throughput * surface.emission * mis_weight(path.pdf, light_pdf), path.slot, path.bounces, glows);
}

void PathTracer::sample_lights(const Vertex& vertex, const Path& path, const Sobol& sobol,
                               uint32_t dimension) {
    const Vec2 u = sobol.get_2d(dimension + kLight);
    const size_t suns = world_.suns.size();
    for (size_t i = 0; i < suns; ++i) connect(vertex, path, sample_sun(*world_.suns[i], u), connections_[i]);
    if (world_.sky.is_useful() && options_.sees_sky)
        connect(vertex, path, world_.sky.sample(u), connections_[suns]);
    if (!world_.local.empty()) {
        const Vec3 point =
            select(vertex.in_medium, vertex.position, vertex.surface.ray_origin(vertex.surface.face_normal));
        LightSample light = world_.local.sample(point, vertex.normal, vertex.lanes, u,
                                                sobol.get_bits(dimension + kSpare), false);
        // In the medium, lamps have been sampled along the whole ray already.
        if (world_.has_lamps_in_fog)
            assign(vertex.in_medium & (light.pdf == kInfinity), light.weight, Vec3(0));
        connect(vertex, path, light, connections_[suns + 1]);
    }
}

void PathTracer::connect(const Vertex& vertex, const Path& path, const LightSample& light,
                         Connections& connections) const {
    BsdfValue scattered = vertex.bsdf.evaluate(light.direction);
    Ray ray{vertex.surface.ray_origin(light.direction), light.direction, 0, light.distance};
    // The light was sampled from the near side, so from the far side the ray runs beside that line.
    const Mask through = (!vertex.in_medium) & (dot(light.direction, vertex.surface.face_normal) < 0) &
                         (light.distance < kInfinity);
    if (any(through & carries_light(scattered.value))) {
        const Vec3 offset =
            fma(light.direction, light.distance, vertex.surface.ray_origin(vertex.surface.face_normal)) -
            ray.origin;
        assign(through, ray.direction, normalize(offset));
        assign(through, ray.far, length(offset));
    }
    if (any(vertex.in_medium)) {
        const Float phase = world_.scene.medium()->phase(dot(vertex.ahead, light.direction));
        scattered = {select(vertex.in_medium, Vec3(phase), scattered.value),
                     select(vertex.in_medium, phase, scattered.pdf)};
        assign(vertex.in_medium, ray.origin, vertex.position);
    }
    Vec3 radiance = path.throughput * scattered.value * light.weight * mis_weight(light.pdf, scattered.pdf);
    if (world_.has_solids) {
        const Int beyond = keep(vertex.surface.front, vertex.surface.material + 1);
        const Vec3 absorption = load_rows(rows_at(world_.interiors.data(),
                                                  keep(vertex.lanes, select(through, beyond, path.interior))))
                                    .xyz;
        assign(light.distance < kInfinity, radiance, radiance * exp(-absorption * light.distance));
    }
    const Mask lanes = vertex.lanes & carries_light(scattered.value) & carries_light(light.weight);
    connections.ray_packer.push(ray, lanes);
    connections.payload_packer.push({radiance, path.slot, path.bounces + 1}, lanes);
}

void PathTracer::resolve(Connections& c, bool coherent) {
    const int count = c.ray_packer.size();
    const size_t packets = packets_for(size_t(count));
    if (packets == 0) return;
    c.rays[packets - 1] = c.rays[packets - 1].only(lanes_below(count - int(packets - 1) * kLanes));
    world_.transmittance(std::span(c.rays).first(packets), coherent, shares_);
    for (size_t i = 0; i < packets; ++i) {
        const auto& [radiance, slot, bounces] = c.payloads[i];
        add(radiance * shares_[i], slot, bounces, c.rays[i].active() & carries_light(shares_[i]));
    }
}

Mask PathTracer::scatter(const Vertex& vertex, Ray& ray, Path& path, const Sobol& sobol,
                         uint32_t dimension) const {
    const Surface& surface = vertex.surface;
    const Vec2 u = sobol.get_2d(dimension + kDirection);
    const Vec2 choices = world_.pbr.empty() ? Vec2{sobol.get_1d(dimension + kLobeAndRoulette), 0}
                                            : sobol.get_2d(dimension + kLobeAndRoulette);
    BsdfSample next = vertex.bsdf.sample(u, choices.y);
    const Mask through = (!vertex.in_medium) & (dot(next.direction, surface.face_normal) < 0);
    // Shadow rays pass windows too, so the last scattering still counts when a light is hit beyond one.
    const Mask passes = through & vertex.bsdf.is_window();
    assign(passes, next.direction, ray.direction);
    ray = {surface.ray_origin(next.direction), next.direction, 0, kInfinity};
    Vec3 point = surface.ray_origin(surface.face_normal);
    if (any(vertex.in_medium)) {
        const Medium& medium = *world_.scene.medium();
        assign(vertex.in_medium, ray.direction, sample_phase(medium, vertex.ahead, u));
        assign(vertex.in_medium, ray.origin, vertex.position);
        assign(vertex.in_medium, point, vertex.position);
        assign(vertex.in_medium, next.weight, Vec3(1));
        assign(vertex.in_medium, next.pdf, medium.phase(dot(vertex.ahead, ray.direction)));
    }
    assign(!passes, path.pdf, next.pdf);
    assign(!passes, path.point, point);
    assign(!passes, path.normal, vertex.normal);
    path.bounces += keep(!(through & vertex.bsdf.is_clear()), Int(1));
    if (world_.has_solids) {
        const Int material = keep(vertex.lanes & through, surface.material + 1);
        assign(load_rows(rows_at(world_.interiors.data(), material)).w > 0, path.interior,
               keep(surface.front, material));
    }

    path.throughput *= next.weight;
    const Float survival =
        min(max_component(path.throughput) * (1 / kRouletteThroughput), round_ < kLongPath ? 1 : 0.99f);
    path.throughput *= 1 / survival;
    return vertex.lanes & (choices.x < survival) & (path.bounces <= options_.max_bounces);
}

void PathTracer::add(const Vec3& radiance, Int slot, Int bounces, Mask lanes) {
    for_each_lane(lanes & carries_light(radiance), [&](int lane) {
        PathRadiance& result = results_[size_t(slot[lane])];
        (bounces[lane] <= 1 ? result.direct : result.indirect) += lane_of(radiance, lane);
    });
}

}  // namespace tehon
