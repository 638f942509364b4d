#include "base/files.h"

#include <unistd.h>
#include <xxhash.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace tehon {
namespace {

namespace fs = std::filesystem;

std::atomic<int> writes_under_way = 0;
std::atomic<int> pending_exit_status = 0;

struct WriteUnderWay {
    WriteUnderWay() { ++writes_under_way; }
    ~WriteUnderWay() {
        if (--writes_under_way == 0 && pending_exit_status != 0) _exit(pending_exit_status);
    }
};

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

std::string extension_of(const Path& path) { return lowercase(path.extension().string()); }

std::string read_bytes(const Path& path) {
    std::error_code error;
    if (!fs::exists(path, error)) fail("{}: no such file", path.string());
    if (!fs::is_regular_file(path, error)) fail("{}: not a regular file", path.string());
    std::ifstream file(path, std::ios::binary);
    if (!file) fail("{}: cannot be opened: {}", path.string(), std::strerror(errno));
    std::string bytes(fs::file_size(path), '\0');
    if (!file.read(bytes.data(), std::streamsize(bytes.size())))
        fail_system("{}: reading failed", path.string());
    if (bytes.empty()) fail("{}: the file is empty", path.string());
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

void check_writable(const Path& path) {
    std::error_code error;
    const Path folder = folder_of(path);
    if (!fs::is_directory(folder, error))
        fail("{}: the folder {} does not exist", path.string(), folder.string());
    if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
        fail("{}: exists and is not a regular file", path.string());
    }
    if (access(folder.c_str(), W_OK) != 0) {
        fail_system("{}: cannot write in {}: {}", path.string(), folder.string(), std::strerror(errno));
    }
}

void make_folders(const Path& folder) {
    std::error_code error;
    if (fs::exists(folder, error) && !fs::is_directory(folder, error))
        fail("{}: not a folder", folder.string());
    fs::create_directories(folder, error);
    if (error) fail_system("{}: cannot make the folder: {}", folder.string(), error.message());
}

void write_file(const Path& path, std::string_view bytes) {
    check_writable(path);
    const WriteUnderWay guard;
    const Path temporary =
        folder_of(path) / fmt::format(".tehon-{}-{:08x}.tmp", getpid(), std::random_device()());
    std::FILE* file = std::fopen(temporary.c_str(), "wbx");
    bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    if (file != nullptr) written &= std::fclose(file) == 0;
    if (written && std::rename(temporary.c_str(), path.c_str()) == 0) return;
    const std::string reason = std::strerror(errno);
    std::remove(temporary.c_str());
    fail_system("{}: writing failed: {}", path.string(), reason);
}

void exit_between_writes(int status) {
    pending_exit_status = status;
    if (writes_under_way == 0) _exit(status);
}

}  // namespace tehon
