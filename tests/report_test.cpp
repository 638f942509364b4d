// What a report holds, and where. tests/browser drives its controls.
#include "workflow/reports/report.h"

#include <bit>
#include <random>

#include "support/support.h"
#include "workflow/reports/report_stills.h"
#include "workflow/reports/report_values.h"

using namespace tehon;

namespace {

const std::vector<std::string> kReportPlanes = {"golden.R", "golden.G", "capture.R", "capture.G"};

/// Smooth, with a grain that takes up the low bits as shading does.
Image grainy_picture(float brightness, float grain) {
    std::mt19937 random(7);
    return make_image(128, 72, [&](int x, int y) {
        const float noise = grain * std::uniform_real_distribution<float>()(random);
        return Vec3f(0.9f, 0.6f, 0.3f) * (brightness * (0.2f + float(x + y) / 400) * (1 + noise));
    });
}

std::vector<Verdict> failures_of(int count, float grain) {
    std::vector<Verdict> verdicts;
    for (int i = 0; i < count; ++i) {
        const float brightness = 1 + float(i) / 16;
        const Comparison comparison =
            compare_images(grainy_picture(brightness, grain), grainy_picture(1.1f * brightness, grain), {});
        verdicts.push_back(verdict_of(fmt::format("case {}", i), comparison));
        verdicts.back().exhibit = std::make_shared<Exhibit>(exhibit_of(comparison, {Tolerance()}));
    }
    return verdicts;
}

size_t occurrences(const std::string& text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

}  // namespace

TEST_CASE("packed values keep every bit") {
    std::mt19937 random(1);
    const std::vector<std::function<float()>> kinds = {
        [&] { return std::bit_cast<float>(uint32_t(random())); },
        [&] { return std::bit_cast<float>(uint32_t(random()) & 0xffffe000); },
        [&] { return float(random() % 256) / 255; },
        [&] { return float(random() % 65536) / 65535; },
        [&] { return float(random() % 7); },
        [&] { return random() % 2 == 0 ? 0.f : -0.f; }};
    for (int trial = 0; trial < 100; ++trial) {
        Image planes(1 + int(random() % 20), 1 + int(random() % 20), kReportPlanes);
        for (int p = 0; p < 4; ++p) {
            std::generate_n(planes.plane(p), planes.pixel_count(), kinds[random() % kinds.size()]);
            if (p > 0 && random() % 3 == 0)
                std::copy_n(planes.plane(p / 2), planes.pixel_count(), planes.plane(p));
        }
        const std::string packed = pack_planes(planes);
        REQUIRE(same_bits(unpack_planes(from_base64(base64(packed))), planes));
    }
}

TEST_CASE("rounded values stay within the error that the page states, and special ones stay as they are") {
    const int bits = GENERATE(16, 10, 6);
    std::mt19937 random(2);
    const auto any = [&] {
        constexpr float kLargest = std::numeric_limits<float>::max();
        const std::array special = {0.f, NAN, INFINITY, -INFINITY, kLargest, -kLargest};
        const float ordinary =
            std::ldexp(std::uniform_real_distribution<float>(-1, 1)(random), int(random() % 40) - 20);
        return random() % 4 == 0 ? special[random() % special.size()] : ordinary;
    };
    Image exact(64, 64, kReportPlanes);
    for (int p = 0; p < 4; ++p) std::generate_n(exact.plane(p), exact.pixel_count(), any);
    for (size_t i = 0; i < exact.pixel_count(); ++i)
        exact.plane(2)[i] = exact.plane(0)[i] * (i % 2 == 0 ? 1 : 0.99f);
    Image rounded = exact.cropped(exact.rect());
    round_planes(rounded, bits);
    size_t wrong = 0;
    for (int p = 0; p < 4; ++p) {
        for (size_t i = 0; i < exact.pixel_count(); ++i) {
            const double from = exact.plane(p)[i], to = rounded.plane(p)[i];
            const bool is_right = std::isnan(from)   ? std::isnan(to)
                                  : std::isinf(from) ? to == from
                                                     : abs(to - from) <= rounding_error(bits) * abs(from);
            wrong += is_right ? 0 : 1;
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("a report rounds its values only to stay within its size, and then takes a folder") {
    const Sandbox box;
    const auto write = [&](float grain, size_t most_bytes) {
        const auto warnings =
            write_html_report("t", failures_of(8, grain), {box / "r.html", false, most_bytes});
        const std::string page = read_bytes(box / "r.html");
        CHECK(page.size() <= most_bytes);
        CHECK(occurrences(page, "<figure><img") == 8 * 3);
        CHECK(occurrences(page, "class=\"values\"") == 8);
        CHECK(warnings.empty() != std::filesystem::exists(box / "r_files"));
        return page;
    };
    const std::string exact = write(1e-4f, kMostCheckPageBytes);
    CHECK(occurrences(exact, "&quot;rounding") == 0);
    CHECK(occurrences(write(1e-4f, exact.size() * 2 / 3), "&quot;rounding") > 0);
    CHECK_FALSE(std::filesystem::exists(box / "r_files"));

    const std::string noisy = write(1, 400'000);
    CHECK(occurrences(noisy, "&quot;rounding") == 0);
    CHECK(occurrences(noisy, "data-file=\"r_files/") == 8);
    CHECK(occurrences(noisy, "src=\"data:image") == 8 * 6);
    CHECK(occurrences(write(1, 120'000), "src=\"r_files/") == 8 * 6);

    // The next report clears away its own files, and no others.
    box.write("r_files/notes.png", "mine");
    write_html_report("t", failures_of(1, 0), {box / "r.html"});
    CHECK(box.run("ls r_files").out == "notes.png\n");
}

TEST_CASE("depth is exposed so that it shows, and an ordinary picture is left alone") {
    const Image depth =
        make_image(64, 64, [](int x, int y) { return Vec3f(y < 48 ? 1000 : 4 + float(x) / 16); });
    CHECK(look_for(depth, {DisplayTransform::kRaw}, false).exposure_stops == -3);
    CHECK(look_for(grainy_picture(0.001f, 0), {}, false).exposure_stops == 10);
    CHECK(look_for(grainy_picture(1, 0), {}, false).exposure_stops == 0);
}

TEST_CASE("one failed pixel shows in a thumbnail") {
    const Image golden = make_image(640, 360, [](int, int) { return Vec3f(0.2f); });
    std::vector<Outcome> outcomes(golden.pixel_count(), Outcome::kPassed);
    outcomes[201 * 640 + 301] = Outcome::kHigher;
    const Attachment thumbnail = outcome_still(outcomes, golden, {}).thumbnail;
    const Vec3f seen = pixel(decode_image(thumbnail.bytes, "t" + thumbnail.extension), 301 / 4, 201 / 4);
    CHECK(seen.x > 2 * seen.z);
}

TEST_CASE("a verdict in a part of release 0.1.0 keeps its pictures") {
    const std::string png = encode_image(grainy_picture(1, 0), "a.png");
    const Verdict verdict =
        verdict_in({{"name", "a"},
                    {"passed", false},
                    {"summary", "s"},
                    {"text", "t"},
                    {"command", "tehon compare a b"},
                    {"details", Json::object()},
                    {"seconds", 1},
                    {"viewer", fmt::format(R"(<div data-floats="AAAA">{0}{0}{0}</div>)",
                                           R"(<img src="data:image/png;base64,)" + base64(png) + "\">")}});
    CHECK(verdict.commands.compare == "tehon compare a b");
    REQUIRE(verdict.exhibit->stills.size() == 3);
    CHECK(verdict.exhibit->stills[2].picture.bytes == png);
}
