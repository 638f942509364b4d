// A grid of beads that ride a travelling wave.

uniform float radius;
uniform vec2 wave;  // height, and radians per metre

float map(vec3 p) {
    p.y -= wave.x * sin(wave.y * p.x + iTime);
    p.xz = mod(p.xz + vec2(0.35, 0.35), 0.7) - 0.35;
    return 0.9 * (length(p) - radius);  // the wave makes the distance too long
}
