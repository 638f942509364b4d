// A row of three arches and a ball on an endless floor.

float arch(vec3 p) { return length(vec2(length(p.xy) - 1.5, p.z)) - 0.2; }

float map(vec3 p) {
    float ball = length(p - vec3(-0.3, 0.55, 0.6)) - 0.6;
    p.z -= 1.6 * clamp(floor(p.z / 1.6 + 0.5), -2.0, 0.0);
    return min(p.y, min(arch(p), ball));
}
