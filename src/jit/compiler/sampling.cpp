#include "jit/compiler/sampling.h"

#include "base/error.h"

namespace tehon {
namespace {

using ReadKind = TextureRead::Kind;

struct TextureCall {
    TextureRead read;
    Vec4 result;
};
constexpr int kCallFloats = sizeof(TextureCall) / sizeof(Float);
constexpr int kResultFloat = offsetof(TextureCall, result) / sizeof(Float);

void read_texture(const KernelHost* host, ReadKind kind, TextureCall* call) {
    call->result = host->read(kind, call->read);
}

/// `fields` are the first ones of a TextureRead.
Values emit_read(const LaneIr& ir, Value host, ReadKind kind, const Values& fields) {
    Value call = ir.allocate(ir.packet, kCallFloats);
    const auto field = [&](size_t i) { return ir.element(ir.packet, call, ir.scalar(int(i))); };
    std::vector<Values> channels(4);
    for (int packet = 0; packet < kGroupPackets; ++packet) {
        for (size_t i = 0; i < fields.size(); ++i) ir.store(ir.packet_of(fields[i], packet), field(i));
        ir.call(reinterpret_cast<const void*>(&read_texture), LLVMVoidTypeInContext(ir.context),
                {host, ir.scalar(int(kind)), call});
        for (size_t c = 0; c < 4; ++c) channels[c].push_back(ir.load(ir.packet, field(kResultFloat + c)));
    }
    return {ir.join(channels[0]), ir.join(channels[1]), ir.join(channels[2]), ir.join(channels[3])};
}

/// The optional operands of an instruction that reads an image. Those not given are empty.
struct ImageOptions {
    Values bias, level, gradient, offsets;
};

ImageOptions read_options(const Operation& o, size_t at) {
    ImageOptions options;
    uint32_t mask = at < o.instruction.operands.size() ? o.instruction[at] : 0;
    for (const auto& [bit, values] : {std::pair{spv::ImageOperandsBiasMask, &options.bias},
                                      {spv::ImageOperandsLodMask, &options.level},
                                      {spv::ImageOperandsGradMask, &options.gradient},
                                      {spv::ImageOperandsConstOffsetMask, &options.offsets},
                                      {spv::ImageOperandsOffsetMask, &options.offsets},
                                      {spv::ImageOperandsConstOffsetsMask, &options.offsets}}) {
        if ((mask & bit) == 0) continue;
        mask &= ~uint32_t(bit);
        *values = o.operand(++at);
        if (values == &options.gradient) std::ranges::copy(o.operand(++at), std::back_inserter(*values));
    }
    if (mask != 0) fail("this way of reading a texture is not supported");
    return options;
}

/// Operand 0, with the pair of offsets that starts at `first`.
Value handle_of(const Operation& o, const Values& offsets, size_t first = 0) {
    const LaneIr& ir = o.ir;
    Value handle = o.operand(0)[0];
    for (uint32_t axis = 0; axis < 2 && !offsets.empty(); ++axis) {
        Value bits =
            ir.apply(LLVMAnd, offsets[first + axis], ir.integer((1U << TextureHandle::kOffsetBits) - 1));
        handle = ir.apply(
            LLVMOr, handle,
            ir.apply(LLVMShl, bits,
                     ir.integer(2 * TextureHandle::kNumberBits + axis * TextureHandle::kOffsetBits)));
    }
    return handle;
}

class SamplingLowering {
public:
    SamplingLowering(const Operation& operation, Value host, bool& takes_derivatives)
        : o_(operation), ir_(operation.ir), host_(host), takes_derivatives_(takes_derivatives) {}

    Values sample(bool is_projective) const {
        const ImageOptions options = read_options(o_, 2);
        Values uv = o_.operand(1);
        for (size_t axis = 0; axis < 2 && is_projective; ++axis)
            uv[axis] = ir_.apply(LLVMFDiv, uv[axis], uv[2]);
        Values fields = {handle_of(o_, options.offsets), uv[0], uv[1],
                         options.level.empty() ? ir_.real(0) : options.level[0]};
        Values gradient = options.gradient;
        if (gradient.empty() && options.level.empty() && o_.request.derivatives == Derivatives::kFromQuads) {
            Value scale = options.bias.empty()
                              ? ir_.real(1)
                              : ir_.call_on_packets(reinterpret_cast<const void*>(o_.request.runtime.exp2),
                                                    options.bias);
            for (Value change : gradient_of(uv)) gradient.push_back(ir_.apply(LLVMFMul, change, scale));
        }
        std::ranges::copy(gradient, std::back_inserter(fields));
        return emit_read(ir_, host_, gradient.empty() ? ReadKind::kAtLevel : ReadKind::kByGradient, fields);
    }

    Values fetch() const {
        const ImageOptions options = read_options(o_, 2);
        const Values at = o_.operand(1);
        return emit_read(ir_, host_, ReadKind::kTexel,
                         {handle_of(o_, options.offsets), to_real(at[0]), to_real(at[1]),
                          options.level.empty() ? ir_.real(0) : to_real(options.level[0])});
    }

    Values gather() const {
        const Values offsets = read_options(o_, 3).offsets, uv = o_.operand(1);
        const auto four = [&](size_t first) {
            return emit_read(ir_, host_, ReadKind::kGather,
                             {handle_of(o_, offsets, first), uv[0], uv[1], to_real(o_.operand(2)[0])});
        };
        // With four offsets, each picks the texel that comes last in its own gather.
        return offsets.size() <= 2 ? four(0) : Values{four(0)[3], four(2)[3], four(4)[3], four(6)[3]};
    }

    /// The width and the height of a level, and the number of levels.
    Values sizes(Value level) const {
        Values sizes = emit_read(ir_, host_, ReadKind::kSize,
                                 {o_.operand(0)[0], ir_.real(0), ir_.real(0), to_real(level)});
        for (Value& size : sizes) size = ir_.cast(LLVMFPToSI, size, ir_.integers);
        return sizes;
    }

    Values level_of_detail() const {
        const Values gradient = gradient_of(o_.operand(1));
        Values fields = {o_.operand(0)[0], ir_.real(0), ir_.real(0), ir_.real(0)};
        std::ranges::copy(gradient, std::back_inserter(fields));
        const Values levels = emit_read(ir_, host_, ReadKind::kLevelOfDetail, fields);
        return {levels[0], levels[1]};
    }

    Real derivative(Value value, int axis, bool is_coarse = false) const {
        if (o_.request.derivatives == Derivatives::kZero) return {&ir_, ir_.real(0)};
        if (o_.request.derivatives == Derivatives::kRefused)
            fail("this code does not run on 2x2 blocks of pixels, so it has no screen derivatives");
        takes_derivatives_ = true;
        return {&ir_, quad_difference(ir_, value, axis, is_coarse)};
    }

private:
    Value to_real(Value integers) const { return ir_.cast(LLVMSIToFP, integers, ir_.reals); }
    Values gradient_of(const Values& uv) const {
        return as_values(
            {derivative(uv[0], 0), derivative(uv[1], 0), derivative(uv[0], 1), derivative(uv[1], 1)});
    }

    const Operation& o_;
    const LaneIr& ir_;
    Value host_;
    bool& takes_derivatives_;
};

}  // namespace

std::optional<Values> lower_sampling(const Operation& o, Value host, bool& takes_derivatives) {
    const SamplingLowering lower(o, host, takes_derivatives);
    const spv::Op op = o.instruction.op;
    switch (op) {
        case spv::OpImageSampleImplicitLod:
        case spv::OpImageSampleExplicitLod: return lower.sample(false);
        case spv::OpImageSampleProjImplicitLod:
        case spv::OpImageSampleProjExplicitLod: return lower.sample(true);
        case spv::OpImageFetch: return lower.fetch();
        case spv::OpImageGather: return lower.gather();
        case spv::OpImageQueryLod: return lower.level_of_detail();
        case spv::OpImageQueryLevels: return Values{lower.sizes(o.ir.integer(0))[2]};
        case spv::OpImageQuerySizeLod: {
            const Values sizes = lower.sizes(o.operand(1)[0]);
            return Values{sizes[0], sizes[1]};
        }
        default: break;
    }
    if (op < spv::OpDPdx || op > spv::OpFwidthCoarse) return {};
    // The opcodes go x, y, width; three times over: plain, fine, coarse.
    const int kind = (op - spv::OpDPdx) % 3;
    return o.each_real(0, [&](const Reals& x) {
        const auto along = [&](int axis) {
            return lower.derivative(x[0].value, axis, op >= spv::OpDPdxCoarse);
        };
        return kind < 2 ? along(kind) : abs(along(0)) + abs(along(1));
    });
}

}  // namespace tehon
