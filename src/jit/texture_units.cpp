#include "jit/texture_units.h"

namespace tehon {
namespace {

constexpr int kMaxUnits = (1 << TextureHandle::kNumberBits) - 1;

template <class Unit>
unsigned add_unit(std::vector<Unit>& units, const Unit& unit) {
    if (units.size() == kMaxUnits)
        fail("a shader can have at most {} textures, and as many samplers", kMaxUnits);
    units.push_back(unit);
    return unsigned(units.size());
}

Vec4 read_unit(const Texture& texture, const Sampler& sampler, TextureRead::Kind kind,
               const TextureRead& read) {
    using enum TextureRead::Kind;
    switch (kind) {
        case kAtLevel: return texture.sample(sampler, read.uv, read.level);
        case kByGradient: return texture.sample(sampler, read.uv, read.gradient);
        case kGather: return texture.gather_channel(sampler, read.uv, clamp(int(read.level[0]), 0, 3));
        case kTexel:
            return texture.texel(sampler, to_int(read.uv.x) + sampler.offset_u,
                                 to_int(read.uv.y) + sampler.offset_v, to_int(read.level));
        case kSize: {
            const auto levels = float(texture.level_count(sampler));
            const Mask exists = (read.level >= 0) & (read.level < levels);
            const auto side = [&](int finest) {
                return keep(exists, to_float(max(Int(finest) >> to_int(keep(exists, read.level)), 1)));
            };
            return {{side(texture.width()), side(texture.height()), levels}, 0};
        }
        case kLevelOfDetail: break;
    }
    const Float wanted = texture.level_of_detail(sampler, read.gradient);
    const Float level = clamp(wanted, 0, float(texture.level_count(sampler) - 1));
    return {{sampler.mips == MipFilter::kLinear ? level : ceil(level - 0.5f), wanted, 0}, 0};
}

}  // namespace

std::optional<Sampler> inline_sampler(std::string_view name) {
    const std::string words = lowercase(name);
    const auto holds = [&](const std::string& word) { return words.find(word) != std::string::npos; };
    // A wrap is for both axes, unless the letter of one follows it.
    std::array<std::optional<Wrap>, 2> wraps;
    for (size_t at = 0; at < words.size(); ++at) {
        for (const auto& [word, wrap] : {std::pair<std::string_view, Wrap>{"clamp", Wrap::kClamp},
                                         {"repeat", Wrap::kRepeat},
                                         {"mirroronce", Wrap::kMirrorOnce},
                                         {"mirror", Wrap::kMirror}}) {
            if (words.compare(at, word.size(), word) != 0) continue;
            const size_t axis = std::string_view("uvw").find(words[at + word.size()]);
            for (size_t i = 0; i < wraps.size(); ++i) {
                if (axis == i || (axis == std::string_view::npos && !wraps[i])) wraps[i] = wrap;
            }
            break;
        }
    }
    if ((!holds("point") && !holds("linear")) || (!wraps[0] && !wraps[1])) return {};
    const Filter filter = holds("linear") ? Filter::kLinear : Filter::kPoint;
    Sampler sampler{wraps[0].value_or(Wrap::kRepeat), wraps[1].value_or(Wrap::kRepeat), filter, filter,
                    holds("trilinear") ? MipFilter::kLinear : MipFilter::kNearest};
    for (const int anisotropy : {2, 4, 8, 16}) {
        if (holds(fmt::format("aniso{}", anisotropy))) sampler.anisotropy = anisotropy;
    }
    return sampler;
}

uint32_t TextureUnits::add(const SampledTexture& texture) {
    return std::bit_cast<uint32_t>(TextureHandle{.texture = add_unit(textures_, texture)});
}

uint32_t TextureUnits::add(const Sampler& sampler) {
    return std::bit_cast<uint32_t>(TextureHandle{.sampler = add_unit(samplers_, sampler)});
}

void TextureUnits::leave_undecoded() {
    for (SampledTexture& unit : textures_) unit.texture = in_gamma_space(unit.texture);
}

Sampler TextureUnits::sampler_of(TextureHandle handle) const {
    const Sampler& own = textures_[handle.texture - 1].sampler;
    Sampler sampler =
        handle.sampler > 0 && handle.sampler <= samplers_.size() ? samplers_[handle.sampler - 1] : own;
    // Whether there are mipmaps is the texture's affair, whichever sampler reads it.
    sampler.mips = own.mips == MipFilter::kNone ? own.mips : std::max(sampler.mips, MipFilter::kNearest);
    sampler.offset_u = handle.offset_u;
    sampler.offset_v = handle.offset_v;
    return sampler;
}

Vec4 TextureUnits::read(TextureRead::Kind kind, const TextureRead& read) const {
    const float unset = kind == TextureRead::Kind::kSize            ? 1
                        : kind == TextureRead::Kind::kLevelOfDetail ? 0
                                                                    : 0.5f;
    Vec4 result{Vec3(unset), unset};
    const Int number = read.handle & kMaxUnits;
    for_each_distinct(
        read.handle, (number > 0) & (number <= int(textures_.size())), [&](int word, Mask lanes) {
            const auto handle = std::bit_cast<TextureHandle>(word);
            assign(lanes, result,
                   read_unit(*textures_[handle.texture - 1].texture, sampler_of(handle), kind, read));
        });
    return result;
}

}  // namespace tehon
