// Which solids of glass a ray is in. Where several hold a point, it belongs to the smallest, so that
// ice floats in water, and water may be modelled a little into the wall of its glass (after Schmidt and
// Budge 2002, "Simple nested dielectrics in ray traced images", with volume for their priority).
#pragma once

#include "path/light_transport.h"
#include "surface/bsdf.h"

namespace tehon {

/// The number of a set of solids. 0 is the open air.
using Interior = Int;

struct Boundary {
    Interior near, far;
    Interface interface;
};

/// One for each thread.
class Interiors {
public:
    explicit Interiors(const LightTransport& world) : world_(world) {}

    /// Every number that has been given out is void afterwards.
    void clear();

    /// Looks straight up. An open sheet, such as a pond's surface, holds what lies close under it.
    Interior around(const Vec3& point, Mask lanes);
    /// What lies before and behind the hits of `lanes`, for a ray that was in `inside`.
    Boundary boundary_at(Interior inside, const Hit& hit, const Surface& surface, Mask lanes);
    /// The share of light that the solids let travel so far. Light from the sky is not dimmed, since it
    /// can reach an interior only through a mesh that is open.
    Vec3 transmittance(Interior inside, Float distance) const;
    /// A closed solid displaces it. An open sheet bounds no place, so it does not.
    Mask has_fog(Interior inside) const { return (inside & 1) == 0; }
    Mask is_solid(const Surface& surface) const;

private:
    /// A set is a list from its smallest solid outward, whose tail is another set.
    struct Node {
        Vec3f absorption{0};
        float ior = 1;
        int instance = -1, outer = 0, depth = 0;
        float volume = kInfinity;
    };
    using Crossings = std::span<const Crossing>;

    void for_each_crossed(const Hit& hit, const Surface& surface, Mask lanes,
                          const std::function<void(int lane, Crossings)>& visit) const;
    /// A set's number is twice its first node's index, and odd if it has a closed solid.
    const Node& first_of(int set) const { return nodes_[size_t(set / 2)]; }
    int with(int set, const Crossing& entry);
    int with(int set, const Node& solid);
    int without(int set, int node);
    /// The node of the solid that a back of this instance is the way out of; 0 if there is none.
    int find_exit(int set, int instance) const;
    int link(Node solid, int outer);
    int cross(int set, Crossings crossings);

    const LightTransport& world_;
    std::vector<Node> nodes_{Node{}};
    /// Many samples start from the same points.
    struct Answer {
        Vec3 point;
        Mask lanes = false;
        Interior inside;
    } last_;
};

/// Calls `visit` for each stretch of the ray, from its origin to its far end, that is in the open air. Each
/// is a ray of its own, and they come in order.
void for_each_stretch_of_air(const LightTransport& world, const Ray& ray,
                             const std::function<void(const Ray&)>& visit);

}  // namespace tehon
