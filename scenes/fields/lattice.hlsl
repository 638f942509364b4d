// Girders and joints without end. The march's own length darkens the creases.
float DistanceFunction(float3 p)
{
    float3 q = Repeat(p, 3.0);
    float girders = min(length(q.xy), min(length(q.yz), length(q.zx))) - 0.12;
    return SmoothMin(girders, RoundBox(q, 0.22, 0.08), 12.0);
}

void PostEffect(RaymarchInfo ray, inout SurfaceOutputStandard o)
{
    o.Occlusion = 1.0 - 1.0 * ray.loop / ray.maxLoop;
}
