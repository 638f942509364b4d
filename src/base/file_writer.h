// Writing files so that a final name never holds half of one.
#pragma once

#include <cstdio>
#include <memory>

#include "base/files.h"
#include "base/interrupt.h"

namespace tehon {
/// Fails if `path` could not be written, so that no work is done in vain.
void check_writable(const Path& path);
void make_folders(const Path& folder);

/// A hidden file beside `path`, which one process at a time can hold. It is removed when it is let go; one
/// that a killed process left behind is taken over.
class SideFile {
public:
    enum class IfHeld { kWait, kFail };

    SideFile(const Path& path, std::string_view extension, IfHeld if_held);
    ~SideFile();
    SideFile(const SideFile&) = delete;
    SideFile& operator=(const SideFile&) = delete;

    int descriptor() const { return descriptor_; }
    const Path& name() const { return name_; }

private:
    SignalDeferral deferral_;
    Path name_;
    int descriptor_ = -1;
};

/// Whether a file must reach the disk before it takes its name, so that it outlasts a power cut.
enum class Durability { kCached, kOnDisk };

/// Nothing changes under the final name until commit().
class FileWriter {
public:
    explicit FileWriter(const Path& path);

    void write(std::string_view bytes);
    uint64_t position() const;
    void seek(uint64_t position);
    void commit(Durability durability = Durability::kCached);

private:
    void check(bool succeeded) const;

    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    Path path_;
    SideFile temporary_;
    std::unique_ptr<std::FILE, Close> file_;
};

void write_file(const Path& path, std::string_view bytes, Durability durability = Durability::kCached);

/// Also removes what a killed writer of it left behind.
void remove_file(const Path& path);
}  // namespace tehon
