// Bakes a probe volume with the path tracer.
#pragma once

#include "bake/sites.h"
#include "base/task.h"
#include "path/light_transport.h"

namespace tehon {
/// The scene's volume with its bricks placed, and no probes yet.
ProbeData lay_out_probes(const Scene& scene);

/// Sites are captured one by one, and can be saved or shared out. What follows needs no scene.
class ProbeBake {
public:
    ProbeBake(ProbeData layout, const BakeSettings& settings, size_t custom_values, TaskStore& store,
              Shard shard);

    void capture(const LightTransport& world, const ProgressCallback& progress);
    /// Each probe's mean light, or black: a square of 8 by 8 pixels for each brick.
    Image so_far() const;
    ProbeData finish() const;

private:
    ProbeData layout_;
    BakeSettings settings_;
    Sites sites_;
    Task task_;
};
}  // namespace tehon
