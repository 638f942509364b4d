// Marching a distance field in world space, in the style of uRaymarching or of Shadertoy.

float user_distance(vec3 p);  // the scene's map(), compiled apart

struct Budget {
    int loop;
    float min_distance;
};

struct March {
    bool hit;
    vec3 position;
    float travelled;
};

vec3 field_from_world(vec3 x) { return FIELD_FROM_WORLD * vec4(x, 1.0); }

// The shape moves and turns with its object, and with FOLLOW_SCALE it stretches too.
float field(vec3 x) { return user_distance((FOLLOW_SCALE ? vec3(1.0) : FIELD_SCALE) * field_from_world(x)); }

// Turns the field's value into metres along a ray.
float step_factor(vec3 direction) {
    return FOLLOW_SCALE ? 1.0 / length(mat3(FIELD_FROM_WORLD) * direction) : 1.0;
}

bool inside_sphere(vec3 p) {
    return FOLLOW_SCALE ? length(p) <= 0.5 : length(FIELD_SCALE * p) <= 0.28867513459 * length(FIELD_SCALE);
}

bool inside_bound(vec3 x) {
    if (FIELD_BOUND == SPHERE) return inside_sphere(field_from_world(x));
    return FIELD_BOUND == SCREEN || all(lessThan(abs(field_from_world(x)), vec3(0.5)));
}

// Moves, then tests. The last distance alone decides, even if that step left the bound.
March march_uraymarching(vec3 start, vec3 direction, float limit, Budget budget) {
    vec3 x = start;
    float travelled = 0.0;
    float h = 0.0;
    for (int i = 0; i < budget.loop; ++i) {
        h = step_factor(direction) * field(x);
        travelled += h;
        x += h * direction;
        if (h < budget.min_distance || travelled > limit || !inside_bound(x)) break;
    }
    return March(h < budget.min_distance, x, travelled);
}

// Tests, then moves. A ray that runs out of steps misses.
March march_shadertoy(vec3 start, vec3 direction, float limit, Budget budget) {
    float t = 0.0;
    bool hit = false;
    for (int taken = 0; taken < budget.loop; ++taken) {
        float h = field(start + t * direction);
        hit = h < budget.min_distance;
        if (hit) break;
        t += h;
        if (t > limit || !inside_bound(start + t * direction)) break;
    }
    return March(hit, start + t * direction, t);
}

// `limit` is measured from `start`.
March march(vec3 start, vec3 direction, float limit, Budget budget) {
    if (MARCH_STYLE == SHADERTOY) return march_shadertoy(start, direction, limit, budget);
    return march_uraymarching(start, direction, limit, budget);
}

vec3 forward_difference(vec3 x) {
    const vec2 e = vec2(NORMAL_DELTA, 0.0);
    vec3 ahead = vec3(field(x + e.xyy), field(x + e.yxy), field(x + e.yyx));
    return ahead - field(x);
}

vec3 tetrahedral_difference(vec3 x) {
    const vec2 k = vec2(1.0, -1.0);
    const vec2 e = NORMAL_DELTA * k;
    return k.xyy * field(x + e.xyy) + k.yyx * field(x + e.yyx) + k.yxy * field(x + e.yxy) +
           k.xxx * field(x + e.xxx);
}

vec3 field_normal(vec3 x) {
    return normalize(MARCH_STYLE == SHADERTOY ? tetrahedral_difference(x) : forward_difference(x));
}
