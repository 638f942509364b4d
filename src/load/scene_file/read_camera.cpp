#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

/// What the keys that are not given come to.
struct Defaults {
    Vec3d position, forward, up;
    bool orthographic = false;
    double fov_y = kCameraKeys.fov_y.fallback.numbers[0];
    std::optional<double> height;
    double near = 0.3, far = 1000;
};

const Model::Viewpoint* find_model_camera(SceneReader& reader, Table& table) {
    const auto& key = kCameraKeys;
    const auto& cameras = reader.model_cameras;
    if (!table.has(key.from))
        return cameras.empty() || table.has(key.position) || table.has(key.view) ? nullptr
                                                                                 : &cameras[0].second;
    const std::string wanted = table.get(key.from);
    std::vector<std::string> names;
    std::map<std::string, int> counts;
    for (const auto& [object, camera] : cameras) {
        const std::string numbered = fmt::format("{}/{}", object, counts[object]++);
        names.push_back(camera.name.empty() ? numbered : object + "/" + camera.name);
        if (wanted == object || wanted == numbered || wanted == names.back()) return &camera;
    }
    table.refuse(key.from,
                 fmt::format("no model has the camera \"{}\"{}", wanted, suggestion(wanted, names)));
}

/// A view of the whole scene from the front, a little above and to the right.
void frame_scene(const SceneReader& reader, Table& table, double aspect, Defaults& d) {
    const Scene& scene = reader.scene;
    const Axes& axes = axes_of(scene.convention);
    Box box = reader.framed_bounds();
    if (box.empty()) box = {Vec3f(-1.5f), Vec3f(1.5f)};
    const double radius = max(double{length(box.size())} / 2, 1e-9);
    const bool is_shader = scene.triangle_count() == 0;
    const Vec3d front = is_shader ? -axes.forward : normalize(axes.scene_from_model.vector({0, 0, 1}));
    const Vec3d back = normalize(front + axes.up * 0.3 + axes.right_of(-front, axes.up) * 0.35);
    const Vec3d right = normalize(cross(back, axes.up)), up = cross(right, back);
    const double slope = std::tan(radians(table.get(kCameraKeys.fov_y, d.fov_y)) / 2) / 1.08;
    double distance = 1.2 * radius, extent = 0;
    for (int i = 0; i < 8; ++i) {
        const Vec3d corner = Vec3d(box.corner(i)) - Vec3d(box.center());
        const double across = max(abs(dot(corner, up)), abs(dot(corner, right)) / aspect);
        distance = max(distance, dot(corner, back) + across / slope);
        extent = max(extent, across);
    }
    d.position = Vec3d(box.center()) + back * distance;
    d.forward = -back;
    d.height = 2.16 * extent;
    d.near = (distance - radius) / 10;
    d.far = 100 * distance;
}

Defaults find_defaults(SceneReader& reader, Table& table, double aspect) {
    const auto& key = kCameraKeys;
    const Axes& axes = reader.axes();
    Defaults d{Vec3d(0), axes.forward, axes.up};
    d.near *= axes.units_per_metre;
    d.far *= axes.units_per_metre;
    if (const Model::Viewpoint* camera = find_model_camera(reader, table)) {
        const Matrix& m = camera->transform;
        if (m.determinant() == 0 || camera->extent <= 0)
            table.refuse(key.from, "the model's camera has no size");
        d = {m.column(3),
             -normalize(m.column(2)),
             normalize(m.column(1)),
             camera->orthographic,
             d.fov_y,
             {},
             camera->near,
             camera->far.value_or(1e7 * camera->near)};
        (camera->orthographic ? d.height.emplace() : d.fov_y) = camera->extent;
    } else if (!table.has(key.position) && !table.has(key.view)) {
        frame_scene(reader, table, aspect, d);
    }
    return d;
}

Matrix read_view(const Scene& scene, Table& table, const Defaults& d) {
    const auto& key = kCameraKeys;
    table.at_most_one_of(key.look_at, key.rotation, key.view);
    table.at_most_one_of(key.position, key.view);
    if (table.has(key.view)) {
        const Matrix view = table.get(key.view);
        check_placement(table, key.view, view);
        if (max_component(abs(view.scale() - Vec3d(1))) > 1e-3) table.refuse(key.view, "must not scale");
        return view;
    }
    const Axes& axes = axes_of(scene.convention);
    const Vec3d position = table.get(key.position, d.position);
    Vec3d forward = d.forward, up = table.get(key.up, table.has(key.look_at) ? axes.up : d.up);
    if (table.has(key.rotation)) {
        const Matrix rotation = read_rotation(table, key.rotation, scene.convention);
        forward = rotation.vector(axes.forward);
        up = rotation.vector(axes.up);
    } else if (table.has(key.look_at)) {
        forward = table.get(key.look_at) - position;
        if (length(forward) == 0) table.refuse(key.look_at, "is the camera's own position");
        forward = normalize(forward);
    }
    if (length(cross(forward, up)) < 1e-9) {
        if (table.has(key.up)) table.refuse(key.up, "is parallel to the direction of view");
        up = axes.forward * -dot(forward, axes.up);  // As if the camera had been tilted there.
    }
    const Vec3d right = normalize(axes.right_of(forward, up));
    return inverse(Matrix::from_columns(right, axes.right_of(right, forward), -forward, position));
}

Matrix read_projection(Table& table, const Defaults& d, double aspect) {
    const auto& key = kCameraKeys;
    const Node* given = table.find(key.projection);
    if (given != nullptr && given->as<Node::Array>() != nullptr) {
        for (const DoubleKey* part : {&key.fov_y, &key.height, &key.near, &key.far})
            table.at_most_one_of(key.projection, *part);
        return table.get(key.projection_matrix);
    }
    const bool has_height = table.has(key.height) || (d.orthographic && !table.has(key.fov_y));
    const bool orthographic =
        table.get(key.projection, has_height ? Projection::kOrthographic : Projection::kPerspective) ==
        Projection::kOrthographic;
    const double near = table.get(orthographic ? key.near : key.near.within(key.far.range), d.near);
    const double far = table.get(key.far, d.far);
    if (float(far) <= float(near))
        table.refuse(table.has(key.far) ? key.far : key.near,
                     fmt::format("far ({:g}) must be beyond near ({:g})", far, near));
    const double fov_y = table.get(key.fov_y, d.fov_y);
    if (orthographic) return orthographic_projection(table.get(key.height, d.height), aspect, near, far);
    if (table.has(key.height)) table.refuse(key.height, "is for an orthographic camera");
    return perspective_projection(fov_y, aspect, near, far);
}

}  // namespace

void read_camera(SceneReader& reader) {
    const auto& key = kCameraKeys;
    Table& table = reader.root.table(kSceneKeys.camera);
    Scene& scene = reader.scene;
    const double aspect = double(scene.render.size.x) / scene.render.size.y;
    const Defaults defaults = find_defaults(reader, table, aspect);
    const Matrix view = read_view(scene, table, defaults),
                 projection = read_projection(table, defaults, aspect);
    scene.camera = with_context(table.place_of(key.projection),
                                [&] { return Camera(view, projection, scene.render.size); });

    scene.camera.lens_radius = table.get(key.lens_radius);
    if (scene.camera.lens_radius == 0 && !table.has(key.focus_distance)) return;
    std::optional<float> to_target;
    if (table.has(key.look_at)) to_target = length(Vec3f(table.get(key.look_at)) - scene.camera.position);
    scene.camera.focus_depth = table.get(key.focus_distance, to_target);
}

}  // namespace tehon
