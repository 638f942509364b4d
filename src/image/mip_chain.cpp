#include "image/mip_chain.h"

#include "base/cost.h"
#include "base/parallel.h"

namespace tehon {
namespace {

constexpr int kBandRows = 16;

Vec4 filter(const Texels& texels, bool is_srgb, const MipChain::Level& level, const Sampler& sampler,
            Mask point, Vec2 uv) {
    const Vec2 size{to_float(level.width), to_float(level.height)};
    const Float shift = keep(!point, Float(0.5f));
    const Vec2 position = uv * size - Vec2{shift, shift};
    const Vec2 low{floor(position.x) + float(sampler.offset_u), floor(position.y) + float(sampler.offset_v)};
    const Int left = wrapped(sampler.wrap_u, low.x, size.x);
    const Int bottom = level.start + left + wrapped(sampler.wrap_v, low.y, size.y) * level.width;
    if (all(point)) return texels.read(bottom, is_srgb);
    return texels.blend(
        {bottom, level.start + left + wrapped(sampler.wrap_v, low.y + 1, size.y) * level.width,
         wrapped(sampler.wrap_u, low.x + 1, size.x) - left, keep(!point, saturate(frac(position.x))),
         keep(!point, saturate(frac(position.y)))},
        is_srgb);
}

/// Makes the rows from `begin` to `end` of a level of `size`, whose texel (0, 0) is number `start` of `to`.
/// Each texel is a bilinear read of the level before: a 2x2 mean where the size is even.
void shrink(const Texels& from, bool is_srgb, const MipChain::Level& finer, Texels& to, int start, Vec2i size,
            int begin, int end) {
    for (int y = begin; y < end; ++y) {
        for (int x = 0; x < size.x; x += kLanes) {
            const Vec2 uv{(Float::iota() + (float(x) + 0.5f)) / float(size.x),
                          (float(y) + 0.5f) / float(size.y)};
            const int first = start + y * size.x + x;
            to.write(size_t(first), size.x - x,
                     filter(from, is_srgb, finer, {Wrap::kClamp, Wrap::kClamp}, false, uv));
        }
    }
}

void for_each_band(int rows, const std::function<void(int begin, int end)>& work) {
    parallel_chunks(size_t(rows), kBandRows, [&](size_t begin, size_t end) { work(int(begin), int(end)); });
}

TexelLayout layout_of_means(const StoredLevels& stored) {
    const TexelLayout& finest = stored.finest.layout();
    return {finest.type <= SampleType::kUnorm16 ? SampleType::kUnorm16 : SampleType::kFloat,
            finest.channels - (finest.has_alpha() && stored.is_opaque ? 1 : 0)};
}

}  // namespace

MipChain::MipChain(std::shared_ptr<const StoredLevels> stored, bool is_srgb)
    : stored_(std::move(stored)),
      is_srgb_(is_srgb),
      mip_count_(stored_->mip_count > 0
                     ? stored_->mip_count
                     : max(1, int(std::bit_width(unsigned(max(stored_->size.x, stored_->size.y)))) - 1)),
      starts_{0, 0} {
    for (int level = 1; level <= mip_count_; ++level)
        starts_.push_back(starts_.back() + size_of(level).x * size_of(level).y);
}

void MipChain::make_further_mips() const {
    made_ = Texels(layout_of_means(*stored_), size_t(starts_.back()));
    if (mip_count_ < 2) return;
    // From as much of level 1 as each band reads, which is then thrown away.
    const Vec2i first = size_of(1);
    for_each_band(size_of(2).y, [&](int begin, int end) {
        const int low = max(2 * begin - 1, 0), high = min(2 * end + 2, first.y);
        Texels band(made_.layout(), size_t(high - low) * size_t(first.x));
        shrink(stored_->finest, is_srgb_, place_of(0), band, -low * first.x, first, low, high);
        shrink(band, false, {first.x, first.y, -low * first.x}, made_, starts_[2], size_of(2), begin, end);
    });
    for (int level = 3; level <= mip_count_; ++level)
        shrink(made_, false, place_of(level - 1), made_, starts_[size_t(level)], size_of(level), 0,
               size_of(level).y);
}

void MipChain::make_first_mip() const {
    for_each_band(size_of(1).y, [&](int begin, int end) {
        shrink(stored_->finest, is_srgb_, place_of(0), made_, 0, size_of(1), begin, end);
    });
}

MipChain::Level MipChain::find_mips(Int level) const {
    level = clamp(level, 1, mip_count_);
    if (stored_->mip_count == 0) {
        std::call_once(further_made_, [this] { make_further_mips(); });
        if (any(level == 1)) std::call_once(first_made_, [this] { make_first_mip(); });
    }
    if (all(level == level[0])) return place_of(level[0]);
    return {max(Int(stored_->size.x) >> level, 1), max(Int(stored_->size.y) >> level, 1),
            gather(starts_.data(), level)};
}

Vec4 MipChain::mip_texel(Int x, Int y, Int level) const {
    const Level from = find_mips(level);
    const Mask inside = (x >= 0) & (x < from.width) & (y >= 0) & (y < from.height);
    return select(inside, mips().read(from.start + keep(inside, y * from.width + x), are_mips_srgb()),
                  Vec4{});
}

Vec4 MipChain::sample(const Sampler& sampler, Mask point, Vec2 uv) const {
    add_cost(Cost::kTextureFetches, kLanes);
    return filter(stored_->finest, is_srgb_, place_of(0), sampler, point, uv);
}

Vec4 MipChain::sample(const Sampler& sampler, Mask point, Vec2 uv, Int level) const {
    const Mask finest = level == 0;
    if (all(finest)) return sample(sampler, point, uv);
    add_cost(Cost::kTextureFetches, kLanes);
    const Level from = find_mips(level);
    const Vec4 coarse = filter(mips(), are_mips_srgb(), from, sampler, point, uv);
    return none(finest) ? coarse : select(finest, sample(sampler, point, uv), coarse);
}

}  // namespace tehon
