#include "workflow/study.h"

#include "image/image_file.h"
#include "workflow/approximations.h"
#include "workflow/report.h"
#include "workflow/study_renderer.h"
#include "workflow/suite.h"

namespace tehon {
namespace {

constexpr size_t kMaxVariants = 10'000;
/// The truth is refined until its noise is no more than this share of the smallest error.
constexpr double kNoiseShare = 0.25;

struct Variant {
    std::string name;
    std::vector<std::string> values;
    SceneRequest request;
    bool is_noisy = false;  ///< Then it is sampled as its truth is.
    std::optional<Path> picture;
};

/// The variants that have one truth.
struct Group {
    std::string scene, name;
    SceneRequest truth;
    std::vector<Variant> variants;
};

SceneRequest with(SceneRequest request, const std::string& key, const std::string& value) {
    request.overrides.push_back(parse_setting(key, value, {"--vary", "", false}));
    return request;
}

/// Commas within brackets belong to their value.
std::vector<std::string> values_in(std::string_view list) {
    std::vector<std::string> values(1);
    int depth = 0;
    for (const char c : list) {
        depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        if (c == ',' && depth == 0) {
            values.emplace_back();
        } else if (c != ' ' || !values.back().empty()) {
            values.back() += c;
        }
    }
    return values;
}

class Planner {
public:
    Planner(const StudyRequest& request, StudyRenderer& renderer) : request_(request), renderer_(renderer) {
        size_t variants = 1;
        for (const std::string& text : request.varied) {
            const size_t equals = text.find('=');
            if (equals == std::string::npos) fail("--vary {}: must be KEY=A,B,..", text);
            keys.emplace_back(trim(std::string_view(text).substr(0, equals)));
            if (std::ranges::count(keys, keys.back()) > 1) fail("--vary: {} is given twice", keys.back());
            values_.push_back(values_in(std::string_view(text).substr(equals + 1)));
            variants *= values_.back().size();
            if (variants > kMaxVariants) fail("--vary: gives more than {} variants", kMaxVariants);
            if (const auto approximation = approximation_of(keys.back());
                approximation && approximation->term)
                terms_.push_back(name_of(*approximation->term));
        }
        const bool is_suite =
            extension_of(request.file) == ".toml" &&
            parse_document(as_text(read_bytes(request.file), request.file), request.file).find("cases") !=
                nullptr;
        for (Case& item :
             is_suite ? load_suite({request.file}).cases
                      : std::vector<Case>{{.name = request.file.stem().string(), .scene = {request.file}}}) {
            item.scene.overrides.insert(item.scene.overrides.end(), request.overrides.begin(),
                                        request.overrides.end());
            if (keys.empty()) {
                add_budget(item);
            } else {
                add_variants(item, item.scene, {});
            }
        }
        if (!request.pictures.empty() && groups.size() > 1)
            fail("--picture: needs a study with one truth, and this has {}", groups.size());
        for (const std::string& file : request.pictures) {
            groups[0].variants.push_back(
                {Path(file).filename().string(), std::vector<std::string>(keys.size()), {}, false, file});
            read_bytes(file);
        }
    }

    std::vector<std::string> keys;
    std::vector<Group> groups;

private:
    /// Loading it also refuses a mistyped key or value before anything is rendered.
    Variant checked(std::string name, std::vector<std::string> values, const SceneRequest& request) {
        const RenderSettings settings = renderer_.load(request).scene.render;
        return {std::move(name),
                std::move(values),
                request,
                settings.mode == Mode::kPath || !settings.exact.empty(),
                {}};
    }

    SceneRequest truth_of(SceneRequest scene, const std::string& terms) {
        if (request_.truth_overrides.empty() && !terms.empty()) scene = with(scene, "render.exact", terms);
        scene.overrides.insert(scene.overrides.end(), request_.truth_overrides.begin(),
                               request_.truth_overrides.end());
        return scene;
    }

    void add_variants(const Case& item, const SceneRequest& variant, std::vector<std::string> values) {
        if (const size_t k = values.size(); k < keys.size()) {
            values.emplace_back();
            for (const std::string& value : values_[k]) {
                values.back() = value;
                add_variants(item, with(variant, keys[k], value), values);
            }
            return;
        }
        Group group{item.name, item.name, item.scene, {}};
        std::vector<std::string> name;
        for (size_t k = 0; k < keys.size(); ++k) {
            name.push_back(fmt::format("{}={}", keys[k].substr(keys[k].rfind('.') + 1), values[k]));
            const std::optional<Approximation> approximation = approximation_of(keys[k]);
            if (!approximation) group.name += " " + name.back();
            if (!approximation || !approximation->term)
                group.truth = with(group.truth, keys[k], approximation ? "false" : values[k]);
        }
        const Variant made = checked(join(name, " "), values, variant);
        auto found = std::ranges::find(groups, group.name, &Group::name);
        if (found == groups.end()) {
            if (request_.truth_overrides.empty() && std::ranges::none_of(keys, [](const std::string& key) {
                    return approximation_of(key).has_value();
                })) {
                fail(
                    "--vary: no key chooses an approximation, so name the truth with --exact or --mode path");
            }
            group.truth = truth_of(group.truth, join(terms_, ","));
            renderer_.load(group.truth);
            found = groups.insert(groups.end(), group);
        }
        found->variants.push_back(made);
    }

    /// Each term is left approximate in turn, with all the others exact.
    void add_budget(const Case& item) {
        Group& group = groups.emplace_back(
            Group{item.name, item.name, truth_of(item.scene, "all"), {checked("all terms", {}, item.scene)}});
        const std::set<Term> exact = renderer_.load(group.truth).scene.render.exact;
        for (const Term term : exact.size() > 1 ? exact : std::set<Term>()) {
            std::vector<std::string> others;
            for (const Term other : exact) {
                if (other != term) others.push_back(name_of(other));
            }
            group.variants.push_back(
                checked(name_of(term), {}, with(item.scene, "render.exact", join(others, ","))));
        }
    }

    const StudyRequest& request_;
    StudyRenderer& renderer_;
    std::vector<std::vector<std::string>> values_;
    std::vector<std::string> terms_;
};

class GroupStudy {
public:
    GroupStudy(const Group& group, StudyRenderer& renderer) : group_(group), renderer_(renderer) {}

    /// Returns whether the noise got low enough in the time.
    bool refine(double seconds) {
        // With exact coverage, each of a pixel's samples takes its own term samples.
        const RenderSettings settings = renderer_.load(group_.truth).scene.render;
        samples_key_ = settings.mode == Mode::kPath || settings.is_exact(Term::kCoverage)
                           ? "render.samples"
                           : "render.term_samples";
        for (samples_ = 4;; samples_ *= 4) {
            seconds_ = 0;
            truths_ = replicates_of(group_.truth);
            const bool is_clear = std::ranges::count_if(group_.variants, [&](const Variant& variant) {
                                      StudyRow row;
                                      const ErrorEstimate error =
                                          estimate_error(pictures_of(variant, row), truths_);
                                      return error.noise_rmse > kNoiseShare * error.rmse.value;
                                  }) == 0;
            if (is_clear || 4 * seconds_ > seconds || samples_ > kMaxSamples / 4) return is_clear;
        }
    }

    void report(const Path& folder, Study& study) {
        const auto all = std::span<const Image>(truths_);
        const double floor =
            compare_images(mean_of(all.first(all.size() / 2)), mean_of(all.last(all.size() / 2)), {})
                .metrics.values.at(Metric::kFlip);
        write_image(folder / (file_name_of(group_.name) + " truth.exr"), mean_of(truths_));
        size_t page_bytes = 0;
        for (const StudyRow& row : study.rows) page_bytes += row.viewer.size();
        for (const Variant& variant : group_.variants) {
            StudyRow row{group_.scene, variant.name, variant.values};
            const std::vector<Image> pictures = pictures_of(variant, row);
            row.error = estimate_error(pictures, truths_);
            const Comparison comparison = compare_images(mean_of(truths_), mean_of(pictures), {});
            row.flip = comparison.metrics.values.at(Metric::kFlip);
            row.flip_floor = floor;
            const std::string name = file_name_of(group_.scene + " " + variant.name);
            write_image(folder / (name + ".exr"), mean_of(pictures));
            write_error_map(folder / (name + " flip.png"), comparison);
            if (page_bytes < kMostPageBytes) page_bytes += (row.viewer = html_viewer(comparison)).size();
            study.rows.push_back(std::move(row));
        }
    }

private:
    std::vector<Image> replicates_of(const SceneRequest& request) {
        const SceneRequest sampled =
            with(with(request, "render.term_samples", "2"), samples_key_, std::to_string(samples_));
        std::vector<Image> images;
        for (size_t k = 0; k < kTruthReplicates; ++k) {
            CostedPicture picture = renderer_.render(sampled, k);
            seconds_ += picture.seconds;
            images.push_back(std::move(picture.image));
        }
        return images;
    }

    std::vector<Image> pictures_of(const Variant& variant, StudyRow& row) {
        row.is_rendered = !variant.picture && !variant.is_noisy;
        if (variant.is_noisy) return replicates_of(variant.request);
        CostedPicture picture =
            variant.picture ? CostedPicture{read_image(*variant.picture)} : renderer_.render(variant.request);
        Image& image = picture.image;
        if (image.rect() != truths_[0].rect() || image.integer_bits > 0)
            fail("{}: must be a linear float picture of {}x{}, as the truth is", variant.name,
                 truths_[0].width(), truths_[0].height());
        row.seconds = picture.seconds;
        row.costs = picture.costs;
        const std::array<int, 3> colors = image.color_channels();
        std::vector<Image> one;
        one.push_back(
            std::move(image).rearranged(truths_[0].rect(), {colors.begin(), colors.end()}, {"R", "G", "B"}));
        return one;
    }

    const Group& group_;
    StudyRenderer& renderer_;
    std::string samples_key_;
    int samples_ = 0;
    double seconds_ = 0;
    std::vector<Image> truths_;
};

}  // namespace

Study run_study(const StudyRequest& request, const ProgressCallback& progress) {
    StudyRenderer renderer(request.folder / "renders", progress);
    const Planner plan(request, renderer);
    make_folders(request.folder / "pictures");
    Study study{plan.keys};
    for (const Group& group : plan.groups) {
        GroupStudy one(group, renderer);
        if (!one.refine(request.truth_seconds)) {
            study.warnings.push_back(
                fmt::format("{}: the noise is over a quarter of the smallest error, so FLIP overstates that "
                            "one; --time-limit gives the truth longer",
                            group.name));
        }
        one.report(request.folder / "pictures", study);
    }
    study.warnings.insert(study.warnings.end(), renderer.log.warnings.begin(), renderer.log.warnings.end());
    study.rendered = renderer.rendered;
    study.reused = renderer.reused;
    return study;
}

}  // namespace tehon
