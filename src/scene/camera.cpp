#include "scene/camera.h"

#include "base/error.h"

namespace tehon {

Matrix perspective_projection(double fov_y_degrees, double aspect, double near, double far) {
    const double focal = 1 / std::tan(radians(fov_y_degrees) / 2);
    return {{{{focal / aspect, 0, 0, 0},
              {0, focal, 0, 0},
              {0, 0, (near + far) / (near - far), 2 * near * far / (near - far)},
              {0, 0, -1, 0}}}};
}

Matrix orthographic_projection(double height, double aspect, double near, double far) {
    return Matrix::translation({0, 0, (near + far) / (near - far)}) *
           Matrix::scaling({2 / (height * aspect), 2 / height, 2 / (near - far)});
}

Camera::Camera(const Matrix& view, const Matrix& projection, Vec2i picture_size)
    : view_from_world(view),
      clip_from_view(projection),
      size(picture_size),
      orthographic(projection[3][2] == 0) {
    const Matrix& p = projection;
    const std::array<double, 4> last_row =
        orthographic ? std::array{0.0, 0.0, 0.0, 1.0} : std::array{0.0, 0.0, -1.0, 0.0};
    const int unused = orthographic ? 2 : 3;
    if (p[3] != last_row || p[0][0] == 0 || p[1][1] == 0 || p[0][1] != 0 || p[1][0] != 0 || p[2][0] != 0 ||
        p[2][1] != 0 || p[0][unused] != 0 || p[1][unused] != 0) {
        fail(
            "the projection is not a frustum or a box; give it row by row, in OpenGL's form, with no oblique "
            "near plane");
    }
    const auto depth_at = [&](double z) {
        return orthographic ? (p[2][3] - z) / p[2][2] : p[2][3] / (z + p[2][2]);
    };
    near = float(depth_at(-1));
    far = p[2][2] == -1 && !orthographic ? 1e12f : float(depth_at(1));
    if (!(near < far) || (!orthographic && near <= 0)) {
        fail(
            "the projection's planes come out at {:g} and {:g}; give it in OpenGL's form, not with reversed "
            "depth",
            near, far);
    }

    const Matrix world_from_view = inverse(view);
    position = Vec3f(world_from_view.column(3));
    right = Vec3f(world_from_view.column(0));
    up = Vec3f(world_from_view.column(1));
    forward = -Vec3f(world_from_view.column(2));
    const Vec3d center = orthographic ? Vec3d(-p[0][3] / p[0][0], -p[1][3] / p[1][1], 0)
                                      : Vec3d(p[0][2] / p[0][0], p[1][2] / p[1][1], -1);
    center_ = Vec3f(world_from_view.vector(center));
    per_column_ = Vec3f(world_from_view.column(0) * (2 / (p[0][0] * size.x)));
    per_row_ = Vec3f(world_from_view.column(1) * (-2 / (p[1][1] * size.y)));
}

Ray Camera::ray(Vec2 pixel, Vec2 lens) const {
    const Ray pinhole = ray(pixel);
    const Vec3 shift = (Vec3(right) * lens.x + Vec3(up) * lens.y) * lens_radius;
    const Vec3 direction =
        normalize(pinhole.direction * (focus_depth / dot(pinhole.direction, Vec3(forward))) - shift);
    const Float per_depth = 1 / dot(direction, Vec3(forward));
    return {pinhole.origin + shift, direction, near * per_depth, far * per_depth};
}

Matrix with_reversed_depth(const Matrix& projection) {
    Matrix reverse;
    reverse[2] = {0, 0, -0.5, 0.5};
    return reverse * projection;
}

}  // namespace tehon
