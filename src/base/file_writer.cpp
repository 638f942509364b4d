#include "base/file_writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace tehon {
namespace {

constexpr std::string_view kTemporary = ".tmp";

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// By a hash, since the file's own name may already be as long as a name can be.
Path side_name(const Path& path, std::string_view extension) {
    return folder_of(path) / fmt::format(".tehon-{:016x}{}", hash_bytes(path.filename().string()), extension);
}

bool is_named(int descriptor, const Path& name) {
    struct stat held{}, named{};
    return fstat(descriptor, &held) == 0 && lstat(name.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

}  // namespace

void check_writable(const Path& path) {
    std::error_code error;
    const Path folder = folder_of(path);
    if (!std::filesystem::is_directory(folder, error))
        fail("{}: the folder {} does not exist", path.string(), folder.string());
    if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
        fail("{}: exists and is not a regular file", path.string());
    }
    if (access(folder.c_str(), W_OK) != 0) {
        fail_system("{}: cannot write in {}: {}", path.string(), folder.string(), std::strerror(errno));
    }
}

void make_folders(const Path& folder) {
    std::error_code error;
    if (folder.empty()) return;
    if (std::filesystem::exists(folder, error) && !std::filesystem::is_directory(folder, error))
        fail("{}: not a folder", folder.string());
    std::filesystem::create_directories(folder, error);
    if (error) fail_system("{}: cannot make the folder: {}", folder.string(), error.message());
}

SideFile::SideFile(const Path& path, std::string_view extension, IfHeld if_held)
    : name_(side_name(path, extension)) {
    check_writable(path);
    const auto give_up = [&](int cause) {
        fail_system("{}: cannot write {}: {}", path.string(), name_.string(), std::strerror(cause));
    };
    // Only a file of our own making is written to. Anyone else's is locked, to outlast its owner, and
    // removed.
    for (;; close(descriptor_)) {
        descriptor_ = open(name_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        const bool is_ours = descriptor_ >= 0;
        if (!is_ours && errno != EEXIST) give_up(errno);
        if (!is_ours) descriptor_ = open(name_.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
        if (descriptor_ < 0 && errno == ENOENT) continue;
        if (descriptor_ < 0) give_up(errno);
        if (flock(descriptor_, LOCK_EX | (if_held == IfHeld::kFail ? LOCK_NB : 0)) != 0 &&
            errno == EWOULDBLOCK) {
            close(descriptor_);
            fail("{}: another tehon is making this file", path.string());
        }
        if (!is_named(descriptor_, name_)) continue;
        if (is_ours) return;
        if (unlink(name_.c_str()) == 0) continue;
        const int cause = errno;
        close(descriptor_);
        give_up(cause);
    }
}

SideFile::~SideFile() {
    if (is_named(descriptor_, name_)) unlink(name_.c_str());
    close(descriptor_);
}

FileWriter::FileWriter(const Path& path)
    : path_(path),
      temporary_(path, kTemporary, SideFile::IfHeld::kWait),
      file_(fdopen(dup(temporary_.descriptor()), "wb")) {
    check(file_ != nullptr);
}

void FileWriter::check(bool succeeded) const {
    if (!succeeded) fail_system("{}: writing failed: {}", path_.string(), std::strerror(errno));
}

void FileWriter::write(std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

uint64_t FileWriter::position() const { return uint64_t(ftello(file_.get())); }

void FileWriter::seek(uint64_t position) { check(fseeko(file_.get(), off_t(position), SEEK_SET) == 0); }

void FileWriter::commit(Durability durability) {
    check(std::ferror(file_.get()) == 0);
    check(std::fclose(file_.release()) == 0);
    if (durability == Durability::kOnDisk) check(fsync(temporary_.descriptor()) == 0);
    check(std::rename(temporary_.name().c_str(), path_.c_str()) == 0);
}

void write_file(const Path& path, std::string_view bytes, Durability durability) {
    FileWriter writer(path);
    writer.write(bytes);
    writer.commit(durability);
}

void remove_file(const Path& path) {
    unlink(path.c_str());
    unlink(side_name(path, kTemporary).c_str());
}
}  // namespace tehon
