// Reading and hashing files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace tehon {
using Path = std::filesystem::path;

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// Refuses what is missing, empty or not a regular file.
std::ifstream open_file(const Path& path);
/// Also refuses a Git LFS pointer.
std::string read_bytes(const Path& path);

/// The one way from bytes to text: UTF-8, less any byte-order mark.
std::string as_text(std::string bytes, const Path& path);

uint64_t hash_bytes(std::string_view bytes);
/// Of the file's first `size` bytes, or all of it.
uint64_t hash_file(const Path& path, uint64_t size = ~uint64_t{0});

/// hash_bytes(), a piece at a time.
class Hasher {
public:
    Hasher();
    void add(std::string_view bytes);
    uint64_t value() const;

private:
    std::shared_ptr<XXH3_state_s> state_;
};
}  // namespace tehon
