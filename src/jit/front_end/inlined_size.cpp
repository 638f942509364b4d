#include "jit/front_end/inlined_size.h"

#include <map>

#include "base/error.h"
#include "jit/compiler/spirv.h"

namespace tehon {

void check_inlined_size(std::span<const uint32_t> words) {
    constexpr size_t kMaxInstructions = 200'000;
    // glslang refuses recursion, but may put a function before those that it calls.
    struct Function {
        size_t size = 0;
        std::vector<Id> calls;
    };
    std::map<Id, Function> functions;
    Id current = 0;
    for (const Instruction& instruction : split_instructions(words)) {
        if (instruction.op == spv::OpFunction) current = instruction.result;
        if (current == 0 || instruction.op == spv::OpLine) continue;
        ++functions[current].size;
        if (instruction.op == spv::OpFunctionCall) functions[current].calls.push_back(instruction[0]);
    }
    const auto inlined = [&](const auto& self, Function& function) -> size_t {
        for (const Id callee : std::exchange(function.calls, {}))
            function.size += self(self, functions[callee]);
        if (function.size > kMaxInstructions) {
            fail("with its calls inlined, the shader is past the limit of {} instructions", kMaxInstructions);
        }
        return function.size;
    };
    for (auto& [id, function] : functions) inlined(inlined, function);
}

}  // namespace tehon
