#include <random>

#include "compare/error_estimate.h"
#include "support/support.h"

using namespace tehon;

TEST_CASE("the intervals cover a known error 95 times in 100, under noise that is far larger") {
    std::mt19937 random(5);
    std::exponential_distribution<float> noise(1 / 0.3f);
    const Image picture = make_image(12, 12, [](int x, int) { return Vec3f(x < 6 ? 0.4f : 0.28f); });
    constexpr int kTrials = 600;
    int rmse = 0, bias = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
        std::vector<Image> truths(kTruthReplicates);
        for (Image& truth : truths)
            truth = make_image(12, 12,
                               [&](int, int) { return Vec3f{noise(random), noise(random), noise(random)}; });
        const ErrorEstimate error = estimate_error({&picture, 1}, truths);
        const auto covers = [](const Interval& interval, double value) {
            return interval.low <= value && value <= interval.high ? 1 : 0;
        };
        rmse += covers(error.rmse, sqrt((0.1 * 0.1 + 0.02 * 0.02) / 2));
        bias += covers(error.bias, 0.04);
    }
    // Three standard deviations of the count. The jackknife errs on the wide side for a squared error.
    CHECK_NEAR(bias, 0.95 * kTrials, 16);
    CHECK(rmse > 0.95 * kTrials - 16);
    CHECK(rmse < kTrials);
}

TEST_CASE(
    "a study of fog steps finds their closed-form errors and their cost, and goes on where it stopped") {
    const Sandbox box;
    box.write("=a&b.toml", R"(
render.size = [16, 16]
camera = { position = [0, 0, 0], height = 1e-4 }
lights.lamp = { type = "point", position = [0, 2, -5], intensity = 100 }
fog = { scattering = 0.08, absorption = 0.02, range = 20, dim_light = true, max_scatterings = 1 })");
    const std::string command =
        "tehon study '=a&b.toml' -o out --json --time-limit 0.3 --target rmse=0.02 --vary fog.steps=1,2,16";
    CHECK(box.run(command + ",many").code == 2);
    CHECK(!std::filesystem::exists(box / "out"));

    const Json results = box.run(command).json();
    for (const Json& row : results["rows"]) {
        const std::string steps = row["fog.steps"];
        const double bias =
            pixel(render_file(box / "=a&b.toml", {"fog.steps=" + steps}).image, 0, 0).x - 0.366631;
        CHECK_NEAR(row["bias"], bias, 0.001);
        CHECK_NEAR(row["rmse"], abs(bias), 0.002);
        CHECK(row["fog_steps"] == 256 * std::stoi(steps));
    }
    CHECK(results["cheapest"]["=a&b"] == "steps=16");
    CHECK(box.run(command).json()["rendered"] == 0);
    CHECK_HOLDS(read_bytes(box / "out/results.csv"), "\"'=a&b\"");
    CHECK_HOLDS(read_bytes(box / "out/results.tex"), "=a\\&b");
    CHECK(box.run("python3 -c 'import xml.dom.minidom as x; x.parse(\"out/cost.svg\")'").code == 0);

    const Json with_other = box.run(command + " --picture 'out/pictures/=a&b steps=2.exr'").json();
    CHECK(with_other["rows"][3]["rmse"] == results["rows"][1]["rmse"]);
}

TEST_CASE("the error budget blames the term that is at fault") {
    const Sandbox box;
    // The sky probe does not know of the roof. No edge and no shadow's edge is in view.
    box.write("a.toml",
              "render.size = [8, 8]\ncamera = { position = [0, 0.5, 0], look_at = [0, 0, 0] "
              "}\nenvironment.color = 1\n"
              "objects.floor.shape = 'plane'\nobjects.roof = { shape = 'cube', position = [0, 2, 0], scale = "
              "[5, 1, 5] }");
    std::map<std::string, double> owed;
    const Json results = box.run("tehon study a.toml -o out --json --time-limit 0.2").json();
    for (const Json& row : results["rows"]) owed[row["variant"]] = row["rmse"];
    CHECK(owed.at("all terms") > 0.2);
    CHECK_NEAR(owed.at("probes"), owed.at("all terms"), 0.01);
    CHECK(owed.at("coverage") < 0.1 * owed.at("probes"));
}
