// tehon's own L2 probes, written as a representation: a place to start your own from.
#define PROBE_VALUES 9

const float pi = 3.14159265;
// Each holds the basis's normalisation, squared, and the cosine lobe.
const float factors[9] = float[](1.0 / 4.0, 0.5, 0.5, 0.5, 15.0 / 16.0, 15.0 / 16.0, 5.0 / 64.0, 15.0 / 16.0, 15.0 / 64.0);

float[9] polynomials(vec3 n) {
    return float[](1.0, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3.0 * n.z * n.z - 1.0, n.x * n.z, n.x * n.x - n.y * n.y);
}

void EncodeProbe(out vec3 probe[PROBE_VALUES]) {
    for (int k = 0; k < 9; k++) probe[k] = vec3(0.0);
    for (int i = 0; i < GetProbeSampleCount(); i++) {
        ProbeSample s = GetProbeSample(i);
        float basis[9] = polynomials(s.direction);
        for (int k = 0; k < 9; k++) probe[k] += s.light * basis[k] * factors[k] / pi;
    }
}

vec3 EvaluateProbe(vec3 probe[PROBE_VALUES], vec3 normal) {
    float basis[9] = polynomials(normal);
    vec3 sum = vec3(0.0);
    for (int k = 0; k < 9; k++) sum += probe[k] * basis[k];
    return sum;
}
