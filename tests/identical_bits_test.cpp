#include "base/parallel.h"
#include "support/support.h"

using namespace tehon;

TEST_CASE("a picture has the same bits on any number of threads, and in a crop") {
    const auto [scene, extra] = GENERATE(table<std::string, std::string>(
        {{"showcase", "render.mode=shader"},
         {"showcase", "render.mode=path"},
         {"showcase", "render.exact=all"},
         {"showcase", "render.msaa=4"},
         {"showcase", "shadows={method='map',cascades=4,resolution=256,filter='soft-high'}"},
         {"showcase", "fog={divisor=3,blur=true,upsampling='depth-aware'}"},
         {"characters", "shadows.resolution=512"},
         {"hex-floor", "shadows={method='map',resolution=128}"},
         {"house", "probes={top_level=1,spacing=0.7,samples=16,dilation=1,sky_occlusion=true}"},
         {"pbr", "render.mode=path"},
         {"pbr", "render.mode=shader"}}));
    CAPTURE(scene, extra);
    Settings settings = {"render.size=[75,50]", "render.samples=5", "render.term_samples=2",
                         "render.aov=depth,normal,albedo,object,direct", extra};
    if (scene == "showcase")
        settings.insert(settings.end(), {"probes.samples=16", "probes.spacing=1.5", "fog.steps=6"});
    const auto on_threads = [&, &name = scene](int threads) {
        Image image;
        with_threads(threads,
                     [&] { image = render_file(source_path("scenes/" + name + ".toml"), settings).image; });
        return image;
    };
    const Image whole = on_threads(1);
    CHECK(mean_color(whole).x > 0.01f);
    CHECK(same_bits(whole, on_threads(2)));
    CHECK(same_bits(whole, on_threads(7)));
    settings.emplace_back("render.crop=[29,13,37,22]");
    CHECK(same_bits(whole.cropped({29, 13, 37, 22}), on_threads(2)));
}

TEST_CASE("traced surfaces that coincide are told apart alike on any number of threads") {
    const Sandbox box;
    const Path scene = box.write("a.toml", R"(
render = { mode = "path", size = [48, 48], samples = 2 }
materials = { red = { emission = [1, 0, 0] }, blue = { emission = [0, 0, 1] } }
objects.a = { shape = "sphere", material = "red" }
objects.b = { shape = "sphere", material = "blue" })");
    Image one, many;
    with_threads(1, [&] { one = render_file(scene).image; });
    with_threads(7, [&] { many = render_file(scene).image; });
    CHECK(same_bits(one, many));
}

TEST_CASE("the example scenes still give the pictures in golden") {
    const Sandbox box;
    const std::string suite = quote(source_path("scenes/suite.toml"));
    const Finished result =
        box.run(fmt::format("tehon batch {0} -o now --quiet && tehon check {0} --golden {1} --captures now",
                            suite, quote(source_path("golden"))));
    INFO(result.out << result.err);
    CHECK(result.code == 0);
}
