#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geometry.hpp"
#include "image.hpp"
#include "mesh.hpp"
#include "probe_file.hpp"
#include "render_state.hpp"

namespace gpu {

// The shaders receive these as numbers: keep them in the order of shaders/types.glsl.
enum class LightType { directional, point, spot };
enum class Shading { unlit, lambert, urp_toon, mtoon };
enum class OutlineSpace { world, screen };
enum class ShadowMethod { rays, map, none };
enum class ShadowFilter { hard, soft_medium };
enum class Bound { cube, screen, sphere };
enum class MarchStyle { uraymarching, shadertoy };
enum class FogModel { accumulate, stepped };
enum class FogOffset { none, gradient_noise, bayer };
enum class Upsampling { bilinear, depth_aware, nearest_depth };
enum class LeakReduction { none, performance, quality };
enum class Display { srgb, unity_neutral, aces_narkowicz, khronos_pbr_neutral };

enum class Cull { back, front, off };
enum class Format { float32, half, r11g11b10, srgb8, canvas };

struct Size {
    int width = 1920, height = 1080;
};

struct Camera {
    Vec3 position, look_at, up{0, 1, 0};
    float fov_y_degrees = 45;
    float near = 0.3F, far = 1000;
};

struct Light {
    LightType type = LightType::directional;
    Vec3 position;
    Vec3 direction{0, -1, 0};
    Vec3 intensity;  ///< with the colour multiplied in
    float inner_degrees = 0, outer_degrees = 0;
    float range = 0;  ///< 0 for none
};

struct MToon {
    Vec3 shade_color;
    float shading_shift = 0, shading_toony = 0.9F, gi_equalization = 0.9F;
    Vec3 rim_color;
    float rim_power = 5, rim_lift = 0, rim_lighting_mix = 1;
};

struct Outline {
    OutlineSpace space = OutlineSpace::world;
    float width = 0;  ///< in metres, or as a share of the picture's height
    Vec3 color;
    float lighting_mix = 0;
    RenderState state;
};

struct Texture {
    Image image;
    std::array<float, 2> tiling{1, 1}, offset{};
};

struct Material {
    std::string name;
    Shading shading = Shading::lambert;
    Vec3 color{1, 1, 1};
    Vec3 emission;
    float alpha = 1;
    Cull cull = Cull::back;
    MToon mtoon;
    std::optional<Texture> texture;
    std::optional<float> alpha_cutoff;
    RenderState state;
    int queue = 0;  ///< from 1000 up the render queue itself, and below that an offset
    std::optional<Outline> outline;
};

struct March {
    MarchStyle style = MarchStyle::uraymarching;
    int loop = 30, shadow_loop = 10;
    float min_distance = 0.01F, shadow_min_distance = 0.01F;
    bool camera_inside = false;
    float normal_delta = 0.0001F;
    float max_distance = 0, shadow_offset = 0;  ///< their defaults depend on other settings
};

struct Field {
    std::string file;
    std::string source = "float map(vec3 p) { return 1.0; }";  ///< empty space
    Bound bound = Bound::cube;
    bool follow_scale = false;
    March march;
    std::map<std::string, std::vector<float>> properties;
};

struct Object {
    Mesh mesh;  ///< for a field, its cube
    std::optional<Field> field;
    Material material;
    Transform world_from_object;
    bool shadows_only = false;
    std::vector<std::uint32_t>
        seams;  ///< in a batch, where each object's indices end and the next one's start
};

inline bool is_field(const Object& object) { return object.field.has_value(); }
inline bool is_screen_field(const Object& object) {
    return object.field && object.field->bound == Bound::screen;
}

struct ProbeVolume {
    ProbeFile file;
    LeakReduction leak_reduction = LeakReduction::quality;
    float normal_bias = 0.05F, view_bias = 0.1F;
};

struct Probe {
    std::array<Vec3, 9> sh{};
    bool l2 = true;
    bool per_vertex = false;
    std::optional<ProbeVolume> volume;
};

struct Cascade {
    Transform atlas_from_world;     ///< to texture coordinates, and a depth that grows away from the light
    std::array<float, 4> sphere{};  ///< centre and radius
};

struct Shadows {
    ShadowMethod method = ShadowMethod::rays;  ///< rays allow one field; a map allows one light and no field
    ShadowFilter filter = ShadowFilter::hard;
    int resolution = 2048;
    float distance = 50, border = 0.2F;
    float depth_bias = 1, normal_bias = 1;
    float near = 0.2F;
    std::vector<Cascade> cascades;  ///< one or four for a sun, none for a spot light
};

struct Fog {
    FogModel model = FogModel::stepped;
    FogOffset offset = FogOffset::none;
    int steps = 64;
    bool stop_at_depth = false;
    int divisor = 1;
    Upsampling upsampling = Upsampling::bilinear;
    bool blur = false;
    int blur_radius = 2;
    float blur_sigma = 1;
    // accumulate
    float extinction = 0, intensity = 0;
    Vec3 color{1, 1, 1};
    // stepped
    Vec3 scattering, absorption;
    float anisotropy = 0, range = 0;
};

inline Size fog_buffer_size(const Fog& fog, Size picture) {
    return {(picture.width - 1) / fog.divisor + 1, (picture.height - 1) / fog.divisor + 1};
}

struct Scene {
    float time = 0;
    Size size;
    int samples = 1;
    bool rows_from_bottom = false;
    std::optional<Format> format;
    Display display = Display::srgb;  ///< for a canvas, as is the exposure
    float exposure_stops = 0;
    bool sorts_by_depth = true;
    Camera camera;
    Vec3 background;
    bool transparent = false;
    Probe ambient;
    Shadows shadows;
    std::vector<Light> lights;
    std::vector<Object> objects;  ///< in draw order
    std::optional<Fog> fog;
};

inline bool uses_stencil(const Scene& scene) {
    return std::ranges::any_of(scene.objects, [](const Object& object) {
        const Material& material = object.material;
        return material.state.stencil || (material.outline && material.outline->state.stencil);
    });
}

inline bool has_shadow_rays(const Scene& scene) { return scene.shadows.method == ShadowMethod::rays; }

}  // namespace gpu
