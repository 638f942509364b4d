#include "fuzz/shader_maker.h"

#include <string_view>
#include <vector>

namespace tehon {
namespace {

using Forms = std::vector<std::string_view>;

// $f is a float, $v a float3, $i an int, $b a bool, $s a statement and $l one that may leave a loop.
// The first form of each holds no others.
const Forms kFloats = {"x",
                       "p.y",
                       "0.5",
                       "1e38",
                       "a[$i]",
                       "pairs[$i].size",
                       "($f + $f)",
                       "($f * $f)",
                       "($f / $f)",
                       "fmod($f, $f)",
                       "pow($f, $f)",
                       "sin($f)",
                       "atan2($f, $f)",
                       "($b ? $f : $f)",
                       "dot($v, $v)",
                       "($v)[$i]",
                       "float($i)",
                       "asfloat($i)",
                       "m[$i][$i]",
                       "early($f, x)",
                       "determinant(m)",
                       "smoothstep($f, $f, $f)",
                       "kept",
                       "tex2Dlod(_Tex, float4($v, $f)).g",
                       "_Table[$i]",
                       "modf($f, x)"};
const Forms kVectors = {"p",
                        "($v).zxy",
                        "float3($f, $f, $f)",
                        "cross($v, $v)",
                        "mul(m, $v)",
                        "($v * $f)",
                        "normalize($v)",
                        "m[$i]",
                        "refract($v, $v, $f)",
                        "($v > 0 ? $v : $v)",
                        "pairs[$i].place",
                        "frac($v)"};
const Forms kInts = {"n",
                     "int(p.z)",
                     "int($f)",
                     "($i + $i)",
                     "($i / $i)",
                     "($i % $i)",
                     "($i << $i)",
                     "($i >> $i)",
                     "($i ^ $i)",
                     "(-2147483647 - n)",
                     "int(uint($i) / uint($i))",
                     "asint($f)",
                     "abs($i)",
                     "int($b)",
                     "int(countbits(uint($i)))"};
const Forms kBools = {"(x > 0)", "($f < $f)", "($i == $i)", "($b && $b)", "($b || $b)",
                      "!$b",     "any($v)",   "isnan($f)",  "true",       "false"};
const Forms kStatements = {"x += 1;",
                           "x = $f;",
                           "p = $v;",
                           "p.zx = ($v).xy;",
                           "n = $i;",
                           "a[$i] = $f;",
                           "m[$i] = $v;",
                           "pairs[$i].place[$i] = $f;",
                           "kept = $f;",
                           "{ $s $s }",
                           "{ $s $s $s }",
                           "if ($b) $s",
                           "if ($b) { $s } else { $s }",
                           "if ($b) return $f;",
                           "for (int k = 0; k < 3; k++) { $l $l }",
                           "{ int k = 0; do { $l } while (++k < 3 && $b); }",
                           "{ int k = 0; while (k++ < 2) { $s $l } }",
                           "switch ($i) { case 0: $s case 1: $s break; case 7: break; default: $s }",
                           "pairs[$i] = pairs[$i];"};
const Forms kLoopStatements = {"x *= 2;",
                               "$s",
                               "if ($b) break;",
                               "if ($b) continue;",
                               "if ($b) { $s break; } else { $l }",
                               "break;",
                               "continue;",
                               "return $f;",
                               "switch ($i) { case 2: continue; default: $s }"};

std::string expand(std::string_view form, std::span<const uint8_t>& choices, int depth) {
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
        if (form[i] != '$') {
            text += form[i];
            continue;
        }
        const Forms& forms = *std::vector{&kFloats, &kVectors,    &kInts,
                                          &kBools,  &kStatements, &kLoopStatements}[std::string_view("fvibsl")
                                                                                        .find(form[++i])];
        const size_t choice = choices.empty() || depth > 7 ? 0 : choices[0] % forms.size();
        if (!choices.empty()) choices = choices.subspan(1);
        text += expand(forms[choice], choices, depth + 1);
    }
    return text;
}

}  // namespace

std::string make_shader(std::span<const uint8_t> choices) {
    return expand(R"(
struct Pair { float size; float3 place; };
sampler2D _Tex;
float _Table[3];
static float kept = 2;
float early(float y, inout float z) { if (y > 1) return z++; z -= y; return y; }
float DistanceFunction(float3 p) {
    float x = p.x, a[4] = {1, 2, 3, 4};
    int n = int(p.y * 3);
    float3x3 m = float3x3(p, p.yzx, float3(0, 0, 1));
    Pair pairs[2] = {{1, p}, {2, -p}};
    $s $s $s $s
    return $f + x;
})",
                  choices, 0);
}
}  // namespace tehon
