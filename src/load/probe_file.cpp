#include "load/probe_file.h"

#include <cstring>

#include "base/error.h"
#include "base/files.h"

namespace tehon {
namespace {

constexpr std::array<char, 12> kMagic = {'t', 'e', 'h', 'o', 'n', ' ', 'p', 'r', 'o', 'b', 'e', 's'};
constexpr uint32_t kVersion = 1;

struct Header {
    std::array<char, 12> magic;
    uint32_t version;
    Vec3f origin;
    float spacing;
    uint16_t encoding, custom_values;
    uint32_t bricks, regions, skies, sky_directions;
};
static_assert(std::endian::native == std::endian::little && sizeof(Header) == 52 && sizeof(Brick) == 16 &&
              sizeof(Probe) == 128);

template <class T>
void append(std::string& bytes, const std::vector<T>& items) {
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

template <class T>
std::vector<T> take(std::string_view& bytes, size_t count) {
    if (bytes.size() / sizeof(T) < count) fail("is cut short");
    std::vector<T> items(count);
    bytes.copy(reinterpret_cast<char*>(items.data()), count * sizeof(T));
    bytes.remove_prefix(count * sizeof(T));
    return items;
}

}  // namespace

std::string encode_probe_file(const ProbeData& data) {
    std::string bytes;
    append<Header>(
        bytes, {{kMagic, kVersion, data.origin, data.spacing, uint16_t(data.encoding),
                 uint16_t(data.custom_count()), uint32_t(data.bricks.size()), uint32_t(data.regions.size()),
                 uint32_t(data.sky.size()), uint32_t(data.sky_directions.size())}});
    append(bytes, data.bricks);
    append(bytes, data.probes);
    append(bytes, data.regions);
    append(bytes, data.sky);
    append(bytes, data.sky_directions);
    append(bytes, data.custom);
    append<uint64_t>(bytes, {hash_bytes(bytes)});
    return bytes;
}

ProbeData decode_probe_file(std::string_view bytes) {
    if (!bytes.starts_with(std::string_view(kMagic.data(), kMagic.size())))
        fail("is not a probe file from tehon bake");
    std::string_view rest = bytes;
    const Header header = take<Header>(rest, 1)[0];
    if (header.version != kVersion)
        fail("is of version {}, and this tehon reads up to version {}", header.version, kVersion);
    const size_t probes = size_t{header.bricks} * kBrickProbes;
    ProbeData data{header.origin,
                   header.spacing,
                   ProbeEncoding(header.encoding & 1),
                   take<Brick>(rest, header.bricks),
                   take<Probe>(rest, probes),
                   take<uint32_t>(rest, header.regions),
                   take<Vec4f>(rest, header.skies),
                   take<uint8_t>(rest, header.sky_directions),
                   take<Vec4f>(rest, probes * header.custom_values)};
    const uint64_t hash = hash_bytes(bytes.substr(0, bytes.size() - rest.size()));
    const auto is_per_probe = [&](size_t count) { return count == 0 || count == probes; };
    if (take<uint64_t>(rest, 1)[0] != hash || !rest.empty() || header.regions > 4 ||
        !is_per_probe(header.skies) || !is_per_probe(header.sky_directions))
        fail("is damaged");
    check_probes(data);
    return data;
}

void check_probes(const ProbeData& data) {
    const auto is_finite = [](const Vec3f& v) { return std::isfinite(v.x + v.y + v.z); };
    if (data.bricks.empty() || !(data.spacing > 0) || !is_finite(data.origin * data.spacing))
        fail("holds no valid grid of probes");
    for (const Brick& brick : data.bricks) {
        const auto is_on_grid = [&](int x) {
            return x > -kMaxBrickCoordinate && x < kMaxBrickCoordinate && x % brick.scale() == 0;
        };
        if (brick.level < 0 || brick.level > kMaxBrickLevel || !is_on_grid(brick.position.x) ||
            !is_on_grid(brick.position.y) || !is_on_grid(brick.position.z)) {
            fail("brick {} is off its grid; the file is damaged, or of an unknown layout",
                 &brick - data.bricks.data());
        }
    }
    for (const Probe& probe : data.probes) {
        if (!std::ranges::all_of(probe.sh, is_finite))
            fail("probe {} is not finite", &probe - data.probes.data());
    }
}

}  // namespace tehon
