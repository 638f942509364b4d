// Renders a flat scene (see ../flat_scene.py) with OSPRay's path tracer, and prints {"seconds": ..}.
//
//     ospray-render [--osp:num-threads=N] SCENE.json OUT.pfm

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "vectors.h"
#include "world.h"

namespace {

using namespace ospray::cpp;
using nlohmann::json;

/// OSPRay has no seed, but it scrambles its samples by the pixel's index. Spare rows under the picture shift
/// every index, and so give a run whose noise is independent.
struct Film {
    int width;
    int height;
    int spare_rows;
};

Camera make_camera(const json& keys, const Film& film) {
    const auto position = keys.at("position").get<Vec3>();
    const auto target = keys.at("look_at").get<Vec3>();
    Camera camera("perspective");
    camera.setParam("position", position);
    camera.setParam("direction",
                    Vec3{target[0] - position[0], target[1] - position[1], target[2] - position[2]});
    camera.setParam("up", keys.at("up").get<Vec3>());
    camera.setParam("fovy", keys.at("fov_y").get<float>());
    camera.setParam("nearClip", keys.at("near").get<float>());
    camera.setParam("aspect", static_cast<float>(film.width) / film.height);
    camera.setParam("imageStart", Vec2{0, -static_cast<float>(film.spare_rows) / film.height});
    camera.commit();
    return camera;
}

/// Unbiased, with a box filter.
Renderer make_renderer(const json& scene) {
    const json& tuning = scene.at("tuning");
    Renderer renderer("pathtracer");
    renderer.setParam("pixelSamples", scene.at("samples").get<int>());
    renderer.setParam("maxPathLength", scene.at("max_bounces").get<int>());
    renderer.setParam("minContribution", 0.0f);
    renderer.setParam("pixelFilter", OSP_PIXELFILTER_BOX);
    renderer.setParam("roulettePathLength", tuning.at("roulette_path_length").get<int>());
    renderer.setParam("lightSamples", tuning.at("light_samples").get<int>());
    renderer.commit();
    return renderer;
}

/// Both OSPRay and PFM put the bottom row first.
void write_pfm(const char* path, const FrameBuffer& frame, const Film& film) {
    using Rgba = std::array<float, 4>;
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << "PF\n" << film.width << ' ' << film.height << "\n-1\n";
    void* mapped = frame.map(OSP_FB_COLOR);
    const Rgba* picture = static_cast<const Rgba*>(mapped) + film.spare_rows * film.width;
    for (int pixel = 0; pixel < film.width * film.height; ++pixel) {
        file.write(reinterpret_cast<const char*>(picture[pixel].data()), sizeof(Vec3));
    }
    frame.unmap(mapped);
}

/// Returns the seconds spent on the BVH and the samples.
double render(const json& scene, const char* output_path) {
    const Film film{scene.at("width"), scene.at("height"), scene.at("seed")};
    const SceneContent content = load_content(scene);
    const Camera camera = make_camera(scene.at("camera"), film);
    const Renderer renderer = make_renderer(scene);
    const FrameBuffer frame(film.width, film.height + film.spare_rows, OSP_FB_RGBA32F);

    const auto start = std::chrono::steady_clock::now();
    const World world = build_world(content);
    frame.renderFrame(renderer, camera, world).wait();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    write_pfm(output_path, frame, film);
    return elapsed.count();
}

[[noreturn]] void exit_on_error(void*, OSPError, const char* message) {
    std::cerr << "OSPRay: " << message << '\n';
    std::_Exit(EXIT_FAILURE);
}

/// Mipmaps would blur the textures, which the other renderers read at full size.
void configure(OSPDevice device) {
    constexpr bool kDisabled = true;
    ospDeviceSetParam(device, "disableMipMapGeneration", OSP_BOOL, &kDisabled);
    ospDeviceSetErrorCallback(device, exit_on_error, nullptr);
    ospDeviceCommit(device);
    ospDeviceRelease(device);
}

}  // namespace

int main(int argc, const char** argv) try {
    if (ospInit(&argc, argv) != OSP_NO_ERROR) throw std::runtime_error("OSPRay did not start");
    if (argc != 3) throw std::runtime_error("usage: ospray-render [--osp:num-threads=N] SCENE.json OUT.pfm");
    configure(ospGetCurrentDevice());
    std::cout << json{{"seconds", render(json::parse(std::ifstream(argv[1])), argv[2])}} << '\n';
    ospShutdown();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
