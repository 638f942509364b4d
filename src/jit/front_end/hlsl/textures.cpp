#include "jit/front_end/hlsl/textures.h"

#include "base/error.h"
#include "jit/front_end/hlsl/intrinsics.h"
#include "jit/front_end/hlsl/operators.h"

namespace tehon::hlsl {
namespace {

const Type kReal{Base::kFloat}, kCoordinates{Base::kFloat, 2}, kTexel{Base::kFloat, 4}, kWhole{Base::kInt},
    kWholePair{Base::kInt, 2};

void check_count(const std::string& name, const Values& arguments, size_t least, size_t most) {
    if (arguments.size() < least || arguments.size() > most)
        fail("{} with {} arguments is not supported", name, arguments.size());
}

Id with_sampler(Emitter& e, const Value& texture, const Value& sampler) {
    const Id type = e.writer.declare(spv::OpTypeSampledImage, {e.type_id(texture.type)});
    return e.writer.compute(spv::OpSampledImage, type,
                            {e.load(texture).id, e.convert(sampler, Type{Base::kSampler}).id});
}

/// Cuts four channels to those that the texture was declared with.
Value as_declared(Emitter& e, const Value& texture, Id texel) {
    return e.convert({kTexel, texel}, Type{Base::kFloat, texture.type.columns});
}

/// The arguments are the sampler, the coordinates, those that `option` takes, and perhaps an offset.
Value sample_texture(Emitter& e, const Value& texture, const std::string& name, const Values& x,
                     uint32_t option) {
    const bool by_gradient = option == spv::ImageOperandsGradMask;
    const size_t needed = by_gradient ? 4 : option != 0 ? 3 : 2;
    check_count(name, x, needed, needed + 1);
    Words operands = {0, e.convert(x[1], kCoordinates).id,
                      option | (x.size() > needed ? uint32_t(spv::ImageOperandsOffsetMask) : 0)};
    for (size_t i = 2; i < x.size(); ++i)
        operands.push_back(e.convert(x[i], i == needed ? kWholePair : by_gradient ? kCoordinates : kReal).id);
    operands[0] = with_sampler(e, texture, x[0]);
    const bool is_explicit = by_gradient || option == spv::ImageOperandsLodMask;
    return as_declared(
        e, texture,
        e.writer.compute(is_explicit ? spv::OpImageSampleExplicitLod : spv::OpImageSampleImplicitLod,
                         e.type_id(kTexel), operands));
}

Value gather_channel(Emitter& e, const Value& texture, const std::string& name, const Values& x,
                     int channel) {
    const auto gather = [&](const Value& offset) {
        const Id uv = e.convert(x[1], kCoordinates).id, by = e.convert(offset, kWholePair).id;
        return Value{kTexel, e.writer.compute(spv::OpImageGather, e.type_id(kTexel),
                                              {with_sampler(e, texture, x[0]), uv, e.integer(channel).id,
                                               spv::ImageOperandsOffsetMask, by})};
    };
    if (x.size() != 6) {
        check_count(name, x, 2, 3);
        return gather(x.size() == 3 ? x[2] : e.integer(0));
    }
    // With four offsets, each picks the texel that comes last in its own gather.
    Values corners;
    for (size_t i = 2; i < x.size(); ++i) corners.push_back(e.part(gather(x[i]), 3));
    return e.compose(kTexel, corners);
}

/// The arguments are the width and the height, or a level, those, and the number of levels.
Value give_dimensions(Emitter& e, const Value& texture, const Values& x) {
    const bool of_level = x.size() == 4;
    if (!of_level) check_count("GetDimensions", x, 2, 2);
    const Value size = e.compute(spv::OpImageQuerySizeLod, kWholePair,
                                 {texture, of_level ? e.convert(x[0], kWhole) : e.integer(0)});
    for (int axis = 0; axis < 2; ++axis) e.store(x[size_t(axis) + (of_level ? 1 : 0)], e.part(size, axis));
    if (of_level) e.store(x[3], e.compute(spv::OpImageQueryLevels, kWhole, {texture}));
    return {};
}

}  // namespace

Value fetch_texel(Emitter& emit, const Value& texture, const Value& texel, const Value& level) {
    return as_declared(emit, texture,
                       emit.writer.compute(spv::OpImageFetch, emit.type_id(kTexel),
                                           {emit.load(texture).id, emit.convert(texel, kWholePair).id,
                                            spv::ImageOperandsLodMask, emit.convert(level, kWhole).id}));
}

Value call_texture_method(Emitter& emit, const Value& texture, const std::string& name,
                          const Values& arguments) {
    static const std::map<std::string, uint32_t> samples = {{"Sample", 0},
                                                            {"SampleBias", spv::ImageOperandsBiasMask},
                                                            {"SampleLevel", spv::ImageOperandsLodMask},
                                                            {"SampleGrad", spv::ImageOperandsGradMask}};
    static const std::map<std::string, int> gathers = {
        {"Gather", 0}, {"GatherRed", 0}, {"GatherGreen", 1}, {"GatherBlue", 2}, {"GatherAlpha", 3}};
    if (samples.contains(name)) return sample_texture(emit, texture, name, arguments, samples.at(name));
    if (gathers.contains(name)) return gather_channel(emit, texture, name, arguments, gathers.at(name));
    if (name == "GetDimensions") return give_dimensions(emit, texture, arguments);
    if (name == "Load") {
        check_count(name, arguments, 1, 2);
        const Value at = emit.convert(arguments[0], Type{Base::kInt, 3}), texel = emit.member(at, "xy");
        return fetch_texel(
            emit, texture,
            arguments.size() == 1 ? texel : binary(emit, texel, "+", emit.convert(arguments[1], kWholePair)),
            emit.part(at, 2));
    }
    if (name != "CalculateLevelOfDetail" && name != "CalculateLevelOfDetailUnclamped")
        fail("a texture's {} is not supported", name);
    check_count(name, arguments, 2, 2);
    const Id uv = emit.convert(arguments[1], kCoordinates).id;
    Value unclamped =
        emit.part({kCoordinates, emit.writer.compute(spv::OpImageQueryLod, emit.type_id(kCoordinates),
                                                     {with_sampler(emit, texture, arguments[0]), uv})},
                  1);
    if (name.ends_with("Unclamped")) return unclamped;
    const Value last =
        binary(emit, emit.compute(spv::OpImageQueryLevels, kWhole, {texture}), "-", emit.integer(1));
    return call_intrinsic(emit, "clamp", {unclamped, emit.real(0), last});
}

std::optional<Value> call_texture_function(Emitter& emit, const std::string& name, const Values& arguments) {
    if (name != "tex2D" && name != "tex2Dlod" && name != "tex2Dbias" && name != "tex2Dgrad" &&
        name != "tex2Dproj")
        return {};
    const bool by_gradient = name == "tex2Dgrad" || (name == "tex2D" && arguments.size() == 4);
    check_count(name, arguments, by_gradient ? 4 : 2, by_gradient ? 4 : 2);
    const Value texture = emit.convert(arguments[0], Type{Base::kTexture, 4});
    // With no sampler, a texture is read by its own.
    Values x = arguments;
    x[0] = emit.zero({Base::kSampler});
    if (by_gradient || name == "tex2D")
        return sample_texture(emit, texture, name, x, by_gradient ? uint32_t(spv::ImageOperandsGradMask) : 0);
    const Value w = emit.part(emit.convert(x[1], kTexel), 3);
    if (name == "tex2Dproj")
        return sample_texture(emit, texture, name, {x[0], binary(emit, x[1], "/", w)}, 0);
    return sample_texture(emit, texture, name, {x[0], x[1], w},
                          name == "tex2Dlod" ? spv::ImageOperandsLodMask : spv::ImageOperandsBiasMask);
}

}  // namespace tehon::hlsl
