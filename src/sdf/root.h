// The true surface of a field: the first change of sign along a ray, inside the bound.
#pragma once

#include <atomic>

#include "sdf/field.h"

namespace tehon {

/// Whatever might make the search wrong is counted, for the user to see.
struct RootTrouble {
    std::atomic<size_t> not_a_number = 0;
    std::atomic<size_t> exhausted = 0;
    std::atomic<size_t> steeper_than_allowed = 0;
};

struct Root {
    Float t;         ///< Infinite where there is none.
    Float on_bound;  ///< 1 where the bound cuts the solid, else 0.
};

/// Without `refine`, t is only known to within a step, which is all that a shadow ray needs.
void find_roots(const Field& field, std::span<const Ray> rays, bool refine, std::span<Root> roots,
                RootTrouble& trouble);

/// The outward normals at the roots that were found. Other lanes are left alone.
Vec3 root_normal(const Field& field, const Ray& ray, const Root& root);

/// How far from a root a ray must start to be clear of it.
Float root_clearance(const Field& field, const Vec3& position);

/// The steepest slope at all but a thousandth of many points in `box`. That thousandth may be jumps.
float sample_steepest_slope(const Field& field, const Box& box);

/// Where a field's slope is measured. `focus` is where a field with no bound matters most.
Box slope_region(const Field& field, const Vec3f& focus);

/// Fills in whichever of `wanted`'s numbers are 0.
RootSettings complete_root_settings(const Field& field, RootSettings wanted, const Vec3f& focus);

}  // namespace tehon
