#include "jit/front_end/matrix_products.h"

#include <map>
#include <set>

#include "base/error.h"
#include "jit/compiler/spirv.h"

namespace tehon {

void check_matrix_products(std::span<const uint32_t> words) {
    std::map<Id, std::string> names;
    std::set<Id> marked;
    for (const Instruction& instruction : split_instructions(words)) {
        if (instruction.op == spv::OpString) names[instruction.result] = instruction.text(0);
        if (instruction.op == spv::OpName) names[instruction[0]] = instruction.text(1);
        if (instruction.op == spv::OpFunctionCall && names[instruction[0]].starts_with("tehon_factor("))
            marked.insert(instruction.result);
        // glslang swaps the operands, since its matrices are HLSL's transposed.
        if (instruction.op == spv::OpMatrixTimesMatrix && !marked.contains(instruction[1])) {
            fail(
                "{}:{}: * between two matrices is not supported; use mul for their product, or multiply row "
                "by row",
                names[instruction.file], instruction.line);
        }
    }
}

}  // namespace tehon
