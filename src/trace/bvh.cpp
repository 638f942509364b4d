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

/// A mesh whose copies add up to no more than this is always copied, since a copy has less rounding.
constexpr size_t kFewTriangles = 1024;

/// Embree hands a filter the packet that it was given, with each ray in its lane.
struct Query {
    using Row = std::array<float, kEmbreeLanes>;

    EmbreeContext context;  ///< First, so that Embree's pointer to it is a pointer to this.
    const Scene* scene;
    RayKind kind;
    Slack slack;
    /// If set, every hit is noted here, and none is taken.
    std::vector<TriangleIndex::Met>* all;
    int first_lane;
    Row reach, nearest, second;
};

Query& query_of(const RTCFilterFunctionNArguments* arguments) {
    return *reinterpret_cast<Query*>(const_cast<EmbreeContext*>(arguments->context));
}

/// Drops the hits that `accepts(lane, instance, ray, hit)` does not.
template <class Accepts>
void sift_hits(const RTCFilterFunctionNArguments* arguments, Accepts&& accepts) {
    for (unsigned i = 0; i < arguments->N; ++i) {
        if (arguments->valid[i] == 0) continue;
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, i);
        const uint32_t instance = hit.instID[0] != RTC_INVALID_GEOMETRY_ID ? hit.instID[0] : hit.geomID;
        if (!accepts(int(i), instance, rtcGetRayFromRayN(arguments->ray, arguments->N, i), hit))
            arguments->valid[i] = 0;
    }
}

void filter_hits(const RTCFilterFunctionNArguments* arguments) {
    const Query& query = query_of(arguments);
    sift_hits(arguments, [&](int /*lane*/, uint32_t instance, const RTCRay& ray, const RTCHit& hit) {
        // In an instance, both vectors are in object space, where nothing is mirrored.
        const bool against_normal =
            dot(Vec3f(ray.dir_x, ray.dir_y, ray.dir_z), Vec3f(hit.Ng_x, hit.Ng_y, hit.Ng_z)) < 0;
        const bool front = against_normal != (hit.instID[0] == RTC_INVALID_GEOMETRY_ID &&
                                              query.scene->instances[instance].is_mirrored());
        return accepts_hit(*query.scene, query.kind, {instance, hit.primID, {hit.u, hit.v}, front, ray.id});
    });
}

[[gnu::noinline]] void note_all(const RTCFilterFunctionNArguments* arguments) {
    const Query& query = query_of(arguments);
    sift_hits(arguments, [&](int lane, uint32_t instance, const RTCRay& /*ray*/, const RTCHit& hit) {
        query.all->push_back({query.first_lane + lane, int(instance), int(hit.primID)});
        return false;
    });
}

/// Takes the nearest hit, but lets the search go on a little past it, to see whether another lies there.
/// It runs for every hit, and Embree has only just written one lane, so reading a whole row would stall.
void take_nearest(const RTCFilterFunctionNArguments* arguments) {
    Query& query = query_of(arguments);
    if (query.all != nullptr) return note_all(arguments);
    const hn::FixedTag<int32_t, kEmbreeLanes> row;
    uint8_t lanes = 0;
    hn::StoreMaskBits(row, hn::MaskFromVec(hn::LoadU(row, arguments->valid)), &lanes);
    for (; lanes != 0; lanes &= lanes - 1) {
        const auto i = size_t(std::countr_zero(lanes));
        float& far = reinterpret_cast<RTCRay8*>(arguments->ray)->tfar[i];
        query.second[i] = min(max(far, query.nearest[i]), query.second[i]);
        if (far < query.nearest[i]) {
            query.nearest[i] = far;
            far += query.slack.at(query.reach[i], far);
        } else {
            arguments->valid[i] = 0;
        }
    }
}

void take_nearest_filtered(const RTCFilterFunctionNArguments* arguments) {
    filter_hits(arguments);
    take_nearest(arguments);
}

class Bvh final : public TriangleIndex {
public:
    explicit Bvh(const Scene& scene)
        : device_(rtcNewDevice("max_isa=avx2"), rtcReleaseDevice), top_(nullptr, rtcReleaseScene) {
        if (!device_) fail_system("Embree cannot start on this CPU");
        if (rtcGetDeviceProperty(device_.get(), RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) == 0)
            fail_system("Embree was built without packets of 8 rays");
        top_.reset(new_scene());
        struct Use {
            bool filtered = false;
            RTCScene prototype = nullptr;
        };
        std::unordered_map<const Mesh*, Use> uses;
        for (const Instance& instance : scene.instances) {
            if (scene.traces_triangles_of(instance) && needs_hit_filter(scene, instance))
                has_filters_ = uses[instance.mesh()].filtered = true;
        }
        const std::vector<float> errors = placement_errors(scene);
        for (unsigned id = 0; id < scene.instances.size(); ++id) {
            const Instance& instance = scene.instances[id];
            if (!scene.traces_triangles_of(instance)) continue;
            Use& use = uses[instance.mesh()];
            if (errors[id] == 0) {
                attach(top_.get(),
                       new_triangles(*instance.mesh(), instance.world_from_object(), use.filtered), id);
                continue;
            }
            if (use.prototype == nullptr) {
                use.prototype = prototypes_.emplace_back(new_scene(), rtcReleaseScene).get();
                attach(use.prototype, new_triangles(*instance.mesh(), Matrix(), use.filtered), 0);
                rtcCommitScene(use.prototype);
            }
            RTCGeometry placed = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
            rtcSetGeometryInstancedScene(placed, use.prototype);
            const Affine transform(instance.world_from_object());
            rtcSetGeometryTransform(placed, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &transform);
            attach(top_.get(), placed, id);
        }
        rtcCommitScene(top_.get());
        check_device();
    }

    Mask intersect(const Scene& scene, const Ray& ray, RayKind kind, bool coherent, Slack slack,
                   Hit& hit) const override {
        Query query{{}, &scene, kind, slack};
        const Float second = search(ray, coherent, query, hit);
        return hit.found() & (second - hit.t <= slack.at(ray, hit.t));
    }

    std::vector<Met> find_all(const Scene& scene, const Ray& ray, RayKind kind) const override {
        std::vector<Met> all;
        Query query{{}, &scene, kind, {}, &all};
        Hit none_taken;
        search(ray, false, query, none_taken);
        return all;
    }

    Mask occluded(const Scene& scene, const Ray& ray, RayKind kind, bool coherent) const override {
        Float far;
        Query query{{}, &scene, kind};
        for_each_half(ray, [&](const int* valid, RTCRayHit8& rays, int first) {
            embree_occluded(valid, top_.get(), query.context, coherent, rays.ray);
            copy_out(rays.ray.tfar, far, first);
        });
        return ray.active() & (far == -kInfinity);
    }

private:
    /// Returns the distance of the next hit that the search came across.
    TEHON_INLINE Float search(const Ray& ray, bool coherent, Query& query, Hit& hit) const {
        Int instance, geometry;
        Float second;
        const Float reach = max_component(abs(ray.origin));
        for_each_half(ray, [&](const int* valid, RTCRayHit8& rays, int first) {
            copy_in(UInt(RTC_INVALID_GEOMETRY_ID), rays.hit.geomID, first);
            copy_in(UInt(RTC_INVALID_GEOMETRY_ID), rays.hit.instID[0], first);
            query.first_lane = first;
            copy_in(reach, query.reach, first);
            copy_in(Float(kInfinity), query.nearest, first);
            query.second = query.nearest;
            embree_intersect(valid, top_.get(), query.context, coherent, rays);
            copy_out(rays.hit.instID[0], instance, first);
            copy_out(rays.hit.geomID, geometry, first);
            copy_out(rays.hit.primID, hit.triangle, first);
            copy_out(query.nearest, hit.t, first);
            copy_out(query.second, second, first);
        });
        hit.instance = select(instance >= 0, instance, geometry);
        return second;
    }

    template <class T, class Row>
    TEHON_INLINE static void copy_in(const Lanes<T>& from, Row& to, int first) {
        std::memcpy(&to, reinterpret_cast<const T*>(&from) + first, sizeof(to));
    }

    template <class Row, class T>
    TEHON_INLINE static void copy_out(const Row& from, Lanes<T>& to, int first) {
        std::memcpy(reinterpret_cast<T*>(&to) + first, &from, sizeof(from));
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
            copy_in(valid, valid_half, first);
            copy_in(ray.origin.x, rays.ray.org_x, first);
            copy_in(ray.origin.y, rays.ray.org_y, first);
            copy_in(ray.origin.z, rays.ray.org_z, first);
            copy_in(ray.direction.x, rays.ray.dir_x, first);
            copy_in(ray.direction.y, rays.ray.dir_y, first);
            copy_in(ray.direction.z, rays.ray.dir_z, first);
            copy_in(ray.near, rays.ray.tnear, first);
            copy_in(ray.far, rays.ray.tfar, first);
            copy_in(hash, rays.ray.id, first);
            copy_in(Float(0), rays.ray.time, first);
            copy_in(UInt(~0U), rays.ray.mask, first);
            copy_in(UInt(0U), rays.ray.flags, first);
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
        rtcSetGeometryIntersectFilterFunction(geometry, filtered ? take_nearest_filtered : take_nearest);
        if (filtered) rtcSetGeometryOccludedFilterFunction(geometry, filter_hits);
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

std::vector<float> placement_errors(const Scene& scene) {
    std::unordered_map<const Mesh*, size_t> repeats;
    size_t repeated_triangles = 0;
    for (const Instance& instance : scene.instances) {
        if (!scene.traces_triangles_of(instance)) continue;
        const auto [entry, is_first] = repeats.try_emplace(instance.mesh(), 0);
        const size_t added = is_first ? 0 : instance.mesh()->triangles.size();
        entry->second += added;
        repeated_triangles += added;
    }
    std::vector<float> errors(scene.instances.size());
    for (size_t i = 0; i < errors.size() && repeated_triangles > kMostCopiedTriangles; ++i) {
        const Instance& instance = scene.instances[i];
        if (!scene.traces_triangles_of(instance) || repeats[instance.mesh()] <= kFewTriangles ||
            instance.world_from_object().determinant() == 0)
            continue;
        errors[i] =
            instance.mesh()->bounds.reach() * float(max_component(instance.world_from_object().scale()));
    }
    return errors;
}

std::unique_ptr<TriangleIndex> build_bvh(const Scene& scene) { return std::make_unique<Bvh>(scene); }

}  // namespace tehon
