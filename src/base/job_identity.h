// What a result was made from, in a form that is the same on every machine and in every folder. Work is done
// if a result with its identity exists: checkpoints, parts, stamps and a study's pictures all go by this.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/build_name.h"

namespace tehon {
using FactTest = std::function<bool(std::string_view fact)>;

struct Identity {
    /// Lines such as `camera.near = 0.3`.
    std::vector<std::string> facts;
    std::string build = build_name();
    /// For comparing with another build's, and not stored: the keys that were left to their defaults, of
    /// which it need not know, and those of hashes that it would work out in its own way.
    std::set<std::string, std::less<>> defaults, digests;
    /// Likewise: whether a fact that only the other build has says nothing about the work.
    FactTest is_moot;

    void add(std::string_view key, std::string_view value);
    void add_hash(std::string_view key, uint64_t hash);
    /// A file counts by its bytes, wherever it lies.
    void add_file(std::string_view name, uint64_t hash);
    void add_lines(std::string_view text);

    /// Such facts are moot too, if another build has kept them.
    Identity without(const FactTest& is_left_out) const;
    std::vector<uint64_t> file_hashes() const;

    /// The build, and then a line for each fact.
    std::string to_text() const;
    static Identity from_text(std::string_view text);
    uint64_t hash() const;
};

/// For people: the first fact in which they differ, if there is one. Their builds are not compared.
std::optional<std::string> first_difference(const Identity& earlier, const Identity& now);

/// What comes before a fact's " = ".
std::string_view key_of(std::string_view fact);

std::string hash_text(uint64_t hash);
/// The hash that `text` starts with, or 0.
uint64_t parse_hash(std::string_view text);
}  // namespace tehon
