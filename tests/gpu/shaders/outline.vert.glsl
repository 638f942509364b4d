// Pushes a mesh's vertices outwards, to make an inverted hull.

#include "place_vertex.glsl"

// The move, at constant depth, that shifts `x` on the screen by the outline's share of the height.
vec3 screen_push(vec3 x, vec3 n) {
    vec2 projected = FOCAL_LENGTH * vec2(dot(n, RIGHT), dot(n, UP));
    if (projected == vec2(0.0)) return vec3(0.0);

    vec2 ndc_shift = 2.0 * OUTLINE.width * normalize(projected) * vec2(SIZE.y / SIZE.x, 1.0);
    vec2 view_shift = ndc_shift / FOCAL_LENGTH * dot(x - CAMERA_POSITION, FORWARD);
    return view_shift.x * RIGHT + view_shift.y * UP;
}

void main() {
    vec3 x = world_position();
    vec3 n = world_normal();
    place_vertex(x + (OUTLINE.space == SCREEN_WIDTH ? screen_push(x, n) : OUTLINE.width * n));
}
