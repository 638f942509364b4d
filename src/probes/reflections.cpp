#include "probes/reflections.h"

#include "base/parallel.h"
#include "surface/microfacet.h"

namespace tehon {
namespace {

constexpr std::array kWidths = {256, 128, 64, 32, 32};
constexpr int kSamples = 128;
constexpr Sampler kPanoramaSampler{.wrap_v = Wrap::kClamp};

/// Seen head on. Each sample reads the mip level whose texels are as large as its share of the lobe
/// (Krivanek and Colbert 2008), so that a small sun leaves no speckles.
Vec3 blur(const Environment& environment, const Ggx& ggx, const Vec3& direction) {
    const Texture& sky = *environment.panorama;
    const Basis basis = Basis::around(direction);
    const float texel_solid_angle = 4 * kPi / (float(sky.width()) * float(sky.height()));
    Vec4 sum{};
    for (uint32_t i = 0; i < kSamples; ++i) {
        const Vec3 h = ggx.sample_visible_normal({0, 0, 1}, Sobol(0U, i).get_2d(0));
        const Vec3 wi = reflect(Vec3(0, 0, 1), h);
        if (none(wi.z > 0)) continue;
        const Float level = 0.5f * log2(4 / (ggx.density(h) * (kSamples * texel_solid_angle)));
        sum = sum +
              Vec4{sky.sample(kPanoramaSampler, environment.uv_of(basis.to_world(wi)), level).xyz, 1} * wi.z;
    }
    return upper(sum.xyz / sum.w, Vec3(0)) * environment.color;
}

}  // namespace

Reflections::Reflections(const Environment& environment) : environment_(environment) {
    for (size_t level = 0; environment.panorama && level < kWidths.size(); ++level) {
        Image image(kWidths[level], kWidths[level] / 2, {"R", "G", "B"});
        const Ggx ggx(float(level + 1) / kWidths.size());
        parallel_for(size_t(image.height()), [&](size_t y) {
            for (int x = 0; x < image.width(); x += kLanes) {
                const Vec2 uv{(Float::iota() + (float(x) + 0.5f)) / float(image.width()),
                              1 - (float(y) + 0.5f) / float(image.height())};
                store_colors(blur(environment, ggx, environment.direction_at(uv)), image,
                             y * size_t(image.width()) + size_t(x), image.pixel_count());
            }
        });
        blurred_.push_back(std::make_unique<Texture>(image, Texture::Content::kData));
    }
}

Vec3 Reflections::sample(const Vec3& direction, Float roughness) const {
    if (blurred_.empty()) return environment_.color;
    const Vec2 uv = environment_.uv_of(direction);
    Vec3 sum(0);
    for (size_t level = 0; level <= blurred_.size(); ++level) {
        const Float weight = 1 - abs(saturate(roughness) * float(blurred_.size()) - float(level));
        if (none(weight > 0)) continue;
        sum += keep(weight > 0, (level == 0 ? environment_.radiance_at(uv)
                                            : blurred_[level - 1]->sample(kPanoramaSampler, uv).xyz) *
                                    weight);
    }
    return sum;
}

}  // namespace tehon
