// The user's shader code, compiled and given its values.
#pragma once

#include <map>
#include <span>
#include <variant>

#include "base/cache.h"
#include "jit/source.h"
#include "jit/texture_units.h"

namespace tehon {

/// Compiled code. It holds no values, so one serves any number of objects and frames.
struct Program {
    std::string name;  ///< The user's file.
    MachineCode code;
    std::set<std::string> declared;  ///< The user's globals, used or not.
};

/// `settings` names the globals that will be given values. An error quotes the user's line.
std::shared_ptr<const Program> compile_program(const ShaderSource& source, const Harness& harness,
                                               const std::set<std::string>& settings);

/// Numbers that a shader gets in its project's colour space.
struct ColorProperty {
    std::vector<double> linear, gamma;
};

using Property = std::variant<std::vector<double>, ColorProperty, SampledTexture>;
using Properties = std::map<std::string, Property>;

/// The first float of every record.
TEHON_INLINE Int active_lanes(Mask lanes) { return keep(lanes, Int(-1)); }

/// Answers a kernel's request: the service's number, the record of the packet that asks, and its index.
using ServiceHandler = std::function<void(int service, Float* record, int packet)>;

class Kernel {
public:
    Kernel() = default;
    /// Globals with no property are 0, and textures grey.
    Kernel(std::shared_ptr<const Program> program, const Properties& properties);

    /// With its colours encoded, and its textures not decoded.
    Kernel in_gamma_space() const;

    const Program& program() const { return *program_; }
    bool reads(std::string_view global) const {
        return std::ranges::any_of(program_->code.uniforms,
                                   [&](const Uniform& u) { return u.used && u.name == global; });
    }
    /// The globals that the code reads and that were given no value.
    const std::vector<std::string>& unset() const { return unset_; }

    /// Those that the code reads.
    void add_values_to(CacheKey& key) const;
    /// Those, and the code and its textures, by their addresses.
    void add_to(CacheKey& key) const;

    /// A Record starts with active_lanes(), in which lanes that discard are cleared.
    template <class Record>
    void run(std::span<Record> records, const ServiceHandler& services = {}) const {
        if (!records.empty()) run(reinterpret_cast<Float*>(records.data()), int(records.size()), services);
    }

private:
    void bind(const Uniform& uniform, const Property& property);
    void run(Float* records, int packets, const ServiceHandler& services) const;

    std::shared_ptr<const Program> program_;
    std::vector<uint32_t> uniforms_;
    std::vector<std::pair<const Uniform*, std::vector<double>>> gamma_values_;
    TextureUnits textures_;
    std::vector<std::string> unset_;
};

}  // namespace tehon
