// The boundary to LLVM, which lives in a module of its own.
//
// A kernel is a fragment shader whose inputs and outputs are the floats of the buffer `tehon_io`. Each
// packet is a record of such floats, in lanes; float 0 holds the mask of the active lanes. A kernel asks
// its host for something by writing arguments there and then a service's number to `tehon_service[0]`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "image/texture.h"
#include "jit/translation_unit.h"

namespace tehon {

/// A texture is a word to compiled code, whose fields are the number of a texture, that of a sampler, and two
/// signed offsets in texels. The numbers count from 1: texture 0 was never set, and sampler 0 is the
/// texture's own.
struct TextureHandle {
    static constexpr int kNumberBits = 10, kOffsetBits = 6;

    unsigned texture : kNumberBits;
    unsigned sampler : kNumberBits;
    int offset_u : kOffsetBits;
    int offset_v : kOffsetBits;
};

struct TextureRead {
    enum class Kind {
        kAtLevel,
        kByGradient,
        kTexel,         ///< `uv` is its column and row.
        kGather,        ///< `level` is the channel.
        kSize,          ///< Gives the level's width and height, and the number of levels.
        kLevelOfDetail  ///< Gives the level that would be read, and the one that the gradient asks for.
    };

    Int handle;
    Vec2 uv;
    Float level;
    Gradient gradient;
};

/// What running code can reach besides its record and its uniforms.
class KernelHost {
public:
    virtual ~KernelHost() = default;
    virtual Vec4 read(TextureRead::Kind kind, const TextureRead& read) const = 0;
    /// The kernel's `record` holds the arguments, and takes the answers.
    virtual void serve(int service, Float* record, int packet) const = 0;
};

/// The functions that compiled code calls rather than holds a copy of.
struct Runtime {
    using Unary = Float (*)(Float);
    using Binary = Float (*)(Float, Float);
    Unary sin, cos, tan, asin, acos, atan, exp, exp2, log, log2;
    Binary atan2, pow;
};

enum class Derivatives {
    kRefused,
    kZero,      ///< The lanes are separate rays.
    kFromQuads  ///< Each packet is a block of pixels.
};

struct CompileRequest {
    std::vector<uint32_t> spirv;
    int record_floats;
    Derivatives derivatives;
    Runtime runtime;
};

/// A global that the shader leaves to be set from outside. Matrices are in their constructor's order.
struct Uniform {
    enum class Scalar { kFloat, kInt, kTexture, kSampler };

    std::string name;
    int first_word;
    std::vector<Scalar> scalars;
    bool used = false;
};

/// A kernel stops when one invocation has gone round its loops this many times in all.
inline constexpr int kMaxLoopTurns = 1 << 20;

struct MachineCode {
    /// Returns 0, or 1 if it was stopped at kMaxLoopTurns.
    using Entry = int (*)(Float* records, int packets, const uint32_t* uniforms, const KernelHost* host);

    Entry entry = nullptr;
    std::shared_ptr<void> owner;
    std::vector<Uniform> uniforms;
    int uniform_words = 0;
    bool takes_derivatives = false;
    bool discards = false;
};

class Compiler {
public:
    virtual ~Compiler() = default;
    /// Errors start with "file:line: ", where a line is known.
    virtual MachineCode compile(const CompileRequest& request) const = 0;
};

}  // namespace tehon
