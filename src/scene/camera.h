#pragma once

#include "math/geometry.h"

namespace tehon {

/// Projections are in OpenGL's form, as Unity's Camera.projectionMatrix is: the view looks down -z, and
/// depth runs from -1 at the near plane to 1 at the far one.
Matrix perspective_projection(double fov_y_degrees, double aspect, double near, double far);
Matrix orthographic_projection(double height, double aspect, double near, double far);

/// To a clip space in which what is seen has 0 <= z <= w, and z = w is nearest.
Matrix with_reversed_depth(const Matrix& projection);

class Camera {
public:
    Camera() = default;
    /// Fails unless the projection is a frustum or a box, on or off centre.
    Camera(const Matrix& view, const Matrix& projection, Vec2i picture_size);

    /// Through a point of the picture, in pixels from its top left corner.
    TEHON_INLINE Ray ray(Vec2 pixel) const {
        const Vec3 across = fma(Vec3(per_column_), pixel.x - 0.5f * float(size.x),
                                fma(Vec3(per_row_), pixel.y - 0.5f * float(size.y), Vec3(center_)));
        if (orthographic) return {across + position, forward, near, far};
        const Float per_depth = length(across);
        return {position, across * (1 / per_depth), near * per_depth, far * per_depth};
    }

    /// The same through a point of the unit disc on a thin lens.
    Ray ray(Vec2 pixel, Vec2 lens) const;

    /// The distance along the view axis.
    TEHON_INLINE Float view_depth(const Vec3& world) const { return dot(world - position, Vec3(forward)); }

    /// Reversed: 1 at the near plane and 0 at the far one.
    TEHON_INLINE Float device_depth(Float view_depth) const {
        const Float linear = (far - view_depth) / (far - near);
        return orthographic ? linear : linear * near / view_depth;
    }

    TEHON_INLINE Float view_depth_of(Float device_depth) const {
        return orthographic ? far - device_depth * (far - near)
                            : near * far / fma(device_depth, far - near, near);
    }

    /// Whether it sees the world as a mirror would, as it does in left-handed conventions.
    bool is_mirrored() const {
        return (view_from_world.determinant() < 0) != (clip_from_view[0][0] * clip_from_view[1][1] < 0);
    }

    TEHON_INLINE Vec3 toward_eye(const Vec3& world) const {
        return orthographic ? Vec3(-forward) : normalize(Vec3(position) - world);
    }

    Matrix reversed_clip_from_world() const { return with_reversed_depth(clip_from_view) * view_from_world; }

    Matrix view_from_world;
    Matrix clip_from_view;
    Vec2i size{};
    bool orthographic = false;
    float near = 0, far = 0;
    Vec3f position{}, right{}, up{}, forward{};
    float lens_radius = 0;
    float focus_depth = 1;

private:
    // On the plane at depth 1, from the camera; for an orthographic camera, on its own plane.
    Vec3f center_{}, per_column_{}, per_row_{};
};

}  // namespace tehon
