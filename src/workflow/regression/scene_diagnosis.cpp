#include "workflow/regression/scene_diagnosis.h"

#include "base/interrupt.h"
#include "base/stopwatch.h"
#include "load/scene_file/identity.h"
#include "render/render.h"
#include "workflow/regression/suspects.h"

namespace tehon {
namespace {

constexpr size_t kMostPixelsFitted = 2048;
/// A suspect is first tried in a window this wide, where the error is densest.
constexpr int kWindowSide = 64;

bool could_be_explained(const Comparison& c) {
    const bool is_open =
        c.diagnosis.empty() || (c.diagnosis.size() == 1 && c.diagnosis[0].cause == "exposure");
    return !c.passed() && is_open && c.pair.layer.empty() && c.tally.over() > 0;
}

/// With the settings that the command line added when the golden was rendered.
LoadedScene load_as_rendered(SceneRequest request, const Image& golden, Cache& cache) {
    LoadedScene loaded = load_scene(request, cache);
    if (!golden.metadata.contains(kSettingsKey)) return loaded;
    const std::vector<std::string> lines = split(loaded.settings, '\n');
    const std::set<std::string> same(lines.begin(), lines.end());
    const size_t given = request.overrides.size();
    for (const std::string& line : split(golden.metadata.at(kSettingsKey), '\n')) {
        if (!line.empty() && !same.contains(line) && !is_former_default(line))
            request.overrides.push_back(parse_document(line, request.file));
    }
    if (request.overrides.size() == given) return loaded;
    try {
        return load_scene(request, cache);
    } catch (const Error&) {
        // Another release may have had other keys. Whether this scene gives the golden is tested either way.
        return loaded;
    }
}

Rect densest_window(const Comparison& c) {
    constexpr int kCell = kWindowSide / 2;
    std::map<std::pair<int, int>, int> counts;
    const auto width = size_t(c.pair.width());
    for (size_t i = 0; i < c.tally.over(); i += c.tally.over() / 16384 + 1)
        ++counts[{int(c.tally.off[i] % width) / kCell, int(c.tally.off[i] / width) / kCell}];
    const auto [x, y] =
        std::ranges::max_element(counts, {}, [](const auto& cell) { return cell.second; })->first;
    return Rect{x * kCell - kCell / 2, y * kCell - kCell / 2, kWindowSide, kWindowSide}.within(
        c.pair.golden.rect());
}

/// What is left of the error under some story.
struct Remainder {
    size_t off = 0;
    double error = 0;  ///< Summed over some of the pixels that were off.
    bool passes = false;
};

class Inquiry {
public:
    Inquiry(Comparison& comparison, Scene scene, Cache& cache, const ProgressCallback& watch)
        : c_(comparison),
          scene_(std::move(scene)),
          cache_(cache),
          watch_(watch),
          window_(densest_window(c_)) {
        scene_.render.marks = true;
        scene_.render.aovs.clear();
        for (size_t i = 0; i < c_.tally.over(); i += c_.tally.over() / kMostPixelsFitted + 1)
            pixels_.push_back(c_.tally.off[i]);
        int mark = std::ranges::max_element(c_.tally.over_by_instance, {}, [](const auto& p) {
                       return p.second;
                   })->first;
        for (size_t i = 0; i < scene_.instances.size() && mark > 0; ++i) {
            mark -= scene_.marks_of(scene_.instances[i]);
            if (mark <= 0) instance_ = &scene_.instances[i];
        }
    }

    void run() {
        const Rect whole = c_.pair.golden.rect();
        const Rect placed{c_.pair.place_in_frame.x, c_.pair.place_in_frame.y, whole.width, whole.height};
        if (placed.within({0, 0, scene_.render.size.x, scene_.render.size.y}) != placed)
            fail("it has another size");
        Image own = draw([](Scene& s) { s.render.aovs = {Aov::kNormal}; }, whole);
        if (!is_the_golden(own)) fail("it no longer gives the golden");
        is_curved_ = has_several_normals(own);
        base_ = samples_of(own);
        before_ = remainder(std::move(own), whole);
        in_window_ = remainder(draw([](Scene&) {}, window_), window_).off;
        if (!c_.diagnosis.empty()) return look_behind_exposure();
        if (!try_each(usual_suspects(scene_, instance_)) && !try_each(camera_suspects())) try_terms();
    }

    /// Gives the comparison the best story, or a note if the picture cannot tell it from another.
    void conclude() {
        if (stories_.empty()) return;
        std::ranges::stable_sort(stories_, {},
                                 [&](const Story& s) { return max(s.left.error, 0.01 * before_.error); });
        const Story& best = stories_[0];
        const auto rival = std::ranges::find_if(stories_, [&](const Story& s) {
            return s.findings[0].cause != best.findings[0].cause &&
                   s.left.error < 1.5 * best.left.error + 0.002 * before_.error;
        });
        if (best.needs_curvature && !is_curved_) {
            c_.notes.push_back(
                best.findings[0].detail +
                " That would explain it, but so would a wrong normal or BRDF, since the surface is flat.");
        } else if (rival != stories_.end()) {
            c_.notes.push_back(fmt::format("Either of two things would explain it. {} Or: {}",
                                           best.findings[0].detail, rival->findings[0].detail));
        } else {
            c_.diagnosis = best.findings;
        }
    }

private:
    struct Story {
        std::vector<Finding> findings;
        Remainder left;
        bool needs_curvature = false;
    };

    Image draw(const std::function<void(Scene&)>& change, const Rect& region) {
        watch_("", 0);
        Scene scene = scene_;
        scene.render.crop = {c_.pair.place_in_frame.x + region.x, c_.pair.place_in_frame.y + region.y,
                             region.width, region.height};
        change(scene);
        return render(scene, cache_, watch_).image;
    }

    std::vector<Vec3f> samples_of(const Image& picture) const {
        const ColorView colors(picture, {0, 1, 2});
        std::vector<Vec3f> samples;
        for (const size_t pixel : pixels_) samples.push_back(colors[pixel]);
        return samples;
    }

    bool is_the_golden(const Image& own) const {
        const ImagePair& pair = c_.pair;
        const ColorView golden(pair.golden, {0, 1, 2}), drawn(own, {0, 1, 2});
        const auto differs = [&](size_t pixel) {
            const Vec3 expected(golden[pixel]);
            const Float alpha = pair.is_display && pair.has_alpha() ? max(own.plane(3)[pixel], 1e-6f) : 1;
            return pair.error(expected, expected, pair.value_of(Vec3(drawn[pixel]) / alpha))[0] > 0.002f;
        };
        return size_t(std::ranges::count_if(pixels_, differs)) * 50 <= pixels_.size();
    }

    bool has_several_normals(const Image& own) const {
        const ColorView normals(own, own.color_channels("normal"));
        const Vec3f middle = normals[pixels_[pixels_.size() / 2]];
        const auto turns = [&](size_t pixel) { return dot(normals[pixel], middle) < 0.98f; };
        return size_t(std::ranges::count_if(pixels_, turns)) * 100 > pixels_.size();
    }

    Remainder remainder(Image picture, const Rect& region) const {
        const ImagePair pair = c_.pair.against(std::move(picture), region);
        Tolerance limits = c_.tolerance;
        limits.judges_pixels = true;
        limits.metrics.clear();
        limits.fail = limits.fail_percent = limits.hard_fail = limits.lost = std::nullopt;
        const PixelTally tally = tally_pixels(pair, limits);
        Remainder left{tally.over(), 0, std::ranges::all_of(run_checks(tally, {}, limits), &Check::passed)};
        if (region != c_.pair.golden.rect()) return left;
        for (const size_t pixel : pixels_) left.error += min(pair.error(pixel)[0], 0.25f);
        return left;
    }

    /// Whether these mistakes, made together, explain the error.
    bool try_together(const std::vector<Suspect>& suspects) {
        const auto change = [&](Scene& s) {
            for (const Suspect& suspect : suspects) suspect.apply(s);
        };
        if (remainder(draw(change, window_), window_).off * 3 > in_window_) return false;
        const Rect whole = c_.pair.golden.rect();
        const Remainder left = remainder(draw(change, whole), whole);
        // A capture has a few pixels off of its own, which are much of a small error.
        const double allowed = left.passes ? 0.25 : kMostUnexplained;
        if (double(left.off) > allowed * double(before_.off) || left.error > 0.1 * before_.error)
            return false;
        Story& story =
            stories_.emplace_back(Story{{}, left, std::ranges::any_of(suspects, &Suspect::needs_curvature)});
        for (const Suspect& suspect : suspects) story.findings.push_back(suspect.finding);
        return true;
    }

    /// Stops at the first with which the capture would pass.
    bool try_each(const std::vector<Suspect>& suspects) {
        return std::ranges::any_of(
            suspects, [&](const Suspect& s) { return try_together({s}) && stories_.back().left.passes; });
    }

    std::vector<Suspect> camera_suspects() const {
        const Vec2f center{0.5f * float(scene_.camera.size.x - 1) - float(c_.pair.place_in_frame.x),
                           0.5f * float(scene_.camera.size.y - 1) - float(c_.pair.place_in_frame.y)};
        std::vector<Warp> zooms, stretches, shifts;
        for (int i = -100; i <= 100; ++i) {
            const float zoom = std::exp(0.01f * float(i));
            zooms.push_back({{zoom, zoom}});
            stretches.push_back({{zoom, 1}});
        }
        for (int y = -8; y <= 8; ++y) {
            for (int x = -8; x <= 8; ++x) shifts.push_back({{1, 1}, {float(x), float(y)}});
        }
        const auto fit = [&](const std::vector<Warp>& starts, const std::vector<Warp>& steps) {
            return fit_warp(c_.pair, pixels_, center, starts, steps);
        };
        std::vector<Suspect> all = zoom_suspects(scene_, fit(zooms, {Warp{{0.005f, 0.005f}}}).zoom.y);
        std::ranges::copy(aspect_suspects(scene_, fit(stretches, {Warp{{0.005f, 0}}}).zoom),
                          std::back_inserter(all));
        const Vec2f shift = fit(shifts, {Warp{{0, 0}, {0.5f, 0}}, Warp{{0, 0}, {0, 0.5f}}}).shift;
        for (const float unit : {0.5f, 0.125f}) {
            const Vec2f rounded{std::round(shift.x / unit) * unit, std::round(shift.y / unit) * unit};
            if (rounded.x != 0 || rounded.y != 0) all.push_back(shift_suspect(rounded));
        }
        return all;
    }

    /// What a term adds to each sampled pixel, for each unit of its factor, between 1 and `factor`.
    std::vector<Vec3f> share_of(const LightingTerm& term, float factor) {
        std::vector<Vec3f> share = samples_of(draw(term.times(Vec3f(factor)).apply, c_.pair.golden.rect()));
        for (size_t i = 0; i < share.size(); ++i) share[i] = (base_[i] - share[i]) / (1 - factor);
        return share;
    }

    static float factor_of(float amount) { return amount < -0.995f ? 0 : 1 + amount; }
    /// A percent or so is as likely to be a small mistake in a formula, which no factor describes.
    static bool is_a_change(const Vec3f& factor) {
        return max_component(abs(factor - Vec3f(1))) > 0.02f && max_component(factor) < 1e4f;
    }

    void try_term(const LightingTerm& term, const std::vector<Vec3f>& share) {
        const auto fit = [&](const std::vector<Vec3f>& of) {
            return factor_of(fit_amounts(c_.pair, pixels_, base_, of)[0]);
        };
        float factor = fit(share);
        // Fog is not linear in its density, so its share is measured again toward the answer.
        for (int round = 0; round < 4 && term.cause == "fog" && factor > 0 && is_a_change(Vec3f(factor));
             ++round)
            factor = fit(share_of(term, factor));
        if ((is_a_change(Vec3f(factor)) && try_together({term.times(Vec3f(factor))})) || !term.has_color)
            return;
        Vec3f tint(1);
        for (int channel = 0; channel < 3; ++channel) {
            Vec3f only(0);
            only[channel] = 1;
            std::vector<Vec3f> one = share;
            for (Vec3f& color : one) color = color * only;
            tint[channel] = fit(one);
        }
        if (is_a_change(tint)) try_together({term.times(tint)});
    }

    /// Where one light makes the whole picture, its intensity and the exposure are the same thing.
    void look_behind_exposure() {
        for (const LightingTerm& term : lighting_terms(scene_, nullptr)) {
            if (term.cause == "light" && stories_.empty()) try_term(term, share_of(term, 0));
        }
        if (!stories_.empty())
            c_.diagnosis[0].detail += " Or, which looks the same: " + stories_[0].findings[0].detail;
        stories_.clear();
    }

    void try_terms() {
        const std::vector<LightingTerm> terms = lighting_terms(scene_, instance_);
        std::vector<std::vector<Vec3f>> shares;
        for (const LightingTerm& term : terms) try_term(term, shares.emplace_back(share_of(term, 0)));
        for (size_t a = 0; a < terms.size() && stories_.empty(); ++a) {
            for (size_t b = a + 1; b < terms.size(); ++b) {
                const auto amounts = fit_amounts(c_.pair, pixels_, base_, shares[a], shares[b]);
                const Vec3f first(factor_of(amounts[0])), second(factor_of(amounts[1]));
                if (is_a_change(first) && is_a_change(second))
                    try_together({terms[a].times(first), terms[b].times(second)});
            }
        }
    }

    Comparison& c_;
    Scene scene_;
    Cache& cache_;
    const ProgressCallback& watch_;
    Rect window_;
    std::vector<size_t> pixels_;  ///< Some of those that are off.
    std::vector<Vec3f> base_;     ///< The scene's own radiance at them.
    const Instance* instance_ = nullptr;
    bool is_curved_ = false;
    Remainder before_;
    size_t in_window_ = 0;
    std::vector<Story> stories_;
};

}  // namespace

std::optional<Path> find_scene_of(const Comparison& comparison, const Path& golden) {
    const auto& metadata = comparison.pair.golden.metadata;
    if (!could_be_explained(comparison) || !metadata.contains("tehon_scene")) return {};
    const Path name = Path(metadata.at("tehon_scene")).filename(), beside = golden.parent_path();
    for (const Path& folder : {beside, beside / "..", beside / ".." / "..", Path()}) {
        for (const Path& file : {folder / name, folder / "scenes" / name}) {
            if (std::error_code absent; std::filesystem::is_regular_file(file, absent)) return file;
        }
    }
    return {};
}

void diagnose_with_scene(Comparison& c, const SceneRequest& scene, double seconds) {
    if (!could_be_explained(c) || seconds == 0) return;
    const Stopwatch clock;
    const ProgressCallback watch = [&](std::string_view, double) {
        fail_if_stopped();
        if (clock.seconds() > seconds)
            fail("that takes over {:g} s; --tolerance diagnosis_seconds=N allows more", seconds);
    };
    Cache cache;
    std::optional<Inquiry> inquiry;
    std::optional<std::string> obstacle;
    try {
        LoadedScene loaded = load_as_rendered(scene, c.pair.golden, cache);
        if (loaded.scene.render.is_sampled()) return;
        inquiry.emplace(c, std::move(loaded.scene), cache, watch).run();
    } catch (const Error& error) {
        fail_if_stopped();
        obstacle = error.what();
    }
    if (inquiry) inquiry->conclude();
    if (!c.diagnosis.empty()) {
        c.notes.clear();
    } else if (obstacle) {
        c.notes.push_back(
            fmt::format("Not every mistake was tried on {}: {}.", scene.file.string(), *obstacle));
    }
}

}  // namespace tehon
