// Samples baked probes as URP samples an Adaptive Probe Volume.
#pragma once

#include "probes/brick_index.h"
#include "probes/leak_reduction.h"

namespace tehon {

/// The probes round a point, blended and decoded.
struct ProbeBlend {
    Mask found;  ///< False outside every brick.
    ShOf<Float> sh;
    Vec4 occlusion;
};

class ProbeVolume {
public:
    ProbeVolume(std::shared_ptr<const ProbeData> data, const ProbeSettings& settings)
        : data_(std::move(data)), settings_(settings), index_(data_->bricks) {}

    /// `view` points toward the camera.
    ProbeBlend blend(const Vec3& position, const Vec3& normal, const Vec3& view, Mask lanes) const;

private:
    struct Cube {
        Mask found;
        Int low_probe;
        Vec3 t;
    };
    Cube locate(const Vec3& from_origin, Mask lanes) const;

    std::shared_ptr<const ProbeData> data_;
    ProbeSettings settings_;
    BrickIndex index_;
};

}  // namespace tehon
