// The container, after Microsoft's "Programming Guide for DDS".
#include "image/dds.h"

#include <bit>

#include "base/error.h"
#include "image/codecs.h"
#include "image/marks.h"
#include "image/texel_format.h"

namespace tehon {
namespace {

constexpr uint32_t four_cc(std::string_view code) {
    return uint32_t(code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24);
}

struct DdsPixelFormat {
    uint32_t size = 32, flags = 0, code = 0, bits = 0;
    std::array<uint32_t, 4> masks{};
};

struct DdsHeader {
    uint32_t magic = four_cc("DDS "), size = 124, flags = 0x1007;
    uint32_t height = 0, width = 0, pitch = 0, depth = 0, levels = 0;
    std::array<uint32_t, 11> reserved{};
    DdsPixelFormat pixels;
    uint32_t caps = 0x1000, shape = 0;
    std::array<uint32_t, 3> unused{};
};

struct Dx10Header {
    uint32_t format = 0, dimension = 3, flags = 0, slices = 1, alpha_mode = 0;
};

// Of DdsPixelFormat::flags.
constexpr uint32_t kHasAlpha = 0x3, kHasCode = 0x4, kRgb = 0x40, kLuminance = 0x20000, kSignedBumps = 0x80000;
// Of DdsHeader::shape, and of Dx10Header::flags.
constexpr uint32_t kCube = 0x200, kAllFaces = 0xfc00, kVolume = 0x200000, kDx10Cube = 0x4;

std::string_view take_dds_bytes(std::string_view& bytes, size_t size) {
    if (bytes.size() < size) fail("the picture is truncated or damaged (it ends early)");
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
}

template <class Header>
Header take_header(std::string_view& bytes) {
    Header header;
    take_dds_bytes(bytes, sizeof(header)).copy(reinterpret_cast<char*>(&header), sizeof(header));
    return header;
}

/// Direct3D 9 named these by four letters or by a number.
uint32_t dxgi_number_of(uint32_t code) {
    static const std::map<uint32_t, uint32_t> kNumbers = {{four_cc("DXT1"), 71},
                                                          {four_cc("DXT2"), 74},
                                                          {four_cc("DXT3"), 74},
                                                          {four_cc("DXT4"), 77},
                                                          {four_cc("DXT5"), 77},
                                                          {four_cc("RXGB"), 77},
                                                          {four_cc("ATI1"), 80},
                                                          {four_cc("BC4U"), 80},
                                                          {four_cc("BC4S"), 81},
                                                          {four_cc("ATI2"), 83},
                                                          {four_cc("BC5U"), 83},
                                                          {four_cc("BC5S"), 84},
                                                          {36, 11},
                                                          {110, 13},
                                                          {111, 54},
                                                          {112, 34},
                                                          {113, 10},
                                                          {114, 41},
                                                          {115, 16},
                                                          {116, 2}};
    if (!kNumbers.contains(code))
        fail("its format, {:#x}, cannot be read; save it as RGBA or BC1 to BC7", code);
    return kNumbers.at(code);
}

TexelFormat masked_format(const DdsPixelFormat& pixels) {
    const bool is_signed = (pixels.flags & kSignedBumps) != 0, is_grey = (pixels.flags & kLuminance) != 0;
    TexelFormat format{is_signed ? TexelKind::kSnorm : TexelKind::kUnorm, pixels.bits / 8, {}};
    const auto add = [&](char channel, uint32_t mask) {
        if (mask == 0) return;
        if (uint32_t(std::bit_width(mask)) > pixels.bits) fail("a channel's mask is wider than its pixels");
        format.fields.push_back(
            {channel, std::countr_zero(mask), int(std::bit_width(mask)) - std::countr_zero(mask)});
    };
    const size_t colors = is_grey ? 1 : is_signed || (pixels.flags & kRgb) != 0 ? 3 : 0;
    for (size_t c = 0; c < colors; ++c) add(is_grey ? 'Y' : "RGB"[c], pixels.masks[c]);
    if (is_signed || (pixels.flags & kHasAlpha) != 0) add('A', pixels.masks[3]);
    if (format.fields.empty() || pixels.bits % 8 != 0 || pixels.bits > 32)
        fail("its pixel format cannot be read; save it as RGBA or BC1 to BC7");
    return format;
}

/// OpenImageIO decodes these blocks, but knows few of the headers that they come under, so it gets them under
/// one that it knows.
StoredPicture decode_color_blocks(TexelKind kind, const DdsPixelFormat& own, Vec2i size,
                                  std::string_view blocks) {
    static const std::map<TexelKind, std::pair<const char*, uint32_t>> kKnownAs = {
        {TexelKind::kBc1, {"DXT1", 0}},        {TexelKind::kBc2, {"DXT3", 0}},
        {TexelKind::kBc3, {"DXT5", 0}},        {TexelKind::kBc6, {"DX10", 95}},
        {TexelKind::kSignedBc6, {"DX10", 96}}, {TexelKind::kBc7, {"DX10", 98}}};
    const auto [code, number] = kKnownAs.at(kind);
    const DdsHeader header{.height = uint32_t(size.y),
                           .width = uint32_t(size.x),
                           .pixels = own.code == four_cc("DX10")
                                         ? DdsPixelFormat{.flags = kHasCode, .code = four_cc(code)}
                                         : DdsPixelFormat{.flags = own.flags, .code = own.code}};
    const Dx10Header extension{number};
    std::string file(reinterpret_cast<const char*>(&header), sizeof(header));
    if (number != 0) file.append(reinterpret_cast<const char*>(&extension), sizeof(extension));
    return codecs().decode(file.append(blocks), "blocks.dds");
}

/// The first, with the rest as its mips.
template <class Picture>
Picture with_mips(std::vector<StoredPicture> levels) {
    Picture finest = std::get<Picture>(std::move(levels[0]));
    for (StoredPicture& level : std::span(levels).subspan(1))
        finest.mips.push_back(std::get<Picture>(std::move(level)));
    return finest;
}

Image side_by_side(std::vector<StoredPicture> pictures) {
    std::vector<Image> faces;
    for (StoredPicture& picture : pictures) faces.push_back(as_image(std::move(picture)));
    const int side = faces[0].width();
    Image strip = faces[0].blank(6 * side, side, faces[0].channels());
    strip.metadata[kCubeKey] = kGpuCube;
    for (int c = 0; c < int(strip.channels().size()); ++c) {
        for (int y = 0; y < side; ++y) {
            float* to = strip.row(c, y);
            for (const Image& face : faces) to = std::copy_n(face.row(c, y), side, to);
        }
    }
    return strip;
}

StoredPicture read_dds(std::string_view bytes) {
    const auto header = take_header<DdsHeader>(bytes);
    const bool has_code = (header.pixels.flags & kHasCode) != 0;
    const bool is_dx10 = has_code && header.pixels.code == four_cc("DX10");
    const Dx10Header dx10 = is_dx10 ? take_header<Dx10Header>(bytes) : Dx10Header{};
    const TexelFormat format = has_code
                                   ? dxgi_format(is_dx10 ? dx10.format : dxgi_number_of(header.pixels.code))
                                   : masked_format(header.pixels);
    const bool is_cube = (header.shape & kCube) != 0 || (dx10.flags & kDx10Cube) != 0;
    const bool is_volume = (header.shape & kVolume) != 0 || dx10.dimension == 4;
    // Some writers count a cube's faces as its slices.
    if (const uint32_t slices = is_volume                     ? header.depth
                                : is_cube && dx10.slices == 6 ? 1
                                                              : dx10.slices;
        slices > 1)
        fail("it holds {} slices or samples; save one of them", slices);

    const auto side = [](uint32_t stated) { return int(min(stated, 1U << 28)); };
    const Vec2i size{side(header.width), side(header.height)};
    check_image_size(is_cube ? 6 * size.x : size.x, size.y, 4);
    if (is_cube && (size.x != size.y || (!is_dx10 && (header.shape & kAllFaces) != kAllFaces)))
        fail("a cube needs six square faces");
    const auto levels = int(clamp<uint32_t>(header.levels, 1, std::bit_width(uint32_t(max(size.x, size.y)))));
    const auto size_at = [&](int level) { return Vec2i{max(size.x >> level, 1), max(size.y >> level, 1)}; };

    // All is found to be there before any of it is decoded.
    std::vector<std::pair<Vec2i, std::string_view>> surfaces;
    for (int face = 0; face < (is_cube ? 6 : 1); ++face) {
        for (int level = 0; level < levels; ++level) {
            const std::string_view texels = take_dds_bytes(bytes, format.bytes_for(size_at(level)));
            if (level == 0 || !is_cube) surfaces.emplace_back(size_at(level), texels);
        }
    }
    if (is_cube && dx10.slices == 6 && !bytes.empty()) fail("it holds 6 cubes; save one of them");
    std::vector<StoredPicture> pictures;
    for (const auto& [extent, texels] : surfaces) {
        pictures.push_back(format.has_color_blocks()
                               ? decode_color_blocks(format.kind, header.pixels, extent, texels)
                               : decode_texels(format, extent, texels));
    }
    if (is_cube) return side_by_side(std::move(pictures));
    if (std::holds_alternative<Bitmap>(pictures[0])) return with_mips<Bitmap>(std::move(pictures));
    return with_mips<Image>(std::move(pictures));
}

}  // namespace

bool is_dds(std::string_view bytes) { return bytes.starts_with("DDS "); }

StoredPicture decode_dds(std::string_view bytes, const std::string& name) {
    return with_context(name, [&] { return read_dds(bytes); });
}

}  // namespace tehon
