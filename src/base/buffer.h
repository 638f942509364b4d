#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace tehon {

/// A large, uninitialised array that a whole packet may be read from at any element.
///
/// Big ones ask for huge pages: faulting in a 1080p frame 4 KB at a time takes longer than shading it.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(size_t size) : size_(size) {
        constexpr size_t kPacket = 64;
        constexpr size_t kHugePage = size_t{2} << 20;
        const size_t wanted = size * sizeof(T) + kPacket;
        const size_t alignment = wanted >= kHugePage ? kHugePage : kPacket;
        const size_t bytes = (wanted + alignment - 1) / alignment * alignment;
        data_.reset(static_cast<T*>(std::aligned_alloc(alignment, bytes)));
        if (!data_) throw std::bad_alloc();
        if (alignment == kHugePage) madvise(data_.get(), bytes, MADV_HUGEPAGE);
    }

    size_t size() const { return size_; }
    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }
    T* begin() { return data(); }
    T* end() { return data() + size_; }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size_; }
    T& operator[](size_t i) { return data()[i]; }
    const T& operator[](size_t i) const { return data()[i]; }

private:
    struct Free {
        void operator()(T* data) const { std::free(data); }
    };
    std::unique_ptr<T, Free> data_;
    size_t size_ = 0;
};

}  // namespace tehon
