// SPIR-V to lane-wide LLVM IR to machine code.
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "base/error.h"
#include "base/module.h"
#include "jit/compiler/lowering.h"

namespace tehon {
namespace {

/// None of these reorders arithmetic: the IR carries no fast-math flag.
constexpr const char* kPasses =
    "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,early-cse<memssa>,"
    "loop-mssa(licm),instcombine<no-verify-fixpoint>,simplifycfg,adce)";

void check(LLVMErrorRef error) {
    if (error == nullptr) return;
    const std::unique_ptr<char, decltype(&LLVMDisposeErrorMessage)> message(LLVMGetErrorMessage(error),
                                                                            LLVMDisposeErrorMessage);
    fail_system("LLVM failed: {}", message.get());
}

/// For the instruction set that tehon was built for, so that packets pass to it in the same registers.
LLVMTargetMachineRef create_target_machine() {
    constexpr const char* kTriple = "x86_64-pc-linux-gnu";
    LLVMTargetRef target = nullptr;
    if (LLVMGetTargetFromTriple(kTriple, &target, nullptr) != 0) fail_system("LLVM has no x86-64 target");
    return LLVMCreateTargetMachine(target, kTriple, kLanes == 16 ? "x86-64-v4" : "x86-64-v3", "",
                                   LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
}

void optimize(LLVMModuleRef module) {
    if (LLVMVerifyModule(module, LLVMPrintMessageAction, nullptr) != 0)
        fail_system("the shader was lowered to invalid code");
    LLVMTargetMachineRef machine = create_target_machine();
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, kPasses, machine, options);
    LLVMDisposePassBuilderOptions(options);
    LLVMDisposeTargetMachine(machine);
    check(error);
}

class LlvmCompiler final : public Compiler {
public:
    LlvmCompiler() {
        LLVMInitializeNativeTarget();
        LLVMInitializeNativeAsmPrinter();
    }

    MachineCode compile(const CompileRequest& request) const override {
        LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
        LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
            builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(create_target_machine()));
        LLVMOrcLLJITRef jit = nullptr;
        check(LLVMOrcCreateLLJIT(&jit, builder));
        MachineCode code;
        code.owner = std::shared_ptr<void>(
            jit, [](LLVMOrcLLJITRef owned) { LLVMConsumeError(LLVMOrcDisposeLLJIT(owned)); });

        LLVMOrcThreadSafeContextRef context = LLVMOrcCreateNewThreadSafeContext();
        LLVMModuleRef module =
            LLVMModuleCreateWithNameInContext("shader", LLVMOrcThreadSafeContextGetContext(context));
        std::unique_ptr<LLVMOrcOpaqueThreadSafeModule, decltype(&LLVMOrcDisposeThreadSafeModule)> owned(
            LLVMOrcCreateNewThreadSafeModule(module, context), LLVMOrcDisposeThreadSafeModule);
        LLVMOrcDisposeThreadSafeContext(context);
        LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(jit));
        lower_to_lanes(SpirvModule(request.spirv), request, module, code);
        optimize(module);

        check(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit), owned.release()));
        LLVMOrcExecutorAddress address = 0;
        check(LLVMOrcLLJITLookup(jit, &address, kEntryName));
        code.entry = std::bit_cast<MachineCode::Entry>(address);
        return code;
    }
};

}  // namespace
}  // namespace tehon

const void* tehon_module() {
    static const tehon::LlvmCompiler compiler;
    return static_cast<const tehon::Compiler*>(&compiler);
}
