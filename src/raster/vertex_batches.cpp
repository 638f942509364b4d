#include "raster/vertex_batches.h"

namespace tehon {
namespace {

class Batcher {
public:
    VertexBatch make(const Mesh& mesh, size_t first) {
        VertexBatch batch{first};
        batch.triangles.resize(min(kBatchTriangles, mesh.triangles.size() - first));
        uint16_t count = 0;
        for (size_t t = 0; t < batch.triangles.size(); ++t) {
            for (size_t c = 0; c < 3; ++c) {
                const uint32_t vertex = mesh.triangles[first + t][c];
                uint16_t& place = places_[vertex % places_.size()];
                bool is_new = (place >= count) | (vertices_[place] != vertex);
                if (mesh.has_flat_vertices) {
                    is_new |= mesh.vertices[vertex].normal == Vec3f(0);
                    faces_[count] = uint32_t(first + t);
                }
                vertices_[count] = vertex;
                batch.triangles[t][c] = place = is_new ? count : place;
                count += is_new ? 1 : 0;
            }
        }
        batch.vertices.assign(vertices_.begin(), vertices_.begin() + count);
        if (mesh.has_flat_vertices) batch.faces.assign(faces_.begin(), faces_.begin() + count);
        for (const uint32_t vertex : batch.vertices) batch.bounds.include(mesh.vertices[vertex].position);
        return batch;
    }

private:
    /// Where a vertex may be in the batch, by the low bits of its index. A stale entry is found out on use.
    std::array<uint16_t, 4096> places_{};
    std::array<uint32_t, kBatchVertices> vertices_{}, faces_{};
};

}  // namespace

const VertexBatch& VertexBatches::operator[](size_t index) const {
    Slot& slot = slots_[index];
    std::call_once(slot.is_made, [&] {
        thread_local const auto batcher = std::make_unique<Batcher>();
        slot.batch = batcher->make(mesh_, index * kBatchTriangles);
    });
    return slot.batch;
}

}  // namespace tehon
