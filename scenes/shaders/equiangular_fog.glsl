// Fog whose samples crowd round each lamp, at equal angles as seen from it (Kulla and Fajardo 2012).
// It takes the medium to be even along the ray.
FogResult IntegrateFog(FogRay ray) {
    vec3 middle = ray.origin + ray.direction * (ray.enter + ray.leave) / 2.0;
    FogMedium medium = GetFogMedium(middle);
    FogResult result;
    result.transmittance = exp(-medium.extinction * (ray.leave - ray.enter));
    result.light = GetFogAmbient(middle) * medium.scattering * (1.0 - result.transmittance) / max(medium.extinction, 1e-12);

    for (int index = 0; index < GetFogLightCount(); index++) {
        // A sun is taken as a lamp far to the side, which spaces the samples evenly.
        FogLight fromEye = GetFogLight(index, ray.origin);
        bool isSun = fromEye.distance > 1e15;
        float nearest = isSun ? ray.enter : fromEye.distance * dot(fromEye.direction, ray.direction);
        float gap = isSun ? 100.0 * ray.leave : max(fromEye.distance * length(cross(fromEye.direction, ray.direction)), 1e-4);
        float first = atan(ray.enter - nearest, gap), sweep = atan(ray.leave - nearest, gap) - first;
        for (int i = 0; i < ray.steps; i++) {
            float along = gap * tan(first + sweep * (float(i) + ray.offset) / float(ray.steps));
            float stepLength = sweep * (gap * gap + along * along) / (gap * float(ray.steps));
            vec3 position = ray.origin + ray.direction * (nearest + along);
            FogLight light = GetFogLight(index, position);
            if (light.irradiance == vec3(0.0)) continue;
            result.light += GetFogMedium(position).scattering * exp(-medium.extinction * (nearest + along - ray.enter)) * stepLength *
                            light.irradiance * FogPhase(dot(ray.direction, light.direction)) * GetFogVisibility(index, position);
        }
    }
    return result;
}
