#include "workflow/study/study.h"

#include <nlohmann/json.hpp>

#include "base/parallel.h"
#include "image/image_file.h"
#include "workflow/regression/suite.h"
#include "workflow/reports/report.h"
#include "workflow/study/insets.h"

namespace tehon {
namespace {

bool has_same_pixels(const Image& a, const Image& b) {
    return a.width() == b.width() && a.height() == b.height() &&
           std::ranges::all_of(b.channels(), [&](const std::string& name) {
               return a.find(name) &&
                      std::equal(b.plane(*b.find(name)), b.plane(*b.find(name)) + b.pixel_count(),
                                 a.plane(*a.find(name)));
           });
}

class StudyMeasurer {
public:
    StudyMeasurer(const RenderedStudy& rendered, StudyFolder& folder)
        : study{.keys = rendered.keys,
                .target = rendered.target,
                .rendered = rendered.rendered,
                .reused = rendered.reused},
          folder_(folder) {}

    void measure(const RenderedGroup& group) {
        const std::vector<Image> truths = read_renders(folder_.root(), group.truth_files);
        take_warnings(truths[0]);
        ImageHalves truth(truths);
        truth.whole.metadata.erase(kCostKey);
        const double floor = flip_floor(truth);
        write_picture(group.name + " truth", truth.whole);
        Insets insets(group.name);
        double excess = 0;
        for (const RenderedGroup::Variant& variant : group.variants) {
            fail_if_stopped();
            const std::vector<Image> pictures = read_renders(folder_.root(), variant.files);
            StudyRow row{.scene = group.scene,
                         .variant = variant.name,
                         .values = variant.values,
                         .flip_floor = floor,
                         .has_costs = variant.has_costs};
            if (variant.has_costs) read_costs(pictures[0], row);
            row.error = estimate_error(pictures, truths);
            excess = max(excess, row.error.noise_excess());
            ImageHalves picture(pictures);
            picture.whole.metadata.erase(kCostKey);
            const Comparison comparison = compare_images(truth.whole.cropped(truth.whole.rect()),
                                                         picture.whole.cropped(picture.whole.rect()),
                                                         {.tolerance = {.judges_pixels = false}});
            // Encoding a picture takes one thread, and FLIP takes all that are left.
            const std::string name = group.scene + " " + variant.name;
            parallel_invoke(
                {[&] { row.viewer = page_bytes_ < kMostPageBytes ? html_viewer(comparison) : ""; },
                 [&] {
                     write_picture(name, picture.whole);
                     write_error_map(folder_.claim(picture_name(name + " flip", ".png")), comparison);
                     insets.add(variant.name, comparison);
                 },
                 [&] {
                     row.flip = flip_interval(comparison.metrics.values.at(Metric::kFlip), picture, truth);
                 }});
            page_bytes_ += row.viewer.size();
            study.rows.push_back(std::move(row));
        }
        study.insets.push_back(insets.svg());
        if (excess > 1)
            study.warnings.push_back(group.name +
                                     ": the noise is over a quarter of the smallest error; --time-limit or "
                                     "--samples gives the truth more");
    }

    Study study;

private:
    /// A name of many varied keys can be longer than a file's may be.
    static std::string picture_name(const std::string& name, const char* extension) {
        constexpr size_t kLongest = 200;
        return "pictures/" + file_name_of(name.size() <= kLongest ? name : hash_text(hash_bytes(name))) +
               extension;
    }

    /// A picture of an earlier run may be an input of this one, as long as it need not change.
    void write_picture(const std::string& name, const Image& image) const {
        const std::string file = picture_name(name, ".exr");
        if (!folder_.is_input(file) || !has_same_pixels(read_image(folder_.root() / file), image))
            write_image(folder_.claim(file), image);
    }

    Json take_warnings(const Image& image) {
        Json cost = parse_json(image.metadata.contains(kCostKey) ? image.metadata.at(kCostKey) : "");
        LoadLog log{.warnings = std::move(study.warnings)};
        log.include({.warnings = cost.at("warnings")});
        study.warnings = std::move(log.warnings);
        return cost;
    }

    void read_costs(const Image& image, StudyRow& row) {
        const Json cost = take_warnings(image);
        row.seconds = cost.at("seconds");
        row.costs = cost.at("counts");
    }

    StudyFolder& folder_;
    size_t page_bytes_ = 0;
};

}  // namespace

Study measure_study(const RenderedStudy& rendered, StudyFolder& folder) {
    StudyMeasurer measurer(rendered, folder);
    for (const RenderedGroup& group : rendered.groups) measurer.measure(group);
    return std::move(measurer.study);
}
}  // namespace tehon
