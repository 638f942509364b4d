#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "workflow/bake_job.h"
#include "workflow/inspect.h"

namespace tehon {

std::vector<Node> settings_from(const Arguments& arguments, const std::string& option) {
    std::vector<Node> settings;
    for (const std::string& text : arguments.values(option))
        settings.push_back(parse_assignment(text, (option == "--define" ? "-D" : option) + " " + text));
    return settings;
}

std::vector<Node> scene_overrides(const Arguments& arguments) {
    std::vector<Node> overrides = settings_from(arguments, "--define");
    const auto set = [&](const char* flag, const char* key, const std::string& value) {
        overrides.push_back(parse_setting(key, value, {flag, "", false}));
    };
    for (const auto& [flag, key] :
         {std::pair{"--mode", "render.mode"},
          {"--samples", arguments.command == "bake" ? "probes.samples" : "render.samples"},
          {"--seed", "render.seed"},
          {"--time", "time"},
          {"--noise", "render.noise_target"},
          {"--time-limit", "render.time_limit"}}) {
        if (arguments.has(flag)) set(flag, key, *arguments.value(flag));
    }
    for (const auto& [flag, key] : {std::pair{"--exact", "render.exact"}, {"--aov", "render.aov"}}) {
        if (arguments.has(flag)) set(flag, key, join(arguments.values(flag), ","));
    }
    if (const auto size = arguments.integers("--size", "WxH"))
        set("--size", "render.size", Json(*size).dump());
    if (const auto crop = arguments.integers("--crop", "X,Y,W,H"))
        set("--crop", "render.crop", Json(*crop).dump());
    return overrides;
}

ExitCode run_render(const Arguments& arguments, Console& console) {
    const Path output = *arguments.value("--output");
    AssetCache cache;
    const RenderOutcome outcome =
        render_to_file({arguments.files[0], scene_overrides(arguments)}, output, cache, console.progress());
    const Rendering& rendering = outcome.rendering;
    std::vector<std::string> facts = {fmt::format("{}x{}", rendering.image.width(), rendering.image.height()),
                                      name_of(outcome.settings.mode) + " mode"};
    for (const Term term : outcome.settings.exact) facts.push_back("exact " + name_of(term));
    if (rendering.samples > 1) facts.push_back(fmt::format("{} samples", rendering.samples));
    if (rendering.noise) facts.push_back(fmt::format("noise {:.3g}", *rendering.noise));
    console.warn(rendering.warnings);
    console.say(
        fmt::format("{}: {}, rendered in {:.3g} s", output.string(), join(facts), outcome.seconds.render));
    console.report(to_json(outcome, output));
    return kSuccess;
}

ExitCode run_bake(const Arguments& arguments, Console& console) {
    const Json baked = bake_to_file({arguments.files[0], scene_overrides(arguments)},
                                    *arguments.value("--output"), console.progress());
    console.warn(baked["warnings"].get<std::vector<std::string>>());
    console.say(fmt::format("{}: {} probes in {} bricks, {} of them unusable, in {:.3g} s",
                            *arguments.value("--output"), baked["probes"].dump(), baked["bricks"].dump(),
                            baked["unusable"].dump(), baked["seconds"].get<double>()));
    console.report(baked);
    return kSuccess;
}

ExitCode run_inspect(const Arguments& arguments, Console& console) {
    const Path file = arguments.files[0];
    std::optional<Vec2i> pixel;
    if (const auto given = arguments.integers("--pixel", "X,Y")) pixel = {(*given)[0], (*given)[1]};
    const std::vector<Node> overrides = scene_overrides(arguments);
    if (is_scene_file(file)) {
        const SceneRequest request{file, overrides};
        console.show(pixel                      ? inspect_pixel(request, *pixel)
                     : arguments.has("--march") ? inspect_marches(request)
                                                : inspect_scene(request));
    } else {
        if (!overrides.empty())
            fail("{}: is for scenes, and {} is a picture", overrides[0].origin->name, file.string());
        console.show(inspect_image(file, pixel));
    }
    return kSuccess;
}

}  // namespace tehon
