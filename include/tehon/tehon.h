// Renders a golden and compares a buffer with it, as an engine's own test would.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tehon/error.h"

namespace tehon {

TEHON_API std::string version();

struct Judgement {
    bool passed;
    double flip;
    std::string text;  ///< What `tehon compare` prints.
    std::string json;  ///< And what it prints with --json.
};

/// A rendered picture. Every function throws tehon::Error.
class Picture {
public:
    /// Each override is "key=value", as for -D.
    TEHON_API static Picture render(const std::filesystem::path& scene,
                                    const std::vector<std::string>& overrides = {});
    TEHON_API static Picture load(const std::filesystem::path& file);

    TEHON_API int width() const;
    TEHON_API int height() const;
    /// Such as "R" or "depth.Z"; top row first.
    TEHON_API std::span<const float> channel(const std::string& name) const;
    TEHON_API const std::vector<std::string>& warnings() const;

    TEHON_API void save(const std::filesystem::path& file) const;

    /// Takes this as the golden. The capture is interleaved RGB or RGBA, top row first: linear floats, or
    /// display-encoded bytes. Each limit is "key=value", as for --tolerance.
    TEHON_API Judgement compare(std::span<const float> capture,
                                const std::vector<std::string>& limits = {}) const;
    TEHON_API Judgement compare(std::span<const std::uint8_t> capture,
                                const std::vector<std::string>& limits = {}) const;

private:
    struct Data;
    explicit Picture(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
    std::shared_ptr<const Data> data_;
};

}  // namespace tehon
