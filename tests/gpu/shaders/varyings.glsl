// What a mesh's vertices hand to its fragments, in world space. VARYING is `out` or `in`.

VARYING Varyings {
    vec3 position;
    vec3 normal;
    vec3 ambient;
    vec2 uv;
} varyings;
