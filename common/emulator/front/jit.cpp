#include "emulator/front/jit.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include "emulator/runtime/hooks.hpp"
#include "support/errors.hpp"

namespace lockstep::emulator {
namespace {

// Up to this many instructions, better code pays for the time that it takes to make.
constexpr unsigned kSmallKernel = 600;

template <class T>
T checked(llvm::Expected<T> result) {
  if (!result)
    throw MachineError("the emulator's compiler failed: " + llvm::toString(result.takeError()));
  return std::move(*result);
}

const llvm::orc::JITTargetMachineBuilder& host_description() {
  static const llvm::orc::JITTargetMachineBuilder description = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    return checked(llvm::orc::JITTargetMachineBuilder::detectHost());
  }();
  return description;
}

}  // namespace

llvm::TargetMachine& host_machine() {
  static const std::unique_ptr<llvm::TargetMachine> machine =
      checked(llvm::orc::JITTargetMachineBuilder(host_description()).createTargetMachine());
  return *machine;
}

llvm::TargetMachine& gpu_machine() {
  static const std::unique_ptr<llvm::TargetMachine> machine = [] {
    constexpr const char* kTriple = "nvptx64-nvidia-cuda";
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    std::string problem;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(kTriple, problem);
    return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
        kTriple, "sm_" + std::to_string(kEmulatedCard.capability), "", {}, std::nullopt));
  }();
  return *machine;
}

Program link(Unit unit, const CompileOptions& options) {
  const bool is_large = unit.module->getInstructionCount() > kSmallKernel;
  llvm::orc::JITTargetMachineBuilder machine = host_description();
  machine.setCodeGenOptLevel(options.is_watched() && is_large ? llvm::CodeGenOptLevel::None
                                                              : llvm::CodeGenOptLevel::Less);
  const std::shared_ptr<llvm::orc::LLJIT> jit =
      checked(llvm::orc::LLJITBuilder()
                  .setJITTargetMachineBuilder(std::move(machine))
                  .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                  .create());

  llvm::orc::SymbolMap symbols;
  for (const auto& [name, address] : hooks()) {
    symbols[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address),
                                           llvm::JITSymbolFlags::Exported};
  }
  for (const auto& [name, address] : unit.outside_variables) {
    const llvm::GlobalVariable* global = unit.module->getNamedGlobal(name);
    if (global == nullptr || !global->isDeclaration()) continue;
    symbols[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(address),
                                           llvm::JITSymbolFlags::Exported};
  }
  llvm::orc::JITDylib& library = jit->getMainJITDylib();
  llvm::cantFail(library.define(llvm::orc::absoluteSymbols(std::move(symbols))));

  std::map<inspect::VariableId, std::string> own_variables;
  for (const llvm::GlobalVariable& global : unit.module->globals()) {
    const auto id = Unit::number_in(global.getMetadata(kVariableTag));
    if (id && global.hasExternalLinkage()) own_variables[*id] = global.getName();
  }
  const std::string entry = unit.entry->getName().str();
  llvm::cantFail(jit->addIRModule({std::move(unit.module), std::move(unit.context)}));

  Program program = std::move(unit.program);
  program.entry = checked(jit->lookup(entry)).toPtr<void(ThreadState*)>();
  for (const auto& [id, name] : own_variables)
    program.own_variables[id] = checked(jit->lookup(name)).toPtr<std::byte*>();
  program.jit = jit;
  return program;
}

}  // namespace lockstep::emulator
