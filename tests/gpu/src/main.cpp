#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <map>
#include <sstream>

#include "batching.hpp"
#include "bugs.hpp"
#include "context.hpp"
#include "error.hpp"
#include "output.hpp"
#include "renderer.hpp"
#include "scene_file.hpp"
#include "target.hpp"

namespace gpu {
namespace {

constexpr int exit_bad_input = 2;
constexpr int exit_system_failed = 3;

const std::map<std::string, Format> target_formats{{"float", Format::float32},
                                                   {"half", Format::half},
                                                   {"r11g11b10", Format::r11g11b10},
                                                   {"srgb8", Format::srgb8}};

struct Options {
    std::string scene, output, bug, size;
    std::string target = "float";
    std::vector<std::string> render_changes;
    int timed_frames = 0;
    Tuning tuning;
    bool list_bugs = false;
};

void declare(CLI::App& app, Options& options) {
    app.add_option("scene", options.scene, "A tehon scene file")->check(CLI::ExistingFile);
    app.add_option("-o,--output", options.output, "The PFM image to write");
    app.add_option("--bug", options.bug, "Plant this bug");
    app.add_option("--size", options.size, "WxH, in place of the scene's size");
    app.add_option("--render", options.render_changes, "KEY=VALUE, in place of a key of the scene's [render]")
        ->allow_extra_args(false);
    app.add_option("--target", options.target, "The format of the colour buffer, if the scene names none")
        ->check(CLI::IsMember(target_formats));
    app.add_option("--time-frames", options.timed_frames, "Print the best time of this many frames, as JSON")
        ->check(CLI::PositiveNumber);
    app.add_flag("--depth-prepass", options.tuning.depth_prepass, "Draw the opaque meshes' depth first");
    app.add_flag("--byte-probes", options.tuning.byte_probes,
                 "Keep an apv volume in Unity's texture formats");
    app.add_flag("--list-bugs", options.list_bugs, "Print each bug's name, scene and description");
}

Size parse_size(const std::string& text) {
    std::istringstream stream(text);
    Size size;
    char separator = 0;
    stream >> size.width >> separator >> size.height;
    if (!stream || !stream.eof() || separator != 'x') throw InputError("--size {}: expected WxH", text);
    return size;
}

double best_seconds_per_frame(const Renderer& renderer, const Target& target, int frames) {
    using Clock = std::chrono::steady_clock;
    double best = std::numeric_limits<double>::infinity();
    for (int i = 0; i < frames; ++i) {
        const Clock::time_point start = Clock::now();
        renderer.draw(target);
        best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    }
    return best;
}

void list_bugs() {
    for (const Bug& bug : all_bugs()) fmt::print("{}\t{}\t{}\n", bug.name, bug.scene, bug.description);
}

void render(const Options& options) {
    if (options.scene.empty() || (options.output.empty() && options.timed_frames == 0)) {
        throw InputError("name a scene, and -o or --time-frames (see --help)");
    }
    const auto bug = options.bug.empty() ? std::nullopt : std::optional(find_bug(options.bug));
    Scene scene = load_scene(options.scene, options.render_changes, bug);
    if (!options.size.empty()) scene.size = parse_size(options.size);
    batch_objects(scene);

    const Context context;
    const Target target(scene.size, scene.format.value_or(target_formats.at(options.target)), scene.samples,
                        uses_stencil(scene));
    const Renderer renderer(scene, bug, options.tuning);
    renderer.draw(target);  // drivers finish compiling here, so this frame is not timed
    if (options.timed_frames > 0) {
        fmt::print("{{\"renderer\": \"{}\", \"seconds_per_frame\": {:.6g}}}\n", context.renderer(),
                   best_seconds_per_frame(renderer, target, options.timed_frames));
    }
    if (!options.output.empty()) write_picture(options.output, scene.size, target.read());
}

int run(int argc, char** argv) {
    CLI::App app("Draws a tehon scene with OpenGL.", "tehon-gpu");
    Options options;
    declare(app, options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_bad_input;
    }
    options.list_bugs ? list_bugs() : render(options);
    return 0;
}

int report(const std::exception& error, int exit_code) {
    std::fprintf(stderr, "tehon-gpu: %s\n", error.what());
    return exit_code;
}

}  // namespace
}  // namespace gpu

int main(int argc, char** argv) {
    try {
        return gpu::run(argc, argv);
    } catch (const gpu::InputError& error) {
        return gpu::report(error, gpu::exit_bad_input);
    } catch (const std::exception& error) {
        return gpu::report(error, gpu::exit_system_failed);
    }
}
