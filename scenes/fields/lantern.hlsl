// A ball carved into a gyroid, on a foot that melts into it.
float _Cells = 11.0;

float DistanceFunction(float3 p)
{
    float3 q = Rotate(p, 0.4 * _Time.y, float3(0, 1, 0)) * _Cells;
    float gyroid = abs(dot(sin(q), cos(q.yzx))) / (1.8 * _Cells) - 0.018;
    float shell = abs(Sphere(p - float3(0, 0.08, 0), 0.55)) - 0.05;
    float carved = -SmoothMin(-shell, -gyroid, 60.0);
    float foot = Torus((p + float3(0, 0.6, 0)).xzy, float2(0.26, 0.09));
    return SmoothMin(carved, foot, 18.0);
}
