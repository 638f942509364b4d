#include "base/files.h"

#include <xxhash.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
std::string extension_of(const Path& path) { return lowercase(path.extension().string()); }

std::ifstream open_file(const Path& path) {
    std::error_code error;
    if (!std::filesystem::exists(path, error)) fail("{}: no such file", path.string());
    if (!std::filesystem::is_regular_file(path, error)) fail("{}: not a regular file", path.string());
    std::ifstream file(path, std::ios::binary);
    if (!file) fail("{}: cannot be opened: {}", path.string(), std::strerror(errno));
    if (std::filesystem::file_size(path) == 0) fail("{}: the file is empty", path.string());
    return file;
}

std::string read_bytes(const Path& path) {
    std::ifstream file = open_file(path);
    std::string bytes(std::filesystem::file_size(path), '\0');
    if (!file.read(bytes.data(), std::streamsize(bytes.size())))
        fail_system("{}: reading failed", path.string());
    if (bytes.starts_with("version https://git-lfs")) {
        fail("{}: this is a Git LFS pointer, not the file itself; run \"git lfs pull\"", path.string());
    }
    return bytes;
}

std::string as_text(std::string bytes, const Path& path) {
    if (bytes.find('\0') != std::string::npos) {
        fail("{}: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text", path.string());
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
}

uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

uint64_t hash_file(const Path& path, uint64_t size) {
    std::ifstream file = open_file(path);
    Hasher hasher;
    for (std::string piece(1 << 17, '\0'); size > 0 && file; size -= uint64_t(file.gcount())) {
        file.read(piece.data(), std::streamsize(std::min<uint64_t>(size, piece.size())));
        hasher.add({piece.data(), size_t(file.gcount())});
    }
    return hasher.value();
}

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) { XXH3_64bits_reset(state_.get()); }

void Hasher::add(std::string_view bytes) { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }

uint64_t Hasher::value() const { return XXH3_64bits_digest(state_.get()); }
}  // namespace tehon
