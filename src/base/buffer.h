#pragma once

#include <memory>

namespace tehon {

/// Memory for a Buffer. Large blocks are in huge pages, and are kept for the next frame when they are
/// freed: faulting in a 1080p frame takes longer than shading it.
class Block {
public:
    Block() = default;
    explicit Block(size_t bytes);

    void* data() const { return data_.get(); }

    /// Faults in this many blocks ahead of their use, which a caller can do while it waits for something
    /// else.
    static void prepare(size_t count, size_t bytes);

private:
    struct Release {
        size_t bytes;
        void operator()(void* data) const;
    };
    std::unique_ptr<void, Release> data_;
};

/// A large, uninitialised array that a whole packet may be read from at any element.
template <class T>
class Buffer {
public:
    Buffer() = default;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    explicit Buffer(size_t size) : block_(size * sizeof(T)), size_(size) {}

    size_t size() const { return size_; }
    T* data() { return static_cast<T*>(block_.data()); }
    const T* data() const { return static_cast<const T*>(block_.data()); }
    T& operator[](size_t i) { return data()[i]; }
    const T& operator[](size_t i) const { return data()[i]; }

private:
    Block block_;
    size_t size_ = 0;
};

}  // namespace tehon
