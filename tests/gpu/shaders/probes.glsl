// The ambient probe: spherical harmonics in Unity's order, with the cosine lobe already folded in.

// Irradiance / pi for the unit normal `n`. Negative values are not clamped.
vec3 ambient_probe(vec3 n) {
    vec3 band1 = SH[1] * n.y + SH[2] * n.z + SH[3] * n.x;
    if (!SH_L2) return SH[0] + band1;

    vec3 band2 = SH[4] * (n.x * n.y) + SH[5] * (n.y * n.z) + SH[6] * (3.0 * n.z * n.z - 1.0) +
                 SH[7] * (n.x * n.z) + SH[8] * (n.x * n.x - n.y * n.y);
    return SH[0] + band1 + band2;
}
