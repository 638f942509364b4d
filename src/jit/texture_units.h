// The textures and samplers that a kernel has been given, and its reads of them.
#pragma once

#include <optional>

#include "base/cache.h"
#include "jit/compiler.h"

namespace tehon {

struct SampledTexture {
    std::shared_ptr<const Texture> texture;
    Sampler sampler;
};

/// Unity's inline sampler states: a name that holds a filter and a wrap, such as `sampler_LinearClamp` or
/// `my_point_repeatU_clampV_sampler`. Gives nothing for another name.
std::optional<Sampler> inline_sampler(std::string_view name);

class TextureUnits {
public:
    /// Each gives the TextureHandle by which compiled code names it.
    uint32_t add(const SampledTexture& texture);
    uint32_t add(const Sampler& sampler);

    /// As a gamma-space project has them.
    void leave_undecoded();

    void add_to(CacheKey& key) const {
        for (const auto& [texture, sampler] : textures_) key.hold(texture).add(sampler);
        for (const Sampler& sampler : samplers_) key.add(sampler);
    }

    /// A texture that was never set is one grey texel.
    Vec4 read(TextureRead::Kind kind, const TextureRead& read) const;

private:
    Sampler sampler_of(TextureHandle handle) const;

    std::vector<SampledTexture> textures_;
    std::vector<Sampler> samplers_;
};

}  // namespace tehon
