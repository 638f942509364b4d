// urp-toon: one narrow step between the lit colour and black. No shadows, ambient light or highlight.

// `normal` is the interpolated normal as it arrives, shorter than 1 inside curved triangles.
vec3 urp_toon(vec3 color, vec3 normal, vec3 to_light, vec3 light_color) {
    float n_dot_l = clamp(dot(normal, to_light), 0.0, 1.0);
    return color * light_color * smoothstep(0.005, 0.01, n_dot_l);
}
