#include "load/scene_file/scene_reader.h"

namespace tehon {
namespace {

Stencil::Face read_stencil_face(Table& table, const Stencil::Face& usual) {
    return {table.choice<Compare>("comp", usual.test), table.choice<StencilOp>("pass", usual.pass),
            table.choice<StencilOp>("fail", usual.fail), table.choice<StencilOp>("zfail", usual.depth_fail)};
}

Stencil read_stencil(Table& table) {
    const Stencil::Face front = read_stencil_face(table, {});
    return {table.integer("ref", 0, 0, 255), table.integer("read_mask", 255, 0, 255),
            table.integer("write_mask", 255, 0, 255), front, read_stencil_face(table.table("back"), front)};
}

/// Empty if none of the three keys is given.
std::optional<BlendEquation> read_blend_equation(Table& table, const char* source, const char* destination,
                                                 const char* op, const BlendEquation& usual) {
    if (!table.has(source) && !table.has(destination) && !table.has(op)) return {};
    return BlendEquation{table.choice<BlendFactor>(source, usual.source),
                         table.choice<BlendFactor>(destination, usual.destination),
                         table.has(op) ? table.choice<BlendOp>(op, {}) : usual.op};
}

unsigned read_color_mask(Table& table) {
    const std::string letters = table.text("color_mask", {});
    unsigned mask = 0;
    for (const char letter : letters == "0" ? "" : lowercase(letters)) {
        const size_t channel = std::string_view("rgba").find(letter);
        if (channel == std::string_view::npos)
            table.refuse("color_mask", "must be some of the letters RGBA, or \"0\" for none");
        mask |= 1U << channel;
    }
    return mask;
}

}  // namespace

RenderState read_render_state(Table& table, RenderState state) {
    if (table.has("depth_test")) state.depth_test = table.choice<Compare>("depth_test", {});
    if (table.has("writes_depth")) state.depth_write = table.boolean("writes_depth", false);
    if (table.has("depth_offset")) {
        const Vec2f offset = table.pair("depth_offset", {});
        state.depth_offset = {offset.x, offset.y};
    }
    if (table.has("stencil")) state.stencil = read_stencil(table.table("stencil"));
    if (table.has("color_mask")) state.color_mask = read_color_mask(table);
    if (table.has("alpha_to_coverage")) state.alpha_to_coverage = table.boolean("alpha_to_coverage", false);

    const Blend usual = state.blend.value_or(Blend{});
    const auto color =
        read_blend_equation(table, "source_blend", "destination_blend", "blend_op", usual.color);
    const auto alpha =
        read_blend_equation(table, "source_alpha_blend", "destination_alpha_blend", "alpha_blend_op",
                            usual.alpha.value_or(color.value_or(usual.color)));
    if (color || alpha) state.blend = {color.value_or(usual.color), alpha ? alpha : usual.alpha};
    return state;
}

}  // namespace tehon
