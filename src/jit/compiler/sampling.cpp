#include "jit/compiler/sampling.h"

#include "base/error.h"

namespace tehon {
namespace {

struct TextureRead {
    Int texture;
    Vec2 uv;
    Float level;
    Gradient gradient;
    Vec4 result;
};
constexpr int kReadFloats = sizeof(TextureRead) / sizeof(Float);
constexpr int kResultFloat = offsetof(TextureRead, result) / sizeof(Float);

void read_texture(const KernelHost* host, TextureRead* read, int by_gradient) {
    read->result =
        host->sample(read->texture, read->uv, read->level, by_gradient != 0 ? &read->gradient : nullptr);
}

/// `fields` are the first ones of a TextureRead; it is by gradient if they include one.
Values emit_read(const LaneIr& ir, Value host, const Values& fields) {
    Value read = ir.allocate(ir.packet, kReadFloats);
    const auto field = [&](size_t i) { return ir.element(ir.packet, read, ir.scalar(int(i))); };
    std::vector<Values> channels(4);
    for (int packet = 0; packet < kGroupPackets; ++packet) {
        for (size_t i = 0; i < fields.size(); ++i) ir.store(ir.packet_of(fields[i], packet), field(i));
        ir.call(reinterpret_cast<const void*>(&read_texture), LLVMVoidTypeInContext(ir.context),
                {host, read, ir.scalar(fields.size() == kResultFloat ? 1 : 0)});
        for (size_t c = 0; c < 4; ++c) channels[c].push_back(ir.load(ir.packet, field(kResultFloat + c)));
    }
    return {ir.join(channels[0]), ir.join(channels[1]), ir.join(channels[2]), ir.join(channels[3])};
}

Values lower_read(const Operation& o, Value host, bool& takes_derivatives) {
    const LaneIr& ir = o.ir;
    const Values uv = o.operand(1);
    const uint32_t options = o.instruction.operands.size() > 2 ? o.instruction[2] : 0;
    Values fields = {o.operand(0)[0], uv[0], uv[1],
                     options == spv::ImageOperandsLodMask ? o.operand(3)[0] : ir.real(0)};
    if (options == spv::ImageOperandsGradMask) {
        fields.insert(fields.end(), {o.operand(3)[0], o.operand(3)[1], o.operand(4)[0], o.operand(4)[1]});
    } else if (options != 0 && options != spv::ImageOperandsLodMask &&
               options != spv::ImageOperandsBiasMask) {
        fail("texel offsets are not supported");
    } else if (options != spv::ImageOperandsLodMask && o.request.derivatives == Derivatives::kFromQuads) {
        takes_derivatives = true;
        Value scale = options == 0 ? ir.real(1)
                                   : ir.call_on_packets(reinterpret_cast<const void*>(o.request.runtime.exp2),
                                                        o.operand(3));
        for (int i = 0; i < 4; ++i)
            fields.push_back(ir.apply(LLVMFMul, quad_difference(ir, uv[size_t(i % 2)], i / 2, false), scale));
    }
    return emit_read(ir, host, fields);
}

}  // namespace

std::optional<Values> lower_sampling(const Operation& o, Value host, bool& takes_derivatives) {
    const spv::Op op = o.instruction.op;
    if (op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleExplicitLod)
        return lower_read(o, host, takes_derivatives);
    if (op < spv::OpDPdx || op > spv::OpFwidthCoarse) return {};
    if (o.request.derivatives == Derivatives::kZero) return Values(o.operand(0).size(), o.ir.real(0));
    if (o.request.derivatives == Derivatives::kRefused)
        fail("this code does not run on 2x2 blocks of pixels, so it has no screen derivatives");
    takes_derivatives = true;
    // The opcodes go x, y, width; three times over: plain, fine, coarse.
    const int kind = (op - spv::OpDPdx) % 3;
    return o.each_real(0, [&](const Reals& x) {
        const auto along = [&](int axis) {
            return Real{&o.ir, quad_difference(o.ir, x[0].value, axis, op >= spv::OpDPdxCoarse)};
        };
        return kind < 2 ? along(kind) : abs(along(0)) + abs(along(1));
    });
}

}  // namespace tehon
