#include "scene/convention.h"

namespace tehon {

const Axes& axes_of(Convention convention) {
    static const Axes kAxes[] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 1, false, Matrix(), 1},
                                 {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, true, Matrix::scaling({-1, 1, 1}), kPi},
                                 {{0, 1, 0},
                                  {0, 0, 1},
                                  {1, 0, 0},
                                  100,
                                  true,
                                  Matrix::from_columns({100, 0, 0}, {0, 0, 100}, {0, 100, 0}, Vec3d(0)),
                                  1}};
    return kAxes[size_t(convention)];
}

Matrix euler_rotation(Convention convention, const Vec3d& degrees) {
    const auto about = [&](int axis, double sign = 1) {
        return Matrix::rotation(axis, sign * degrees[axis]);
    };
    switch (convention) {
        case Convention::kUnity: return about(1) * about(0) * about(2);
        // Roll lowers the right side, pitch raises the nose, yaw turns it to the right.
        case Convention::kUnreal: return about(2) * about(1, -1) * about(0, -1);
        case Convention::kGltf: break;
    }
    return about(2) * about(1) * about(0);
}

}  // namespace tehon
