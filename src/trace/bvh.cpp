#include <unordered_map>

#include "base/error.h"
#include "base/parallel.h"
#include "math/sobol.h"
#include "trace/embree_compat.h"
#include "trace/hit_filter.h"
#include "trace/triangle_index.h"

namespace tehon {
namespace {

/// Embree is held to AVX2 and packets of 8 on every machine: its AVX-512 code picks other triangles
/// where surfaces coincide.
constexpr int kEmbreeLanes = 8;

/// Copies of a mesh trace faster than instances of it, and are used up to this many triangles.
constexpr size_t kMostCopiedTriangles = 300'000;

struct Query {
    EmbreeContext context;  ///< First, so that Embree's pointer to it is a pointer to this.
    const Scene* scene;
    RayKind kind;
};

void filter_hits(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = *reinterpret_cast<const Query*>(arguments->context);
    const unsigned n = arguments->N;
    for (unsigned i = 0; i < n; ++i) {
        if (arguments->valid[i] == 0) continue;
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, n, i);
        const RTCRay ray = rtcGetRayFromRayN(arguments->ray, n, i);
        const bool instanced = hit.instID[0] != RTC_INVALID_GEOMETRY_ID;
        const uint32_t part = instanced ? hit.instID[0] : hit.geomID;
        // In an instance, both vectors are in object space, where nothing is mirrored.
        const bool against_normal =
            dot(Vec3f(ray.dir_x, ray.dir_y, ray.dir_z), Vec3f(hit.Ng_x, hit.Ng_y, hit.Ng_z)) < 0;
        const bool front = against_normal != (!instanced && query.scene->parts[part].is_mirrored());
        if (!accepts_hit(*query.scene, query.kind, {part, hit.primID, {hit.u, hit.v}, front, ray.id}))
            arguments->valid[i] = 0;
    }
}

class Bvh final : public TriangleIndex {
public:
    explicit Bvh(const Scene& scene)
        : device_(rtcNewDevice("max_isa=avx2"), rtcReleaseDevice), top_(nullptr, rtcReleaseScene) {
        if (!device_) fail_system("Embree cannot start on this CPU");
        top_.reset(new_scene());
        struct Use {
            size_t count = 0;
            bool filtered = false;
            RTCScene prototype = nullptr;
        };
        std::unordered_map<const Mesh*, Use> uses;
        size_t repeated_triangles = 0;
        for (const Part& part : scene.parts) {
            if (!scene.traces_triangles_of(part)) continue;
            Use& use = uses[part.mesh.get()];
            if (use.count++ > 0) repeated_triangles += part.mesh->triangles.size();
            use.filtered |= needs_hit_filter(scene, part);
            has_filters_ |= use.filtered;
        }
        for (unsigned id = 0; id < scene.parts.size(); ++id) {
            const Part& part = scene.parts[id];
            if (!scene.traces_triangles_of(part)) continue;
            Use& use = uses[part.mesh.get()];
            if (use.count == 1 || repeated_triangles <= kMostCopiedTriangles ||
                part.world_from_object.determinant() == 0) {
                attach(top_.get(), new_triangles(*part.mesh, part.world_from_object, use.filtered), id);
                continue;
            }
            if (use.prototype == nullptr) {
                use.prototype = prototypes_.emplace_back(new_scene(), rtcReleaseScene).get();
                attach(use.prototype, new_triangles(*part.mesh, Matrix(), use.filtered), 0);
                rtcCommitScene(use.prototype);
            }
            RTCGeometry instance = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(instance, use.prototype);
            const Affine transform(part.world_from_object);
            rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &transform);
            attach(top_.get(), instance, id);
        }
        rtcCommitScene(top_.get());
        check_device();
    }

    void intersect(const Scene& scene, const Ray& ray, RayKind kind, bool coherent, Hit& hit) const override {
        Int instance, geometry;
        for_each_half(ray, [&](const int* valid, RTCRayHit8& rays, int first) {
            std::ranges::fill(rays.hit.geomID, RTC_INVALID_GEOMETRY_ID);
            std::ranges::fill(rays.hit.instID[0], RTC_INVALID_GEOMETRY_ID);
            Query query{{}, &scene, kind};
            embree_intersect(valid, top_.get(), query.context, coherent, rays);
            copy_out(rays.hit.instID[0], instance, first);
            copy_out(rays.hit.geomID, geometry, first);
            copy_out(rays.hit.primID, hit.triangle, first);
            copy_out(rays.ray.tfar, hit.t, first);
        });
        hit.part = select(instance >= 0, instance, geometry);
    }

    Mask occluded(const Scene& scene, const Ray& ray, RayKind kind, bool coherent) const override {
        Float far;
        for_each_half(ray, [&](const int* valid, RTCRayHit8& rays, int first) {
            Query query{{}, &scene, kind};
            embree_occluded(valid, top_.get(), query.context, coherent, rays.ray);
            copy_out(rays.ray.tfar, far, first);
        });
        return ray.active() & (far == -kInfinity);
    }

private:
    template <class From, class T>
    static void copy_out(const From (&from)[kEmbreeLanes], Lanes<T>& to, int first) {
        std::memcpy(reinterpret_cast<T*>(&to) + first, from, sizeof(from));
    }

    template <class Trace>
    TEHON_INLINE void for_each_half(const Ray& ray, Trace&& trace) const {
        // Debian's Embree aborts on a ray that is not finite, starts too far out or starts behind its origin.
        const Vec3 size = abs(ray.origin) + abs(ray.direction);
        const Int valid = active_lanes(ray.active() & (ray.near >= 0) & (size.x + size.y + size.z < 1e18f));
        UInt hash = 0U;
        for (int axis = 0; has_filters_ && axis < 3; ++axis) {
            hash = mix_bits(mix_bits(hash + bits_as<UInt>(ray.origin[axis])) +
                            bits_as<UInt>(ray.direction[axis]));
        }
        for (int first = 0; first < kLanes; first += kEmbreeLanes) {
            RTCRayHit8 rays;
            alignas(32) int valid_half[kEmbreeLanes];
            const auto copy_in = [&](const auto& from, auto& to) {
                std::memcpy(to, reinterpret_cast<const int*>(&from) + first, sizeof(to));
            };
            copy_in(valid, valid_half);
            copy_in(ray.origin.x, rays.ray.org_x);
            copy_in(ray.origin.y, rays.ray.org_y);
            copy_in(ray.origin.z, rays.ray.org_z);
            copy_in(ray.direction.x, rays.ray.dir_x);
            copy_in(ray.direction.y, rays.ray.dir_y);
            copy_in(ray.direction.z, rays.ray.dir_z);
            copy_in(ray.near, rays.ray.tnear);
            copy_in(ray.far, rays.ray.tfar);
            copy_in(hash, rays.ray.id);
            std::ranges::fill(rays.ray.time, 0.f);
            std::ranges::fill(rays.ray.mask, ~0U);
            std::ranges::fill(rays.ray.flags, 0U);
            trace(valid_half, rays, first);
        }
    }

    void check_device() const {
        const RTCError error = rtcGetDeviceError(device_.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) fail_system("Embree failed to build the scene (error {})", int(error));
    }

    /// Only in robust mode are edges watertight, and a ray's hit independent of its packet.
    RTCScene new_scene() const {
        RTCScene scene = rtcNewScene(device_.get());
        rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
        return scene;
    }

    RTCGeometry new_triangles(const Mesh& mesh, const Matrix& transform, bool filtered) const {
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   mesh.triangles.data(), 0, sizeof(Triangle), mesh.triangles.size());
        if (transform == Matrix()) {
            rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                       mesh.vertices.data(), 0, sizeof(Vertex), mesh.vertices.size());
        } else {
            auto* positions = static_cast<Vec3f*>(rtcSetNewGeometryBuffer(
                geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3f), mesh.vertices.size()));
            check_device();
            const Affine world_from_object(transform);
            for (const Vertex& vertex : mesh.vertices)
                *positions++ = world_from_object.point(vertex.position);
        }
        if (filtered) {
            rtcSetGeometryIntersectFilterFunction(geometry, filter_hits);
            rtcSetGeometryOccludedFilterFunction(geometry, filter_hits);
        }
        return geometry;
    }

    static void attach(RTCScene scene, RTCGeometry geometry, unsigned id) {
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(scene, geometry, id);
        rtcReleaseGeometry(geometry);
    }

    using OwnedScene = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
    std::vector<OwnedScene> prototypes_;
    OwnedScene top_;
    bool has_filters_ = false;
};

}  // namespace

std::unique_ptr<TriangleIndex> build_bvh(const Scene& scene) { return std::make_unique<Bvh>(scene); }

}  // namespace tehon
