#include "scene/custom_probes.h"

#include "base/embedded.h"
#include "base/error.h"

namespace tehon {
namespace {

enum class ProbeCall { kCount, kEncode, kEvaluate };

struct ProbeRecord {
    Int active;                   // 0
    Float call;                   // 1
    Float count;                  // 2: of the samples, or of the values.
    Float index;                  // 3: of the sample that is asked for.
    Vec3 direction;               // 4: that sample's, or the normal.
    Vec3 light;                   // 7: that sample's, or the result.
    CustomProbes::Values values;  // 10

    ProbeRecord(Mask lanes, ProbeCall wanted) : active(active_lanes(lanes)), call(float(wanted)) {}
};

}  // namespace

Harness CustomProbes::harness(Language language) {
    // A record is indexed only by constants, so the loops over the values are unrolled here.
    std::string stores, loads;
    for (int i = 0; i < kMaxProbeValues; ++i) {
        stores +=
            fmt::format("#if PROBE_VALUES > {0}\ntehon_store3({1}, probe[{0}]);\n#endif\n", i, 10 + 3 * i);
        loads +=
            fmt::format("#if PROBE_VALUES > {0}\nprobe[{0}] = tehon_load3({1});\n#endif\n", i, 10 + 3 * i);
    }
    return {.prelude = common_prelude(language) + std::string(embedded("scene/custom_probes.hlsl")),
            .main = fmt::format(R"(#ifndef PROBE_VALUES
#error "#define PROBE_VALUES as the number of colours in a probe"
#endif
void main() {{
float3 probe[PROBE_VALUES];
if (tehon_io[1] == 0.0) {{
tehon_io[2] = float(PROBE_VALUES);
}} else if (tehon_io[1] == 1.0) {{
EncodeProbe(probe);
{}}} else {{
{}tehon_store3(7, EvaluateProbe(probe, tehon_load3(4)));
}}
}}
)",
                                stores, loads),
            .record_floats = sizeof(ProbeRecord) / sizeof(Float)};
}

CustomProbes::CustomProbes(Kernel kernel) : kernel_(std::move(kernel)) {
    ProbeRecord record(true, ProbeCall::kCount);
    kernel_.run(std::span(&record, 1));
    value_count_ = size_t(record.count[0]);
    if (value_count_ > kMaxProbeValues)
        fail("{}: PROBE_VALUES is past the limit of {}", kernel_.program().name, kMaxProbeValues);
}

CustomProbes::Values CustomProbes::encode(std::span<const std::vector<ProbeSample>> probes) const {
    const Mask lanes = lanes_below(int(probes.size()));
    ProbeRecord record(lanes, ProbeCall::kEncode);
    record.count = record.index = 0;
    for_each_lane(lanes, [&](int lane) { record.count.set(lane, float(probes[size_t(lane)].size())); });
    kernel_.run(std::span(&record, 1), [&](int /*service*/, Float* /*record*/, int /*packet*/) {
        record.direction = record.light = Vec3(0);
        for_each_lane(lanes & (record.index >= 0) & (record.index < record.count), [&](int lane) {
            const ProbeSample& sample = probes[size_t(lane)].at(size_t(record.index[lane]));
            set_lane(record.direction, lane, sample.direction);
            set_lane(record.light, lane, sample.light);
        });
    });
    return record.values;
}

Vec3 CustomProbes::evaluate(const std::function<Vec3(size_t)>& value, const Vec3& normal, Mask lanes) const {
    ProbeRecord record(lanes, ProbeCall::kEvaluate);
    record.count = 0;
    record.direction = normal;
    for (size_t i = 0; i < value_count_; ++i) record.values[i] = value(i);
    kernel_.run(std::span(&record, 1));
    return keep(lanes, record.light);
}
}  // namespace tehon
