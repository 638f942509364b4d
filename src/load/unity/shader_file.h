// What matters in a ShaderLab file: its properties, and what uRaymarching generated in it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "load/scene_file/table.h"

namespace tehon {

struct ShaderProperty {
    std::vector<double> numbers;
    std::string texture;  ///< The name of a stock one, for a 2D property.
    std::string keyword;  ///< Defined when a [Toggle] is on.
    bool is_texture = false;
    bool is_srgb = false;  ///< A colour, or a [Gamma] float.
};

struct ShaderFile {
    /// The user's blocks, on the lines where they stand.
    std::string code;
    std::map<std::string, ShaderProperty> properties;
    std::map<std::string, std::string> defines;
    /// The words after the first Cull, Blend, ZWrite and Fallback, by the keyword in lower case.
    std::map<std::string, std::vector<std::string>> states;
    bool has_distance = false;
    bool has_shadow_caster = false;
    bool has_forward_base = false, has_forward_add = false, has_deferred = false;
    bool is_urp = false;
    bool is_2016 = false;
};

ShaderFile parse_shader_file(const std::string& text, const std::string& name);

/// A generator template with the choices in `choices`: a switch for each @if, a word for each variable,
/// and a file for each @block that is to be replaced. Lines keep their numbers.
std::string expand_template(const std::string& text, const std::string& name, Table& choices);

}  // namespace tehon
