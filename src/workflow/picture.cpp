// The public API.
#include <nlohmann/json.hpp>

#include "image/image_file.h"
#include "tehon/tehon.h"
#include "workflow/jobs/render_job.h"
#include "workflow/regression/compare_job.h"

namespace tehon {

struct Picture::Data {
    Image image;
    OutputSettings output;
    std::vector<std::string> warnings;
};

namespace {

template <class Sample>
Judgement judge(const Image& golden, std::span<const Sample> samples,
                const std::vector<std::string>& limits) {
    const size_t stride = samples.size() / golden.pixel_count();
    if ((stride != 3 && stride != 4) || samples.size() % golden.pixel_count() != 0) {
        fail("the capture has {} values, which is not RGB or RGBA for {}x{} pixels", samples.size(),
             golden.width(), golden.height());
    }
    Image capture(golden.width(), golden.height(), {"R", "G", "B"});
    if (stride == 4) capture.add_channel("A");
    capture.integer_bits = std::integral<Sample> ? 8 : 0;
    for (size_t c = 0; c < stride; ++c) {
        for (size_t i = 0; i < golden.pixel_count(); ++i)
            capture.plane(int(c))[i] = float(samples[i * stride + c]) / (std::integral<Sample> ? 255.f : 1.f);
    }
    Node tolerance{{}, std::make_shared<Origin>()};
    for (const std::string& limit : limits) merge_into(tolerance, parse_assignment(limit, limit));
    CompareRequest request = read_compare_request(tolerance);
    const Image mask = request.mask ? read_image(*request.mask) : Image();
    if (request.mask) request.options.selection.mask = &mask;
    const Comparison comparison =
        compare_images(golden.cropped(golden.rect()), std::move(capture), request.options);
    return {comparison.passed(), comparison.metrics.values.at(Metric::kFlip), to_text(comparison),
            json_text(to_json(comparison))};
}

}  // namespace

Picture Picture::render(const std::filesystem::path& scene, const std::vector<std::string>& overrides) {
    SceneRequest request{scene, {}};
    for (const std::string& setting : overrides)
        request.overrides.push_back(parse_assignment(setting, setting));
    Cache cache;
    RenderOutcome outcome = render_scene(request, cache, {});
    return Picture(std::make_shared<Data>(
        Data{std::move(outcome.rendering.image), outcome.settings.output, outcome.rendering.warnings}));
}

Picture Picture::load(const std::filesystem::path& file) {
    Image image = read_image(file);
    const Display display = image.integer_bits == 0 ? display_of(image) : Display{DisplayTransform::kRaw};
    return Picture(std::make_shared<Data>(Data{std::move(image), {display}, {}}));
}

int Picture::width() const { return data_->image.width(); }
int Picture::height() const { return data_->image.height(); }
const std::vector<std::string>& Picture::warnings() const { return data_->warnings; }

std::span<const float> Picture::channel(const std::string& name) const {
    const auto index = data_->image.find(name);
    if (!index) fail("the picture has no channel \"{}\"{}", name, suggestion(name, data_->image.channels()));
    return {data_->image.plane(*index), data_->image.pixel_count()};
}

void Picture::save(const std::filesystem::path& file) const {
    write_image(file, data_->image, data_->output);
}

Judgement Picture::compare(std::span<const float> capture, const std::vector<std::string>& limits) const {
    return judge(data_->image, capture, limits);
}
Judgement Picture::compare(std::span<const std::uint8_t> capture,
                           const std::vector<std::string>& limits) const {
    return judge(data_->image, capture, limits);
}

}  // namespace tehon
