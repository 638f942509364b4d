#pragma once

#include <nlohmann/json.hpp>

#include "image/image_file.h"
#include "support/catch.h"
#include "workflow/escape.h"
#include "workflow/jobs/render_job.h"

namespace tehon {

using Settings = std::vector<std::string>;

Path source_path(const std::string& relative);
/// Says that the test is skipped, and gives nothing, if the file is not there.
std::optional<Path> shared_path(const std::string& relative);

SceneRequest request_for(const Path& scene, const Settings& overrides);
Scene load(const Path& scene, const Settings& overrides = {});
Rendering render_file(const Path& scene, const Settings& overrides = {});

struct Finished {
    int code;
    std::string out, err;

    Json json() const { return Json::parse(out); }
};

/// A folder of one test's own.
class Sandbox {
public:
    Sandbox();
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    Path operator/(const std::string& name) const { return folder_ / name; }
    Path write(const std::string& name, std::string_view bytes) const;
    Path write(const std::string& name, const Image& image) const;

    Image render(const std::string& scene, const Settings& overrides = {}) const;
    /// Each term of one pixel's calculation; of the last step, where several have it. "result" is the colour.
    std::map<std::string, Vec3f> terms(const std::string& scene, const Settings& overrides = {},
                                       Vec2i at = {}) const;
    /// The message with which loading a file fails; empty if it loads.
    std::string error_of(const std::string& name, const Settings& overrides = {}) const;

    /// Runs a shell command here, with `tehon` and `tehon-gpu` on the path.
    Finished run(const std::string& command) const;

    /// The page's document once its scripts have run in Chromium. Says that it is skipped if there is none.
    std::optional<std::string> browse(const std::string& page) const;

private:
    Path folder_;
};

Image make_image(int width, int height, const std::function<Vec3f(int x, int y)>& color);
Vec3f pixel(const Image& image, int x, int y, std::string_view layer = "");
Vec3f mean_color(const Image& image, std::optional<Rect> region = {}, std::string_view layer = "");
bool same_bits(const Image& a, const Image& b);
/// Of the pixels, those whose colours differ by more than `threshold`.
double share_over(const Image& a, const Image& b, float threshold);

struct Estimate {
    double mean, standard_error;

    bool agrees_with(double truth, double model_error = 0) const {
        return abs(mean - truth) <= 4.5 * standard_error + model_error + 1e-6 * truth;
    }
};
/// Of a picture whose pixels are independent and should all be alike.
Estimate estimate(const Image& image, int channel = 0);
std::ostream& operator<<(std::ostream& out, const Estimate& estimate);

std::ostream& operator<<(std::ostream& out, const Vec3f& v);
inline Vec3f first(const Vec3& v) { return lane_of(v, 0); }
inline std::string quote(const Path& path) { return shell_word(path.string()); }

}  // namespace tehon

#define CHECK_NEAR(value, expected, tolerance) \
    CHECK_THAT(double(value), WithinAbs(double(expected), tolerance))

#define CHECK_VECTOR(value, expected, tolerance)                                             \
    do {                                                                                     \
        const tehon::Vec3f got = (value), wanted = (expected);                               \
        CAPTURE(got, wanted);                                                                \
        for (int axis = 0; axis < 3; ++axis) CHECK_NEAR(got[axis], wanted[axis], tolerance); \
    } while (false)

#define CHECK_HOLDS(text, part)                            \
    do {                                                   \
        const std::string whole = fmt::format("{}", text); \
        CAPTURE(whole);                                    \
        CHECK(whole.find(part) != std::string::npos);      \
    } while (false)

#define CHECK_AGREES(found, ...)              \
    do {                                      \
        const tehon::Estimate seen = (found); \
        CAPTURE(seen);                        \
        CHECK(seen.agrees_with(__VA_ARGS__)); \
    } while (false)
