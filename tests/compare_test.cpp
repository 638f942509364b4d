#include <numeric>
#include <random>

#include "compare/magma.h"
#include "support/support.h"
#include "workflow/regression/compare_job.h"

using namespace tehon;

namespace {

using Painter = std::function<Vec3f(int, int)>;

/// Smooth, and unlike itself flipped or shifted.
Vec3f waves(int x, int y) {
    return Vec3f(Vec3d(0.4 + 0.3 * std::sin(x / 9.0 + y / 23.0), 0.1 + y / 200.0,
                       0.3 + 0.2 * std::cos(x * y / 900.0)));
}

Comparison compare(Image golden, Image capture, const Settings& limits = {}) {
    Node tolerance{{}, std::make_shared<Origin>()};
    for (const std::string& limit : limits) merge_into(tolerance, parse_assignment(limit, limit));
    return compare_images(std::move(golden), std::move(capture), read_compare_request(tolerance).options);
}

Comparison compare_waves(const Painter& capture, const Settings& limits = {}) {
    return compare(make_image(131, 77, waves), make_image(131, 77, capture), limits);
}

Image flat(float value) {
    return make_image(40, 30, [=](int, int) { return Vec3f(value); });
}

std::string causes(const Comparison& comparison) {
    std::vector<std::string> names;
    for (const Finding& finding : comparison.diagnosis) names.push_back(finding.cause);
    return join(names);
}

}  // namespace

TEST_CASE("LDR-FLIP gives the figures and the map of NVIDIA's tool") {
    const auto folder = shared_path("data/flip");
    if (!folder) return;
    const Comparison c = compare(read_image(*folder / "tree-ref.png"), read_image(*folder / "tree-test.png"),
                                 {"pixels_per_degree=67"});
    CHECK_NEAR(c.metrics.values.at(Metric::kFlip), 0.133285, 1e-4);
    CHECK(share_over(in_magma(c.metrics.flip_map.data(), 640, 960),
                     read_image(*folder / "tree-comparison-cli.png"), 3.01f / 255) == 0);
    std::vector<double> errors(c.metrics.flip_map.data(),
                               c.metrics.flip_map.data() + c.metrics.flip_map.size()),
        sums(errors.size());
    std::ranges::sort(errors);
    std::partial_sum(errors.begin(), errors.end(), sums.begin());
    CHECK_NEAR(errors.back(), 0.983044, 1e-4);
    for (const auto& [share, quartile] : {std::pair{0.25, 0.184924}, {0.5, 0.333241}, {0.75, 0.503441}}) {
        CHECK_NEAR(errors[size_t(std::ranges::upper_bound(sums, share * sums.back()) - sums.begin())],
                   quartile, 1e-4);
    }
}

TEST_CASE("HDR-FLIP exposes for the reference, and copes with one that is mostly black") {
    // A flat reference is shown at 0.85. The curve takes half that exposure to 0.690270.
    const double expected =
        compare(flat(0.85f), flat(0.690270f), {"flip_kind=ldr"}).metrics.values.at(Metric::kFlip);
    for (const float level : {1e-3f, 50.f})
        CHECK_NEAR(compare(flat(level), flat(level / 2)).metrics.values.at(Metric::kFlip), expected, 1e-4);
    const auto spot = [](float value) {
        return make_image(40, 30, [=](int x, int y) { return Vec3f(x < 9 && y < 9 ? value : 0); });
    };
    CHECK(compare(spot(5), spot(5)).metrics.values.at(Metric::kFlip) == 0);
    CHECK(compare(flat(0), flat(0)).metrics.values.at(Metric::kFlip) == 0);
    const double dimmed = compare(spot(5), spot(2.5f)).metrics.values.at(Metric::kFlip);
    CHECK(dimmed > 0.5 * expected * 81 / 1200);
    // The filters reach 10 pixels past the spot.
    CHECK(dimmed < expected * 19 * 19 / 1200);
}

TEST_CASE("the plain metrics have their closed forms") {
    const auto values = compare(flat(0.2f), flat(0.3f)).metrics.values;
    CHECK_NEAR(values.at(Metric::kRmse), 0.1, 1e-6);
    CHECK_NEAR(values.at(Metric::kRelativeMse), 0.2, 1e-5);
    CHECK_NEAR(values.at(Metric::kPsnr), 20, 1e-4);
    CHECK_NEAR(values.at(Metric::kMaxAbs), 0.1, 1e-6);
    CHECK(values.at(Metric::kOverThreshold) == 1);
    const double a = 0.484529, b = 0.583831;  // In sRGB.
    CHECK_NEAR(values.at(Metric::kSsim), (2 * a * b + 1e-4) / (a * a + b * b + 1e-4), 3e-4);
    // D65 white at 100 cd/m^2 has Jz 0.16717.
    CHECK_NEAR(compare(flat(0), flat(1)).metrics.values.at(Metric::kDeltaE), 0.16717, 5e-5);

    // A checkerboard against its mean has the same brightness and none of its variance.
    Image board = make_image(200, 200, [](int x, int y) { return Vec3f((x + y) % 2 == 0 ? 0.4f : 0.6f); }),
          grey = make_image(200, 200, [](int, int) { return Vec3f(0.5f); });
    board.integer_bits = grey.integer_bits = 16;
    CHECK_NEAR(compare(std::move(board), std::move(grey)).metrics.values.at(Metric::kSsim),
               9e-4 / (0.01 + 9e-4), 1e-3);
}

TEST_CASE("the default tolerance passes each true capture, and fails each faulty one with its cause") {
    const std::string name = GENERATE("toon", "sdf", "sdf-glsl", "ambient-pixel", "ambient-vertex",
                                      "fog-accumulate", "fog-stepped");
    const auto folder = shared_path("gpu-captures/" + name);
    if (!folder) return;
    const Image golden = render_file(*folder / "scene.toml").image;
    const std::pair<const char*, const char*> captures[] = {{"capture.exr", ""},
                                                            {"clean.png", ""},
                                                            {"flipped.png", "flipped-y"},
                                                            {"srgb-twice.png", "srgb-twice"},
                                                            {"srgb-missing.png", "srgb-missing"},
                                                            {"shifted.png", "shifted"},
                                                            {"swapped-rb.png", "channels-swapped"},
                                                            {"exposure.exr", "exposure"},
                                                            {"nan.exr", "non-finite"}};
    for (const auto& [file, cause] : captures) {
        if (!std::filesystem::exists(*folder / file)) continue;
        CAPTURE(name, file);
        const Comparison c = compare(golden.cropped(golden.rect()), read_image(*folder / file));
        CHECK(c.passed() == (*cause == 0));
        CHECK(causes(c) == cause);
    }
}

TEST_CASE("a cause is named only if undoing it explains the error") {
    const Comparison bright = compare_waves([](int x, int y) { return waves(x, y) * kPi; });
    CHECK(causes(bright) == "exposure");
    CHECK_HOLDS(bright.diagnosis.at(0).detail, "which is pi");
    CHECK(causes(compare_waves([](int x, int y) { return waves(x, y - 1); })) == "shifted");
    CHECK(causes(compare_waves([](int x, int y) {
              return first(srgb_from_linear(Vec3(waves(x, 76 - y))));
          })) == "flipped-y, srgb-twice");

    Image multiplied = make_image(131, 77, [](int x, int y) { return waves(x, y) * (float(x) / 131); });
    const int alpha = multiplied.add_channel("A");
    for (size_t i = 0; i < multiplied.pixel_count(); ++i) multiplied.plane(alpha)[i] = float(i % 131) / 131;
    const Comparison with_alpha = compare(make_image(131, 77, waves), std::move(multiplied));
    CHECK(causes(with_alpha) == "premultiplied-alpha");

    std::mt19937 random(7);
    for (const Painter& other :
         {Painter([&](int x, int y) { return waves(x, y) + Vec3f(float(random() % 100) / 1000); }),
          Painter([](int x, int y) { return waves(x, y) * (x < 90 ? 2 : 1); }),
          Painter([](int, int) { return Vec3f(0); })}) {
        const Comparison c = compare_waves(other);
        CHECK_FALSE(c.passed());
        CHECK(causes(c).empty());
    }
}

TEST_CASE("with no cause, the object and the material that hold the error are named") {
    const Settings small = {"render.size=[160,90]"},
                   changed = {"render.size=[160,90]", "materials.teal.color=[0.1,0.5,0.55]"};
    const Comparison c = compare(render_file(source_path("scenes/toon.toml"), small).image,
                                 render_file(source_path("scenes/toon.toml"), changed).image);
    CHECK(causes(c).empty());
    REQUIRE(c.culprits.size() == 1);
    CHECK(c.culprits[0].object == "vase");
    CHECK(c.culprits[0].material == "teal");
}

TEST_CASE("a small broken region fails by its tile, wherever it lies") {
    const auto grey = [](int, int) { return Vec3f(0.5f); };
    for (const int at : {14, 100, 597}) {
        const auto broken = [=](int x, int y) {
            return Vec3f(x >= at && x < at + 3 && y >= at && y < at + 3 ? 0.6f : 0.5f);
        };
        const Comparison c = compare(make_image(600, 600, grey), make_image(600, 600, broken));
        CHECK(std::ranges::count_if(c.checks, std::not_fn(&Check::passed)) == 1);
        CHECK(c.checks.back().name == "tile");
        CHECK(c.tally.worst_pixel == Vec2i{at, at});
    }
}

TEST_CASE("a NaN or an infinity never passes") {
    for (const float bad : {std::nanf(""), kInfinity}) {
        const Painter spoilt = [=](int x, int y) {
            return x == 5 && y == 6 ? Vec3f(0, bad, 0) : waves(x, y);
        };
        for (const char* limit : {"flip=1", "failpercent=100", "preset=8-bit", "interior.share=1"}) {
            const Comparison c = compare_waves(spoilt, {limit});
            CHECK_FALSE(c.passed());
            CHECK_HOLDS(c.diagnosis.at(0).detail, "at 5,6");
        }
        CHECK_FALSE(compare(make_image(9, 9, spoilt), make_image(9, 9, spoilt)).passed());
    }
}

TEST_CASE("a preset forgives its format's rounding and no more") {
    const auto rounded = [](int bits) {
        return [=](int x, int y) {
            return first(each(Vec3(waves(x, y)), [&](Float v) { return round_to_small_float(v, bits); }));
        };
    };
    CHECK(compare_waves(rounded(10), {"preset=half"}).passed());
    CHECK_FALSE(compare_waves(rounded(5), {"preset=half"}).passed());
    CHECK(compare_waves(rounded(5), {"preset=r11g11b10"}).passed());
    CHECK_FALSE(compare_waves(rounded(2), {"preset=r11g11b10"}).passed());
    CHECK_FALSE(compare_waves([](int x, int y) { return waves(x, y) * 1.05f; }, {"preset=8-bit"}).passed());
}

TEST_CASE("idiff's options give idiff's verdicts") {
    const Sandbox box;
    box.write("a.exr", make_image(10, 10, waves));
    box.write("b.exr", make_image(10, 10, [](int x, int y) {
                  return waves(x, y) + Vec3f(0, y > 0 ? 0 : x < 2 ? 0.2f : 0.01f, 0);
              }));
    for (const std::string options :
         {"--fail .02", "--fail .02 --failpercent 2.5", "--fail 0.005 --failpercent 9", "--failpercent 11",
          "--failpercent 11 --hardfail 0.1", "--fail 0.3"}) {
        CAPTURE(options);
        CHECK((box.run("tehon compare a.exr b.exr " + options).code == 1) ==
              (box.run("idiff " + options + " a.exr b.exr").code == 2));
    }
}

TEST_CASE("formats mix, and layers, masks and regions can be chosen") {
    const Sandbox box;
    const std::string render = "tehon render " + quote(source_path("scenes/toon.toml")) +
                               " --size 96x54 -D render.display=unity-neutral -D render.exposure=1 ";
    REQUIRE(box.run(render + "-o a.exr --aov normal && " + render + "-o a.png && " + render +
                    "-o b.exr --aov normal -D materials.teal.color=1")
                .code == 0);
    box.write("left.png", make_image(96, 54, [](int x, int) { return Vec3f(x < 52 ? 1 : 0); }));
    CHECK(box.run("tehon compare a.exr a.png --json").json()["metrics"]["max_abs"] == 0);
    CHECK(box.run("tehon compare a.png a.exr").code == 0);
    CHECK(box.run("tehon compare a.exr b.exr --diff d.png").code == 1);
    CHECK(read_image(box / "d.png").width() == 96);
    for (const char* choice : {"--layer normal", "--mask left.png", "--region 0,0,52,54"})
        CHECK(box.run(fmt::format("tehon compare a.exr b.exr {}", choice)).code == 0);

    box.write("small.png", flat(0));
    box.write("text.png", "not a picture");
    for (const auto& [file, message] : {std::pair{"small.png", "the golden is 96x54 and the capture 40x30"},
                                        {"text.png", "not a picture"},
                                        {"lost.png", "no such file"}}) {
        const Finished result = box.run(fmt::format("tehon compare a.exr {}", file));
        CHECK(result.code == 2);
        CHECK_HOLDS(result.err, message);
    }
}
