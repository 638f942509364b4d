// A lattice of rods.

float map(vec3 p) {
    vec3 q = mod(p, 0.4) - 0.2;
    return min(length(q.xy), min(length(q.yz), length(q.zx))) - 0.06;
}
