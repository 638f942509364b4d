// What a probe representation can ask for, in what HLSL and GLSL have in common. The numbers are those of ProbeRecord.

struct ProbeSample {
    float3 direction;
    // The radiance times the solid angle that it stands for: a sum over the samples is an integral over the sphere.
    float3 light;
};

int GetProbeSampleCount() { return int(tehon_io[2]); }

ProbeSample GetProbeSample(int index) {
    tehon_io[3] = float(index);
    tehon_service[0] = 1;
    ProbeSample found;
    found.direction = tehon_load3(4);
    found.light = tehon_load3(7);
    return found;
}
