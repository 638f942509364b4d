#include "state_keys.hpp"

#include <algorithm>

namespace gpu {
namespace {

using Names = Table::Choices<GLenum>;

const Names comparisons{{"Never", GL_NEVER},   {"Less", GL_LESS},       {"Equal", GL_EQUAL},
                        {"LEqual", GL_LEQUAL}, {"Greater", GL_GREATER}, {"NotEqual", GL_NOTEQUAL},
                        {"GEqual", GL_GEQUAL}, {"Always", GL_ALWAYS}};

const Names stencil_operations{{"Keep", GL_KEEP},          {"Zero", GL_ZERO},         {"Replace", GL_REPLACE},
                               {"IncrSat", GL_INCR},       {"DecrSat", GL_DECR},      {"Invert", GL_INVERT},
                               {"IncrWrap", GL_INCR_WRAP}, {"DecrWrap", GL_DECR_WRAP}};

const Names blend_factors{{"Zero", GL_ZERO},
                          {"One", GL_ONE},
                          {"DstColor", GL_DST_COLOR},
                          {"SrcColor", GL_SRC_COLOR},
                          {"OneMinusDstColor", GL_ONE_MINUS_DST_COLOR},
                          {"SrcAlpha", GL_SRC_ALPHA},
                          {"OneMinusSrcColor", GL_ONE_MINUS_SRC_COLOR},
                          {"DstAlpha", GL_DST_ALPHA},
                          {"OneMinusDstAlpha", GL_ONE_MINUS_DST_ALPHA},
                          {"SrcAlphaSaturate", GL_SRC_ALPHA_SATURATE},
                          {"OneMinusSrcAlpha", GL_ONE_MINUS_SRC_ALPHA}};

const Names blend_operations{{"Add", GL_FUNC_ADD},
                             {"Sub", GL_FUNC_SUBTRACT},
                             {"RevSub", GL_FUNC_REVERSE_SUBTRACT},
                             {"Min", GL_MIN},
                             {"Max", GL_MAX}};

GLenum read_name(Table& table, std::string_view key, Names names, GLenum fallback) {
    return table.has(key) ? table.choice(key, names) : fallback;
}

int read_byte(Table& table, std::string_view key, int fallback) {
    const int value = table.get(key, fallback);
    if (value < 0 || value > 255) table.fail(key, "must be from 0 to 255");
    return value;
}

StencilFace read_face(Table& table, const StencilFace& fallback) {
    return {.compare = read_name(table, "comp", comparisons, fallback.compare),
            .pass = read_name(table, "pass", stencil_operations, fallback.pass),
            .fail = read_name(table, "fail", stencil_operations, fallback.fail),
            .depth_fail = read_name(table, "zfail", stencil_operations, fallback.depth_fail)};
}

Stencil read_stencil(Table& table, Stencil stencil) {
    stencil.reference = read_byte(table, "ref", stencil.reference);
    stencil.read_mask = read_byte(table, "read_mask", stencil.read_mask);
    stencil.write_mask = read_byte(table, "write_mask", stencil.write_mask);
    stencil.front = read_face(table, stencil.front);
    const StencilFace back = stencil.back.value_or(stencil.front);
    if (table.has("back"))
        stencil.back = table.within("back", [&](Table& inner) { return read_face(inner, back); });
    return stencil;
}

std::array<bool, 4> read_color_mask(Table& table) {
    const auto letters = table.get<std::string>("color_mask");
    if (letters != "0" && (letters.empty() || letters.find_first_not_of("RGBA") != std::string::npos))
        table.fail("color_mask", "expected some of the letters RGBA, or \"0\"");
    const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
    return {has('R'), has('G'), has('B'), has('A')};
}

/// Nothing, if the table has none of the three keys.
std::optional<Equation> read_equation(Table& table, const std::array<const char*, 3>& keys,
                                      const Equation& fallback) {
    if (std::ranges::none_of(keys, [&](const char* key) { return table.has(key); })) return std::nullopt;
    return Equation{read_name(table, keys[0], blend_factors, fallback.source),
                    read_name(table, keys[1], blend_factors, fallback.destination),
                    read_name(table, keys[2], blend_operations, fallback.operation)};
}

std::optional<Blend> read_blend(Table& table, const std::optional<Blend>& fallback) {
    Blend blend = fallback.value_or(Blend{});
    const auto color = read_equation(table, {"source_blend", "destination_blend", "blend_op"}, blend.color);
    if (color) blend.color = *color;
    const auto alpha =
        read_equation(table, {"source_alpha_blend", "destination_alpha_blend", "alpha_blend_op"},
                      blend.alpha.value_or(blend.color));
    if (alpha) blend.alpha = alpha;
    return color || alpha ? blend : fallback;
}

}  // namespace

RenderState read_state(Table& table, RenderState state) {
    const bool was_blended = state.blend.has_value();
    state.blend = read_blend(table, state.blend);
    if (state.blend && !was_blended) state.writes_depth = false;
    state.writes_depth = table.get("writes_depth", state.writes_depth);
    state.depth_test = read_name(table, "depth_test", comparisons, state.depth_test);
    state.depth_offset = table.get("depth_offset", state.depth_offset);
    const Stencil stencil = state.stencil.value_or(Stencil{});
    if (table.has("stencil"))
        state.stencil = table.within("stencil", [&](Table& inner) { return read_stencil(inner, stencil); });
    if (table.has("color_mask")) state.color_mask = read_color_mask(table);
    state.alpha_to_coverage = table.get("alpha_to_coverage", state.alpha_to_coverage);
    return state;
}

}  // namespace gpu
