#include "providers/baked_light.h"
#include "scene/probe_encoding.h"
#include "support/support.h"

using namespace tehon;

namespace {

const Vec3f kLight = Vec3f(2, 6, 3) / 7;
const std::string kGrid =
    "convention = 'unity'\nprobes = { min = [-1.5, -1.5, -1.5], max = [1.5, 1.5, 1.5], samples = 1024 }\n";
const std::string kBakedSun =
    "lights.sun = { type = 'directional', mode = 'baked', direction = [-2, -6, -3] }\n";

ProbeData bake(const std::string& scene, const Settings& settings = {}) {
    const Sandbox box;
    const Scene loaded = load(box.write("a.toml", scene), settings);
    Cache cache;
    TaskStore store;
    return BakedLight(TracedScene(loaded, cache), cache, store, {}).volume->data();
}

std::shared_ptr<ProbeData> volume_of(std::vector<Brick> bricks) {
    const size_t probes = bricks.size() * kBrickProbes;
    return std::make_shared<ProbeData>(
        ProbeData{.bricks = std::move(bricks), .probes = std::vector<Probe>(probes)});
}

}  // namespace

TEST_CASE("a directional light bakes, encodes and decodes to its worked values") {
    const Sh sh = bake(kGrid + kBakedSun).probes[21].sh;
    const double coefficients[] = {0.25,     0.428571,  0.214286, 0.142857, 0.229592,
                                   0.344388, -0.035077, 0.114796, -0.153061};
    const double bytes[] = {0, 236, 182, 163, 160, 176, 122, 143, 105};
    const double decoded[] = {0.25,     0.42549,   0.213725, 0.139216, 0.113996,
                              0.170117, -0.019292, 0.054367, -0.07892};
    const Sh stored = quantize_apv(encode_apv(sh)), read = decode_apv(stored);
    for (size_t i = 0; i < kShTerms; ++i) {
        CHECK_NEAR(sh[i].y, coefficients[i], 1e-5);
        if (i > 0) CHECK_NEAR(255 * stored[i].y, bytes[i], 1e-3);
        CHECK_NEAR(read[i].y, decoded[i], 1e-5);
    }
    CHECK_NEAR(stored[3].x, 0.643066, 1e-6);
    const auto at = [](const Sh& probe, const Vec3f& normal, ShBands bands) {
        return first(evaluate_sh(probe, normal, bands));
    };
    CHECK_NEAR(at(sh, kLight, ShBands::kL1).x, 0.75, 1e-5);
    CHECK_NEAR(at(sh, {0, 1, 0}, ShBands::kL2).x, 0.866709, 1e-5);
    CHECK_NEAR(at(sh, -kLight, ShBands::kL1).x, -0.25, 1e-5);
    CHECK_VECTOR(at(read, kLight, ShBands::kL1), Vec3f(0.747179f, 0.746078f, 0.746078f), 1e-5);
    CHECK_VECTOR(at(read, kLight, ShBands::kL2), Vec3f(0.904446f, 0.903346f, 0.903346f), 1e-5);
    CHECK_NEAR(at(decode_apv(quantize_apv(encode_apv({Vec3f(1)}))), {0, 1, 0}, ShBands::kL1).y, 0.992157,
               1e-5);
}

TEST_CASE("lookup, blending and leak reduction give their worked values") {
    const auto locate = [](const ProbeVolume& volume) {
        return volume.locate({4.2f, 0.7f, -1.3f}, {0, 1, 0}, {0, 0.6f, -0.8f}, 1, true);
    };
    const Brick coarse{{0, 0, -3}, 1}, fine{{1, 0, -1}, 0};
    const ProbeCube in_fine = locate({volume_of({coarse, fine}), {}}),
                    in_coarse = locate({volume_of({coarse}), {}});
    CHECK(in_fine.low_probe[0] == 64 + 1 + 16);
    CHECK_NEAR(in_fine.weights[7][0], 0.2 * 0.81 * 0.62, 1e-5);
    CHECK(in_coarse.low_probe[0] == 1 + 32);
    CHECK_NEAR(in_coarse.weights[7][0], 0.4 * 0.27 * 0.54, 1e-5);

    const auto blend = [](LeakReduction mode, int mask) {
        const CornerWeights weights = leak_reduced_weights(mode, {0.25f, 0.5f, 0.75f}, mask);
        double sum = 0;
        for (int o = 0; o < 8; ++o) sum += weights[o][0] * (o + 1.0) * (o + 1);
        return sum;
    };
    CHECK_NEAR(blend(LeakReduction::kNone, 127), 31.75, 1e-4);
    for (const auto& [mask, performance, quality] :
         {std::tuple{127, 28.984542, 28.413793}, {105, 34.375, 18.142857}, {0, 1.0, 31.75}}) {
        CHECK_NEAR(blend(LeakReduction::kPerformance, mask), performance, 1e-4);
        CHECK_NEAR(blend(LeakReduction::kQuality, mask), quality, 1e-4);
    }

    // Encoded values are blended first and decoded afterwards.
    const auto data = volume_of({{{0, 0, 0}, 0}});
    data->encoding = ProbeEncoding::kApv;
    data->probes[0].sh = {Vec3f(1), Vec3f(0.75f)};
    data->probes[1].sh = {Vec3f(3), Vec3f(0.25f)};
    data->regions = {1, 2, 4, 8};
    data->probes[0].cube_masks = 0x08040201;
    const ProbeVolume volume(data, {.leak_reduction = LeakReduction::kNone});
    const auto midway = [&](int layers) {
        return volume.locate({0.5f, 0, 0}, Vec3(0), Vec3(0), layers, true);
    };
    CHECK_NEAR(evaluate_sh(volume.blend(midway(1)).sh, {0, 1, 0}, ShBands::kL1).x[0], 2, 1e-6);
    CHECK(midway(6).usable[0] == 6);
    CHECK(midway(16).usable[0] == 15);

    CHECK_VECTOR(first(sampling_noise({10.5f, 20.5f}, 0, {0, 0, 1}, {1, 0, 0}, {0, 1, 0})),
                 Vec3f(-0.49f, 0.001f, 1) * 0.67501f, 0.005);
    CHECK_VECTOR(sky_directions()[1], Vec3f(-0.028457f, 0.121968f, -0.992126f), 1e-5);
}

TEST_CASE("a uniform sky bakes to 1, and half a sky's occlusion to its worked value") {
    const Sh sky = bake(kGrid + "environment.color = 1").probes[5].sh;
    for (size_t i = 0; i < kShTerms; ++i) CHECK_NEAR(sky[i].x, i == 0 ? 1 : 0, 0.004);

    // A floor of albedo 0.6 sends back that much of the open half.
    const ProbeData data = bake(
        kGrid +
            "environment.color = 1\nobjects.floor = { shape = 'plane', position = [0, -2, 0], scale = 1e4 }",
        {"probes.sky_occlusion=true"});
    CHECK(data.probes[5].sh[0].x == 0);
    CHECK_NEAR(data.sky[5].w, 1.6 * 1.772454, 0.005);
    CHECK_NEAR(data.sky[5].xyz.y, 0.4 * 0.488603 * std::numbers::pi * 2 / 3, 0.005);
}

TEST_CASE("a rotated scene gives rotated coefficients") {
    const auto middle = [](int degrees) {
        const Vec3d at = Matrix::rotation(1, degrees).vector({2, 1, 3});
        return bake(fmt::format(
                        "probes = {{ min = [-1, -1, -1], max = [2, 2, 2], samples = 8192 }}\nmaterials.lamp "
                        "= {{ color = 0, emission = 9 }}\n"
                        "objects.lamp = {{ shape = 'sphere', material = 'lamp', position = [{}, {}, {}] }}",
                        at.x, at.y, at.z))
            .probes[21]
            .sh;
    };
    const Sh plain = middle(0), turned = middle(50);
    for (const Vec3d normal : {Vec3d(1, 0, 0), Vec3d(0, 0.6, 0.8), Vec3d(-0.8, 0, 0.6)}) {
        CHECK_NEAR(evaluate_sh(turned, Vec3f(Matrix::rotation(1, 50).vector(normal)), ShBands::kL2).x[0],
                   evaluate_sh(plain, Vec3f(normal), ShBands::kL2).x[0], 0.002);
    }
    CHECK_NEAR(plain[0].x, 9 * (1 - sqrt(1 - 0.25 / 14)) / 2, 0.002);
}

TEST_CASE("fine bricks follow the geometry, and light is continuous where they meet coarse ones") {
    const auto data = std::make_shared<ProbeData>(bake(
        "probes = { min = [0, 0, 0], max = [9, 9, 9], top_level = 1, samples = 32 }\nenvironment.color = 1\n"
        "objects.ball = { shape = 'sphere', position = [0.6, 1.5, 1.5], scale = 0.8 }"));
    REQUIRE(data->bricks.size() == 2);
    CHECK(data->bricks[1].position == Vector3<int>(0));
    const ProbeVolume volume(data, {});
    const auto light = [&](float x) {
        return volume.blend(volume.locate({x, 1.3f, 1.6f}, Vec3(0), Vec3(0), 1, true)).sh[1].x[0];
    };
    CHECK_NEAR(light(2.9999f), light(3.0001f), 1e-4);
}

TEST_CASE("buried probes are unusable, are moved or refilled, and do not see a mixed light") {
    const std::string scene = kGrid +
                              "environment.color = 1\nlights.sun = { type = 'directional', mode = 'mixed', "
                              "direction = [0, -1, 0], intensity = 0 }\n"
                              "objects.rock = { shape = 'cube', position = [-0.5, -0.5, -0.5], scale = 0.2 }";
    const ProbeData buried = bake(scene, {"probes.virtual_offset=false"});
    CHECK(!buried.is_usable(21));
    CHECK(buried.is_usable(22));
    CHECK(buried.probes[21].sh[0].x == 0);
    CHECK(buried.probes[17].occlusion[0] == 0);
    CHECK(buried.probes[18].occlusion[0] == 1);
    CHECK(bake(scene).is_usable(21));
    CHECK_NEAR(bake(scene, {"probes.virtual_offset=false", "probes.dilation=1"}).probes[21].sh[0].x, 1, 0.01);
}

TEST_CASE("the three errors add up, and the house's leak has its remedies") {
    const auto house = [](Settings settings) {
        settings.insert(settings.end(),
                        {"render.size=[48,27]", "render.term_samples=256", "probes.samples=128"});
        return render_file(source_path("scenes/house.toml"), settings).image;
    };
    const Image split =
        house({"render.aov=irradiance,leak,truncation_error,interpolation_error,quantization_error",
               "probes.encoding=apv"});
    const Vec3f truth = mean_color(house({"render.aov=irradiance", "render.exact=probes"}), {}, "irradiance");
    Vec3f sum = truth;
    for (const char* error : {"truncation_error", "interpolation_error", "quantization_error"})
        sum += mean_color(split, {}, error);
    CHECK_VECTOR(sum, mean_color(split, {}, "irradiance"), 0.004);
    const float leak = mean_color(split, {}, "leak").x;
    CHECK(leak > 0.05f);
    CHECK(
        mean_color(house({"render.aov=leak", "probes={spacing=0.2,top_level=2,normal_bias=0.2}"}), {}, "leak")
            .x < leak / 2);
    CHECK(mean_color(house({"render.aov=leak", "probes.normal_bias=0.8"}), {}, "leak").x < leak / 2);
    CHECK(mean_color(house({"render.aov=leak", "probes.min=[-1.98,0.01,-1.98]", "probes.spacing=0.495"}), {},
                     "leak")
              .x < leak / 2);
}

TEST_CASE("a probe file gives the bake's picture, and damage is named") {
    const Sandbox box;
    const std::string scene = kGrid + kBakedSun + "render.size = [32, 32]\nobjects.ball.shape = 'sphere'\n";
    box.write("a.toml", scene);
    REQUIRE(
        box.run("tehon bake a.toml -o a.probes && tehon bake a.toml -o a.json && tehon bake a.toml -o a.exr")
            .code == 0);
    CHECK(
        same_bits(box.render(scene), box.render(scene, {"probes.file=a.probes", "lights.sun.intensity=0"})));
    CHECK_NEAR(Json::parse(read_bytes(box / "a.json"))["probes"][0]["sh"][1][0], 0.428571, 1e-5);
    CHECK(pixel(read_image(box / "a.exr"), 3, 15, "sh1").x ==
          Json::parse(read_bytes(box / "a.json"))["probes"][63]["sh"][1][0].get<float>());

    std::string bytes = read_bytes(box / "a.probes");
    box.write("cut.probes", bytes.substr(0, 500));
    CHECK_HOLDS(box.error_of("a.toml", {"probes.file=cut.probes"}), "cut.probes: is cut short");
    bytes[300] ^= 1;
    box.write("bad.probes", bytes);
    CHECK_HOLDS(box.error_of("a.toml", {"probes.file=bad.probes"}), "is damaged");
}

TEST_CASE("Unity's own bake agrees with its support data") {
    const auto folder = shared_path("data/unity");
    if (!folder) return;
    const Sandbox box;
    const std::string name = "SampleScene Baking Set";
    for (const auto& entry : std::filesystem::directory_iterator(*folder))
        box.write(entry.path().filename().string(), read_bytes(entry.path()));
    box.write("a.toml", "convention = 'unity'\nprobes.file = '" + name + ".asset'");
    const ProbeData data = *load(box / "a.toml").probes.data;
    REQUIRE(data.bricks.size() == 42);

    // Cells 0, 1, 6 and 7, by their place in the file. Each is one chunk: positions, then validities.
    const std::string support = read_bytes(box / (name + ".CellSupportData.bytes"));
    size_t probe = 0, wrong = 0, unusable = 0;
    for (const auto& [place, bricks] : {std::pair<size_t, size_t>{0, 15}, {2, 15}, {1, 6}, {3, 6}}) {
        const auto* floats = reinterpret_cast<const float*>(&support[place * 262144]);
        for (size_t i = 0; i < bricks * 64; ++i, ++probe) {
            const auto texel = [](size_t p) { return p / 64 * 4 + p % 4 + p % 64 / 4 * 512; };
            wrong += length(data.position_of_probe(probe) -
                            Vec3f(floats[3 * texel(i)], floats[3 * texel(i) + 1], floats[3 * texel(i) + 2])) <
                             1e-4f
                         ? 0
                         : 1;
            for (int o = 0; o < 8 && starts_cube(i); ++o) {
                const bool usable = floats[size_t{3} * 8192 + texel(i + size_t(corner_offset(o)))] <= 0.05f;
                wrong += usable == ((data.probes[probe].cube_masks >> o & 1) != 0) ? 0 : 1;
                unusable += usable ? 0 : 1;
            }
        }
    }
    CHECK(wrong == 0);
    CHECK(unusable > 0);

    // Blending a scenario with itself changes nothing but band 1, by its quirk.
    const Probe same = blend_scenarios(data.probes[100], data.probes[100], 0.3f, ShBands::kL1);
    for (size_t i = 0; i < kShTerms; ++i) CHECK_VECTOR(same.sh[i], data.probes[100].sh[i], 1e-3);

    const std::string cells = name + "-Default.CellData.bytes";
    box.write(cells, read_bytes(box / cells).substr(0, 200000));
    CHECK_HOLDS(box.error_of("a.toml"), "CellData.bytes is cut short");
    box.write(cells, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 524288\n");
    CHECK_HOLDS(box.error_of("a.toml"), "LFS");
}

TEST_CASE("a volume profile gives its options, and an object can bring its own lighting") {
    const Sandbox box;
    box.write("Profile.asset",
              "--- !u!114 &1\nMonoBehaviour:\n  m_Name: Bloom\n--- !u!114 &2\nMonoBehaviour:\n  active: 1\n  "
              "normalBias: {m_OverrideState: 1, m_Value: 0.33}\n"
              "  viewBias: {m_OverrideState: 0, m_Value: 7}\n  leakReductionMode: {m_OverrideState: 1, "
              "m_Value: 1}\n");
    const ProbeSettings read = load(box.write("a.toml", kGrid), {"probes.profile=Profile.asset"}).probes;
    CHECK(read.normal_bias == 0.33f);
    CHECK(read.view_bias == 0.1f);
    CHECK(read.leak_reduction == LeakReduction::kPerformance);

    box.write("baked.exr", make_image(1, 1, [](int, int) { return Vec3f(0.25f); }));
    const std::string floor = kGrid +
                              "render.size = [1, 1]\ncamera = { position = [0, 5, 0], look_at = [0, 0, 0] "
                              "}\nmaterials.m.color = 1\nobjects.a = { shape = 'plane', material = 'm' }\n"
                              "lights.sun = { type = 'directional', mode = 'mixed', direction = [0, -1, 0] "
                              "}\nshadows.lighting_mode = 'shadowmask'";
    CHECK_NEAR(
        box.terms(floor, {"objects.a={sh=[[0.5,0,0],[0.2,0,0],[0,0,0],[0,0,0]],occlusion=[0.1,1,1,1]}"})
            .at("result")
            .x,
        0.8, 1e-5);
    CHECK_NEAR(box.terms(floor, {"objects.a={lightmap='baked.exr',shadow_mask='baked.exr'}"}).at("result").x,
               0.5, 1e-5);
}
