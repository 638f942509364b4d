// Which variants a study has, and which truth each is judged by.
#pragma once

#include "load/scene_file/scene_loader.h"
#include "workflow/jobs/protected_files.h"

namespace tehon {
struct StudyRequest {
    Path file;  ///< A scene or a suite.
    Path folder;
    std::vector<Node> overrides;
    std::vector<Node> truth_overrides;  ///< Choose the truth; if empty, the varied keys do.
    /// Each is "key=a,b,c". With none, the study is the scene's error budget.
    std::vector<std::string> varied;
    std::vector<std::string> pictures;  ///< From other renderers.
    double truth_seconds = 30;          ///< For refining each truth.
    std::optional<int> truth_samples;   ///< In place of refining.
    std::string target;                 ///< Such as "flip=0.02", or empty.
};

struct StudyVariant {
    std::string name;
    std::vector<std::string> values;  ///< Of the varied keys.
    SceneRequest request;
    bool is_noisy = false;  ///< Then it is sampled as its truth is.
    std::optional<Path> picture;
};

/// The variants that have one truth.
struct VariantGroup {
    std::string scene, name;
    SceneRequest truth;
    std::vector<StudyVariant> variants;
};

struct StudyPlan {
    std::vector<std::string> keys;
    std::vector<VariantGroup> groups;
    ProtectedFiles inputs;
};

/// Loads every variant, so that a mistyped key or value is refused before anything is rendered.
StudyPlan plan_study(const StudyRequest& request, Cache& cache);

/// Such as "steps=16".
std::string setting_name(const std::string& key, const std::string& value);

SceneRequest with_setting(SceneRequest request, const std::string& key, const std::string& value);
}  // namespace tehon
