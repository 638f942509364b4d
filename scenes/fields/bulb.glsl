// The Mandelbulb of power 8. Each point leaves the loop in its own time.
float map(vec3 p)
{
    vec3 z = p;
    float slope = 1.0, r = length(z);
    for (int i = 0; i < 6 && r < 2.0; i++) {
        float polar = 8.0 * acos(clamp(z.y / r, -1.0, 1.0)), round_y = 8.0 * atan(z.z, z.x);
        float r7 = pow(r, 7.0);
        slope = 8.0 * r7 * slope + 1.0;
        z = r7 * r * vec3(sin(polar) * cos(round_y), cos(polar), sin(polar) * sin(round_y)) + p;
        r = length(z);
    }
    return 0.5 * log(r) * r / slope;
}
