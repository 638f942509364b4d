// What a share of fragile pixels must not excuse, and how the verdict is put.
#include <random>

#include "compare/calibration.h"
#include "support/support.h"
#include "workflow/regression/compare_job.h"

using namespace tehon;

namespace {

using Pattern = std::function<Vec3f(int, int)>;

/// So many edges that 3% of them is hundreds of pixels.
Vec3f bricks(int x, int y) { return Vec3f((x / 8 + y / 8) % 2 == 0 ? 0.5f : 0.3f); }

Comparison judged(const Pattern& golden, const Pattern& capture, const Settings& limits = {}) {
    Node tolerance{{}, std::make_shared<Origin>()};
    for (const std::string& limit : limits) merge_into(tolerance, parse_assignment(limit, limit));
    return compare_images(make_image(256, 256, golden), make_image(256, 256, capture),
                          read_compare_request(tolerance).options);
}

Pattern bricks_with(const Vec3f& color, const std::function<bool(int, int)>& covers) {
    return [=](int x, int y) { return covers(x, y) ? color : bricks(x, y); };
}

std::string broken_limits(const Comparison& c) {
    std::vector<std::string> names;
    for (const Check& check : c.checks) {
        if (!check.passed()) names.push_back(check.name);
    }
    return join(names);
}

constexpr const char* kBallOnFloor = R"(
render.size = [96, 54]
camera = { position = [0, 1.5, 4], look_at = [0, 0.5, 0] }
lights.sun = { type = "directional", direction = [-1, -2, -1], intensity = 3 }
objects.floor = { shape = "plane" }
objects.ball = { shape = "sphere", material = "clay", position = [0, 0.5, 0] }
materials.clay = { color = [0.8, 0.4, 0.3] }
)";

}  // namespace

TEST_CASE("a line, a spot or many specks may move by a pixel, but not vanish or appear") {
    const std::function<bool(int, int)> shapes[] = {[](int x, int y) { return x == 100 && y > 20 && y < 60; },
                                                    [](int x, int y) { return x == y && y > 20 && y < 60; },
                                                    [](int x, int y) { return x / 2 == 50 && y / 2 == 50; }};
    for (const auto& covers : shapes) {
        const Pattern with = bricks_with({1, 0, 0}, covers);
        const Comparison c = judged(with, bricks);
        CHECK(broken_limits(c) == "lost");
        CHECK(std::ranges::count(pixel_states(c), PixelState::kFailed) == ptrdiff_t(c.tally.over()));
        CHECK_FALSE(judged(bricks, with).passed());
        const Comparison moved =
            judged(with, bricks_with({1, 0, 0}, [&](int x, int y) { return covers(x - 1, y); }),
                   {"silhouette.share=0.03"});
        CHECK(moved.tally.lost.pixels.empty());
        CHECK(judged(with, bricks, {"lost=40"}).passed());
        CHECK(judged(with, bricks, {"tile=32"}).passed());
    }
    const Pattern specks = bricks_with({8, 2, 0}, [](int x, int y) { return x % 24 == 4 && y % 24 == 4; });
    CHECK(broken_limits(judged(specks, bricks)) == "lost");
    const Comparison lone =
        judged(specks, [&](int x, int y) { return x == 28 && y == 28 ? bricks(x, y) : specks(x, y); });
    CHECK(lone.passed());
    CHECK(pixel_states(lone)[28 * 256 + 28] == PixelState::kExcused);
}

TEST_CASE("pixels on edges may take their neighbours' colours, and no others") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    std::set<std::pair<int, int>> chosen;
    while (chosen.size() < 150) chosen.emplace(8 + 8 * (random() % 30), 1 + random() % 250);
    const auto is_chosen = [&](int x, int y) { return chosen.contains({x, y}); };
    CHECK(judged(bricks, [&](int x, int y) { return bricks(is_chosen(x, y) ? x - 1 : x, y); }).passed());
    CHECK(broken_limits(judged(bricks, bricks_with({1, 0, 1}, is_chosen))) == "lost");
}

TEST_CASE("a highlight of one pixel may not be clamped") {
    const auto at_one = [](int x, int y) { return x == 100 && y == 100; };
    CHECK_HOLDS(failure_summary(judged(bricks_with(Vec3f(70), at_one), bricks_with(Vec3f(2), at_one))),
                "A highlight of 70 at 100,100 is only 2");
}

TEST_CASE("a comparison that could see nothing is refused, and a fourth channel counts") {
    const Sandbox box;
    box.write("a.toml", kBallOnFloor);
    box.write("white.png", make_image(96, 54, [](int, int) { return Vec3f(1); }));
    box.write("black.png", make_image(96, 54, [](int, int) { return Vec3f(0); }));
    const std::string lit =
        "tehon render a.toml --aov gbuffer_d,depth -D materials.clay.type=toon-lit -D "
        "materials.clay.highlight_exponent=";
    REQUIRE(
        box.run(lit + "20 -o a.exr && " + lit + "200 -o b.exr && " +
                "tehon render a.toml -D lights.sun.intensity=0 -D environment.transparent=true -o matte.exr")
            .code == 0);
    const Finished fourth = box.run("tehon compare a.exr b.exr --layer gbuffer_d");
    CHECK(fourth.code == 1);
    CHECK_HOLDS(fourth.out, "fourth channel");
    CHECK_HOLDS(box.run("tehon compare a.exr black.png --layer gbuffer_d").err, "gbuffer_d.A");
    CHECK_HOLDS(box.run("tehon compare a.exr white.png --layer depth").err, "capture them as floats");
    CHECK_HOLDS(box.run("tehon compare matte.exr black.png").err, "the capture has no alpha");
}

TEST_CASE("calibration passes a near capture, and proposes nothing that passes a wrong one") {
    const auto times = [](float gain) { return [=](int x, int y) { return bricks(x, y) * gain; }; };
    for (const Settings& start : {Settings{}, Settings{"flip=0.001"}, Settings{"fail=0.002"}}) {
        CAPTURE(start);
        const Comparison far = judged(bricks, times(2.5f), start);
        Calibration calibration(far.tolerance);
        CHECK(calibration.include(far).has_value());
        CHECK(calibration.proposal().empty());
        CHECK_FALSE(calibration.include(judged(bricks, times(1.003f), start)).has_value());
        Settings wider = start;
        for (const std::string& limit : split(calibration.proposal(), ',')) {
            if (!limit.empty()) wider.emplace_back(trim(limit));
        }
        CHECK(judged(bricks, times(1.003f), wider).passed());
        CHECK_FALSE(judged(bricks, times(0), wider).passed());
    }
}

TEST_CASE("the verdict says what was off, and by whose limit") {
    const auto grey = [](float value) { return [=](int, int) { return Vec3f(value); }; };
    const std::string text = to_text(judged(grey(0.5f), grey(0.2f)));
    CHECK_HOLDS(text,
                "FAIL: 65536 of the 65536 smoothly shaded pixels are off by more than 0.2%, and the default "
                "interior limit allows 15.");
    CHECK_HOLDS(text, " 65536         15     -65521 ");
    CHECK_HOLDS(to_text(judged(grey(0.5f), grey(0.2f), {"rmse=0.1"})),
                "yours for rmse, in place of the defaults");
}
