#include "base/job_identity.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "base/text.h"

namespace tehon {
namespace {

constexpr std::string_view kFileKey = "the file ";

std::vector<std::string_view> only_in(const std::vector<std::string>& facts,
                                      const std::vector<std::string>& others) {
    const std::set<std::string_view> known(others.begin(), others.end());
    std::vector<std::string_view> found;
    std::ranges::copy_if(facts, std::back_inserter(found),
                         [&](const std::string& fact) { return !known.contains(fact); });
    return found;
}

/// Leaves out what two builds cannot be expected to agree on. A key that the later one has added says nothing
/// about the scene, as long as nobody sets it.
void keep_comparable(std::vector<std::string>& earlier, std::vector<std::string>& later,
                     const Identity& now) {
    const std::set<std::string_view> own(now.facts.begin(), now.facts.end());
    std::erase_if(earlier, [&](const std::string& fact) {
        return now.digests.contains(key_of(fact)) ||
               (now.is_moot && now.is_moot(fact) && !own.contains(fact));
    });
    std::set<std::string_view> keys;
    for (const std::string& fact : earlier) keys.insert(key_of(fact));
    std::erase_if(later, [&](const std::string& fact) {
        const std::string_view key = key_of(fact);
        return now.digests.contains(key) || (now.defaults.contains(key) && !keys.contains(key));
    });
}

}  // namespace

void Identity::add(std::string_view key, std::string_view value) {
    std::string& fact = facts.emplace_back(fmt::format("{} = {}", key, value));
    std::ranges::replace_if(fact, [](char c) { return c == '\n' || c == '\r'; }, ' ');
}

void Identity::add_hash(std::string_view key, uint64_t hash) { add(key, hash_text(hash)); }

void Identity::add_file(std::string_view name, uint64_t hash) {
    add_hash(fmt::format("{}{}", kFileKey, name), hash);
}

void Identity::add_lines(std::string_view text) {
    while (!text.empty()) facts.emplace_back(take_line(text));
}

Identity Identity::without(const FactTest& is_left_out) const {
    Identity rest = *this;
    std::erase_if(rest.facts, is_left_out);
    rest.is_moot = [is_left_out, was_moot = is_moot](std::string_view fact) {
        return is_left_out(fact) || (was_moot && was_moot(fact));
    };
    return rest;
}

std::vector<uint64_t> Identity::file_hashes() const {
    std::vector<uint64_t> hashes;
    for (const std::string_view fact : facts) {
        if (fact.starts_with(kFileKey)) hashes.push_back(parse_hash(fact.substr(fact.rfind(' ') + 1)));
    }
    return hashes;
}

std::string Identity::to_text() const {
    std::string text = build + '\n';
    for (const std::string& fact : facts) text.append(fact) += '\n';
    return text;
}

Identity Identity::from_text(std::string_view text) {
    Identity identity{.build = std::string(take_line(text))};
    identity.add_lines(text);
    return identity;
}

uint64_t Identity::hash() const { return hash_bytes(to_text()); }

std::optional<std::string> first_difference(const Identity& earlier, const Identity& now) {
    std::vector<std::string> before = earlier.facts, after = now.facts;
    if (earlier.build != now.build) keep_comparable(before, after, now);
    if (before == after) return {};
    const std::vector<std::string_view> gone = only_in(before, after), added = only_in(after, before);
    if (gone.empty() && added.empty()) return "it has the same files or items in other places";
    if (gone.empty()) return fmt::format("it lacks {:.200}", added[0]);
    const auto changed = std::ranges::find(added, key_of(gone[0]), key_of);
    return changed == added.end() ? fmt::format("it has {:.200}, which is no longer there", gone[0])
                                  : fmt::format("it has {:.200}, not {:.200}", gone[0], *changed);
}

std::string_view key_of(std::string_view fact) { return fact.substr(0, fact.find(" = ")); }

std::string hash_text(uint64_t hash) { return fmt::format("{:016x}", hash); }

uint64_t parse_hash(std::string_view text) {
    uint64_t hash = 0;
    std::from_chars(text.data(), text.data() + text.size(), hash, 16);
    return hash;
}
}  // namespace tehon
