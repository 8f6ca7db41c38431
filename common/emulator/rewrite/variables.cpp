// Decides where each of the kernel's variables lives.
//
// The idea. Shared variables get offsets in the group's memory. A local whose address is never
// taken becomes a register. In an inspected kernel the other locals get offsets in the thread's
// private memory, where the analyser can see them.
//
// The invariant. A gap follows each variable, so a pointer just past one is in no other.
//
// An example. `__shared__ float a[8], b[8];` puts `a` at byte 0 and `b` at byte 128. Both start in
// bank 0, and `a[8]` is an overrun of `a` and not a use of `b`.

#include <fmt/core.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "emulator/rewrite/stages.hpp"
#include "emulator/rewrite/tracing.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

// Shared variables start at bank 0. Gaps keep a pointer just past one variable out of the next.
constexpr std::size_t kSharedAlignment = 128;
constexpr std::size_t kGapBytes = 32;

llvm::Value* address_of(KernelEditor& editor, inspect::VariableId id, llvm::Type* pointer_type) {
  editor.builder.SetInsertPoint(llvm::cast<llvm::Instruction>(editor.group())->getNextNode());
  llvm::Value* address =
      call(editor.builder, kAddressCall, editor.builder.getPtrTy(), {editor.builder.getInt32(id)});
  return editor.builder.CreateAddrSpaceCast(address, pointer_type);
}

void place_shared(KernelEditor& editor, llvm::GlobalVariable& global, inspect::VariableId id) {
  inspect::Variable& variable = editor.variable(id);
  if (variable.is_dynamic) {
    editor.unit.signature.needs_dynamic_shared = true;
  } else {
    std::size_t& used = editor.unit.program.static_shared_bytes;
    variable.bytes = editor.layout.getTypeAllocSize(global.getValueType());
    variable.offset =
        std::exchange(used, round_up(used + variable.bytes + kGapBytes, kSharedAlignment));
    editor.unit.signature.static_shared_bytes += variable.bytes;
  }
  global.replaceAllUsesWith(address_of(editor, id, global.getType()));
  global.eraseFromParent();
}

/// A global of GLSL belongs to one invocation.
void make_local(KernelEditor& editor, llvm::GlobalVariable& global) {
  editor.builder.SetInsertPoint(&editor.unit.entry->getEntryBlock().front());
  llvm::AllocaInst* local = editor.builder.CreateAlloca(global.getValueType(), kPrivateSpace);
  local->setAlignment(global.getAlign().valueOrOne());
  local->setMetadata(kVariableTag, global.getMetadata(kVariableTag));
  global.replaceAllUsesWith(local);
  global.eraseFromParent();
}

/// Where a local comes into being: at each start of its lifetime or, failing those, once.
std::vector<llvm::Instruction*> births_of(KernelEditor& editor, llvm::AllocaInst& local) {
  std::vector<llvm::Instruction*> births;
  for (llvm::User* user : llvm::make_early_inc_range(local.users())) {
    auto* marker = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (marker != nullptr && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      births.push_back(marker);
  }
  if (births.empty())
    births.push_back(llvm::cast<llvm::Instruction>(editor.group())->comesBefore(&local)
                         ? &local
                         : llvm::cast<llvm::Instruction>(editor.group()));
  return births;
}

inspect::SiteId add_declaration(KernelEditor& editor, const llvm::AllocaInst& local,
                                inspect::VariableId id) {
  const inspect::SiteId site = editor.add_site(inspect::Site::Kind::declaration, local);
  editor.site(site).variable = id;
  editor.site(site).place = editor.variable(id).place;
  return site;
}

/// Starts a register variable at zero, marked as unset.
void start_unset(KernelEditor& editor, llvm::AllocaInst& local) {
  const std::optional<std::uint32_t> id = Unit::number_in(local.getMetadata(kVariableTag));
  if (!id) return;
  const inspect::SiteId site = add_declaration(editor, local, *id);
  llvm::Type* type = local.getAllocatedType();
  for (llvm::Instruction* birth : births_of(editor, local)) {
    editor.builder.SetInsertPoint(birth->getNextNode());
    auto* unset = llvm::cast<llvm::Instruction>(
        editor.builder.CreateFreeze(llvm::Constant::getNullValue(type)));
    unset->setMetadata(kUnsetTag, editor.unit.tag(site));
    editor.builder.CreateStore(unset, &local);
  }
}

void move_to_private_memory(KernelEditor& editor, llvm::AllocaInst& local, std::size_t bytes) {
  // A function that is inlined twice has each of its variables twice.
  const std::optional<std::uint32_t> declared = Unit::number_in(local.getMetadata(kVariableTag));
  inspect::Variable variable =
      declared ? editor.variable(*declared)
               : inspect::Variable{.name = "a temporary", .space = Space::thread_private};
  std::size_t& used = editor.unit.program.private_bytes;
  variable.bytes = bytes;
  variable.offset = round_up(used, std::max<std::size_t>(local.getAlign().value(), 16));
  used = variable.offset + bytes + kGapBytes;
  const inspect::VariableId id = editor.unit.add_variable(variable);

  const inspect::SiteId site = add_declaration(editor, local, id);
  for (llvm::Instruction* birth : births_of(editor, local)) {
    editor.builder.SetInsertPoint(birth->getNextNode());
    editor.hook("declare", editor.builder.getVoidTy(), {editor.builder.getInt32(site)});
  }
  local.replaceAllUsesWith(address_of(editor, id, local.getType()));
  local.eraseFromParent();
}

/// Promotes whatever it can, until that frees no more: a reference keeps its target in memory only
/// while it is in memory itself. Returns the locals that remain.
std::vector<llvm::AllocaInst*> promote_locals(KernelEditor& editor) {
  llvm::DominatorTree dominators(*editor.unit.entry);
  for (;;) {
    std::vector<llvm::AllocaInst*> simple;
    std::vector<llvm::AllocaInst*> others;
    for (llvm::Instruction& instruction : editor.unit.entry->getEntryBlock()) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local != nullptr) (llvm::isAllocaPromotable(local) ? simple : others).push_back(local);
    }
    if (simple.empty()) return others;
    for (llvm::AllocaInst* local : simple) {
      note_promotion(editor, *local);
      if (!local->getAllocatedType()->isAggregateType()) start_unset(editor, *local);
    }
    llvm::PromoteMemToReg(simple, dominators);
  }
}

}  // namespace

void place_globals(KernelEditor& editor) {
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(editor.unit.module->globals())) {
    const std::optional<std::uint32_t> id = Unit::number_in(global.getMetadata(kVariableTag));
    if (global.getAddressSpace() == kPrivateSpace) {
      make_local(editor, global);
    } else if (id && global.getAddressSpace() == kSharedSpace) {
      place_shared(editor, global, *id);
    } else if (global.isDeclaration()) {
      refuse(editor.unit.signature.place, fmt::format("`{}`, which is defined in another file",
                                                      unmangled(global.getName().str())));
    } else if (id && !global.isConstant() &&
               editor.unit.outside_variables.contains(global.getName().str())) {
      editor.variable(*id).bytes = editor.layout.getTypeAllocSize(global.getValueType());
      global.setInitializer(nullptr);
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
      global.setDSOLocal(false);
      global.setSection("");
    } else if (id && editor.inspecting) {
      // So that the JIT can tell the analyser where it is.
      global.setName(fmt::format("lockstep.global.{}", *id));
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
      global.setExternallyInitialized(false);
      editor.variable(*id).bytes = editor.layout.getTypeAllocSize(global.getValueType());
    }
  }
}

void place_locals(KernelEditor& editor) {
  std::size_t total = 0;
  for (llvm::AllocaInst* local : promote_locals(editor)) {
    const std::size_t bytes =
        local->getAllocationSize(editor.layout).value_or(llvm::TypeSize::getFixed(0));
    total += bytes;
    if (total > kEmulatedCard.private_bytes) {
      refuse(editor.unit.signature.place,
             fmt::format("more than {} of local variables", in_bytes(kEmulatedCard.private_bytes)),
             "A GPU has no room for them either. Keep large arrays in a buffer.");
    }
    if (editor.inspecting) move_to_private_memory(editor, *local, bytes);
  }
  editor.unit.program.private_bytes = round_up(editor.unit.program.private_bytes, kFrameAlignment);
  for (llvm::Instruction* instruction : editor.instructions()) {
    if (instruction->isLifetimeStartOrEnd()) instruction->eraseFromParent();
  }
}

}  // namespace lockstep::emulator
