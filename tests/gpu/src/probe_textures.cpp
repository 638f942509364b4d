#include "probe_textures.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "textures.hpp"

namespace gpu {
namespace {

using Extent = std::array<int, 3>;
using Texel = std::array<float, 4>;

constexpr int bricks_in_a_row = 128;
constexpr int sh_textures = 7;

template <typename T>
struct Grid {
    Extent size;
    std::vector<T> texels = std::vector<T>(std::size_t{1} * size[0] * size[1] * size[2]);

    T& at(Extent p) { return texels[(p[2] * size[1] + p[1]) * size[0] + p[0]]; }
};

template <typename T>
void upload_grid(int unit, const Grid<T>& grid, GLint format, GLint filter) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_3D, texture);
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_3D, name, filter);
    for (const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(GL_TEXTURE_3D, name, GL_CLAMP_TO_EDGE);
    const bool whole = format == GL_RGBA8UI;
    glTexImage3D(GL_TEXTURE_3D, 0, format, grid.size[0], grid.size[1], grid.size[2], 0,
                 whole ? GL_RGBA_INTEGER : GL_RGBA, whole ? GL_UNSIGNED_BYTE : GL_FLOAT, grid.texels.data());
    glActiveTexture(GL_TEXTURE0);
}

Extent pool_texel(int brick, int probe) {
    return {4 * (brick % bricks_in_a_row) + probe % 4, probe / 4 % 4,
            4 * (brick / bricks_in_a_row) + probe / 16};
}

/// A texel for each probe, made by `texel_of`.
template <typename Make>
auto pool(const ProbeFile& file, Make texel_of) {
    const int bricks = file.bricks.size();
    Grid<decltype(texel_of(StoredProbe{}))> grid{
        {4 * std::min(bricks, bricks_in_a_row), 4, 4 * ((bricks - 1) / bricks_in_a_row + 1)}};
    for (int i = 0; i < 64 * bricks; ++i) grid.at(pool_texel(i / 64, i % 64)) = texel_of(file.probes[i]);
    return grid;
}

/// For each cell, its low corner in the pool and the texels across it, by the finest brick that holds it.
Grid<Texel> brick_index(const ProbeFile& file) {
    const Vec3 low = file.cells.low, size = file.cells.high - low;
    Grid<Texel> index{{int(size.x), int(size.y), int(size.z)}};
    for (std::size_t number = 0; number < file.bricks.size(); ++number) {
        const auto [x, y, z] = file.bricks[number].position;
        const int n = file.bricks[number].cells_across();
        const float width = 3.0F / n;
        const Extent first = pool_texel(number, 0);
        for (int cell = 0; cell < n * n * n; ++cell) {
            const int i = cell % n, j = cell / n % n, k = cell / n / n;
            Texel& entry = index.at({x + i - int(low.x), y + j - int(low.y), z + k - int(low.z)});
            if (width > entry[3]) entry = {first[0] + width * i, width * j, first[2] + width * k, width};
        }
    }
    return index;
}

/// A patch is what one filtered fetch can weigh: a corner, an edge, a face or the whole cube.
/// Its bits 0 to 2 say along which axes it has the low side, and bits 3 to 5 the high side.
unsigned corners_of(unsigned patch) {
    unsigned corners = 0;
    for (unsigned o = 0; o < 8; ++o) corners |= unsigned(((~o & patch & 7) | (o & patch >> 3)) == 7) << o;
    return corners;
}

/// At most `count` patches that hold each corner of `mask` once, a byte each.
std::optional<unsigned> split_into_patches(unsigned mask, int count) {
    if (mask == 0) return 0;
    for (unsigned patch = 63; count > 0 && patch > 0; --patch) {
        const unsigned corners = corners_of(patch);
        if ((corners & mask & -mask) == 0 || (corners & ~mask) != 0) continue;
        if (const auto rest = split_into_patches(mask - corners, count - 1)) return patch | *rest << 8;
    }
    return std::nullopt;
}

/// The mask, then the patches of Quality leak reduction. URP makes three fetches, so ten masks lose a corner.
std::array<std::uint8_t, 4> mask_texel(std::uint8_t mask) {
    unsigned reached = mask == 0 ? 255 : mask;
    if (mask == 105 || mask == 107 || mask == 109 || mask == 121 || mask == 233) reached -= 64;
    if (mask == 150 || mask == 151 || mask == 158 || mask == 182 || mask == 214) reached -= 128;
    for (int count = 1; count <= 3; ++count) {
        if (const auto patches = split_into_patches(reached, count))
            return {mask, std::uint8_t(*patches), std::uint8_t(*patches >> 8), std::uint8_t(*patches >> 16)};
    }
    throw std::logic_error("a mask needs more than three fetches");
}

/// As Unity packs them: bands 0 and 1 in three textures, and band 2 in four more.
std::array<Texel, sh_textures> packed(const std::array<Vec3, 9>& c) {
    return {{{c[0].x, c[0].y, c[0].z, c[3].x},
             {c[3].y, c[1].y, c[2].y, c[1].x},
             {c[3].z, c[1].z, c[2].z, c[2].x},
             {c[4].x, c[5].x, c[6].x, c[7].x},
             {c[4].y, c[5].y, c[6].y, c[7].y},
             {c[4].z, c[5].z, c[6].z, c[7].z},
             {c[8].x, c[8].y, c[8].z, 0}}};
}

}  // namespace

void upload_probes(const ProbeFile& file, bool as_bytes) {
    upload_grid(int(Unit::volume_index), brick_index(file), GL_RGBA32F, GL_NEAREST);

    std::array<std::array<std::uint8_t, 4>, 256> masks{};
    for (std::size_t mask = 0; mask < masks.size(); ++mask) masks[mask] = mask_texel(mask);
    upload_grid(int(Unit::volume_masks),
                pool(file, [&](const StoredProbe& probe) { return masks[probe.masks[0]]; }), GL_RGBA8UI,
                GL_NEAREST);

    for (int i = 0; i < sh_textures; ++i) {
        const GLint apv_format = i == 0 ? GL_RGBA16F : GL_RGBA8;
        upload_grid(int(Unit::volume_sh) + i,
                    pool(file, [&](const StoredProbe& probe) { return packed(probe.sh)[i]; }),
                    file.apv && as_bytes ? apv_format : GL_RGBA32F, GL_LINEAR);
    }
}

}  // namespace gpu
