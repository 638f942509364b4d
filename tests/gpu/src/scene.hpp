#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geometry.hpp"
#include "mesh.hpp"

namespace gpu {

// The shaders receive these as numbers: keep them in the order of shaders/types.glsl.
enum class LightType { directional, point, spot };
enum class Shading { unlit, lambert, urp_toon };
enum class Bound { cube, screen };
enum class MarchStyle { uraymarching, shadertoy };
enum class FogModel { accumulate, stepped };
enum class FogOffset { none, gradient_noise, bayer };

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
};

struct Material {
    Shading shading = Shading::lambert;
    Vec3 color{1, 1, 1};
    Vec3 emission;
};

struct March {
    MarchStyle style = MarchStyle::uraymarching;
    int loop = 30, shadow_loop = 10;
    float min_distance = 0.01F, shadow_min_distance = 0.01F;
    float normal_delta = 0.0001F;
    float max_distance = 0, shadow_offset = 0;  ///< their defaults depend on other settings
};

struct Field {
    std::string file;
    std::string source = "float map(vec3 p) { return 1.0; }";  ///< empty space
    Bound bound = Bound::cube;
    March march;
    std::map<std::string, std::vector<float>> properties;
};

struct Object {
    Mesh mesh;  ///< for a field, its cube
    std::optional<Field> field;
    Material material;
    Transform world_from_object;
    bool shadows_only = false;
};

inline bool is_field(const Object& object) { return object.field.has_value(); }
inline bool is_screen_field(const Object& object) {
    return object.field && object.field->bound == Bound::screen;
}

struct Probe {
    std::array<Vec3, 9> sh{};
    bool l2 = true;
    bool per_vertex = false;
};

struct Fog {
    FogModel model = FogModel::stepped;
    FogOffset offset = FogOffset::none;
    int steps = 64;
    // accumulate
    float extinction = 0, intensity = 0;
    Vec3 color{1, 1, 1};
    // stepped
    Vec3 scattering, absorption;
    float anisotropy = 0, range = 0;
};

struct Scene {
    float time = 0;
    Size size;
    Camera camera;
    Vec3 background;
    Probe ambient;
    bool shadow_rays = true;  ///< if so, at most one object is a field
    std::vector<Light> lights;
    std::vector<Object> objects;  ///< in draw order
    std::optional<Fog> fog;
};

}  // namespace gpu
