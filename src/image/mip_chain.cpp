#include "image/mip_chain.h"

#include "base/cost.h"

namespace tehon {
namespace {

/// Level 1 is three quarters of the mips, and a texture that is seen from afar never needs it. Above this
/// size it is not kept until it is read.
constexpr int kMostTexelsKeptUnread = 512 * 512;

/// The texels that `i` and the next read. Most textures repeat and are a power of two, which needs no
/// division.
TEHON_INLINE std::pair<Int, Int> wrapped_pair(Wrap wrap, Float i, Int size) {
    const Int last = size - 1;
    if (wrap == Wrap::kRepeat && all(((size & last) == 0) & (abs(i) < 0x1p21f)))
        return {small_int(i) & last, (small_int(i) + 1) & last};
    return {wrapped(wrap, i, to_float(size)), wrapped(wrap, i + 1, to_float(size))};
}

TEHON_INLINE Vec4 filter(const Texels& texels, bool is_srgb, const MipChain::Level& level,
                         const Sampler& sampler, Mask point, Vec2 uv) {
    const Vec2 size{to_float(level.width), to_float(level.height)};
    const Float shift = keep(!point, Float(0.5f));
    const Vec2 position = uv * size - Vec2{shift, shift};
    const Vec2 low{floor(position.x) + float(sampler.offset_u), floor(position.y) + float(sampler.offset_v)};
    const Vec2 fraction{keep(!point, saturate(frac(position.x))), keep(!point, saturate(frac(position.y)))};
    const auto [left, right] = wrapped_pair(sampler.wrap_u, low.x, level.width);
    const auto [bottom, top] = wrapped_pair(sampler.wrap_v, low.y, level.height);
    const Int first = level.start + left;
    if (all(point)) return texels.read(first + bottom * level.width, is_srgb);
    return texels.blend(
        {first + bottom * level.width, first + top * level.width, right - left, fraction.x, fraction.y},
        is_srgb);
}

/// Makes the rows from `begin` to `end` of a level of `size`, whose texel (0, 0) is number `start` of `to`.
/// Each texel is a bilinear read of the level before: a 2x2 mean where the size is even.
void shrink(const Texels& from, bool is_srgb, const MipChain::Level& finer, Texels& to, int start, Vec2i size,
            int begin, int end) {
    // For powers of two, filter() would find these very taps.
    const bool is_halved = finer.width[0] == 2 * size.x && finer.height[0] == 2 * size.y &&
                           std::has_single_bit(unsigned(size.x)) && std::has_single_bit(unsigned(size.y));
    for (int y = begin; y < end; ++y) {
        for (int x = 0; x < size.x; x += kLanes) {
            const Int corner = finer.start + 4 * y * size.x + (min(Int::iota() + x, size.x - 1) << 1);
            const Vec2 uv{(Float::iota() + (float(x) + 0.5f)) / float(size.x),
                          (float(y) + 0.5f) / float(size.y)};
            const int first = start + y * size.x + x;
            to.write(size_t(first), size.x - x,
                     is_halved ? from.blend({corner, corner + finer.width, 1, 0.5f, 0.5f}, is_srgb)
                               : filter(from, is_srgb, finer, {Wrap::kClamp, Wrap::kClamp}, false, uv));
        }
    }
}

TexelLayout layout_of_means(const StoredLevels& stored) {
    const TexelLayout& finest = stored.finest.layout();
    return {finest.type <= SampleType::kUnorm16 ? SampleType::kUnorm16 : SampleType::kFloat,
            finest.channels - (finest.has_alpha() && stored.is_opaque ? 1 : 0)};
}

}  // namespace

void SharedBands::finish(const std::function<void(int begin, int end)>& work) {
    const auto finish_band = [&](size_t i) {
        std::call_once(bands_[i], work, int(i) * kRows, min(int(i + 1) * kRows, rows_));
    };
    for (size_t i = next_++; i < bands_.size(); i = next_++) finish_band(i);
    for (size_t i = 0; i < bands_.size(); ++i) finish_band(i);
}

MipChain::MipChain(std::shared_ptr<const StoredLevels> stored, bool is_srgb)
    : stored_(std::move(stored)),
      is_srgb_(is_srgb),
      mip_count_(stored_->mip_count > 0
                     ? stored_->mip_count
                     : max(1, int(std::bit_width(unsigned(max(stored_->size.x, stored_->size.y)))) - 1)),
      starts_{0, 0},
      first_(size_of(1).y),
      second_(mip_count_ > 1 ? size_of(2).y : 0) {
    for (int level = 1; level <= mip_count_; ++level)
        starts_.push_back(starts_.back() + size_of(level).x * size_of(level).y);
}

void MipChain::make_second_mip_alone(int begin, int end) const {
    const Vec2i first = size_of(1);
    const int low = max(2 * begin - 1, 0), high = min(2 * end + 2, first.y);
    Texels band(made_.layout(), size_t(high - low) * size_t(first.x));
    shrink(stored_->finest, is_srgb_, place_of(0), band, -low * first.x, first, low, high);
    shrink(band, false, {first.x, first.y, -low * first.x}, made_, starts_[2], size_of(2), begin, end);
}

void MipChain::make_mips(int finest) const {
    const auto make_rows = [&](int level, int begin, int end) {
        shrink(level == 1 ? stored_->finest : made_, level == 1 && is_srgb_, place_of(level - 1), made_,
               starts_[size_t(level)], size_of(level), begin, end);
    };
    if (starts_[2] <= kMostTexelsKeptUnread) finest = 1;
    std::call_once(allocated_, [&] { made_ = Texels(layout_of_means(*stored_), size_t(starts_.back())); });
    if (finest == 1) first_.finish([&](int begin, int end) { make_rows(1, begin, end); });
    second_.finish([&](int begin, int end) {
        finest == 1 ? make_rows(2, begin, end) : make_second_mip_alone(begin, end);
    });
    std::call_once(rest_, [&] {
        for (int level = 3; level <= mip_count_; ++level) make_rows(level, 0, size_of(level).y);
    });
    finest_made_ = finest;
}

TEHON_INLINE MipChain::Level MipChain::find_mips(Int level) const {
    level = clamp(level, 1, mip_count_);
    if (stored_->mip_count == 0 && any(level < finest_made_.load())) make_mips(any(level == 1) ? 1 : 2);
    return {max(Int(stored_->size.x) >> level, 1), max(Int(stored_->size.y) >> level, 1),
            all(level == level[0]) ? Int(starts_[size_t(level[0])]) : gather(starts_.data(), level)};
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
