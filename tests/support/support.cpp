#include "support/support.h"

#include <sys/wait.h>

#include <fstream>
#include <sstream>

namespace tehon {
namespace {

std::string contents(const Path& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

}  // namespace

Path source_path(const std::string& relative) { return Path(TEHON_SOURCE) / relative; }

std::optional<Path> shared_path(const std::string& relative) {
    Path path = Path(TEHON_SHARED) / relative;
    if (std::filesystem::exists(path)) return path;
    WARN("skipped: " << path.string() << " is not there");
    return {};
}

SceneRequest request_for(const Path& scene, const Settings& overrides) {
    SceneRequest request{scene, {}};
    for (const std::string& setting : overrides)
        request.overrides.push_back(parse_setting(setting.substr(0, setting.find('=')),
                                                  setting.substr(setting.find('=') + 1),
                                                  {setting, scene.parent_path(), false}));
    return request;
}

Scene load(const Path& scene, const Settings& overrides) {
    Cache cache;
    return load_scene(request_for(scene, overrides), cache).scene;
}

Rendering render_file(const Path& scene, const Settings& overrides) {
    Cache cache;
    return render_scene(request_for(scene, overrides), cache, {}).rendering;
}

Sandbox::Sandbox() {
    std::string name = (std::filesystem::temp_directory_path() / "tehon-test-XXXXXX").string();
    folder_ = mkdtemp(name.data());
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

Path Sandbox::write(const std::string& name, std::string_view bytes) const {
    make_folders((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
}

Path Sandbox::write(const std::string& name, const Image& image) const {
    if (extension_of(name) != ".exr") return write(name, encode_image(image, name));
    make_folders((folder_ / name).parent_path());
    write_image(folder_ / name, image);
    return folder_ / name;
}

Image Sandbox::render(const std::string& scene, const Settings& overrides) const {
    return render_file(write("scene.toml", scene), overrides).image;
}

std::map<std::string, Vec3f> Sandbox::terms(const std::string& scene, const Settings& overrides,
                                            Vec2i at) const {
    Scene loaded = load(write("scene.toml", scene), overrides);
    loaded.render.crop = {at.x, at.y, 1, 1};
    loaded.render.inspects = true;
    Cache cache;
    const Rendering rendering = tehon::render(loaded, cache);
    std::map<std::string, Vec3f> all = {{"result", pixel(rendering.image, 0, 0)}};
    for (const PixelStep& step : rendering.pixel_log) {
        for (const auto& [name, v] : step.terms)
            all[name] = {v[0], v[min<size_t>(1, v.size() - 1)], v[min<size_t>(2, v.size() - 1)]};
    }
    return all;
}

std::string Sandbox::error_of(const std::string& name, const Settings& overrides) const try {
    load(folder_ / name, overrides);
    return "";
} catch (const Error& error) {
    return error.what();
}

Finished Sandbox::run(const std::string& command) const {
    const std::string line =
        fmt::format("cd {0} && export PATH={1}:{1}/tests/gpu:$PATH && {{ {2}\n}} >.out 2>.err",
                    quote(folder_), quote(TEHON_BUILD), command);
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), contents(folder_ / ".out"), contents(folder_ / ".err")};
}

std::optional<std::string> Sandbox::browse(const std::string& page) const {
    if (run("command -v chromium").code != 0) {
        WARN("skipped: there is no chromium");
        return {};
    }
    write("browsed.html", page);
    return run(R"(chromium $([ $(id -u) = 0 ] && echo --no-sandbox) --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile --dump-dom "file://$PWD/browsed.html")")
        .out;
}

Image make_image(int width, int height, const std::function<Vec3f(int, int)>& color) {
    Image image(width, height, {"R", "G", "B"});
    for (int i = 0; i < width * height; ++i) {
        const Vec3f value = color(i % width, i / width);
        for (int c = 0; c < 3; ++c) image.plane(c)[i] = value[c];
    }
    return image;
}

Vec3f pixel(const Image& image, int x, int y, std::string_view layer) {
    return ColorView(image, image.color_channels(layer))[size_t(y) * size_t(image.width()) + size_t(x)];
}

Vec3f mean_color(const Image& image, std::optional<Rect> region, std::string_view layer) {
    const Rect r = region.value_or(image.rect());
    const ColorView colors(image, image.color_channels(layer));
    Vec3d sum(0);
    for (int y = r.y; y < r.bottom(); ++y) {
        for (int x = r.x; x < r.right(); ++x)
            sum += Vec3d(colors[size_t(y) * size_t(image.width()) + size_t(x)]);
    }
    return Vec3f(sum / double(r.area()));
}

bool same_bits(const Image& a, const Image& b) {
    bool same = a.rect() == b.rect() && a.channels() == b.channels();
    for (int c = 0; same && c < int(a.channels().size()); ++c) {
        same = std::string_view(reinterpret_cast<const char*>(a.plane(c)), a.pixel_count() * sizeof(float)) ==
               std::string_view(reinterpret_cast<const char*>(b.plane(c)), b.pixel_count() * sizeof(float));
    }
    return same;
}

double share_over(const Image& a, const Image& b, float threshold) {
    REQUIRE(a.rect() == b.rect());
    const ColorView one(a), other(b);
    double over = 0;
    for (size_t i = 0; i < a.pixel_count(); ++i) {
        const Vec3f apart = abs(one[i] - other[i]);
        over += apart.x <= threshold && apart.y <= threshold && apart.z <= threshold ? 0 : 1;
    }
    return over / double(a.pixel_count());
}

Estimate estimate(const Image& image, int channel) {
    const auto n = double(image.pixel_count());
    double sum = 0, squares = 0;
    for (const double value : std::span(image.plane(channel), image.pixel_count())) {
        sum += value;
        squares += value * value;
    }
    return {sum / n, sqrt(max(squares / n - sum * sum / (n * n), 0.0) / (n - 1))};
}

std::ostream& operator<<(std::ostream& out, const Estimate& e) {
    return out << fmt::format("{:.6f} +- {:.6f}", e.mean, e.standard_error);
}
std::ostream& operator<<(std::ostream& out, const Vec3f& v) {
    return out << fmt::format("({}, {}, {})", v.x, v.y, v.z);
}

}  // namespace tehon
