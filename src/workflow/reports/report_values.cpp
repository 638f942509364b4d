// A zlib stream holds a line of JSON, and then the planes. Each value is a 32-bit code: a float's bits, or
// the numerator over `top`. The low bits that are zero throughout are shifted out, a plane that is much like
// it is subtracted, and what is left is predicted from the neighbours. The residuals' lowest bytes come
// first, then the next, so that the high ones make long runs of zeros.
#include "workflow/reports/report_values.h"

#include <zlib.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "workflow/json.h"

namespace tehon {
namespace {

using Codes = std::vector<uint32_t>;

int difference_bits_for(int bits) { return clamp(10, bits, bits + 3); }

float value_of_code(uint32_t code, int top) {
    return top == 0 ? std::bit_cast<float>(code) : float(code) / float(top);
}

struct CodedPlane {
    Codes codes;
    int top = 0;
};

CodedPlane coded(std::span<const float> values) {
    Codes codes(values.size());
    for (const int top : {1, 255, 65535}) {
        size_t i = 0;
        for (; i < values.size() && values[i] >= 0 && values[i] * float(top) <= 65535; ++i) {
            codes[i] = uint32_t(std::lrint(values[i] * float(top)));
            if (std::bit_cast<uint32_t>(value_of_code(codes[i], top)) != std::bit_cast<uint32_t>(values[i]))
                break;
        }
        if (i == values.size()) return {std::move(codes), top};
    }
    std::ranges::transform(values, codes.begin(), [](float x) { return std::bit_cast<uint32_t>(x); });
    return {std::move(codes), 0};
}

/// The median edge detector of JPEG-LS (Weinberger, Seroussi and Sapiro 2000). Outside the picture all is 0.
uint32_t predicted_code(const Codes& codes, size_t i, size_t x, size_t width) {
    const int64_t left = x > 0 ? int32_t(codes[i - 1]) : 0,
                  above = i >= width ? int32_t(codes[i - width]) : 0,
                  corner = x > 0 && i >= width ? int32_t(codes[i - width - 1]) : 0;
    return uint32_t(std::clamp(left + above - corner, std::min(left, above), std::max(left, above)));
}

/// Folded, so that small ones of either sign are small numbers.
Codes residuals_of(const Codes& codes, const Codes* reference, int shift, size_t width) {
    Codes rest(codes.size()), folded(codes.size());
    for (size_t i = 0, x = 0; i < codes.size(); ++i, x = x + 1 < width ? x + 1 : 0) {
        rest[i] = (codes[i] >> shift) - (reference != nullptr ? (*reference)[i] >> shift : 0);
        const uint32_t residual = rest[i] - predicted_code(rest, i, x, width);
        folded[i] = residual << 1 ^ uint32_t(int32_t(residual) >> 31);
    }
    return folded;
}

size_t bits_in(const Codes& residuals) {
    size_t bits = 0;
    for (const uint32_t residual : residuals) bits += size_t(std::bit_width(residual));
    return bits;
}

/// The golden's for a capture's channel, and the colour before it for the golden's.
std::optional<int> likely_reference(const Image& planes, int plane) {
    const std::string& name = planes.channels()[size_t(plane)];
    if (name.starts_with("capture.")) return planes.find("golden" + name.substr(name.find('.')));
    return name == "golden.G" || name == "golden.B" ? std::optional(plane - 1) : std::nullopt;
}

std::string deflated(std::string_view bytes) {
    z_stream stream{};
    // Residuals repeat only in runs, and looking for nothing else is several times as fast.
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
        throw std::bad_alloc();
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = uInt(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = uInt(packed.size());
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return packed.substr(0, stream.total_out);
}

/// The first `size` bytes, or all if there are fewer.
std::string inflated(std::string_view packed, size_t size) {
    std::string bytes(size, '\0');
    uLongf made = size;
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &made,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    if (status != Z_OK && status != Z_BUF_ERROR) fail("a report's values are damaged");
    bytes.resize(made);
    return bytes;
}

bool is_finite_code(uint32_t code) { return std::isfinite(std::bit_cast<float>(code)); }

uint32_t nearest_multiple(uint32_t code, int bits) {
    const uint32_t step = 1U << (kFloatMantissaBits - bits);
    return (code + step / 2) & ~(step - 1);
}

uint32_t rounded_code(uint32_t code, int bits) {
    if (std::isnan(std::bit_cast<float>(code))) return std::bit_cast<uint32_t>(std::nanf(""));
    // The largest floats would round to infinity.
    const uint32_t nearest = nearest_multiple(code, bits);
    return is_finite_code(nearest) ? nearest : code;
}

}  // namespace

std::string pack_planes(const Image& planes) {
    const size_t count = planes.pixel_count(), width = size_t(planes.width());
    std::vector<CodedPlane> all(planes.channels().size());
    parallel_for(all.size(), [&](size_t p) { all[p] = coded({planes.plane(int(p)), count}); });

    std::vector<Json> entries(all.size());
    std::string bytes(4 * count * all.size(), '\0');
    parallel_for(all.size(), [&](size_t p) {
        const auto& [codes, top] = all[p];
        uint32_t used_bits = 1U << 31;
        for (const uint32_t code : codes) used_bits |= code;
        const int shift = std::countr_zero(used_bits);
        entries[p] = {{"name", planes.channels()[p]}, {"top", top}, {"shift", shift}};
        Codes residuals = residuals_of(codes, nullptr, shift, width);
        if (const std::optional<int> reference = likely_reference(planes, int(p))) {
            Codes relative = residuals_of(codes, &all[size_t(*reference)].codes, shift, width);
            if (bits_in(relative) < bits_in(residuals)) {
                residuals = std::move(relative);
                entries[p]["reference"] = *reference;
            }
        }
        for (size_t byte = 0; byte < 4; ++byte) {
            char* to = &bytes[(4 * p + byte) * count];
            for (size_t i = 0; i < count; ++i) to[i] = char(residuals[i] >> (8 * byte));
        }
    });
    const Json header = {{"width", planes.width()}, {"height", planes.height()}, {"planes", entries}};
    return deflated(bytes.insert(0, header.dump() + "\n"));
}

Image unpack_planes(std::string_view packed) {
    constexpr size_t kLongestHeader = 4096;
    const std::string beginning = inflated(packed, kLongestHeader);
    const size_t start = beginning.find('\n') + 1;
    const Json header = parse_json(beginning.substr(0, start));
    std::vector<std::string> names;
    for (const Json& entry : header.at("planes")) names.push_back(entry.at("name"));
    check_image_size(header.at("width"), header.at("height"), names.size());
    Image planes(header.at("width"), header.at("height"), names);
    const size_t count = planes.pixel_count(), width = size_t(planes.width());
    const std::string bytes = inflated(packed, start + 4 * count * names.size());
    if (bytes.size() != start + 4 * count * names.size()) fail("a report's values are cut short");

    std::vector<Codes> all;
    for (const Json& entry : header.at("planes")) {
        const auto* from = reinterpret_cast<const uint8_t*>(&bytes[start + 4 * count * all.size()]);
        Codes codes(count);
        for (size_t i = 0, x = 0; i < count; ++i, x = x + 1 < width ? x + 1 : 0) {
            const uint32_t folded = from[i] | from[i + count] << 8U | from[i + 2 * count] << 16U |
                                    uint32_t{from[i + 3 * count]} << 24U;
            codes[i] = predicted_code(codes, i, x, width) + (folded >> 1 ^ -(folded & 1));
        }
        const Codes* reference = entry.contains("reference") ? &all.at(entry["reference"]) : nullptr;
        const int shift = clamp(entry.at("shift").get<int>(), 0, 31), top = entry.at("top");
        float* values = planes.plane(int(all.size()));
        for (size_t i = 0; i < count; ++i) {
            codes[i] = (codes[i] + (reference != nullptr ? (*reference)[i] >> shift : 0)) << shift;
            values[i] = value_of_code(codes[i], top);
        }
        all.push_back(std::move(codes));
    }
    return planes;
}

void round_planes(Image& planes, int bits) {
    // Floats' bits count steps of their mantissas, so this is within about a quarter.
    constexpr uint32_t kNear = 1U << (kFloatMantissaBits - 2);
    const auto is_ordinary = [](float x) { return abs(x) > 1e-37f && abs(x) < 1e38f; };
    const int difference_bits = difference_bits_for(bits);
    for (const std::string channel : {"R", "G", "B", "A"}) {
        if (!planes.find("golden." + channel)) continue;
        float *golden = planes.plane(planes.find("golden." + channel).value()),
              *capture = planes.plane(planes.find("capture." + channel).value());
        for (size_t i = 0; i < planes.pixel_count(); ++i) {
            const auto expected = std::bit_cast<uint32_t>(golden[i]),
                       seen = std::bit_cast<uint32_t>(capture[i]);
            const uint32_t base = rounded_code(expected, bits);
            const bool is_near =
                seen == expected || (is_ordinary(golden[i]) && seen - expected + kNear < 2 * kNear);
            golden[i] = std::bit_cast<float>(base);
            capture[i] =
                std::bit_cast<float>(is_near ? base + nearest_multiple(seen - expected, difference_bits)
                                             : rounded_code(seen, difference_bits));
        }
    }
}

double rounding_error(int bits) { return std::exp2(-bits - 1) + std::exp2(-difference_bits_for(bits) - 1); }

}  // namespace tehon
