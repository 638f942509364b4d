#include <bit>
#include <fstream>
#include <stdexcept>

#include "output.hpp"

namespace gpu {

void write_picture(const std::filesystem::path& path, Size size, std::span<const float> rgb) {
    const char* byte_order = std::endian::native == std::endian::little ? "-1.0" : "1.0";
    std::ofstream file(path, std::ios::binary);
    file << "PF\n" << size.width << ' ' << size.height << '\n' << byte_order << '\n';
    file.write(reinterpret_cast<const char*>(rgb.data()), rgb.size_bytes());
    file.close();
    if (!file) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace gpu
