// A gamma-space scene, and the linear one that it is encoded from.
#include "support/support.h"

using namespace tehon;

namespace {

constexpr float kByte128 = 128 / 255.f, kLinearOf128 = 0.2158605f, kEncodedGrey = 0.461356f;  // Of 0.18.

Path write_gamma_scene(const Sandbox& box) {
    box.write("grey.png", make_image(4, 4, [](int, int) { return Vec3f(kByte128); }));
    box.write("a.obj", "v 0 0 0 128 128 128\nv 1 0 0 128 128 128\nv 0 1 0 128 128 128\nf 1 2 3");
    return box.write("a.toml", R"(
        render = { color_space = "gamma", size = [4, 4] }
        environment = { color = 0.18, intensity = 2 }
        distance_fog.color = 0.18
        lights.sun = { type = "directional", direction = [0, 0, -1], color = 0.18, intensity = 3 }
        materials.card = { type = "lambert", color = 0.18, texture = "grey.png" }
        objects.card = { shape = "quad", material = "card" }
        objects.scan.mesh = "a.obj")");
}

}  // namespace

TEST_CASE("a gamma-space scene holds encoded colours, and the linear one beside it shares its meshes") {
    const Sandbox box;
    const Scene gamma = load(write_gamma_scene(box), {"render.exact=['probes']"});
    const Scene& linear = gamma.in_linear_light();
    for (const auto& [scene, grey, stored] :
         {std::tuple{&gamma, kEncodedGrey, kByte128}, {&linear, 0.18f, kLinearOf128}}) {
        CHECK_NEAR(scene->materials[0].color.xyz.x, grey, 1e-5);
        CHECK_NEAR(scene->lights[0].intensity.x, 3 * grey, 1e-5);
        CHECK_NEAR(scene->environment.color.x, 2 * grey, 1e-5);
        CHECK_NEAR(scene->distance_fog->color.x, grey, 1e-5);
        CHECK_NEAR(scene->materials[0].texture.texture->average().x, stored, 1e-5);
        CHECK_NEAR(scene->instances[1].mesh()->extras[0].color.xyz.x, stored, 1e-5);
        CHECK_NEAR(scene->environment.ambient_probe[0].x, 0.36, 1e-5);
    }
    CHECK(gamma.instances[0].mesh() == linear.instances[0].mesh());
    CHECK(&linear.in_linear_light() == &linear);
}

TEST_CASE("no linear scene is kept where no path is followed") {
    const Sandbox box;
    CHECK(load(write_gamma_scene(box)).before_encoding == nullptr);
}

TEST_CASE("a user's shader gets the sun's colour and its textures in the project's colour space") {
    const Sandbox box;
    box.write("a.hlsl",
              "sampler2D _Tex; struct V { float2 uv : TEXCOORD0; };\n"
              "half4 frag(V v) { return half4(_LightColor0.x, tex2D(_Tex, v.uv).x, unity_FogColor.x, 1); }");
    write_gamma_scene(box);
    const Image image = box.render(R"(
        render = { color_space = "gamma", size = [4, 4] }
        camera = { position = [0, 0, 1], look_at = [0, 0, 0] }
        distance_fog.color = 0.18
        lights.sun = { type = "directional", direction = [0, 0, -1], color = 0.18, intensity = 3 }
        materials.card = { type = "custom", shader = "a.hlsl", properties._Tex = "grey.png" }
        objects.card = { shape = "quad", material = "card", scale = 9 })");
    CHECK_VECTOR(pixel(image, 1, 1), Vec3f(3 * kEncodedGrey * kInvPi, kByte128, kEncodedGrey), 1e-5);
}
