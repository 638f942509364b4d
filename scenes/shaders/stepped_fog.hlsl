// tehon's own stepped fog, written as an integrator: a place to start your own from.
FogResult IntegrateFog(FogRay ray) {
    FogResult result;
    result.light = 0;
    result.transmittance = 1;
    float stepLength = (ray.leave - ray.enter) / ray.steps;
    for (int i = 0; i < ray.steps; i++) {
        float3 position = ray.origin + ray.direction * (ray.enter + (i + ray.offset) * stepLength);
        float3 arriving = GetFogAmbient(position);
        for (int index = 0; index < GetFogLightCount(); index++) {
            FogLight light = GetFogLight(index, position);
            if (any(light.irradiance))
                arriving += light.irradiance * FogPhase(dot(ray.direction, light.direction)) * GetFogVisibility(index, position);
        }
        // Hillaire's (2015) integral over the step. In thin fog 1 - exp(-x) has no digits left, so its series is used.
        FogMedium medium = GetFogMedium(position);
        float3 x = medium.extinction * stepLength;
        float3 average = x < 0.02 ? 1 - x / 2 + x * x / 6 : (1 - exp(-x)) / x;
        result.light += result.transmittance * medium.scattering * arriving * average * stepLength;
        result.transmittance *= exp(-x);
    }
    return result;
}
