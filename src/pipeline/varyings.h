// What a vertex leaves in the post-transform buffer, in rows of four floats. A draw has only the rows that
// its mesh and its pass call for.
#pragma once

#include "pipeline/fragment.h"
#include "raster/barycentrics.h"
#include "surface/triangles.h"

namespace tehon {

/// Each of a draw's triangles carries its number and two facts, which the rasteriser hands back as its tag.
struct DrawTag {
    static constexpr int kIsMirrored = 1, kHasExtras = 2, kBits = 2;

    static int of(int draw, bool is_mirrored, bool has_extras) {
        return draw << kBits | (is_mirrored ? kIsMirrored : 0) | (has_extras ? kHasExtras : 0);
    }
};

/// The rows: position and u; normal and v; then colour, tangent and second uv; then the light, in three.
class Varyings {
public:
    static int rows(bool has_extras, bool has_light) { return light_row(has_extras) + (has_light ? 3 : 0); }

    /// Writes a packet of vertices.
    class Writer {
    public:
        Writer(float* first, int rows) : first_(first), stride_(4 * ptrdiff_t{rows}) {}

        TEHON_INLINE void shape(const Vec3& position, const Vec3& normal, Vec2 uv) const {
            write(0, {position, uv.x});
            write(1, {normal, uv.y});
        }
        TEHON_INLINE void extras(const Vec4& color, const Vec4& tangent, const Vec4& second_uv) const {
            write(kExtrasRow, color);
            write(kExtrasRow + 1, tangent);
            write(kExtrasRow + 2, second_uv);
        }
        TEHON_INLINE void light(bool has_extras, const VertexLight& light) const {
            write(light_row(has_extras), {light.indirect, light.fog_factor});
            write(light_row(has_extras) + 1, light.occlusion);
            write(light_row(has_extras) + 2, {Vec3(0), indicator(light.is_outside_volume)});
        }

    private:
        TEHON_INLINE void write(ptrdiff_t row, const Vec4& value) const {
            store_rows(value, first_ + 4 * row, stride_);
        }

        float* first_;
        ptrdiff_t stride_;
    };

    /// Reads the corners of each lane's triangle. Lanes that lack a row get anything.
    template <class ScreenTriangles>
    class Reader {
    public:
        TEHON_INLINE explicit Reader(const ScreenTriangles& triangles)
            : corners_{corner(triangles, 0), corner(triangles, 1), corner(triangles, 2)} {}

        TEHON_INLINE void shape(Triangles& t) const {
            for (size_t c = 0; c < 3; ++c) {
                const Vec4 first = read(c, 0), second = read(c, 1);
                t.positions[c] = first.xyz;
                t.normals[c] = second.xyz;
                t.uvs[c] = {first.w, second.w};
            }
        }
        TEHON_INLINE CornerExtras extras() const {
            CornerExtras extras;
            for (size_t c = 0; c < 3; ++c) {
                extras.colors[c] = read(c, kExtrasRow);
                extras.tangents[c] = read(c, kExtrasRow + 1);
                const Vec3 uv = read(c, kExtrasRow + 2).xyz;
                extras.second_uvs[c] = {uv.x, uv.y};
            }
            return extras;
        }
        TEHON_INLINE std::array<VertexLight, 3> light(bool has_extras) const {
            std::array<VertexLight, 3> light;
            for (size_t c = 0; c < 3; ++c) {
                const int row = light_row(has_extras);
                const Vec4 first = read(c, row);
                light[c] = {first.xyz, first.w, read(c, row + 1), read(c, row + 2).w > 0};
            }
            return light;
        }

    private:
        TEHON_INLINE static auto corner(const ScreenTriangles& triangles, size_t c) {
            return triangles.rows([c](const ScreenTriangle& t) { return t.row_at(t.varyings[c]); });
        }
        TEHON_INLINE Vec4 read(size_t c, int row) const { return load_rows(corners_[c], 4 * row); }

        std::array<typename ScreenTriangles::Rows, 3> corners_;
    };

private:
    static constexpr int kExtrasRow = 2;
    static int light_row(bool has_extras) { return kExtrasRow + (has_extras ? 3 : 0); }
};

}  // namespace tehon
