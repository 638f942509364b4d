// tehon against tests/gpu, on whichever OpenGL driver this machine has.
#include <regex>

#include "support/support.h"

using namespace tehon;

namespace {

const Path gpu_folder = source_path("tests/gpu");

/// A case is named SCENE, then __KEY-VALUE for each key of [render] that the suite varies.
Path scene_of_gpu_case(const std::string& name) {
    return gpu_folder / "scenes" / (name.substr(0, name.find("__")) + ".toml");
}

std::string options_of_gpu_case(const std::string& name) {
    return std::regex_replace(name, std::regex("__([a-z]+)-"), " --render $1=")
        .substr(std::min(name.find("__"), name.size()));
}

}  // namespace

TEST_CASE("the OpenGL renderer passes, and each bug planted in it is caught") {
    const Sandbox box;
    const std::string suite = quote(gpu_folder / "suite.toml");
    const Finished batch = box.run("tehon batch " + suite + " -o golden --json");
    REQUIRE(batch.code == 0);
    const auto draw = [&](const std::string& name, const std::string& options) {
        const Finished drawn =
            box.run(fmt::format("mkdir -p drawn && tehon-gpu {} -o drawn/{}.pfm {} {}",
                                quote(scene_of_gpu_case(name)), name, options_of_gpu_case(name), options));
        INFO(drawn.err);
        REQUIRE(drawn.code == 0);
    };
    const auto check = [&](const std::string& name, const std::string& options) {
        return box.run(fmt::format("tehon check {} --golden golden --captures drawn --filter '\\{}' {}",
                                   suite, name, options));
    };
    const auto passes = [&](const std::string& name, const std::string& drawing,
                            const std::string& checking) {
        draw(name, drawing);
        const Finished checked = check(name, checking);
        INFO(drawing << "\n" << checked.out);
        CHECK(checked.code == 0);
    };
    const Json cases = batch.json()["cases"];
    for (const Json& item : cases) {
        const std::string name = item["name"];
        passes(name, "", "");
        if (!options_of_gpu_case(name).empty()) continue;  // the suite chooses these cases' targets
        passes(name, "--target half", "--preset half");
        passes(name, "--target r11g11b10", "--preset r11g11b10");
        passes(name, "--target srgb8", "--preset 8-bit");
    }
    // Speed must not change the picture.
    for (const char* name : {"outlines", "blending", "cascades-soft", "msaa"})
        passes(name, "--depth-prepass", "");

    const std::vector<std::string> bugs = split(trim(box.run("tehon-gpu --list-bugs").out), '\n');
    CHECK(bugs.size() >= 15);
    // The others are mistakes in formulas, which no setting of the scene stands for.
    const std::set<std::pair<std::string, std::string>> true_causes = {
        {"missing-pi", "light"},
        {"mtoon-full-lamp", "light"},
        {"noise-origin", "row-origin"},
        {"exclusive-cutoff", "object-missing"}};
    for (const std::string& line : bugs) {
        const std::vector<std::string> fields = split(line, '\t');
        draw(fields[1], "--bug " + fields[0]);
        CAPTURE(line);
        CHECK(check(fields[1], "").code == 1);
        const Finished compared =
            box.run(fmt::format("tehon compare golden/{0}.exr drawn/{0}.pfm --json --tolerance scene={1}",
                                fields[1], quote(scene_of_gpu_case(fields[1]))));
        CHECK(compared.code == 1);
        const Json diagnosis = compared.json()["diagnosis"];
        for (const Json& finding : diagnosis) {
            CAPTURE(finding.dump());
            CHECK(true_causes.contains({fields[0], finding["cause"].get<std::string>()}));
        }
    }
}
