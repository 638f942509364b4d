#include "load/scene_file/finishing_scene.h"

#include "load/scene_file/scene_reader.h"

namespace tehon {
std::string describe_finishing(const LoadedScene& loaded) {
    const Scene& scene = loaded.scene;
    std::vector<std::string> exact, projection;
    for (const Term term : scene.render.exact) exact.push_back('"' + name_of(term) + '"');
    for (int i = 0; i < 16; ++i)
        projection.push_back(fmt::format("{:.17e}", scene.camera.clip_from_view[i / 4][size_t(i % 4)]));
    std::string text = fmt::format("exact = [{}]\ncamera = {{ position = [0, 0, 0], projection = [{}] }}\n",
                                   join(exact), join(projection));
    for (const std::string& line : split(loaded.settings, '\n')) {
        if (line.starts_with("render.")) text += line + '\n';
    }
    if (!scene.fog) return text;
    const Fog& fog = *scene.fog;
    return text + fmt::format(
                      "[fog]\nmodel = '{}'\nblend = '{}'\ndivisor = {}\nupsampling = '{}'\nblur_radius = "
                      "{}\nblur_sigma = {:.17e}\n",
                      name_of(fog.model), name_of(fog.accumulate.blend), fog.divisor, name_of(fog.upsampling),
                      fog.blur_radius, double{fog.blur_sigma});
}

Scene read_finishing(const std::string& text, const Path& source) {
    const Node document = parse_document(text, source);
    Table root(document);
    Cache cache;
    Inputs inputs(cache, false);
    Scene scene;
    SceneReader reader{.root = root, .inputs = inputs, .scene = scene, .framed_bounds = [] { return Box{}; }};
    read_render_settings(reader);
    read_camera(reader);
    for (const std::string& term : root.words("exact")) scene.render.exact.insert(from_name<Term>(term));
    if (!root.has("fog")) return scene;
    Table& table = root.table("fog");
    Fog& fog = scene.fog.emplace();
    fog.model = table.choice<FogModel>("model", {});
    fog.accumulate.blend = table.choice<FogBlend>("blend", {});
    read_fog_buffer(table, fog);
    return scene;
}
}  // namespace tehon
