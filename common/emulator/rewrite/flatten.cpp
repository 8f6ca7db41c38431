// Makes the kernel one function.
//
// The idea. With every call inlined, each access belongs to one chain of calls, most pointers can
// be traced to their variable before the run, and only one function has to become a coroutine.
//
// The invariant. Afterwards the only calls are of LLVM's intrinsics and of emulator/builtins.hpp.
// Anything else is refused by name, and never run wrongly.
//
// An example. A kernel that calls `swap(a, b)` and `swap(c, d)` gets two sets of sites. Each has
// the line inside `swap` as its place, and its own call as "called from here".

#include <fmt/core.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

constexpr std::size_t kMaxInstructions = 300'000;

void prepare_functions(Unit& unit) {
  for (const char* name : {"nvvm.annotations", "llvm.module.flags"}) {
    if (llvm::NamedMDNode* notes = unit.module->getNamedMetadata(name)) notes->eraseFromParent();
  }
  for (const char* name : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* list = unit.module->getNamedGlobal(name)) list->eraseFromParent();
  }
  for (llvm::GlobalObject& object : unit.module->global_objects()) {
    object.setComdat(nullptr);
    if (!object.isDeclaration() && &object != unit.entry)
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::Function& function : *unit.module) {
    for (const char* name : {"target-cpu", "target-features"}) function.removeFnAttr(name);
    for (llvm::Argument& argument : function.args()) {
      // `restrict` is a promise that a faulty kernel may break.
      if (!function.isIntrinsic()) argument.removeAttr(llvm::Attribute::NoAlias);
    }
  }
}

/// The user's variables must stay as they are written. Those of built-ins only get in the way.
void tidy_builtins(Unit& unit) {
  llvm::legacy::FunctionPassManager passes(unit.module.get());
  passes.add(llvm::createSROAPass());
  passes.doInitialization();
  for (llvm::Function& function : *unit.module) {
    if (function.isDeclaration() || function.getSubprogram() != nullptr || &function == unit.entry)
      continue;
    passes.run(function);
    for (llvm::BasicBlock& block : function)
      block.getTerminator()->setMetadata(kBuiltinTag, unit.tag(0));
  }
  passes.doFinalization();
}

/// Inlines the calls in the entry, and those that this brings in, outermost first.
void inline_calls(Unit& unit) {
  struct Pending {
    llvm::WeakTrackingVH call;
    std::vector<const llvm::Function*> ancestors;
  };
  std::vector<Pending> pending;
  for (llvm::Instruction& instruction : llvm::instructions(*unit.entry)) {
    if (llvm::isa<llvm::CallBase>(instruction)) pending.push_back({&instruction});
  }
  std::size_t size = unit.entry->getInstructionCount();
  while (!pending.empty()) {
    auto [handle, ancestors] = std::move(pending.back());
    pending.pop_back();
    auto* site = llvm::dyn_cast_or_null<llvm::CallBase>(handle);
    const llvm::Function* callee = site != nullptr ? site->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isDeclaration()) continue;

    const auto stop = [&](const std::string& what, const std::string& cure) {
      refuse(unit.places_of(*site).front(),
             fmt::format("{} `{}`", what, unmangled(callee->getName().str())), cure);
    };
    if (llvm::is_contained(ancestors, callee))
      stop("the tangled recursion in", "Use a loop, with an array as its stack if need be.");
    size += callee->getInstructionCount();
    if (size > kMaxInstructions)
      stop("a kernel that grows this large when it takes in", "Split it into several kernels.");
    llvm::InlineFunctionInfo inlined;
    if (!llvm::InlineFunction(*site, inlined).isSuccess()) stop("the call of", "");
    ancestors.push_back(callee);
    for (llvm::CallBase* inner : inlined.InlinedCallSites) pending.push_back({inner, ancestors});
  }
}

/// Replaces the few NVPTX intrinsics that clang and libclc produce.
bool translate_intrinsic(llvm::CallInst& site) {
  llvm::IRBuilder<> builder(&site);
  const llvm::Intrinsic::ID id = site.getIntrinsicID();
  if (id == llvm::Intrinsic::nvvm_barrier0) {
    call(builder, symbol_of(Builtin::barrier), builder.getInt32Ty(),
         {builder.getInt32(kLockstepOrdersShared | kLockstepOrdersGlobal), builder.getInt32(0)});
  } else if (id == llvm::Intrinsic::nvvm_atomic_load_inc_32 ||
             id == llvm::Intrinsic::nvvm_atomic_load_dec_32) {
    const auto operation = id == llvm::Intrinsic::nvvm_atomic_load_inc_32
                               ? llvm::AtomicRMWInst::UIncWrap
                               : llvm::AtomicRMWInst::UDecWrap;
    llvm::Instruction* update =
        builder.CreateAtomicRMW(operation, site.getArgOperand(0), site.getArgOperand(1),
                                llvm::Align(4), llvm::AtomicOrdering::SequentiallyConsistent);
    update->setMetadata(kGroupScopeTag, site.getMetadata(kGroupScopeTag));
    site.replaceAllUsesWith(update);
  } else if (id == llvm::Intrinsic::trap) {
    call(builder, symbol_of(Builtin::trap), builder.getVoidTy(),
         {llvm::ConstantPointerNull::get(builder.getPtrTy())});
  } else if (id != llvm::Intrinsic::assume &&
             id != llvm::Intrinsic::experimental_noalias_scope_decl) {
    return false;
  }
  site.eraseFromParent();
  return true;
}

void vet_call(const Unit& unit, llvm::CallInst& site) {
  const auto place = [&] { return unit.places_of(site).front(); };
  const llvm::Function* callee = site.getCalledFunction();
  if (callee == nullptr)
    refuse(place(), "a call of a function with the wrong arguments",
           "Make its declaration and its definition agree.");
  if (translate_intrinsic(site)) return;
  const llvm::StringRef name = callee->getName();
  const bool is_known = callee->isIntrinsic()
                            ? !callee->isTargetIntrinsic() && !name.starts_with("llvm.nvvm.")
                            : builtin_named(name) != nullptr || name.starts_with("lockstep.");
  if (!is_known) refuse(place(), fmt::format("a call of `{}`", unmangled(name.str())));
}

}  // namespace

void flatten(Unit& unit) {
  prepare_functions(unit);
  make_calls_direct(unit);
  unit.run_passes("globaldce");
  tidy_builtins(unit);
  remove_recursion(unit);
  inline_calls(unit);
  llvm::removeUnreachableBlocks(*unit.entry);
  translate_inline_ptx(unit);

  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*unit.entry))) {
    instruction.dropDbgRecords();
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local != nullptr && !local->isStaticAlloca())
      refuse(unit.places_of(instruction).front(), "an array of variable length");
    if (auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction)) vet_call(unit, *site);
  }
  for (llvm::Function& function : *unit.module) {
    if (&function != unit.entry && !function.isDeclaration()) function.deleteBody();
  }
  unit.run_passes("globaldce");

  // Each variable must be an operand in its own right, not part of a constant address.
  std::vector<llvm::Constant*> globals;
  for (llvm::GlobalVariable& global : unit.module->globals()) globals.push_back(&global);
  llvm::convertUsersOfConstantsToInstructions(globals, unit.entry);
}

}  // namespace lockstep::emulator
