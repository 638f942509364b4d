#include "path/interiors.h"

#include "math/rows.h"
#include "path/ray_walk.h"

namespace tehon {
namespace {

/// Meshes that are open are entered and never left. Solids inside so many are not told apart.
constexpr int kMostNestedSolids = 32;
/// In depths. A narrower sheet overhead is a skylight, and no water's surface.
constexpr float kLeastPondWidth = 2;

}  // namespace

void Interiors::clear() {
    nodes_.resize(1);
    last_.lanes = false;
}

int Interiors::link(Node solid, int outer) {
    solid.outer = outer;
    solid.depth = first_of(outer).depth + 1;
    nodes_.push_back(solid);
    return 2 * (int(nodes_.size()) - 1) + int(solid.volume < kInfinity);
}

int Interiors::with(int set, const Crossing& entry) {
    const Instance& instance = world_.scene.instances[size_t(entry.instance)];
    const Pbr& glass = *world_.scene.material_of(instance).as<Pbr>();
    return with(set, Node{glass.absorption, max(glass.ior, 1.f), entry.instance, 0, 0,
                          instance.solid_volume(entry.triangle)});
}

int Interiors::with(int set, const Node& solid) {
    const Node first = first_of(set);
    if (first.depth >= kMostNestedSolids) return set;
    const bool is_smallest =
        set == 0 || std::pair(solid.volume, -solid.instance) <= std::pair(first.volume, -first.instance);
    return is_smallest ? link(solid, set) : link(first, with(first.outer, solid));
}

int Interiors::without(int set, int node) {
    const Node first = first_of(set);
    return set == node ? first.outer : link(first, without(first.outer, node));
}

int Interiors::find_exit(int set, int instance) const {
    // One solid may be made of several instances.
    const std::vector<Instance>& instances = world_.scene.instances;
    int best = 0, best_likeness = 0;
    for (; set != 0; set = first_of(set).outer) {
        const int entered = first_of(set).instance;
        const int likeness =
            entered == instance                                                               ? 3
            : instances[size_t(entered)].material() == instances[size_t(instance)].material() ? 2
            : instances[size_t(entered)].object() == instances[size_t(instance)].object()     ? 1
                                                                                              : 0;
        if (likeness > best_likeness) std::tie(best, best_likeness) = std::pair(set, likeness);
    }
    return best;
}

Mask Interiors::is_solid(const Surface& surface) const {
    if (!world_.has_solids()) return false;
    return surface.valid & (gather(world_.is_solid.data(), keep(surface.valid, surface.instance)) != 0);
}

void Interiors::for_each_crossed(const Hit& hit, const Surface& surface, Mask lanes,
                                 const std::function<void(int, Crossings)>& visit) const {
    const Mask shared = lanes & surface.valid & (hit.coincident > 1);
    for_each_lane(lanes & is_solid(surface) & !shared, [&](int lane) {
        const Crossing only{hit.instance[lane], hit.triangle[lane], surface.front[lane]};
        visit(lane, {&only, 1});
    });
    for_each_lane(shared, [&](int lane) {
        std::vector<Crossing> solids;
        std::ranges::copy_if(hit.crossings_of(lane), std::back_inserter(solids),
                             [&](const Crossing& c) { return world_.is_solid[size_t(c.instance)] != 0; });
        if (!solids.empty()) visit(lane, solids);
    });
}

/// One solid is left before the next is entered. A back that is the way out of none comes last, so that the
/// two faces of a pane which coincide are passed in their order.
int Interiors::cross(int set, Crossings crossings) {
    uint64_t done = 0;
    for (int turn = 0; turn < 3; ++turn) {
        for (size_t i = 0; i < min<size_t>(crossings.size(), 64); ++i) {
            const Crossing& crossing = crossings[i];
            if ((done >> i & 1) != 0 || crossing.front != (turn == 1)) continue;
            const int exit = crossing.front ? 0 : find_exit(set, crossing.instance);
            if (turn == 0 && exit == 0) continue;
            done |= uint64_t{1} << i;
            set = crossing.front ? with(set, crossing) : without(set, exit != 0 ? exit : set);
        }
    }
    return set;
}

Boundary Interiors::boundary_at(Interior inside, const Hit& hit, const Surface& surface, Mask lanes) {
    Boundary boundary{inside, inside, {}};
    if (!world_.has_solids() || none(lanes)) return boundary;
    const std::vector<Instance>& instances = world_.scene.instances;
    Interface& interface = boundary.interface;
    for_each_crossed(hit, surface, lanes, [&](int lane, Crossings crossings) {
        const int instance = crossings[0].instance;
        const auto has = [&](bool front) {
            return std::ranges::any_of(crossings, [&](const Crossing& c) {
                return c.front == front &&
                       instances[size_t(c.instance)].material() == instances[size_t(instance)].material();
            });
        };
        const bool is_pane = has(true) && has(false) && find_exit(inside[lane], instance) == 0;
        // The back of an open mesh can be met from the air.
        const bool comes_out = inside[lane] == 0 && std::ranges::none_of(crossings, &Crossing::front);
        const int near = comes_out ? with(0, crossings[0]) : inside[lane], far = cross(near, crossings);
        const Node &before = first_of(near), &behind = first_of(far);
        const Mask only = Int::iota() == lane;
        boundary.near.set(lane, near);
        boundary.far.set(lane, far);
        interface.eta.set(lane, behind.ior / before.ior);
        if (is_pane) {
            interface.is_sheet |= only;
        } else if (before.instance == behind.instance) {
            interface.is_hidden |= only;
        }
    });
    interface.lanes = lanes & is_solid(surface);
    interface.is_hidden &= interface.lanes;
    interface.is_sheet &= interface.lanes;
    interface.lanes &= !interface.is_sheet;
    return boundary;
}

Interior Interiors::around(const Vec3& point, Mask lanes) {
    if (!world_.has_solids()) return 0;
    if (all((!lanes) | (last_.lanes & (point == last_.point)))) return keep(lanes, last_.inside);
    // A little off the vertical, so as to run along no wall.
    const Vec3 up = normalize(Vec3f(axes_of(world_.scene.convention).up) + Vec3f(0.0131f, 0.0173f, 0.0097f));
    const Span span = span_in_box(world_.solid_bounds, point, up).within({0, kInfinity});
    // A solid that is left without having been entered holds the point.
    Interior holding = 0, entered = 0;
    Mask is_covered = false;
    for (RayWalk walk(world_, Ray{point, up, 0, span.leave}.only(lanes & span.filled()),
                      RayKind::kDeterministic);
         walk.find_next(); walk.pass(true)) {
        const auto visit = [&](int lane, Crossings crossings) {
            for (const Crossing& crossing : crossings) {
                if (crossing.front) entered.set(lane, with(entered[lane], crossing));
            }
            for (const Crossing& crossing : crossings) {
                if (crossing.front) continue;
                const Instance& instance = world_.scene.instances[size_t(crossing.instance)];
                const float depth = length(lane_of(walk.surface.position - point, lane));
                if (const int exit = find_exit(entered[lane], crossing.instance)) {
                    entered.set(lane, without(entered[lane], exit));
                } else if (instance.solid_volume(crossing.triangle) < kInfinity ||
                           (!is_covered[lane] &&
                            kLeastPondWidth * depth < length(instance.bounds().size()))) {
                    holding.set(lane, with(holding[lane], crossing));
                }
            }
        };
        for_each_crossed(walk.hit, walk.surface, true, visit);
        is_covered |= walk.surface.valid & !is_solid(walk.surface);
    }
    // What was entered and seemed never to be left was left by an instance of another name.
    for_each_lane(entered != 0, [&](int lane) {
        for (int left = first_of(entered[lane]).depth; left > 0; --left)
            holding.set(lane, first_of(holding[lane]).outer);
    });
    last_ = {point, lanes, holding};
    return holding;
}

Vec3 Interiors::transmittance(Interior inside, Float distance) const {
    const Mask absorbs = (inside != 0) & (distance < kInfinity);
    if (none(absorbs)) return Vec3(1);
    return select(absorbs, exp(load_rows(rows_at(nodes_.data(), keep(absorbs, inside >> 1))).xyz * -distance),
                  Vec3(1));
}

void for_each_stretch_of_air(const LightTransport& world, const Ray& ray,
                             const std::function<void(const Ray&)>& visit) {
    if (!world.has_solids()) return visit(ray);
    Interiors interiors(world);
    Interior inside = interiors.around(ray.origin, ray.active());
    // Nothing past the last solid needs looking at.
    const Float last = span_in_box(world.solid_bounds, ray.origin, ray.direction).within({0, ray.far}).leave;
    Float start = 0;
    const auto visit_up_to = [&](Float end, Mask lanes) {
        const Ray stretch =
            Ray{ray.at(start), ray.direction, 0, end - start}.only(lanes & interiors.has_fog(inside));
        if (any(stretch.active())) visit(stretch);
    };
    for (RayWalk walk(world, Ray{ray.origin, ray.direction, 0, last}.only(ray.active()),
                      RayKind::kDeterministic);
         walk.find_next(); walk.pass(true)) {
        const Interior beyond = interiors.boundary_at(inside, walk.hit, walk.surface, true).far;
        const Float t = dot(walk.surface.position - ray.origin, ray.direction);
        const Mask changes = interiors.has_fog(beyond) ^ interiors.has_fog(inside);
        visit_up_to(t, changes);
        assign(changes, start, t);
        inside = beyond;
    }
    visit_up_to(ray.far, ray.active());
}

}  // namespace tehon
