// The differences between Embree 3 and 4. A single ray is traced only within a packet's search, in its
// context.
#pragma once

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace tehon {

#if RTC_VERSION_MAJOR >= 4
using EmbreeContext = RTCRayQueryContext;

inline void embree_intersect(const int* valid, RTCScene scene, EmbreeContext& context, bool coherent,
                             RTCRayHit8& rays) {
    rtcInitRayQueryContext(&context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    rtcIntersect8(valid, scene, &rays, &arguments);
}

inline void embree_occluded(const int* valid, RTCScene scene, EmbreeContext& context, bool coherent,
                            RTCRay8& rays) {
    rtcInitRayQueryContext(&context);
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    rtcOccluded8(valid, scene, &rays, &arguments);
}

inline void embree_intersect(RTCScene scene, EmbreeContext& context, RTCRayHit& ray) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    rtcIntersect1(scene, &ray, &arguments);
}

inline void embree_occluded(RTCScene scene, EmbreeContext& context, RTCRay& ray) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    rtcOccluded1(scene, &ray, &arguments);
}
#else
using EmbreeContext = RTCIntersectContext;

inline void embree_intersect(const int* valid, RTCScene scene, EmbreeContext& context, bool coherent,
                             RTCRayHit8& rays) {
    rtcInitIntersectContext(&context);
    context.flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    rtcIntersect8(valid, scene, &context, &rays);
}

inline void embree_occluded(const int* valid, RTCScene scene, EmbreeContext& context, bool coherent,
                            RTCRay8& rays) {
    rtcInitIntersectContext(&context);
    context.flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    rtcOccluded8(valid, scene, &context, &rays);
}

inline void embree_intersect(RTCScene scene, EmbreeContext& context, RTCRayHit& ray) {
    rtcIntersect1(scene, &context, &ray);
}

inline void embree_occluded(RTCScene scene, EmbreeContext& context, RTCRay& ray) {
    rtcOccluded1(scene, &context, &ray);
}
#endif

}  // namespace tehon
