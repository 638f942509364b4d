// The tables that paths sample lights by, which are kept from one frame to the next.
#include "path/light_transport.h"
#include "support/support.h"

using namespace tehon;

namespace {

/// A lamp lies flush in a cut-out ceiling and another under a gel, so that their table depends on the rest.
const std::string kLampShop = R"(
render = { size = [16, 12], mode = "path", samples = 2 }
camera = { position = [0, 1, 4], look_at = [0, 0.5, 0] }
environment.file = "one.exr"
lights.spot = { type = "spot", position = [1, 1.5, 1], direction = [0, -1, 0], intensity = 9, cone = [40, 90] }
materials.lamp = { emission = 3, emission_texture = "one.exr" }
materials.twin = { emission = 5 }
materials.ceiling = { color = 0.5, alpha = 0.4, alpha_mode = "mask" }
materials.frost = { type = "pbr", transmission = 1, roughness = 0.5, ior = 1.4 }
materials.gel = { color = [1, 0, 0] }
objects.floor.shape = "plane"
objects.twin = { shape = "quad", material = "twin", position = [-1, 1, -1] }
objects.gel = { shape = "quad", material = "gel", position = [-1, 1, -1] }
objects.lamp = { shape = "quad", material = "lamp", position = [0, 2, 0], rotation = [90, 0, 0] }
objects.ceiling = { shape = "quad", material = "ceiling", position = [0, 2, 0], rotation = [90, 0, 0], scale = 3 }
objects.block = { shape = "cube", material = "frost", position = [0, 0.5, 0] }
)";

struct LampShop {
    LampShop() {
        box.write("one.exr",
                  make_image(16, 8, [](int x, int y) { return Vec3f(x == 3 && y == 2 ? 20 : 0.1f); }));
        box.write("two.exr",
                  make_image(16, 8, [](int x, int y) { return Vec3f(x == 9 && y == 6 ? 30 : 0.2f); }));
        box.write("a.toml", kLampShop);
    }

    SceneRequest request(const Settings& settings) const {
        SceneRequest made{box / "a.toml"};
        for (const std::string& setting : settings)
            made.overrides.push_back(parse_document(setting, made.file));
        return made;
    }

    Sandbox box;
};

}  // namespace

TEST_CASE("a frame has the bits that it has alone, whatever has changed since the one before") {
    const std::string change = GENERATE(
        "camera.position=[1,1,4]", "environment.file='two.exr'", "environment.color=[1,0,0]",
        "environment.rotation=70", "lights.spot.position=[0,1.5,1]", "lights.spot.direction=[1,-1,0]",
        "lights.spot.intensity=2", "lights.spot.range=2", "lights.spot.cone=[5,90]",
        "lights.spot.cone=[40,150]", "lights.more={type='point',position=[0,1.5,0]}",
        "materials.lamp.emission=1", "materials.lamp.emission_texture='two.exr'",
        "materials.lamp.type='unlit'", "materials.lamp.alpha=0.5", "materials.lamp.cull='back'",
        "materials.ceiling.emission=2", "materials.ceiling.alpha=0.9", "materials.gel.alpha=0.5",
        "materials.gel={type='pbr',transmission=1,thin=true,roughness=0}", "materials.frost.ior=1.8",
        "objects.lamp.position=[0,1.5,0]", "objects.lamp.shape='cube'", "objects.gel.material='lamp'",
        "objects.more={shape='quad',material='lamp',position=[1,1,0]}");
    CAPTURE(change);
    const LampShop shop;
    Cache kept, fresh;
    render_scene(shop.request({}), kept, {});
    kept.drop_unused();
    CHECK(same_bits(render_scene(shop.request({change}), kept, {}).rendering.image,
                    render_scene(shop.request({change}), fresh, {}).rendering.image));
}

TEST_CASE("light tables are made again only for what they depend on") {
    const auto [change, made] =
        GENERATE(table<std::string, size_t>({{"camera.position=[1,1,4]", 0},
                                             {"environment.rotation=70", 0},
                                             {"materials.gel.color=0.3", 0},
                                             {"lights.sun={type='directional',direction=[0,-1,0]}", 0},
                                             {"environment.file='two.exr'", 1},
                                             {"materials.frost.ior=1.8", 1},
                                             {"materials.lamp.emission=1", 1}}));
    CAPTURE(change);
    const LampShop shop;
    Cache cache;
    const auto count_tables_made = [&](const Settings& settings) {
        const Scene scene = load_scene(shop.request(settings), cache).scene;
        const size_t before = cache.size();
        const Tracer tracer(scene, cache);
        const SurfaceReader surfaces(scene, GeometryTraits(scene, true));
        const PbrMaterials pbr(scene.materials, cache);
        const LightTransport transport(scene, tracer, surfaces, pbr, cache);
        return cache.size() - before;
    };
    // The BVH, its large occluders, two tables of albedo, the sky's and the emitters'.
    CHECK(count_tables_made({}) == 6);
    cache.drop_unused();
    CHECK(count_tables_made({change}) == made);
}
