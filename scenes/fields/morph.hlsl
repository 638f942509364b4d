// A ball that becomes a ring and back, every 2 pi seconds.
float DistanceFunction(float3 p)
{
    return lerp(Sphere(p, 0.55), Torus(p, float2(0.5, 0.16)), 0.5 - 0.5 * cos(_Time.y));
}
