#include "load/scene_file/finishing_scene.h"

#include "load/scene_file/identity.h"
#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

constexpr struct FinishingKeys : KeyGroup {
    constexpr FinishingKeys()
        : KeyGroup("A part's finishing", "What a part holds beside a scene's own keys.") {}

    ChoicesKey<Term> exact{this, "exact", kUnset, "Those of `render.exact` that the scene had a use for."};
    IncludedKeys scene{this, &kSceneKeys};
} kFinishingKeys;

}  // namespace

std::string describe_finishing(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene;
    std::vector<std::string> exact, projection;
    for (const Term term : scene.render.exact) exact.push_back('"' + name_of(term) + '"');
    for (int i = 0; i < 16; ++i)
        projection.push_back(fmt::format("{:.17e}", scene.camera.clip_from_view[i / 4][size_t(i % 4)]));
    std::string text = fmt::format("exact = [{}]\ncamera = {{ position = [0, 0, 0], projection = [{}] }}\n",
                                   join(exact), join(projection));
    for (const std::string& line : split(loaded.settings, '\n')) {
        if (role_of(line).finishes) text += line + '\n';
    }
    return text;
}

Scene read_finishing(const std::string& text, const Path& source) {
    const Node document = parse_document(text, source);
    Table root(document, &kFinishingKeys);
    Cache cache;
    Inputs inputs(cache, false);
    Scene scene;
    SceneReader reader{.root = root, .inputs = inputs, .scene = scene, .framed_bounds = [] { return Box{}; }};
    read_render_settings(reader);
    read_camera(reader);
    for (const Term term : root.get(kFinishingKeys.exact)) scene.render.exact.insert(term);
    if (!root.has(kSceneKeys.fog)) return scene;
    Table& table = root.table(kSceneKeys.fog);
    Fog& fog = scene.fog.emplace();
    fog.model = table.get(kFogKeys.model);
    fog.accumulate.blend = table.get(kAccumulateKeys.blend);
    read_fog_buffer(table, fog);
    return scene;
}
}  // namespace tehon
