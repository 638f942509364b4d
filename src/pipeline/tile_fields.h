// Draws distance fields into a tile. A march gives a fragment its depth, so that comes before its tests.
#pragma once

#include "pipeline/field_fragments.h"
#include "pipeline/fragment_shader.h"
#include "pipeline/interpolator.h"
#include "pipeline/tile_output.h"

namespace tehon {

class TileFields {
public:
    TileFields(Interpolator& interpolator, const TracedScene& traced, FragmentShader& shader,
               TileOutput& output)
        : interpolator_(interpolator), traced_(traced), shader_(shader), output_(output) {}

    /// Marches and tests. The fragments then wait until it is known which of them are seen.
    void find_visibility(const DrawRun& run) { march(run); }
    void shade_visible();
    void draw_in_order(const DrawRun& run);

private:
    void find_proxy_coverage(const DrawRun& run);
    void march(const DrawRun& run);
    void march(const DrawRun& run, std::span<Coverage> coverages);
    void shade(const std::function<void(const Fragment&, const Coverage&)>& write);

    Interpolator& interpolator_;
    const TracedScene& traced_;
    FragmentShader& shader_;
    TileOutput& output_;

    std::vector<Coverage> proxy_coverages_;
    std::vector<ProxyFragment> proxies_;
    std::vector<MarchedFragment> marched_;
    // The hits. There are as many fragments in use as there are coverages.
    std::vector<Fragment> fragments_;
    std::vector<Coverage> coverages_;
};

}  // namespace tehon
