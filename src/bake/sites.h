// The grid points of a bake. Bricks share them along their faces, and each is baked once.
#pragma once

#include <map>

#include "scene/probe_data.h"

namespace tehon {

/// A probe is usable if no more than this share of its rays meet a back face.
inline constexpr float kMostBackFaces = 0.05f;

struct Site {
    Vector3<int> grid_point;
    int scale;  ///< Of the finest brick that holds it.
    Vec3f capture_point;
    Probe probe;
    Vec4f sky{};
    float back_faces = 0;
    std::vector<Vec4f> custom;

    bool is_usable() const { return back_faces <= kMostBackFaces; }
};

class Sites {
public:
    /// `data` needs only its bricks.
    Sites(const ProbeData& data, size_t custom_values);

    /// Where a fine brick meets a coarser one, its probes take the coarser one's blend, so that light is
    /// continuous.
    void repair_seams();
    /// Refills probes that lie inside geometry from their neighbours, the nearer counting for more.
    void dilate();

    const Site& of_probe(size_t probe) const { return all[size_t(site_of_probe_[probe])]; }

    std::vector<Site> all;

private:
    const std::vector<Brick>& bricks_;
    std::vector<int> site_of_probe_;
    std::map<std::array<int, 3>, int> by_grid_point_;
};

}  // namespace tehon
