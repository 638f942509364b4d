#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

Stencil::Face read_stencil_face(Table& table, const Stencil::Face& usual) {
    const auto& key = kStencilFaceKeys;
    return {table.get(key.comp, usual.test), table.get(key.pass, usual.pass), table.get(key.fail, usual.fail),
            table.get(key.zfail, usual.depth_fail)};
}

Stencil read_stencil(Table& table) {
    const auto& key = kStencilKeys;
    const Stencil::Face front = read_stencil_face(table, {});
    return {table.get(key.ref), table.get(key.read_mask), table.get(key.write_mask), front,
            read_stencil_face(table.table(key.back), front)};
}

/// Empty if none of the three keys is given.
std::optional<BlendEquation> read_blend_equation(Table& table, const ChoiceKey<BlendFactor>& source,
                                                 const ChoiceKey<BlendFactor>& destination,
                                                 const ChoiceKey<BlendOp>& op, const BlendEquation& usual) {
    if (!table.has(source) && !table.has(destination) && !table.has(op)) return {};
    return BlendEquation{table.get(source, usual.source), table.get(destination, usual.destination),
                         table.get(op, usual.op)};
}

unsigned read_color_mask(Table& table) {
    const std::string letters = table.get(kRenderStateKeys.color_mask);
    unsigned mask = 0;
    for (const char letter : letters == "0" ? "" : lowercase(letters)) {
        const size_t channel = std::string_view("rgba").find(letter);
        if (channel == std::string_view::npos)
            table.refuse(kRenderStateKeys.color_mask, "must be some of the letters RGBA, or \"0\" for none");
        mask |= 1U << channel;
    }
    return mask;
}

}  // namespace

RenderState read_render_state(Table& table, RenderState state) {
    const auto& key = kRenderStateKeys;
    state.depth_test = table.given(key.depth_test).value_or(state.depth_test);
    if (table.has(key.writes_depth)) state.depth_write = table.get(key.writes_depth);
    if (const std::optional<Vec2f> offset = table.given(key.depth_offset))
        state.depth_offset = {offset->x, offset->y};
    if (table.has(key.stencil)) state.stencil = read_stencil(table.table(key.stencil));
    if (table.has(key.color_mask)) state.color_mask = read_color_mask(table);
    state.alpha_to_coverage = table.given(key.alpha_to_coverage).value_or(state.alpha_to_coverage);

    const Blend usual = state.blend.value_or(Blend{});
    const auto color =
        read_blend_equation(table, key.source_blend, key.destination_blend, key.blend_op, usual.color);
    const auto alpha =
        read_blend_equation(table, key.source_alpha_blend, key.destination_alpha_blend, key.alpha_blend_op,
                            usual.alpha.value_or(color.value_or(usual.color)));
    if (color || alpha) state.blend = {color.value_or(usual.color), alpha ? alpha : usual.alpha};
    return state;
}

}  // namespace tehon
