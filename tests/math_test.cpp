#include <rapidcheck.h>

#include "load/obj/triangulate.h"
#include "math/packer.h"
#include "math/warps.h"
#include "support/support.h"

using namespace tehon;

TEST_CASE("the elementary functions agree with libm in double precision") {
    struct Function {
        const char* name;
        Float (*ours)(Float);
        double (*exact)(double);
        float from, to;
    };
    const Function functions[] = {
        {"sin", sin, std::sin, -100, 100},    {"sin", sin, std::sin, 3e4f, 1e6f},
        {"cos", cos, std::cos, -100, 100},    {"tan", tan, std::tan, -1.4f, 1.4f},
        {"asin", asin, std::asin, -1, 1},     {"acos", acos, std::acos, -1, 1},
        {"atan", atan, std::atan, -50, 50},   {"exp", exp, std::exp, -80, 80},
        {"exp2", exp2, std::exp2, -120, 120}, {"expm1", expm1, std::expm1, -3, 3},
        {"log", log, std::log, 1e-3f, 1e3f},  {"log2", log2, std::log2, 1e-3f, 1e3f}};
    for (const Function& f : functions) {
        double worst = 0;
        for (int i = 0; i <= 4000; ++i) {
            const float x = std::lerp(f.from, f.to, float(i) / 4000);
            worst = max(worst, abs(f.ours(x)[0] - f.exact(x)) / max(abs(f.exact(x)), 1.0));
        }
        CAPTURE(f.name);
        CHECK(worst < 6e-7);
    }
}

TEST_CASE("the elementary functions have IEEE's special values") {
    CHECK(log(Float(0))[0] == -kInfinity);
    CHECK(std::isnan(log(Float(-1))[0]));
    CHECK(exp(Float(100))[0] == kInfinity);
    CHECK(exp(Float(-kInfinity))[0] == 0);
    CHECK(std::isnan(sin(Float(kInfinity))[0]));
    CHECK(std::isnan(pow(Float(-2), 0.5f)[0]));
    CHECK(pow(Float(0), 2.5f)[0] == 0);
    CHECK(log2(Float(1024))[0] == 10);
    CHECK(exp2(Float(-3))[0] == 0.125f);
    CHECK(atan2(Float(0), Float(0))[0] == 0);
    for (const float y : {-2.f, 0.f, 0.3f}) {
        for (const float x : {-1.f, 0.1f, 5.f})
            CHECK_NEAR(atan2(Float(y), Float(x))[0], std::atan2(y, x), 5e-7);
    }
}

TEST_CASE("any stream's first 64 Sobol points put one in each cell of every grid of 64") {
    CHECK(rc::check([](uint32_t stream, uint8_t dimension) {
        for (int columns = 1; columns <= 64; columns *= 2) {
            const int rows = 64 / columns;
            std::set<int> cells;
            for (uint32_t i = 0; i < 64; ++i) {
                const Vec2 u = Sobol(stream, i).get_2d(dimension);
                cells.insert(int(u.x[0] * float(columns)) + columns * int(u.y[0] * float(rows)));
            }
            RC_ASSERT(cells.size() == 64U);
        }
    }));
}

TEST_CASE("packing in place keeps the chosen lanes, in order") {
    CHECK(rc::check([](const std::vector<uint16_t>& masks) {
        std::vector<Vector2<Int>> packets;
        std::vector<int> expected;
        for (size_t i = 0; i < masks.size(); ++i)
            packets.push_back({Int::iota() + int(i) * kLanes, -(Int::iota() + int(i) * kLanes)});
        Packer<Vector2<Int>> packer(packets);
        for (size_t i = 0; i < masks.size(); ++i) {
            const Mask lanes = ((Int(masks[i]) >> Int::iota()) & 1) != 0;
            for_each_lane(lanes, [&](int lane) { expected.push_back(int(i) * kLanes + lane); });
            packer.push(packets[i], lanes);
        }
        RC_ASSERT(packer.size() == int(expected.size()));
        for (size_t i = 0; i < expected.size(); ++i) {
            RC_ASSERT(packets[i / kLanes].x[int(i % kLanes)] == expected[i]);
            RC_ASSERT(packets[i / kLanes].y[int(i % kLanes)] == -expected[i]);
        }
    }));
}

TEST_CASE("a star-shaped polygon in any plane gives n - 2 triangles that keep its area") {
    CHECK(rc::check([] {
        const auto corners = *rc::gen::inRange<size_t>(4, 60);
        const auto radii = *rc::gen::container<std::vector<int>>(corners, rc::gen::inRange(1, 20));
        const Matrix plane =
            euler_rotation(Convention::kGltf, Vec3d(*rc::gen::inRange(0, 360), *rc::gen::inRange(0, 360), 0));
        const double step = 360.0 / double(corners);
        std::vector<Vec3f> polygon;
        double area = 0;
        for (size_t i = 0; i < corners; ++i) {
            polygon.emplace_back(
                (plane * Matrix::rotation(2, step * double(i))).vector(Vec3d(radii[i], 0, 0)));
            area += radii[i] * radii[(i + 1) % corners] * std::sin(radians(step)) / 2;
        }
        std::vector<Triangle> triangles;
        triangulate(polygon, triangles);
        RC_ASSERT(triangles.size() == corners - 2);
        double covered = 0;
        for (const Triangle& t : triangles)
            covered +=
                length(area_vector({Vec3d(polygon[t[0]]), Vec3d(polygon[t[1]]), Vec3d(polygon[t[2]])})) / 2;
        RC_ASSERT(abs(covered - area) < 1e-4 * area);
    }));
}

TEST_CASE("Euler angles turn as each engine turns them") {
    const auto turned = [](Convention convention, const Vec3d& degrees, const Vec3d& v) {
        return Vec3f(euler_rotation(convention, degrees).vector(v));
    };
    CHECK_VECTOR(turned(Convention::kGltf, {90, 90, 0}, {0, 1, 0}), Vec3f(1, 0, 0), 1e-7);
    // Unity's default sun, whose forward vector the editor shows.
    CHECK_VECTOR(turned(Convention::kUnity, {50, -30, 0}, {0, 0, 1}),
                 Vec3f(-0.3213938f, -0.7660444f, 0.5566704f), 1e-6);
    CHECK_VECTOR(turned(Convention::kUnreal, {0, 30, 90}, {1, 0, 0}), Vec3f(0, 0.8660254f, 0.5f), 1e-6);
}

TEST_CASE("sRGB and the display transforms give their worked values") {
    CHECK_NEAR(srgb_from_linear(Float(0.18f))[0], 0.461356, 1e-5);
    CHECK_NEAR(srgb_from_linear(Float(0.002f))[0], 0.025846, 1e-5);
    CHECK_NEAR(linear_from_srgb(Float(0.5f))[0], 0.214041, 1e-5);
    CHECK_VECTOR(first(Display{DisplayTransform::kUnityNeutral}.tone_map({0.18f, 1, 4})),
                 Vec3f(0.181669f, 0.631119f, 0.998353f), 1e-5);
    CHECK_VECTOR(first(Display{DisplayTransform::kSrgb, 1}.tone_map({0.1f, 0.3f, 4})), Vec3f(0.2f, 0.6f, 1),
                 1e-6);
    // Khronos's mapper is defined by giving back a base colour under even light, with 4% of Fresnel added.
    CHECK_VECTOR(first(Display{DisplayTransform::kKhronosPbrNeutral}.tone_map({0.54f, 0.24f, 0.14f})),
                 Vec3f(0.5f, 0.2f, 0.1f), 1e-6);
    CHECK_NEAR(Display{DisplayTransform::kKhronosPbrNeutral}.tone_map(Vec3(1)).x[0], 1 - 0.24 * 0.24 / 0.44,
               1e-6);
    CHECK_NEAR(Display{DisplayTransform::kAcesNarkowicz}.tone_map(Vec3(1 / 0.6f)).x[0], 2.54 / 3.16, 1e-6);
    CHECK_NEAR(quantize(0.35f, 8)[0], 0.349020, 1e-6);
    CHECK(round_to_half(0.6428571f)[0] == 0.64306640625f);
}
