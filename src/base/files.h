// Reading and writing whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace tehon {

using Path = std::filesystem::path;

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// Refuses what is missing, empty, not a regular file, or a Git LFS pointer.
std::string read_bytes(const Path& path);

/// The one way from bytes to text: UTF-8, less any byte-order mark.
std::string as_text(std::string bytes, const Path& path);

uint64_t hash_bytes(std::string_view bytes);

/// Fails if `path` could not be written, so that no work is done in vain.
void check_writable(const Path& path);
void make_folders(const Path& folder);

/// Writes under a temporary name and renames, so that `path` never holds half a file.
void write_file(const Path& path, std::string_view bytes);

/// Ends the process with `status`, once no write_file is under way. Safe in a signal handler.
void exit_between_writes(int status);

}  // namespace tehon
