#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

struct Particles {
    std::vector<double> positions, sizes, colors, rotations;
};

/// A quad for each, square to the view and with its normal toward the camera, in the order given.
Mesh billboards(const Particles& particles, const Matrix& world_from_object, const Vec3d& right,
                const Vec3d& up, const Vec3d& back) {
    const Matrix object_from_world = inverse(world_from_object);
    const bool turns_over = (dot(cross(right, up), back) < 0) != (world_from_object.determinant() < 0);
    const auto of = [](const std::vector<double>& values, size_t i, size_t width = 1) {
        return &values[values.size() == width ? 0 : i * width];
    };
    Mesh mesh;
    for (size_t i = 0; i < particles.positions.size() / 3; ++i) {
        const double *p = &particles.positions[3 * i], *color = of(particles.colors, i, 4);
        const Matrix spin = Matrix::rotation(2, *of(particles.rotations, i));
        for (const Vec2f corner : {Vec2f{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
            const Vec3d offset = spin.vector({corner.x - 0.5, corner.y - 0.5, 0}) * *of(particles.sizes, i);
            mesh.vertices.push_back(
                {Vec3f(Vec3d(p[0], p[1], p[2]) + object_from_world.vector(right * offset.x + up * offset.y)),
                 corner.x, Vec3f(normal_matrix(object_from_world).vector(back)), corner.y});
            mesh.extras.push_back({.color = {Vec3f(Vec3d(color[0], color[1], color[2])), float(color[3])}});
        }
        const auto a = uint32_t(4 * i), b = a + (turns_over ? 3 : 1), d = a + (turns_over ? 1 : 3);
        mesh.triangles.insert(mesh.triangles.end(), {{a, b, a + 2}, {a, a + 2, d}});
    }
    mesh.finish(Matrix());
    return mesh;
}

}  // namespace

std::shared_ptr<const Mesh> read_particles(SceneReader& reader, Table& table,
                                           const Matrix& world_from_object) {
    const auto& key = kParticleKeys;
    Particles particles{table.get(key.positions)};
    const size_t count = particles.positions.size() / 3;
    if (count == 0 || particles.positions.size() % 3 != 0)
        table.refuse(key.positions, "must be rows of [x, y, z]");
    particles.sizes = table.list(key.sizes, {count, 1});
    particles.colors = table.list(key.colors, {4 * count, 4});
    particles.rotations = table.list(key.rotations, {count, 1});
    reader.follows_camera = true;
    // The camera may yet be framed round them.
    const Axes& axes = reader.axes();
    const auto mesh =
        std::make_shared<Mesh>(billboards(particles, world_from_object, axes.right, axes.up, -axes.forward));
    reader.deferred.emplace_back([&camera = reader.scene.camera, mesh, particles, world_from_object] {
        *mesh = billboards(particles, world_from_object, Vec3d(camera.right), Vec3d(camera.up),
                           -Vec3d(camera.forward));
    });
    return mesh;
}

}  // namespace tehon
