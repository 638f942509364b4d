#include <deque>
#include <unordered_map>

#include "base/error.h"
#include "base/parallel.h"
#include "math/sobol.h"
#include "trace/embree_compat.h"
#include "trace/hit_filter.h"
#include "trace/instance_clusters.h"
#include "trace/triangle_index.h"

namespace tehon {
namespace {

/// Embree is held to AVX2 and packets of 8 on every machine: its AVX-512 code picks other triangles
/// where surfaces coincide.
constexpr int kEmbreeLanes = 8;

/// Embree hands a filter the packet that it was given, with each ray in its lane.
struct Query {
    using Row = std::array<float, kEmbreeLanes>;

    EmbreeContext context;  ///< First, so that Embree's pointer to it is a pointer to this.
    const Scene* scene;
    RayKind kind;
    Slack slack;
    /// If set, every hit is noted here, and none is taken.
    std::vector<TriangleIndex::Met>* all;
    bool coherent;
    int first_lane;
    /// The instance whose shared mesh is being searched, or -1; and the lane of a ray that goes in alone.
    int entered = -1, lone_lane = 0;
    Row reach, nearest, second;
    std::array<int32_t, kEmbreeLanes> instance;
};

template <class Arguments>
Query& query_of(const Arguments* arguments) {
    return *reinterpret_cast<Query*>(const_cast<EmbreeContext*>(arguments->context));
}

/// A copy of a mesh has its instance's number for its user data.
int instance_of(const RTCFilterFunctionNArguments* arguments) {
    const int entered = query_of(arguments).entered;
    return entered >= 0 ? entered : *static_cast<const int*>(arguments->geometryUserPtr);
}

/// Drops the hits that `accepts(lane, instance, ray, hit)` does not.
template <class Accepts>
void sift_hits(const RTCFilterFunctionNArguments* arguments, Accepts&& accepts) {
    for (unsigned i = 0; i < arguments->N; ++i) {
        if (arguments->valid[i] == 0) continue;
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, i);
        if (!accepts(int(i), uint32_t(instance_of(arguments)),
                     rtcGetRayFromRayN(arguments->ray, arguments->N, i), hit))
            arguments->valid[i] = 0;
    }
}

void filter_hits(const RTCFilterFunctionNArguments* arguments) {
    const Query& query = query_of(arguments);
    sift_hits(arguments, [&](int /*lane*/, uint32_t instance, const RTCRay& ray, const RTCHit& hit) {
        // In a shared mesh, both vectors are in object space, where nothing is mirrored.
        // Only coverage asks which side is met.
        const bool against_normal =
            dot(Vec3f(ray.dir_x, ray.dir_y, ray.dir_z), Vec3f(hit.Ng_x, hit.Ng_y, hit.Ng_z)) < 0;
        const bool front = against_normal != (query.entered < 0 && query.kind == RayKind::kCoverage &&
                                              query.scene->instances[instance].is_mirrored());
        return accepts_hit(*query.scene, query.kind, {instance, hit.primID, {hit.u, hit.v}, front, ray.id});
    });
}

[[gnu::noinline]] void note_all(const RTCFilterFunctionNArguments* arguments) {
    const Query& query = query_of(arguments);
    sift_hits(arguments, [&](int lane, uint32_t instance, const RTCRay& /*ray*/, const RTCHit& hit) {
        query.all->push_back({query.first_lane + query.lone_lane + lane, int(instance), int(hit.primID)});
        return false;
    });
}

template <class Visit>
TEHON_INLINE void for_each_bit(unsigned bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) visit(size_t(std::countr_zero(bits)));
}

TEHON_INLINE uint8_t valid_lanes(const int* valid) {
    const hn::FixedTag<int32_t, kEmbreeLanes> row;
    uint8_t lanes = 0;
    hn::StoreMaskBits(row, hn::MaskFromVec(hn::LoadU(row, valid)), &lanes);
    return lanes;
}

/// Takes the nearest hit, but lets the search go on a little past it, to see whether another lies there.
/// It runs for every hit, and Embree has only just written one lane, so reading a whole row would stall.
void take_nearest(const RTCFilterFunctionNArguments* arguments) {
    Query& query = query_of(arguments);
    if (query.all != nullptr) return note_all(arguments);
    const auto takes = [&](size_t lane, float& far) {
        query.second[lane] = min(max(far, query.nearest[lane]), query.second[lane]);
        if (!(far < query.nearest[lane])) return false;
        query.nearest[lane] = far;
        query.instance[lane] = instance_of(arguments);
        far += query.slack.at(query.reach[lane], far);
        return true;
    };
    if (arguments->N == 1) {
        if (arguments->valid[0] != 0 &&
            !takes(size_t(query.lone_lane), reinterpret_cast<RTCRay*>(arguments->ray)->tfar))
            arguments->valid[0] = 0;
        return;
    }
    for_each_bit(valid_lanes(arguments->valid), [&](size_t i) {
        if (!takes(i, reinterpret_cast<RTCRay8*>(arguments->ray)->tfar[i])) arguments->valid[i] = 0;
    });
}

void take_nearest_filtered(const RTCFilterFunctionNArguments* arguments) {
    filter_hits(arguments);
    take_nearest(arguments);
}

struct SharedInstances {
    std::vector<InstanceCluster> clusters;
    std::vector<RTCScene> meshes;
};

/// Takes rays into an instance's object space. Inverting the matrix for each visit costs less than a fetch of
/// a second one from memory.
class ObjectSpace {
public:
    explicit ObjectSpace(const Affine& world_from_object) {
        const auto& [a, b, c] = world_from_object.rows;
        const Vec3f x(a.xyz.x, b.xyz.x, c.xyz.x), y(a.xyz.y, b.xyz.y, c.xyz.y), z(a.xyz.z, b.xyz.z, c.xyz.z);
        const Vec3f across = cross(y, z);
        const float determinant = x.x * across.x + x.y * across.y + x.z * across.z;
        const auto row = [&](const Vec3f& cofactors) {
            const Vec3f r(cofactors.x / determinant, cofactors.y / determinant, cofactors.z / determinant);
            return Vec4f{r, -(a.w * r.x + (b.w * r.y + c.w * r.z))};
        };
        rows_ = {row(across), row(cross(z, x)), row(cross(x, y))};
    }

    RTCRay ray(const RTCRay8& rays, size_t i) const {
        const auto origin = [&](const Vec4f& r) {
            return fma(rays.org_x[i], r.xyz.x, fma(rays.org_y[i], r.xyz.y, fma(rays.org_z[i], r.xyz.z, r.w)));
        };
        const auto direction = [&](const Vec4f& r) {
            return fma(rays.dir_x[i], r.xyz.x, fma(rays.dir_y[i], r.xyz.y, rays.dir_z[i] * r.xyz.z));
        };
        const auto& [x, y, z] = rows_;
        return {origin(x),    origin(y), origin(z),    rays.tnear[i], direction(x), direction(y),
                direction(z), 0,         rays.tfar[i], ~0U,           rays.id[i],   0};
    }

    /// Changes all but the distances, which are the same in both spaces.
    void enter(RTCRay8& rays, uint8_t lanes) const {
        for_each_bit(lanes, [&](size_t i) {
            const RTCRay one = ray(rays, i);
            std::tie(rays.org_x[i], rays.org_y[i], rays.org_z[i], rays.dir_x[i], rays.dir_y[i],
                     rays.dir_z[i]) =
                std::tie(one.org_x, one.org_y, one.org_z, one.dir_x, one.dir_y, one.dir_z);
        });
    }

private:
    std::array<Vec4f, 3> rows_;
};

void bound_shared(const RTCBoundsFunctionArguments* arguments) {
    const Box box =
        static_cast<const SharedInstances*>(arguments->geometryUserPtr)->clusters[arguments->primID].bounds();
    *arguments->bounds_o = {box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, 0};
}

/// Calls `visit(member, lanes)` for those whose boxes the rays meet, from near to far. It may shorten the
/// rays.
template <class Visit>
TEHON_INLINE void for_each_member_met(const InstanceCluster& cluster, const RTCRay8& rays, uint8_t lanes,
                                      Visit&& visit) {
    std::array<InstanceCluster::Row, kEmbreeLanes> enters;
    std::array<uint8_t, kEmbreeLanes> met;
    uint8_t left = 0;
    for_each_bit(lanes, [&](size_t i) {
        left |= met[i] = cluster.meet({rays.org_x[i], rays.org_y[i], rays.org_z[i]},
                                      {rays.dir_x[i], rays.dir_y[i], rays.dir_z[i]}, rays.tnear[i],
                                      rays.tfar[i], enters[i]);
    });
    const InstanceCluster::Row& order = enters[size_t(std::countr_zero(lanes))];
    while (left != 0) {
        auto next = size_t(std::countr_zero(left));
        for_each_bit(left, [&](size_t place) { next = order[place] < order[next] ? place : next; });
        left &= ~(1 << next);
        uint8_t entering = 0;
        for_each_bit(lanes, [&](size_t i) {
            entering |= int((met[i] >> next & 1) != 0 && enters[i][next] <= rays.tfar[i]) << i;
        });
        if (entering != 0) visit(cluster.members[next], entering);
    }
}

/// Calls `alone(mesh, ray, lane)` where one ray comes to an instance, as is usual after a bounce; else
/// `together(mesh, valid)`, with the packet in object space.
template <class Arguments, class Alone, class Together>
TEHON_INLINE void visit_shared(const Arguments* arguments, RTCRay8& rays, Alone&& alone,
                               Together&& together) {
    const auto& shared = *static_cast<const SharedInstances*>(arguments->geometryUserPtr);
    Query& query = query_of(arguments);
    const auto visit = [&](const InstanceCluster::Member& member, uint8_t lanes) {
        const ObjectSpace space(member.world_from_object);
        RTCScene mesh = shared.meshes[size_t(member.mesh)];
        query.entered = member.instance;
        if (std::has_single_bit(lanes)) {
            query.lone_lane = std::countr_zero(lanes);
            alone(mesh, space.ray(rays, size_t(query.lone_lane)), query.lone_lane);
            query.lone_lane = 0;
            return;
        }
        alignas(32) std::array<int, kEmbreeLanes> valid{};
        for_each_bit(lanes, [&](size_t i) { valid[i] = -1; });
        RTCRay8 in_world = rays;
        space.enter(rays, lanes);
        together(mesh, valid.data());
        std::ranges::copy(rays.tfar, in_world.tfar);
        rays = in_world;
    };
    const uint8_t lanes = valid_lanes(arguments->valid);
    if (lanes != 0) for_each_member_met(shared.clusters[arguments->primID], rays, lanes, visit);
    query.entered = -1;
}

void intersect_shared(const RTCIntersectFunctionNArguments* arguments) {
    Query& query = query_of(arguments);
    auto& rays = *reinterpret_cast<RTCRayHit8*>(arguments->rayhit);
    visit_shared(
        arguments, rays.ray,
        [&](RTCScene mesh, const RTCRay& ray, int lane) {
            RTCRayHit one{ray, {.geomID = RTC_INVALID_GEOMETRY_ID}};
            embree_intersect(mesh, query.context, one);
            if (one.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
            rays.ray.tfar[lane] = one.ray.tfar;
            rays.hit.primID[lane] = one.hit.primID;
        },
        [&](RTCScene mesh, const int* valid) {
            embree_intersect(valid, mesh, query.context, query.coherent, rays);
        });
}

void occlude_shared(const RTCOccludedFunctionNArguments* arguments) {
    Query& query = query_of(arguments);
    auto& rays = *reinterpret_cast<RTCRay8*>(arguments->ray);
    visit_shared(
        arguments, rays,
        [&](RTCScene mesh, RTCRay ray, int lane) {
            embree_occluded(mesh, query.context, ray);
            rays.tfar[lane] = ray.tfar;
        },
        [&](RTCScene mesh, const int* valid) {
            embree_occluded(valid, mesh, query.context, query.coherent, rays);
        });
}

class Bvh final : public TriangleIndex {
public:
    Bvh(const Scene& scene, const SharedMeshes& shared)
        : device_(rtcNewDevice("max_isa=avx2"), rtcReleaseDevice), top_(nullptr, rtcReleaseScene) {
        if (!device_) fail_system("Embree cannot start on this CPU");
        if (rtcGetDeviceProperty(device_.get(), RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) == 0)
            fail_system("Embree was built without packets of 8 rays");
        top_.reset(new_scene());
        Uses uses;
        for (const Instance& instance : scene.instances) {
            if (scene.traces_triangles_of(instance) && needs_hit_filter(scene, instance))
                has_filters_ = uses[instance.mesh()].filtered = true;
        }
        std::vector<InstanceCenter> centers;
        for (size_t i = 0; i < scene.instances.size(); ++i) {
            const Instance& instance = scene.instances[i];
            if (!scene.traces_triangles_of(instance)) continue;
            Use& use = uses[instance.mesh()];
            const Matrix world_from_object = instance.world_from_object();
            if (shared.placement_error(instance, world_from_object) == 0) {
                attach(top_.get(), new_triangles(*instance.mesh(), world_from_object, use.filtered),
                       &copied_instances_.emplace_back(i));
                continue;
            }
            if (use.shared < 0) use.shared = share(*instance.mesh(), use.filtered);
            centers.push_back(
                {Vec3f(world_from_object.point(Vec3d(instance.mesh()->bounds.center()))), int(i)});
        }
        if (!centers.empty())
            attach(top_.get(), new_shared_instances(scene, uses, std::move(centers)), &shared_);
        rtcCommitScene(top_.get());
        check_device();
    }

    Mask intersect(const Scene& scene, const Ray& ray, RayKind kind, bool coherent, Slack slack,
                   Hit& hit) const override {
        Query query{{}, &scene, kind, slack, nullptr, coherent};
        const Float second = search(ray, query, hit);
        return hit.found() & (second - hit.t <= slack.at(ray, hit.t));
    }

    std::vector<Met> find_all(const Scene& scene, const Ray& ray, RayKind kind) const override {
        std::vector<Met> all;
        Query query{{}, &scene, kind, {}, &all};
        Hit none_taken;
        search(ray, query, none_taken);
        return all;
    }

    Mask occluded(const Scene& scene, const Ray& ray, RayKind kind, bool coherent) const override {
        Float far;
        Query query{{}, &scene, kind, {}, nullptr, coherent};
        for_each_half(ray, [&](const int* valid, RTCRayHit8& rays, int first) {
            embree_occluded(valid, top_.get(), query.context, coherent, rays.ray);
            copy_out(rays.ray.tfar, far, first);
        });
        return ray.active() & (far == -kInfinity);
    }

private:
    struct Use {
        bool filtered = false;
        int shared = -1;
    };
    using Uses = std::unordered_map<const Mesh*, Use>;

    /// Returns the distance of the next hit that the search came across.
    TEHON_INLINE Float search(const Ray& ray, Query& query, Hit& hit) const {
        Float second;
        const Float reach = max_component(abs(ray.origin));
        for_each_half(ray, [&](const int* valid, RTCRayHit8& rays, int first) {
            copy_in(UInt(RTC_INVALID_GEOMETRY_ID), rays.hit.geomID, first);
            query.instance.fill(-1);
            query.first_lane = first;
            copy_in(reach, query.reach, first);
            copy_in(Float(kInfinity), query.nearest, first);
            query.second = query.nearest;
            embree_intersect(valid, top_.get(), query.context, query.coherent, rays);
            copy_out(query.instance, hit.instance, first);
            copy_out(rays.hit.primID, hit.triangle, first);
            copy_out(query.nearest, hit.t, first);
            copy_out(query.second, second, first);
        });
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

    /// Returns its number among the shared meshes.
    int share(const Mesh& mesh, bool filtered) {
        RTCScene scene = shared_meshes_.emplace_back(new_scene(), rtcReleaseScene).get();
        attach(scene, new_triangles(mesh, Matrix(), filtered), nullptr);
        rtcCommitScene(scene);
        shared_.meshes.push_back(scene);
        return int(shared_.meshes.size()) - 1;
    }

    RTCGeometry new_shared_instances(const Scene& scene, const Uses& uses,
                                     std::vector<InstanceCenter> centers) {
        constexpr size_t kSize = InstanceCluster::kSize;
        order_by_clusters(centers);
        shared_.clusters.resize((centers.size() + kSize - 1) / kSize);
        parallel_chunks(centers.size(), 512 * kSize, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                const Instance& instance = scene.instances[size_t(centers[i].instance)];
                shared_.clusters[i / kSize].set(i % kSize,
                                                {Affine(instance.world_from_object()), centers[i].instance,
                                                 uses.at(instance.mesh()).shared},
                                                instance.mesh()->bounds);
            }
        });
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserPrimitiveCount(geometry, unsigned(shared_.clusters.size()));
        rtcSetGeometryBoundsFunction(geometry, bound_shared, &shared_);
        rtcSetGeometryIntersectFunction(geometry, intersect_shared);
        rtcSetGeometryOccludedFunction(geometry, occlude_shared);
        return geometry;
    }

    static void attach(RTCScene scene, RTCGeometry geometry, void* user_data) {
        rtcSetGeometryUserData(geometry, user_data);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }

    using OwnedScene = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_;
    std::vector<OwnedScene> shared_meshes_;
    SharedInstances shared_;
    std::deque<int> copied_instances_;
    OwnedScene top_;
    bool has_filters_ = false;
};

}  // namespace

std::unique_ptr<TriangleIndex> build_bvh(const Scene& scene, const SharedMeshes& shared) {
    return std::make_unique<Bvh>(scene, shared);
}

}  // namespace tehon
