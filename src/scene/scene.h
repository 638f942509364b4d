// Everything that is rendered, at one moment. Loading validates it, and nothing changes it afterwards.
#pragma once

#include "scene/camera.h"
#include "scene/environment.h"
#include "scene/fog_settings.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/probe_settings.h"
#include "scene/render_settings.h"
#include "scene/shadow_settings.h"
#include "sdf/field.h"

namespace tehon {

/// One table under [objects].
struct Object {
    std::string name;
    bool shadows_only = false;
    bool casts_shadows = true;
};

/// One draw call: a mesh in a place, or the proxy of a field. Parts are in draw order.
struct Part {
    std::shared_ptr<const Mesh> mesh;  ///< Null for a full-screen field.
    Matrix world_from_object;
    int material = 0;
    int object = 0;
    std::shared_ptr<const Field> field;

    bool is_mirrored() const { return world_from_object.determinant() < 0; }
};

struct Scene {
    Convention convention = Convention::kGltf;
    double time = 0;
    RenderSettings render;
    Camera camera;
    Environment environment;
    std::vector<Light> lights;
    std::vector<Material> materials;
    std::vector<Object> objects;
    std::vector<Part> parts;
    ShadowSettings shadows;
    ProbeSettings probes;
    std::optional<Fog> fog;

    const Material& material_of(const Part& part) const { return materials[size_t(part.material)]; }
    const Object& object_of(const Part& part) const { return objects[size_t(part.object)]; }
    const Medium* medium() const { return fog && fog->medium ? &*fog->medium : nullptr; }

    /// Counted for each instance. Proxies do not count.
    size_t triangle_count() const;
    bool has_fields() const;
    /// Of meshes and proxies.
    Box bounds() const;
    /// The brightest directional light that shines in real time, as in URP; null if there is none.
    const Light* main_light() const;
};

}  // namespace tehon
