// A mesh's triangles in batches, each with a list of its own vertices. A vertex is then shaded once for its
// batch, as by a GPU's post-transform cache, and a batch that is out of view is skipped whole.
#pragma once

#include <mutex>

#include "scene/mesh.h"

namespace tehon {

inline constexpr size_t kBatchTriangles = 512;
inline constexpr size_t kBatchVertices = 3 * kBatchTriangles;

struct VertexBatch {
    size_t first_triangle;
    /// By the vertices' places in the batch.
    std::vector<std::array<uint16_t, 3>> triangles;
    /// Their places in the mesh.
    std::vector<uint32_t> vertices;
    /// A vertex with no normal takes its triangle's, so it is not shared. If the mesh has any, this holds a
    /// triangle of the mesh for each vertex.
    std::vector<uint32_t> faces;
    Box bounds;
};

/// Each batch is made by the first thread that asks for it, so what is never in view costs nothing.
class VertexBatches {
public:
    /// The mesh must outlive this.
    explicit VertexBatches(const Mesh& mesh) : mesh_(mesh), slots_(count_for(mesh)) {}

    static size_t count_for(const Mesh& mesh) {
        return (mesh.triangles.size() + kBatchTriangles - 1) / kBatchTriangles;
    }
    size_t size() const { return slots_.size(); }
    const VertexBatch& operator[](size_t index) const;

private:
    struct Slot {
        std::once_flag is_made;
        VertexBatch batch;
    };

    const Mesh& mesh_;
    mutable std::vector<Slot> slots_;
};

}  // namespace tehon
