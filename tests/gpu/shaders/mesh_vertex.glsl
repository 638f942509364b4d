// A mesh's vertex attributes, in world space.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

vec3 world_position() { return WORLD_FROM_OBJECT * vec4(position, 1.0); }
vec3 world_normal() { return normalize(transpose(mat3(OBJECT_FROM_WORLD)) * normal); }
