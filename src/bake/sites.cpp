#include "bake/sites.h"

#include "probes/brick_index.h"
#include "probes/leak_reduction.h"

namespace tehon {
namespace {

/// A weighted mean of sites' values.
class Mixture {
public:
    void add(const Site& site, float weight) { instances_.emplace_back(site, weight); }

    /// Returns false, and leaves the site alone, if nothing was added.
    bool pour_into(Site& site) const {
        float total = 0;
        for (const auto& [instance, weight] : instances_) total += weight;
        if (total == 0) return false;
        site.probe = {.occlusion = {}};
        site.sky = {};
        std::ranges::fill(site.custom, Vec4f{});
        for (const auto& [instance, weight] : instances_) {
            for (size_t i = 0; i < kShTerms; ++i) site.probe.sh[i] += instance.probe.sh[i] * (weight / total);
            for (size_t i = 0; i < 4; ++i)
                site.probe.occlusion[i] += instance.probe.occlusion[i] * (weight / total);
            site.sky = site.sky + instance.sky * (weight / total);
            for (size_t i = 0; i < site.custom.size(); ++i)
                site.custom[i] = site.custom[i] + instance.custom[i] * (weight / total);
        }
        return true;
    }

private:
    std::vector<std::pair<Site, float>> instances_;
};

/// Of the finest bricks that touch a grid point.
int coarsest_brick_at(const BrickIndex& index, const std::vector<Brick>& bricks, const Vector3<int>& p) {
    int coarsest = -1;
    for (int o = 0; o < 8; ++o) {
        const int found = index.find(
            {(p.x + 2 + (o & 1)) / 3 - 1, (p.y + 2 + (o >> 1 & 1)) / 3 - 1, (p.z + 2 + (o >> 2)) / 3 - 1});
        if (found >= 0 && (coarsest < 0 || bricks[size_t(found)].level > bricks[size_t(coarsest)].level))
            coarsest = found;
    }
    return coarsest;
}

}  // namespace

Sites::Sites(const ProbeData& data, size_t custom_values) : bricks_(data.bricks) {
    for (const Brick& brick : data.bricks) {
        for (int probe = 0; probe < kBrickProbes; ++probe) {
            const Vector3<int> p = brick.grid_point(probe);
            const auto [entry, is_new] = by_grid_point_.try_emplace({p.x, p.y, p.z}, int(all.size()));
            if (is_new)
                all.push_back(
                    {p, brick.scale(), data.position_of(p), {}, {}, 0, std::vector<Vec4f>(custom_values)});
            all[size_t(entry->second)].scale = brick.scale();
            site_of_probe_.push_back(entry->second);
        }
    }
}

void Sites::repair_seams() {
    const BrickIndex index(bricks_);
    // Coarser bricks' sites come first, so a blend never reads a site that is yet to be repaired.
    for (Site& site : all) {
        const auto brick = size_t(coarsest_brick_at(index, bricks_, site.grid_point));
        if (bricks_[brick].scale() <= site.scale) continue;
        const Vec3f g = Vec3f(site.grid_point - bricks_[brick].grid_point(0)) / float(bricks_[brick].scale());
        const Vec3f low(min(floor(g.x), 2.f), min(floor(g.y), 2.f), min(floor(g.z), 2.f));
        const CornerWeights weights = trilinear_weights(g - low);
        Mixture mixture;
        for (int o = 0; o < 8; ++o) {
            const Site& corner =
                of_probe(brick * kBrickProbes + size_t(dot(low, Vec3f(1, 4, 16))) + size_t(corner_offset(o)));
            if (corner.is_usable()) mixture.add(corner, weights[o][0]);
        }
        if (mixture.pour_into(site)) site.back_faces = min(site.back_faces, kMostBackFaces);
    }
}

void Sites::dilate() {
    constexpr float kInsideGeometry = 0.25f;
    std::vector<Site> refilled = all;
    for (Site& site : refilled) {
        if (site.back_faces <= kInsideGeometry) continue;
        Mixture mixture;
        for (int i = 0; i < 27; ++i) {
            const Vector3<int> step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1),
                p = site.grid_point + step * site.scale;
            const auto found = by_grid_point_.find({p.x, p.y, p.z});
            if (found != by_grid_point_.end() && all[size_t(found->second)].back_faces <= kInsideGeometry)
                mixture.add(all[size_t(found->second)], 1 / dot(Vec3f(step), Vec3f(step)));
        }
        // It can now fill others, but stays unusable.
        if (mixture.pour_into(site)) site.back_faces = kInsideGeometry;
    }
    all = std::move(refilled);
}

}  // namespace tehon
