// An engine's own regression test: tehon renders the golden, and judges the engine's frame in memory.
#include <tehon/tehon.h>

#include <array>
#include <iostream>
#include <numbers>

namespace {

/// Stands in for your engine: draw golden_test.toml on the GPU, and read the frame back.
std::vector<float> engine_frame(int width, int height) {
    constexpr std::array kSky = {0.1f, 0.2f, 0.3f}, kPaint = {0.8f, 0.4f, 0.2f};
    constexpr float kSunlight = 3 * 0.8f / std::numbers::pi_v<float>;
    std::vector<float> rgb;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const bool on_card = x >= width / 4 && x < 3 * width / 4 && y >= height / 4 && y < 3 * height / 4;
            for (size_t c = 0; c < 3; ++c)
                rgb.push_back(on_card ? kPaint[c] * (kSunlight + kSky[c]) : kSky[c]);
        }
    }
    return rgb;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) {
        std::cerr << "usage: golden_test golden_test.toml [KEY=VALUE]..\n";
        return 2;
    }
    const tehon::Picture golden = tehon::Picture::render(argv[1], {argv + 2, argv + argc});
    const tehon::Judgement judgement = golden.compare(engine_frame(golden.width(), golden.height()));
    std::cout << judgement.text << '\n';
    return judgement.passed ? 0 : 1;
} catch (const tehon::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
