#include "shading/custom.h"

#include "scene/custom_record.h"

namespace tehon {
namespace {

template <class Value>
void answer_with(CustomRecord& record, const Value& value) {
    static_assert(sizeof(Value) <= sizeof(record.answer));
    std::memcpy(static_cast<void*>(record.answer.data()), &value, sizeof(Value));
}

void answer_light(const ShadingPoint& point, CustomRecord& record) {
    struct {
        Vec3 direction{0}, color{0};
        Float attenuation = 0, shadow = 1;
    } answer;
    const IncidentLight* main = point.main_light();
    const int main_index = main != nullptr ? int(main - point.lights.data()) : int(point.lights.size());
    Int index = to_int(clamp(record.argument.w, 0, 1e9f));
    index += keep(index >= main_index, Int(1));
    for_each_distinct(index, index < int(point.lights.size()), [&](int i, Mask lanes) {
        const IncidentLight& light = point.lights[size_t(i)];
        answer = {
            select(lanes, light.direction, answer.direction), select(lanes, light.color(), answer.color),
            select(lanes, light.attenuation, answer.attenuation), select(lanes, light.shadow, answer.shadow)};
    });
    answer_with(record, answer);
}

void answer_matrix(const ShadingPoint& point, bool inverted, Mask lanes, CustomRecord& record) {
    AffineOf<Float> answer{};
    for_each_distinct(point.surface.instance, lanes, [&](int instance, Mask same) {
        const Matrix placed = point.scene.instances[size_t(instance)].world_from_object();
        const AffineOf<Float> matrix(inverted ? inverse(placed) : placed);
        for (size_t r = 0; r < 3; ++r) assign(same, answer.rows[r], matrix.rows[r]);
    });
    answer_with(record, answer);
}

void serve(CustomService service, const CustomFragment& fragment, CustomRecord& record) {
    const ShadingPoint& point = fragment.point;
    switch (service) {
        case CustomService::kAdditionalLight: return answer_light(point, record);
        case CustomService::kIrradiance:
            return answer_with(record, point.note("irradiance", point.indirect.diffuse(record.argument.xyz)));
        case CustomService::kBakedGi: return answer_with(record, point.indirect.diffuse());
        case CustomService::kReflection:
            return answer_with(record,
                               point.indirect.reflection(normalize(record.argument.xyz), record.argument.w));
        case CustomService::kObjectToWorld:
        case CustomService::kWorldToObject:
            return answer_matrix(point, service == CustomService::kWorldToObject, fragment.helpers, record);
    }
}

}  // namespace

void shade_custom(std::span<CustomFragment> fragments) {
    constexpr size_t kAtOnce = 16;
    std::array<CustomRecord, kAtOnce> records;
    for (; !fragments.empty(); fragments = fragments.subspan(min(kAtOnce, fragments.size()))) {
        const size_t count = min(kAtOnce, fragments.size());
        for (size_t i = 0; i < count; ++i) {
            const ShadingPoint& point = fragments[i].point;
            const Surface& s = point.surface;
            const Scene& scene = point.scene;
            const Float depth = scene.camera.view_depth(s.position),
                        row = to_float(fragments[i].pixel.y) + 0.5f;
            CustomRecord& r = records[i];
            r.active = active_lanes(fragments[i].helpers);
            r.screen_position = {{to_float(fragments[i].pixel.x) + 0.5f,
                                  scene.render.bottom_origin ? float(scene.render.size.y) - row : row,
                                  scene.device_depth(depth)},
                                 depth};
            r.position = s.position;
            r.normal = s.raw_normal;
            r.tangent = s.tangent;
            r.uv = s.coordinates.uv[0];
            r.second_uv = s.coordinates.uv[1];
            r.vertex_color = s.vertex_color;
            r.view = point.view;
            r.fog_factor = point.fog_factor;
            r.facing = select(s.front, Float(1), -1);
            r.color = {s.color, s.alpha};
            r.main_color = point.main_light() != nullptr ? point.main_light()->color() : Vec3(0);
            r.main_shadow = point.main_light() != nullptr ? point.main_light()->shadow : 1;
        }
        fragments[0].point.material.as<Custom>()->kernel->run(
            std::span(records).first(count), [&](int service, Float* record, int packet) {
                serve(CustomService(service), fragments[size_t(packet)],
                      *reinterpret_cast<CustomRecord*>(record));
            });
        for (size_t i = 0; i < count; ++i) {
            fragments[i].color = records[i].color;
            fragments[i].discarded = fragments[i].point.lanes & (records[i].active == 0);
        }
    }
}

}  // namespace tehon
