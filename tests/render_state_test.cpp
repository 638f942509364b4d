// Depth tests, stencil, blends, masks and queues. Each is held to OpenGL's rules, worked out here for one
// pixel, both rasterised and with traced coverage.
#include "scene/render_state.h"

#include <random>

#include "support/support.h"

using namespace tehon;

namespace {

const std::string kOnePixel = R"(
render = { size = [4, 4], blend_order = "file" }
camera = { position = [0, 0, 5], height = 1 }
environment.color = [0.25, 0.5, 0.125]
)";

std::string card(const std::string& name, double z, const std::string& keys) {
    return fmt::format(
        "materials.{0} = {{ type = 'unlit', {2} }}\n"
        "objects.{0} = {{ shape = 'quad', material = '{0}', scale = 9, position = [1, 0, {1}] }}\n",
        name, z, keys);
}

void check_both_ways(const std::string& cards, const Vec3f& expected) {
    CAPTURE(cards);
    const Sandbox box;
    CHECK_VECTOR(pixel(box.render(kOnePixel + cards), 1, 1), expected, 1e-5);
    CHECK_VECTOR(pixel(box.render(kOnePixel + cards, {"render.exact=coverage", "render.samples=1"}), 1, 1),
                 expected, 1e-5);
}

bool holds(Compare test, int a, int b) {
    return std::array{false, a < b, a == b, a <= b, a > b, a != b, a >= b, true}[size_t(test)];
}

/// One draw of a random frame, and the rules that it goes by.
struct RandomCard {
    explicit RandomCard(std::mt19937& random)
        : distance(int(random() % 3)),
          depth_test(Compare(random() % 8)),
          stencil_test(Compare(random() % 8)),
          writes_depth(random() % 2 == 0),
          reference(int(random() % 4)),
          write_mask(random() % 2 == 0 ? 255 : 1),
          operations{StencilOp(random() % 8), StencilOp(random() % 8), StencilOp(random() % 8)} {}

    std::string keys() const {
        return fmt::format(
            "depth_test = '{}', writes_depth = {}, stencil = {{ ref = {}, comp = '{}', write_mask = {}, "
            "fail = '{}', zfail = '{}', pass = '{}' }}",
            name_of(depth_test), writes_depth, reference, name_of(stencil_test), write_mask,
            name_of(operations[0]), name_of(operations[1]), name_of(operations[2]));
    }

    bool draw(int& depth, int& stencil) const {
        const int outcome = !holds(stencil_test, reference, stencil) ? 0
                            : holds(depth_test, distance, depth)     ? 2
                                                                     : 1;
        const int result =
            std::array{stencil,  0,           reference,  min(stencil + 1, 255), max(stencil - 1, 0),
                       ~stencil, stencil + 1, stencil - 1}[size_t(operations[size_t(outcome)])];
        stencil = (result & write_mask) | (stencil & ~write_mask);
        if (outcome == 2 && writes_depth) depth = distance;
        return outcome == 2;
    }

    int distance;
    Compare depth_test, stencil_test;
    bool writes_depth;
    int reference, write_mask;
    std::array<StencilOp, 3> operations;
};

}  // namespace

TEST_CASE("random depth and stencil states let through the draws that OpenGL's rules do") {
    std::mt19937 random(GENERATE(range(0U, 40U)));
    const bool adds = random() % 2 == 0;
    std::string cards;
    Vec3f expected(0.25f, 0.5f, 0.125f);
    int depth = 9, stencil = 0;
    for (int i = 0; i < 6; ++i) {
        const RandomCard drawn(random);
        const auto grey = float(1 << i);
        cards += card(fmt::format("card{}", i), -drawn.distance,
                      fmt::format("color = {}, {}{}", grey, drawn.keys(),
                                  adds ? ", source_blend = 'One', destination_blend = 'One'" : ""));
        if (drawn.draw(depth, stencil)) expected = Vec3f(grey) + (adds ? expected : Vec3f(0));
    }
    check_both_ways(cards, expected);
}

TEST_CASE("each blend factor and operation gives its worked value") {
    // Red: 0.8 with alpha 0.25, over 0.5 whose alpha is 0.875.
    const std::string under =
        card("under", -1,
             "color = 0.5, alpha = 0.875, source_blend = 'One', destination_blend = 'Zero', "
             "source_alpha_blend = 'One'");
    const std::array factors{0.f, 1.f, 0.5f, 0.8f, 0.5f, 0.25f, 0.2f, 0.875f, 0.125f, 0.125f, 0.75f};
    for (size_t i = 0; i < factors.size(); ++i) {
        const auto over = [&](std::string_view source, std::string_view destination, std::string_view op) {
            return under +
                   card("over", 0,
                        fmt::format(
                            "color = 0.8, alpha = 0.25, source_blend = '{}', destination_blend = '{}', "
                            "blend_op = '{}'",
                            source, destination, op));
        };
        const std::string factor = name_of(BlendFactor(i));
        check_both_ways(over(factor, "One", "Add"), Vec3f(0.8f * factors[i] + 0.5f));
        check_both_ways(over("One", factor, "Sub"), Vec3f(0.8f - 0.5f * factors[i]));
        check_both_ways(over(factor, "One", "RevSub"), Vec3f(0.5f - 0.8f * factors[i]));
        if (i > 1) continue;
        check_both_ways(over(factor, factor, "Min"), Vec3f(0.5f));
        check_both_ways(over(factor, factor, "Max"), Vec3f(0.8f));
    }
}

TEST_CASE("a colour mask keeps the other channels, and one of 0 still writes depth") {
    check_both_ways(card("a", 0, "color = 1, color_mask = 'RB'"), {1, 0.5f, 1});
    check_both_ways(card("a", 0, "color_mask = '0'") + card("b", -1, "color = 1"), {0.25f, 0.5f, 0.125f});
}

TEST_CASE("queues order draws of every kind") {
    const std::string glass = "color = 1, alpha = 0.5, writes_depth = true";
    check_both_ways(card("a", 0, glass) + card("b", -1, "color = 0"), Vec3f(0.5f));
    check_both_ways(card("a", 0, glass + ", queue = 1999") + card("b", -1, "color = 0"),
                    {0.625f, 0.75f, 0.5625f});
    check_both_ways(card("a", 0, "color = 1, queue = 1") + card("b", 0, "color = 0"), Vec3f(1));
    check_both_ways(card("a", 0, "color = 1, alpha = 0.5") + card("b", -1, "color = 0, queue = 3001"),
                    Vec3f(0));
}

TEST_CASE("a depth offset parts two surfaces in one place") {
    check_both_ways(card("a", 0, "color = 1, depth_offset = [0, -4]") + card("b", 0, "color = 0"), Vec3f(1));
    check_both_ways(card("a", 0, "color = 1") + card("b", 0, "color = 0, depth_offset = [0, 4]"), Vec3f(1));
}

TEST_CASE("alpha to coverage covers alpha's share of the samples") {
    const std::string cards =
        card("a", 0, "color = 1, alpha = 0.7, alpha_to_coverage = true") + card("b", -1, "color = 0");
    CHECK_NEAR(pixel(Sandbox().render(kOnePixel + cards, {"render.msaa=4"}), 1, 1).x, 0.75, 1e-6);
    CHECK_NEAR(
        mean_color(Sandbox().render(kOnePixel + cards, {"render.exact=coverage", "render.samples=1024"})).x,
        0.7, 0.015);
}

TEST_CASE("path mode says that it leaves a stencil out") {
    const Sandbox box;
    const Path scene = box.write("a.toml", kOnePixel + card("hair", 0, "stencil.comp = 'Never'"));
    CHECK_HOLDS(render_file(scene, {"render.mode=path", "render.samples=1"}).warnings.at(0), "material hair");
}
