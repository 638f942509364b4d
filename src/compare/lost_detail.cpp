#include "compare/lost_detail.h"

#include "compare/pixel_tally.h"

namespace tehon {
namespace {

/// How far a stray is beyond its neighbours' colours, as an error; and one that cannot be overlooked.
constexpr float kStray = 0.05f, kStarkStray = 0.25f;
/// The seams of a distance field give correct GPUs runs of five strays. A shadow map's texel or the end of a
/// march flips more pixels at once.
constexpr size_t kShortestLine = 12, kShortestSoftLine = 32;
constexpr size_t kSmallestObject = 6;

bool flips_in_patches(Fragility kind) { return kind == Fragility::kShadow || kind == Fragility::kMarch; }
/// Texture levels and fields' normals come from differences, so they change in whole 2x2 blocks.
bool is_sharp(Fragility kind) {
    return !flips_in_patches(kind) && kind != Fragility::kTexture && kind != Fragility::kField;
}

struct ColorRange {
    Vec4 low{Vec3(kInfinity), kInfinity}, high{Vec3(-kInfinity), -kInfinity};
};

class DetailSearch {
public:
    DetailSearch(const ImagePair& pair, const Tolerance& tolerance, std::span<const size_t> off)
        : pair_(pair),
          width_(size_t(pair.width())),
          strayness_(pair.golden.pixel_count()),
          is_gone_(strayness_.size()) {
        for (size_t next = 0; next < off.size();) {
            const size_t first = off[next++];
            // What a pixel on the border took its colour from may lie outside.
            if (is_on_border(first)) continue;
            measure_packet(first, tolerance);
            while (next < off.size() && off[next] < first + kLanes) ++next;
        }
        for (const size_t pixel : off) {
            if (strayness_[pixel] > 0) strays_.push_back(pixel);
        }
    }

    /// Instances that have lost most of their pixels, whatever took their place.
    std::vector<size_t> objects(std::span<const size_t> off) const {
        if (pair_.instances.channels().empty()) return {};
        std::map<int, std::vector<size_t>> gone;
        for (const size_t pixel : off) {
            if (is_gone_[pixel] && !flips_in_patches(pair_.kind_at(pixel)))
                gone[pair_.instance_at(pixel)].push_back(pixel);
        }
        std::erase_if(gone, [](const auto& instance) {
            return instance.first == 0 || instance.second.size() < kSmallestObject;
        });
        std::map<int, size_t> sizes;
        for (size_t pixel = 0, run = 0; !gone.empty() && pixel < strayness_.size(); pixel += run) {
            const int instance = pair_.instance_at(pixel);
            for (run = 1; pixel + run < strayness_.size() && pair_.instance_at(pixel + run) == instance;)
                ++run;
            sizes[instance] += run;
        }
        std::vector<size_t> found;
        for (const auto& [instance, pixels] : gone) {
            if (2 * pixels.size() > sizes[instance]) found.insert(found.end(), pixels.begin(), pixels.end());
        }
        return found;
    }

    /// Pixels well above white that have lost most of their light, with no edge to blame.
    std::vector<size_t> highlights() const {
        const ColorView golden(pair_.golden, {0, 1, 2}), capture(pair_.capture, {0, 1, 2});
        std::optional<float> ceiling;
        return strays_where([&](size_t pixel) {
            const float expected = max_component(golden[pixel]), seen = max_component(capture[pixel]);
            const Fragility kind = pair_.kind_at(pixel);
            if (!pair_.holds_colors || expected < 2 || seen > 0.4f * expected || kind == Fragility::kField)
                return false;
            if (!is_edge(kind) && kind != Fragility::kToon) return true;
            // On an edge, the sign is that it stands out still, but at the brightest that the capture gets.
            if (!ceiling) ceiling = pair_.brightest_in_capture();
            return seen >= max(1.f, 0.99f * *ceiling) &&
                   seen > 1.1f * max_component(around(pair_.capture, pixel).low.xyz)[0];
        });
    }

    std::vector<size_t> blocks() const {
        const auto is_stark = [&](size_t pixel) {
            return strayness_[pixel] > kStarkStray && is_sharp(pair_.kind_at(pixel));
        };
        const auto starts_block = [&](size_t pixel) {
            return is_stark(pixel) && is_stark(pixel + 1) && is_stark(pixel + width_) &&
                   is_stark(pixel + width_ + 1);
        };
        return strays_where([&](size_t pixel) {
            return starts_block(pixel) || starts_block(pixel - 1) || starts_block(pixel - width_) ||
                   starts_block(pixel - width_ - 1);
        });
    }

    /// Strays that touch, by sides or corners.
    std::vector<size_t> lines() const {
        std::vector<bool> is_visited(strayness_.size());
        std::vector<size_t> found, group;
        const auto visit = [&](size_t pixel) {
            if (strayness_[pixel] == 0 || is_visited[pixel]) return;
            is_visited[pixel] = true;
            group.push_back(pixel);
        };
        for (const size_t start : strays_) {
            group.clear();
            visit(start);
            double length = 0;
            // NOLINTNEXTLINE(modernize-loop-convert): it grows as it is read.
            for (size_t i = 0; i < group.size(); ++i) {
                const size_t pixel = group[i];
                length +=
                    flips_in_patches(pair_.kind_at(pixel)) ? double{kShortestLine} / kShortestSoftLine : 1;
                for (const size_t row : {pixel - width_, pixel, pixel + width_}) {
                    for (const size_t neighbour : {row - 1, row, row + 1}) visit(neighbour);
                }
            }
            if (length >= kShortestLine) found.insert(found.end(), group.begin(), group.end());
        }
        return found;
    }

    /// Strays on edges, if there are more than the golden's edges and specks could give.
    std::vector<size_t> specks(size_t edge_pixels) const {
        std::vector<size_t> found =
            strays_where([&](size_t pixel) { return pair_.kind_at(pixel) == Fragility::kSilhouette; });
        double excess = -8 - 0.0005 * double(edge_pixels);
        for (const size_t pixel : found) excess += min(strayness_[pixel], 1.f);
        if (excess <= 0 || excess <= 0.1 * double(specks_in_golden())) found.clear();
        return found;
    }

private:
    bool is_on_border(size_t pixel) const {
        return pixel < width_ || pixel + width_ >= strayness_.size() || pixel % width_ == 0 ||
               (pixel + 1) % width_ == 0;
    }

    Vec4 packet(const Image& image, size_t first) const {
        return {ColorView(image, {0, 1, 2}).packet(first),
                pair_.has_alpha() ? Float::load(image.plane(3) + first) : 1};
    }

    template <class Visit>
    void for_each_neighbour(const Image& image, size_t first, Visit&& visit) const {
        for (const size_t other : {first - width_ - 1, first - width_, first - width_ + 1, first - 1,
                                   first + 1, first + width_ - 1, first + width_, first + width_ + 1})
            visit(packet(image, other));
    }

    /// Of the eight pixels round each lane's.
    ColorRange around(const Image& image, size_t first) const {
        ColorRange range;
        for_each_neighbour(image, first, [&](const Vec4& v) { range = widened(range, v); });
        return range;
    }

    static ColorRange widened(const ColorRange& r, const Vec4& v) {
        return {{lower(r.low.xyz, v.xyz), min(r.low.w, v.w)}, {upper(r.high.xyz, v.xyz), max(r.high.w, v.w)}};
    }

    static Vec4 nearest_in(const ColorRange& r, const Vec4& v) {
        return {upper(lower(v.xyz, r.high.xyz), r.low.xyz), max(min(v.w, r.high.w), r.low.w)};
    }

    Float distance(const Vec4& expected, const Vec4& seen) const {
        return max(pair_.error(expected.xyz, expected.xyz, seen.xyz), pair_.alpha_error(expected.w, seen.w));
    }

    void measure_packet(size_t first, const Tolerance& tolerance) {
        const Vec4 expected = packet(pair_.golden, first), seen = packet(pair_.capture, first);
        const Float error = pair_.error(first), allowed = allowed_error(tolerance, pair_.kinds(first));
        const Float invented =
            distance(nearest_in(widened(around(pair_.golden, first), expected), seen), seen);
        const Float vanished =
            distance(expected, nearest_in(widened(around(pair_.capture, first), seen), expected));
        Float nearest = error;
        for_each_neighbour(pair_.capture, first,
                           [&](const Vec4& v) { nearest = min(nearest, distance(expected, v)); });
        // Shading changes toward an edge, so a neighbour's colour is only near to what a pixel would take.
        const Float beyond = max(invented, vanished), slack = max(allowed, 0.25f * min(error, 1));
        const Float strayness = keep(beyond > max(slack, kStray), beyond);
        for_each_lane(pair_.counted(first, strayness_.size()) & (error > allowed), [&](int lane) {
            const size_t pixel = first + size_t(lane);
            if (is_on_border(pixel) || tolerance.pixels[size_t(pair_.kind_at(pixel))].share == 1) return;
            strayness_[pixel] = strayness[lane];
            is_gone_[pixel] = nearest[lane] > slack[lane];
        });
    }

    template <class Holds>
    std::vector<size_t> strays_where(Holds&& holds) const {
        std::vector<size_t> found;
        std::ranges::copy_if(strays_, std::back_inserter(found), holds);
        return found;
    }

    /// Pixels that are starkly unlike all their neighbours.
    size_t specks_in_golden() const {
        const size_t end = strayness_.size() - width_ - 1;
        size_t specks = 0;
        for (size_t i = width_ + 1; i < end; i += kLanes) {
            const Vec4 own = packet(pair_.golden, i);
            specks += size_t(count(pair_.counted(i, end) &
                                   (distance(own, nearest_in(around(pair_.golden, i), own)) > kStarkStray)));
        }
        return specks;
    }

    const ImagePair& pair_;
    size_t width_;
    std::vector<float> strayness_;  ///< 0 for all but strays, none of which is on the border.
    std::vector<bool> is_gone_;     ///< Whether the golden's colour is nowhere beside it in the capture.
    std::vector<size_t> strays_;
};

}  // namespace

LostDetail find_lost_detail(const ImagePair& pair, const Tolerance& tolerance, std::span<const size_t> off,
                            size_t edge_pixels) {
    LostDetail lost;
    if (off.empty()) return lost;
    const DetailSearch search(pair, tolerance, off);
    std::vector<bool> is_lost(pair.golden.pixel_count());
    bool is_first = true;
    const auto add = [&](Loss loss, const std::vector<size_t>& pixels) {
        for (const size_t pixel : pixels) is_lost[pixel] = true;
        if (pixels.empty() || !std::exchange(is_first, false)) return;
        lost.loss = loss;
        lost.example = pixels[0];
    };
    add(Loss::kObject, search.objects(off));
    add(Loss::kHighlight, search.highlights());
    add(Loss::kBlock, search.blocks());
    add(Loss::kLine, search.lines());
    add(Loss::kSpecks, search.specks(edge_pixels));
    std::ranges::copy_if(off, std::back_inserter(lost.pixels),
                         [&](size_t pixel) { return bool(is_lost[pixel]); });
    return lost;
}

}  // namespace tehon
