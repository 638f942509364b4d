// What is kept from one frame or scene to the next: models, textures, compiled shaders, BVHs and bakes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace tehon {
/// Everything that a cached thing depends on.
class CacheKey {
public:
    explicit CacheKey(std::string name) : bytes_(std::move(name)) {}

    /// Plain values with no padding.
    template <class... Values>
    CacheKey& add(const Values&... values) {
        static_assert((std::is_trivially_copyable_v<Values> && ...));
        (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
        return *this;
    }

    /// By its address. The entry keeps it alive, so that nothing else can come to have that address.
    CacheKey& hold(std::shared_ptr<const void> object) {
        add(reinterpret_cast<uintptr_t>(object.get()));
        held_.push_back(std::move(object));
        return *this;
    }

    const std::string& bytes() const { return bytes_; }
    bool operator<(const CacheKey& other) const { return bytes_ < other.bytes_; }

private:
    std::string bytes_;
    std::vector<std::shared_ptr<const void>> held_;
};

/// For one thread at a time.
class Cache {
public:
    /// `make` returns a shared pointer to a T, and is called only if the cache lacks the key.
    template <class T, class Make>
    std::shared_ptr<const T> get(const CacheKey& key, Make&& make) {
        auto entry = entries_.find(key);
        if (entry == entries_.end())
            entry = entries_.emplace(key, Entry{std::shared_ptr<const T>(make())}).first;
        entry->second.is_used = true;
        return std::static_pointer_cast<const T>(entry->second.value);
    }

    size_t size() const { return entries_.size(); }

    /// Forgets what has not been asked for since the last call.
    void drop_unused() {
        std::erase_if(entries_, [](const auto& entry) { return !entry.second.is_used; });
        for (auto& [key, entry] : entries_) entry.is_used = false;
    }

private:
    struct Entry {
        std::shared_ptr<const void> value;
        bool is_used = true;
    };
    std::map<CacheKey, Entry> entries_;
};
}  // namespace tehon
