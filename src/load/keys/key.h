// The descriptor of a key in a scene or a suite. A Table reads through it, and the schemas, the manual's
// reference and the identities of jobs are made from it.
#pragma once

#include <optional>
#include <span>

#include "base/names.h"
#include "load/inputs.h"
#include "math/geometry.h"
#include "scene/render_settings.h"

namespace tehon {

struct Range {
    double low = -1e30, high = 1e30;
    bool open = false;  ///< Whether the ends themselves are refused.

    bool has_low() const { return low > Range().low; }
    bool has_high() const { return high < Range().high; }
};
inline constexpr Range kNotNegative{0};
inline constexpr Range kPositive{0, 1e30, true};
inline constexpr Range kUnit{0, 1};

/// What a change to a key makes stale. Each includes those before it.
enum class Affects {
    kFileSize,     ///< A golden stays up to date.
    kOutputFile,   ///< How the finished pixels are written.
    kSampleCount,  ///< When sampling stops. Up to here, a checkpoint holds good.
    kPicture,
    kProbeFile,  ///< What `tehon bake` writes. Up to here, pictures share one bake.
    kLight,      ///< The light in the scene, and so every bake.
};

/// What a key means to jobs. Whatever it does not say, it takes from the group and the tables that hold it.
struct Role {
    std::optional<Affects> affects;  ///< The light, if nothing says less.
    /// It tunes this term's approximation, so a study judges its values against that term made exact.
    std::optional<Term> approximates;
    bool is_shortcut = false;  ///< It switches on an approximation that a study's truth has off.
    bool finishes = false;     ///< The passes that a merge runs over the whole picture read it.
};

/// What a key comes to if it is not given: a value, or words for one that the reader works out or does
/// without.
struct Default {
    std::array<double, 4> numbers{};
    size_t count = 0;
    std::optional<std::string_view> text;
    const char* words = nullptr;

    // NOLINTBEGIN(google-explicit-constructor)
    constexpr Default() = default;
    template <class T>
        requires std::is_arithmetic_v<T> || std::is_enum_v<T>
    constexpr Default(T value) : numbers{double(value)}, count(1) {}
    constexpr Default(double x, double y) : numbers{x, y}, count(2) {}
    constexpr Default(double x, double y, double z) : numbers{x, y, z}, count(3) {}
    constexpr Default(double x, double y, double z, double w) : numbers{x, y, z, w}, count(4) {}
    template <class T>
    constexpr Default(const Vector3<T>& v) : Default(v.x, v.y, v.z) {}
    constexpr Default(std::string_view value) : text(value) {}
    constexpr Default(const char* in_words) : words(in_words) {}
    // NOLINTEND(google-explicit-constructor)

    bool is_value() const { return count > 0 || text; }
    bool is_required() const { return !is_value() && words == nullptr; }
};
inline constexpr Default kRequired, kUnset{"none"};

/// A value, and words for when the reader passes another.
constexpr Default usually(Default value, const char* otherwise) {
    value.words = otherwise;
    return value;
}

enum class ValueType {
    kFlag,
    kInteger,
    kNumber,
    kText,
    kFile,
    kChoice,
    kWords,   ///< An array of strings, or one string with commas.
    kTriple,  ///< Three numbers, or one for all three.
    kDirection,
    kIntegers,
    kNumbers,  ///< Arrays within it are flattened.
    kKeyframes,
    kTexture,  ///< A file's name, or a table.
    kTable,
    kNamedTables,  ///< Tables of one kind, under names of the user's.
    kSettings,     ///< A table of another document's keys.
    kIncluded,     ///< No key, but the place in a group for another group's keys.
};

struct Key;

/// The keys of one kind of table, or some that several kinds share. They are the members of a struct that
/// derives from this.
struct KeyGroup {
    const char* title;
    const char* help;
    Role role;
    const Key* first = nullptr;
    Key* last = nullptr;

    constexpr KeyGroup(const char* heading, const char* sentences, Role of_all = {})
        : title(heading), help(sentences), role(of_all) {}
    KeyGroup(const KeyGroup&) = delete;
    KeyGroup& operator=(const KeyGroup&) = delete;
};

/// The name of a key that stands for any that the user may choose.
inline constexpr std::string_view kAnyName = "NAME";

struct Key {
    std::string_view name;
    ValueType type;
    Default fallback;
    Range range;
    const char* help;
    Role role;
    std::span<const char* const> choices;
    std::span<const size_t> lengths;     ///< How many numbers it may have. Any, if this is empty.
    const KeyGroup* contents = nullptr;  ///< Of a table.
    bool has_any_name = name == kAnyName;
    const KeyGroup* declared_in;
    const Key* next = nullptr;  ///< In that group.

    /// In TOML's syntax. The default must be a value.
    std::string default_text() const;

protected:
    constexpr Key(KeyGroup* group, std::string_view spelling, ValueType kind, Default usual, Range limits,
                  const char* sentences, Role own)
        : name(spelling),
          type(kind),
          fallback(usual),
          range(limits),
          help(sentences),
          role(own),
          declared_in(group) {
        (group->last != nullptr ? group->last->next : group->first) = this;
        group->last = this;
    }
};

template <class Enum>
inline constexpr std::span<const char* const> kChoicesOf;
template <class Enum>
    requires std::is_enum_v<Enum>
inline constexpr std::span<const char* const> kChoicesOf<Enum> = kNames<Enum>;
template <class Enum>
inline constexpr std::span<const char* const> kChoicesOf<std::vector<Enum>> = kChoicesOf<Enum>;

/// A key that is read as a `T`.
template <class T, ValueType kType, size_t... kLengths>
struct KeyOf : Key {
    using Value = T;
    static constexpr std::array<size_t, sizeof...(kLengths)> kAllLengths{kLengths...};

    constexpr KeyOf(KeyGroup* group, std::string_view spelling, Default usual, Range limits,
                    const char* sentences, Role own = {})
        : Key(group, spelling, kType, usual, limits, sentences, own) {
        choices = kChoicesOf<T>;
        if (sizeof...(kLengths) > 0) lengths = kAllLengths;
    }
    constexpr KeyOf(KeyGroup* group, std::string_view spelling, Default usual, const char* sentences,
                    Role own = {})
        : KeyOf(group, spelling, usual, std::same_as<T, Vec3f> ? kNotNegative : Range{}, sentences, own) {}

    /// For one whose name is kAnyName. `chosen` must outlive the result.
    KeyOf named(std::string_view chosen) const {
        KeyOf key = *this;
        key.name = chosen;
        return key;
    }
    /// For a range that other keys narrow.
    KeyOf within(Range narrower) const {
        KeyOf key = *this;
        key.range = narrower;
        return key;
    }
};

using FlagKey = KeyOf<bool, ValueType::kFlag>;
using IntegerKey = KeyOf<int, ValueType::kInteger>;
using FloatKey = KeyOf<float, ValueType::kNumber>;
using DoubleKey = KeyOf<double, ValueType::kNumber>;
using TextKey = KeyOf<std::string, ValueType::kText>;
using FileKey = KeyOf<FileReference, ValueType::kFile>;
using WordsKey = KeyOf<std::vector<std::string>, ValueType::kWords>;
using PairKey = KeyOf<Vec2f, ValueType::kNumbers, 2>;
using VectorKey = KeyOf<Vec3d, ValueType::kNumbers, 3>;
/// It is scaled to unit length.
using DirectionKey = KeyOf<Vec3d, ValueType::kDirection, 3>;
using ScaleKey = KeyOf<Vec3d, ValueType::kTriple, 3>;
/// Not negative, unless it has a range of its own.
using ColorKey = KeyOf<Vec3f, ValueType::kTriple, 3>;
/// Row by row.
using MatrixKey = KeyOf<Matrix, ValueType::kNumbers, 16>;
template <size_t... kLengths>
using NumbersKey = KeyOf<std::vector<double>, ValueType::kNumbers, kLengths...>;
template <size_t kLength>
using IntegersKey = KeyOf<std::vector<int>, ValueType::kIntegers, kLength>;
template <class Enum>
using ChoiceKey = KeyOf<Enum, ValueType::kChoice>;
template <class Enum>
using ChoicesKey = KeyOf<std::vector<Enum>, ValueType::kWords>;

/// A key that holds others.
template <ValueType kType>
struct KeyWith : Key {
    constexpr KeyWith(KeyGroup* group, std::string_view spelling, const KeyGroup* keys, const char* sentences,
                      Role own = {})
        : Key(group, spelling, kType, "", {}, sentences, own) {
        contents = keys;
    }
};
using TableKey = KeyWith<ValueType::kTable>;
using NamedTablesKey = KeyWith<ValueType::kNamedTables>;
using SettingsKey = KeyWith<ValueType::kSettings>;

struct IncludedKeys : KeyWith<ValueType::kIncluded> {
    constexpr IncludedKeys(KeyGroup* group, const KeyGroup* keys) : KeyWith(group, "", keys, "") {}
};

/// A key, where it was found.
struct FoundKey {
    const Key* key;
    Role role;  ///< With all that it takes from what holds it.
};

/// In their order, with those of included groups. `outer` is the role of the table that has the group.
std::vector<FoundKey> keys_in(const KeyGroup& group, const Role& outer = {});

/// Whether the key is the group's own, or that of a group that it includes.
bool is_in(const Key& key, const KeyGroup& group);

/// Every group that `root` leads to, once, each before those that it holds.
std::vector<const KeyGroup*> groups_under(const KeyGroup& root);

/// What a dotted key names: nothing, one, or several that share a name. `path` may go on with " = value".
std::vector<FoundKey> find_keys(const KeyGroup& root, std::string_view path);

}  // namespace tehon
