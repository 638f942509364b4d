// The surfaces and lights of a flat scene (see ../flat_scene.py) as OSPRay objects.
#pragma once

#include <ospray/ospray_cpp.h>

#include <nlohmann/json.hpp>
#include <vector>

struct SceneContent {
    std::vector<ospray::cpp::GeometricModel> models;
    std::vector<ospray::cpp::Light> lights;
};

/// Reads every array that the scene names, and builds no BVH.
SceneContent load_content(const nlohmann::json& scene);

/// Builds the BVH.
ospray::cpp::World build_world(const SceneContent& content);
