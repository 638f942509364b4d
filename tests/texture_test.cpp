// Texels as they are kept, against arithmetic in doubles.
#include <random>

#include "base/parallel.h"
#include "load/texture_file.h"
#include "support/support.h"

using namespace tehon;

namespace {

using Content = Texture::Content;

double decoded_srgb(double x) { return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4); }

Bitmap noise_bitmap(Vec2i size, TexelLayout layout) {
    Bitmap bitmap(size, layout);
    std::mt19937 random(7);
    std::generate(bitmap.row(0), bitmap.row(size.y), [&] { return uint8_t(random()); });
    return bitmap;
}

/// Linear, with y from the bottom.
double channel_of(const Image& image, bool is_srgb, int channel, int x, int y) {
    const std::optional<int> plane = channel == 3 ? image.find("A") : image.color_channels()[size_t(channel)];
    if (!plane) return 1;
    const double value = image.row(*plane, image.height() - 1 - y % image.height())[x % image.width()];
    return is_srgb && channel < 3 ? decoded_srgb(value) : value;
}

Float lane_channel(const Vec4& color, int channel) { return channel == 3 ? color.w : color.xyz[channel]; }

/// Along a diagonal, of which some packets meet the edge and some do not.
void check_bilinear_reads(const Texture& texture, const Image& image, bool is_srgb) {
    double worst = 0;
    for (int first = 0; first < 4 * image.width(); first += kLanes) {
        const Int x = Int::iota() + first, y = x * 3;
        const Vec4 found = texture.sample(
            {}, {(to_float(x) + 0.75f) / float(image.width()), (to_float(y) + 1) / float(image.height())});
        for (int i = 0; i < 4 * kLanes; ++i) {
            const auto at = [&](int right, int up) {
                return channel_of(image, is_srgb, i % 4, x[i / 4] + right, y[i / 4] + up);
            };
            const double expected = (at(0, 0) + at(0, 1)) * 0.375 + (at(1, 0) + at(1, 1)) * 0.125;
            worst = max(worst, abs(lane_channel(found, i % 4)[i / 4] - expected));
        }
    }
    CHECK(worst < 9e-6);
}

}  // namespace

TEST_CASE("each layout of integers is filtered in linear light") {
    const TexelLayout layout{GENERATE(SampleType::kUnorm8, SampleType::kUnorm16), GENERATE(1, 2, 3, 4)};
    CAPTURE(layout.bytes(), layout.channels);
    const Image image = as_image(noise_bitmap({64, 8}, layout));
    for (const auto& texture : {make_texture(noise_bitmap({64, 8}, layout), Content::kColor, ""),
                                std::make_shared<const Texture>(image, Content::kColor)}) {
        check_bilinear_reads(*texture, image, true);
        check_bilinear_reads(*in_gamma_space(texture), image, false);
    }
}

TEST_CASE("floats are kept whole, whether or not halves would hold them") {
    const bool are_halves = GENERATE(false, true);
    Image image = as_image(noise_bitmap({64, 8}, {.channels = GENERATE(1, 2, 3, 4)}));
    image.integer_bits = 0;
    for (int c = 0; c < int(image.channels().size()); ++c) {
        std::for_each_n(image.plane(c), image.pixel_count(),
                        [&](float& value) { value = are_halves ? round(value * 1024) / 512 - 1 : value; });
    }
    const Texture texture(image, Content::kColor);
    check_bilinear_reads(texture, image, false);
    CHECK(texture.texel(5, 7).xyz.x[0] == image.plane(0)[5]);
}

TEST_CASE("every byte is decoded as sRGB says") {
    Bitmap ramp({256, 1}, {.channels = 1});
    std::iota(ramp.row(0), ramp.row(1), 0);
    const Texture texture(std::move(ramp), Content::kColor);
    for (int code = 0; code < 256; ++code)
        CHECK_NEAR(texture.texel(code, 0).xyz.y[0], decoded_srgb(code / 255.0), 8e-6);
}

TEST_CASE("mips are means in linear light, unrounded by bytes") {
    const Image image = as_image(noise_bitmap({16, 8}, {}));
    const Vec4 found = Texture(noise_bitmap({16, 8}, {}), Content::kColor).texel({}, 3, 1, 2);
    for (int c = 0; c < 4; ++c) {
        double sum = 0;
        for (int i = 0; i < 16; ++i) sum += channel_of(image, true, c, 12 + i % 4, 4 + i / 4);
        CHECK_NEAR(lane_channel(found, c)[0], sum / 16, 3 * 8e-6);
    }
}

TEST_CASE("a large texture's mips do not depend on which is read first, or by how many threads") {
    const Vec2i size = GENERATE(Vec2i{2048, 1024}, Vec2i{1103, 1207});
    const Texture near(noise_bitmap(size, {}), Content::kColor), far(noise_bitmap(size, {}), Content::kColor);
    near.texel({}, 0, 0, 1);
    for (const int level : {2, 1}) {
        std::atomic<int> differences = 0;
        parallel_for(size_t(size.y >> level), [&](size_t y) {
            const Int x = Int::iota() * 17;
            differences +=
                count(!(near.texel({}, x, int(y), level).xyz == far.texel({}, x, int(y), level).xyz));
        });
        CHECK(differences == 0);
    }
}

TEST_CASE("a JPEG texture holds what a capture of that file would, and one that is cut short is refused") {
    const Sandbox box;
    const std::string bytes =
        read_bytes(box.write("a.jpg", as_image(noise_bitmap({37, 21}, {.channels = 3}))));
    CHECK(same_bits(as_image(decode_picture(bytes, "a.jpg", true)), decode_image(bytes, "a.jpg")));
    box.write("cut.jpg", bytes.substr(0, bytes.size() - 200));
    box.write("a.toml", "materials.a.texture = 'cut.jpg'");
    CHECK_HOLDS(box.error_of("a.toml"), "cut.jpg: the picture is truncated or damaged");
}

TEST_CASE("an 8-bit texture and its mips take about what they would on a GPU") {
    if (TEHON_SANITIZE != 0) return;
    const Sandbox box;
    const auto peak_bytes = [&](int side) {
        box.write("a.png", make_image(side, side, [](int x, int) { return Vec3f(float(x % 256) / 255); }));
        box.write("a.toml",
                  "render.size = [64, 64]\nmaterials.a = { type = 'unlit', texture = 'a.png' }\nobjects.a = "
                  "{ shape = 'quad', material = 'a' }");
        const Finished run = box.run(
            "python3 -c 'import os; print(*os.wait4(os.spawnlp(os.P_NOWAIT, \"tehon\", \"tehon\", "
            "\"render\", \"a.toml\", \"-o\", \"a.exr\"), 0)[2][2:3])' | tail -1");
        REQUIRE(std::filesystem::remove(box / "a.exr"));
        return 1024 * std::stod(run.out);
    };
    CHECK((peak_bytes(4096) - peak_bytes(16)) / (4096 * 4096) < 4 * 4.0 / 3);
}
