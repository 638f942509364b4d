// The ambient cube (McTaggart 2004): the irradiance along +x, -x, +y, -y, +z and -z, blended by the squared normal.
#define PROBE_VALUES 6

void EncodeProbe(out float3 probe[PROBE_VALUES]) {
    for (int face = 0; face < PROBE_VALUES; face++) probe[face] = 0;
    for (int i = 0; i < GetProbeSampleCount(); i++) {
        ProbeSample s = GetProbeSample(i);
        for (int axis = 0; axis < 3; axis++) {
            probe[2 * axis] += s.light * max(s.direction[axis], 0) / PI;
            probe[2 * axis + 1] += s.light * max(-s.direction[axis], 0) / PI;
        }
    }
}

float3 EvaluateProbe(float3 probe[PROBE_VALUES], float3 n) {
    return n.x * n.x * (n.x < 0 ? probe[1] : probe[0]) +
           n.y * n.y * (n.y < 0 ? probe[3] : probe[2]) +
           n.z * n.z * (n.z < 0 ? probe[5] : probe[4]);
}
