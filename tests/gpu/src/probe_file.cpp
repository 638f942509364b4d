#include "probe_file.hpp"

#include <bit>
#include <fstream>
#include <string_view>

#include "error.hpp"

namespace gpu {
namespace {

struct ProbeHeader {
    std::array<char, 12> magic{};
    std::uint32_t version = 0;
    Vec3 origin;
    float spacing = 0;
    std::uint32_t encoding = 0;
    std::uint32_t bricks = 0, regions = 0, sky_terms = 0, sky_directions = 0;
};

// The file's records are read straight into these.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(ProbeHeader) == 52 && sizeof(Brick) == 16 && sizeof(StoredProbe) == 128);

constexpr std::uint32_t most_bricks = 16384;
constexpr int top_level = 5;
constexpr float most_cells_across = 256;

template <typename T>
void read_records(std::ifstream& file, T* records, std::size_t count) {
    file.read(reinterpret_cast<char*>(records), static_cast<std::streamsize>(count * sizeof(T)));
}

}  // namespace

ProbeFile load_probes(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    ProbeHeader header;
    read_records(file, &header, 1);
    const std::string_view magic(header.magic.data(), header.magic.size());
    if (!file || magic != "tehon probes" || header.version != 1 || header.encoding > 1)
        throw InputError("{}: expected a .probes file of version 1", path.string());
    if (!std::isfinite(header.spacing + length(header.origin)) || header.spacing <= 0)
        throw InputError("{}: expected a finite origin and a spacing above 0", path.string());
    if (header.regions != 0 || header.sky_terms != 0 || header.sky_directions != 0)
        throw InputError("{}: layer regions and sky occlusion are not supported", path.string());
    if (header.bricks == 0 || header.bricks > most_bricks)
        throw InputError("{}: expected 1 to {} bricks", path.string(), most_bricks);

    ProbeFile result{.origin = header.origin,
                     .spacing = header.spacing,
                     .apv = header.encoding == 1,
                     .bricks = std::vector<Brick>(header.bricks),
                     .probes = std::vector<StoredProbe>(std::size_t{64} * header.bricks)};
    read_records(file, result.bricks.data(), result.bricks.size());
    read_records(file, result.probes.data(), result.probes.size());
    if (!file) throw InputError("{}: the file is cut short", path.string());

    result.cells = {};
    for (const Brick& brick : result.bricks) {
        if (brick.level < 0 || brick.level > top_level)
            throw InputError("{}: expected levels from 0 to {}", path.string(), top_level);
        const Vec3 low{float(brick.position[0]), float(brick.position[1]), float(brick.position[2])};
        result.cells.add(low);
        result.cells.add(low + brick.cells_across() * Vec3{1, 1, 1});
    }
    const Vec3 across = result.cells.high - result.cells.low;
    if (std::max({across.x, across.y, across.z}) > most_cells_across)
        throw InputError("{}: expected at most {} of the finest bricks along an axis", path.string(),
                         most_cells_across);
    return result;
}

}  // namespace gpu
