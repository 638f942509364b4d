// Reads the fog buffer, whose edges are clamped.

layout(binding = FOG_ADDED_UNIT) uniform sampler2D added_buffer;
layout(binding = FOG_TRANSMITTED_UNIT) uniform sampler2D transmitted_buffer;

vec2 clamp_to_fog_buffer(vec2 window) { return clamp(window, vec2(0.5), FOG_SIZE - 0.5); }

// A weighted mean of texels, as it is gathered.
struct FogSum {
    Fog fog;
    float weight;
};

const FogSum EMPTY_SUM = FogSum(Fog(vec3(0.0), vec3(0.0)), 0.0);

void add_texel(inout FogSum sum, vec2 window, float weight) {
    ivec2 texel = ivec2(clamp_to_fog_buffer(window));
    sum.fog.added += weight * texelFetch(added_buffer, texel, 0).rgb;
    sum.fog.transmitted += weight * texelFetch(transmitted_buffer, texel, 0).rgb;
    sum.weight += weight;
}

Fog mean(FogSum sum) { return Fog(sum.fog.added / sum.weight, sum.fog.transmitted / sum.weight); }
