// A right-handed perspective camera with OpenGL's depth range.

const vec3 FORWARD = normalize(CAMERA_LOOK_AT - CAMERA_POSITION);
const vec3 RIGHT = normalize(cross(FORWARD, CAMERA_UP));
const vec3 UP = cross(RIGHT, FORWARD);
const vec2 FOCAL_LENGTH = vec2(SIZE.y / SIZE.x, 1.0) / TAN_HALF_FOV_Y;

vec4 clip_from_world(vec3 position) {
    vec3 offset = position - CAMERA_POSITION;
    float eye_depth = dot(offset, FORWARD);
    float z = (FAR + NEAR) / (FAR - NEAR) * eye_depth - 2.0 * FAR * NEAR / (FAR - NEAR);
    return vec4(FOCAL_LENGTH * vec2(dot(offset, RIGHT), dot(offset, UP)), z, eye_depth);
}

// 0 on the near plane, 1 on the far plane.
float device_depth(vec3 position) {
    vec4 clip = clip_from_world(position);
    return 0.5 * clip.z / clip.w + 0.5;
}

float eye_depth_from_device(float depth) { return NEAR * FAR / (FAR * (1.0 - depth) + NEAR * depth); }

// Turns a window position into one whose rows count from the scene's origin, and back.
vec2 count_rows(vec2 window, vec2 size) {
    return ROWS_FROM_BOTTOM ? window : vec2(window.x, size.y - window.y);
}

// The unit direction through a point of the window, whose rows count from the bottom.
vec3 pixel_ray(vec2 window) {
    vec2 slope = (2.0 * window - SIZE) / (SIZE * FOCAL_LENGTH);
    return normalize(slope.x * RIGHT + slope.y * UP + FORWARD);
}
