// Probes: spherical harmonics in Unity's order, with the cosine lobe already folded in.

// Irradiance / pi for the unit normal `n`. Negative values are not clamped.
vec3 evaluate_sh(vec3 sh[9], bool l2, vec3 n) {
    vec3 band1 = sh[1] * n.y + sh[2] * n.z + sh[3] * n.x;
    if (!l2) return sh[0] + band1;

    vec3 band2 = sh[4] * (n.x * n.y) + sh[5] * (n.y * n.z) + sh[6] * (3.0 * n.z * n.z - 1.0) +
                 sh[7] * (n.x * n.z) + sh[8] * (n.x * n.x - n.y * n.y);
    return sh[0] + band1 + band2;
}

vec3 ambient_probe(vec3 n) { return evaluate_sh(SH, SH_L2, n); }
