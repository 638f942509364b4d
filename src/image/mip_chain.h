// A texture's levels, and one read of them.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "image/texels.h"
#include "image/texture.h"

namespace tehon {

/// What a file holds of a texture. Rows run from the bottom.
struct StoredLevels {
    Vec2i size;
    Texels finest;
    int mip_count = 0;       ///< Of the coarser levels, if the file brings its own.
    Texels mips;             ///< Those, end to end.
    bool is_opaque = false;  ///< Whether its alpha, if it has one, is 1 throughout.
};

/// The texel that whole coordinate `i` reads in a row of `size`. Always inside it, even for NaN.
TEHON_INLINE Int wrapped(Wrap wrap, Float i, Float size) {
    if (wrap == Wrap::kMirrorOnce) {
        i = max(i, -1 - i);
    } else if (wrap != Wrap::kClamp) {
        const Float period = wrap == Wrap::kMirror ? 2 * size : size;
        i -= period * floor((i + 0.5f) / period);
        if (wrap == Wrap::kMirror) i = min(i, period - 1 - i);
    }
    return small_int(clamp(i, 0, size - 1));
}

/// Work on the rows of a level, which is done once. Each thread that needs the result takes a share.
class SharedBands {
public:
    explicit SharedBands(int rows) : rows_(rows), bands_(size_t((rows + kRows - 1) / kRows)) {}

    void finish(const std::function<void(int begin, int end)>& work);

private:
    static constexpr int kRows = 16;

    int rows_;
    std::vector<std::once_flag> bands_;
    std::atomic<size_t> next_ = 0;
};

/// The levels that a file lacks are made when they are first read: means in linear light, which are kept in
/// 16 bits for an integer picture, since 8 would round them.
class MipChain {
public:
    MipChain(std::shared_ptr<const StoredLevels> stored, bool is_srgb);

    Vec2i size_of(int level) const {
        return {max(stored_->size.x >> level, 1), max(stored_->size.y >> level, 1)};
    }
    int mip_count() const { return mip_count_; }

    Vec4 texel(Int x, Int y) const { return stored_->finest.read(y * stored_->size.x + x, is_srgb_); }
    /// Of levels 1 and up. What lies outside reads as 0.
    Vec4 mip_texel(Int x, Int y, Int level) const;
    /// Bilinear, but for the lanes that are `point`.
    Vec4 sample(const Sampler& sampler, Mask point, Vec2 uv) const;
    /// Past the last level, it reads the last.
    Vec4 sample(const Sampler& sampler, Mask point, Vec2 uv, Int level) const;

    /// The size and place of the level that each lane reads.
    struct Level {
        Int width, height, start;
    };

private:
    const Texels& mips() const { return stored_->mip_count > 0 ? stored_->mips : made_; }
    bool are_mips_srgb() const { return is_srgb_ && stored_->mip_count > 0; }
    Level place_of(int level) const { return {size_of(level).x, size_of(level).y, starts_[size_t(level)]}; }
    /// Of levels 1 and up, which it makes if need be.
    Level find_mips(Int level) const;
    /// Makes the levels from `finest` on, which is 1 or 2.
    void make_mips(int finest) const;
    void make_second_mip_alone(int begin, int end) const;

    std::shared_ptr<const StoredLevels> stored_;
    bool is_srgb_;
    int mip_count_;
    std::vector<int32_t> starts_;
    mutable Texels made_;
    mutable SharedBands first_, second_;
    mutable std::once_flag allocated_, rest_;
    mutable std::atomic<int> finest_made_ = std::numeric_limits<int>::max();
};

}  // namespace tehon
