#include <fmt/core.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "emulator/rewrite/stages.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

// What CUDA allows one thread.
constexpr std::size_t kMaxPrivateBytes = std::size_t{512} << 10;
// Shared variables start at bank 0. Gaps keep a pointer just past one variable out of the next.
constexpr std::size_t kSharedAlignment = 128;
constexpr std::size_t kGapBytes = 32;

llvm::Value* address_of(Workshop& shop, inspect::VariableId id, llvm::Type* pointer_type) {
  shop.builder.SetInsertPoint(llvm::cast<llvm::Instruction>(shop.group())->getNextNode());
  llvm::Value* address =
      call(shop.builder, kAddressCall, shop.builder.getPtrTy(), {shop.builder.getInt32(id)});
  return shop.builder.CreateAddrSpaceCast(address, pointer_type);
}

void place_shared(Workshop& shop, llvm::GlobalVariable& global, inspect::VariableId id) {
  inspect::Variable& variable = shop.variable(id);
  if (variable.is_dynamic) {
    shop.unit.signature.needs_dynamic_shared = true;
  } else {
    std::size_t& used = shop.unit.program.static_shared_bytes;
    variable.bytes = shop.layout.getTypeAllocSize(global.getValueType());
    variable.offset =
        std::exchange(used, round_up(used + variable.bytes + kGapBytes, kSharedAlignment));
    shop.unit.signature.static_shared_bytes += variable.bytes;
  }
  global.replaceAllUsesWith(address_of(shop, id, global.getType()));
  global.eraseFromParent();
}

/// A global of GLSL belongs to one invocation.
void make_local(Workshop& shop, llvm::GlobalVariable& global) {
  shop.builder.SetInsertPoint(&shop.unit.entry->getEntryBlock().front());
  llvm::AllocaInst* local = shop.builder.CreateAlloca(global.getValueType(), kPrivateSpace);
  local->setAlignment(global.getAlign().valueOrOne());
  local->setMetadata(kVariableTag, global.getMetadata(kVariableTag));
  global.replaceAllUsesWith(local);
  global.eraseFromParent();
}

/// Where a local comes into being: at each start of its lifetime or, failing those, once.
std::vector<llvm::Instruction*> births_of(Workshop& shop, llvm::AllocaInst& local) {
  std::vector<llvm::Instruction*> births;
  for (llvm::User* user : llvm::make_early_inc_range(local.users())) {
    auto* marker = llvm::dyn_cast<llvm::IntrinsicInst>(user);
    if (marker != nullptr && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
      births.push_back(marker);
  }
  if (births.empty())
    births.push_back(llvm::cast<llvm::Instruction>(shop.group())->comesBefore(&local)
                         ? &local
                         : llvm::cast<llvm::Instruction>(shop.group()));
  return births;
}

inspect::SiteId add_declaration(Workshop& shop, const llvm::AllocaInst& local,
                                inspect::VariableId id) {
  const inspect::SiteId site = shop.add_site(inspect::Site::Kind::declaration, local);
  shop.site(site).variable = id;
  shop.site(site).place = shop.variable(id).place;
  return site;
}

/// Starts a register variable at zero, marked as unset.
void start_unset(Workshop& shop, llvm::AllocaInst& local) {
  const std::optional<std::uint32_t> id = Unit::number_in(local.getMetadata(kVariableTag));
  if (!id) return;
  const inspect::SiteId site = add_declaration(shop, local, *id);
  llvm::Type* type = local.getAllocatedType();
  for (llvm::Instruction* birth : births_of(shop, local)) {
    shop.builder.SetInsertPoint(birth->getNextNode());
    auto* unset = llvm::cast<llvm::Instruction>(
        shop.builder.CreateFreeze(llvm::Constant::getNullValue(type)));
    unset->setMetadata(kUnsetTag, shop.unit.tag(site));
    shop.builder.CreateStore(unset, &local);
  }
}

void move_to_private_memory(Workshop& shop, llvm::AllocaInst& local, std::size_t bytes) {
  // A function that is inlined twice has each of its variables twice.
  const std::optional<std::uint32_t> declared = Unit::number_in(local.getMetadata(kVariableTag));
  inspect::Variable variable =
      declared ? shop.variable(*declared)
               : inspect::Variable{.name = "a temporary", .space = Space::thread_private};
  std::size_t& used = shop.unit.program.private_bytes;
  variable.bytes = bytes;
  variable.offset = round_up(used, std::max<std::size_t>(local.getAlign().value(), 16));
  used = variable.offset + bytes + kGapBytes;
  const inspect::VariableId id = shop.unit.add_variable(variable);

  const inspect::SiteId site = add_declaration(shop, local, id);
  for (llvm::Instruction* birth : births_of(shop, local)) {
    shop.builder.SetInsertPoint(birth->getNextNode());
    shop.hook("declare", shop.builder.getVoidTy(), {shop.builder.getInt32(site)});
  }
  local.replaceAllUsesWith(address_of(shop, id, local.getType()));
  local.eraseFromParent();
}

/// Promotes whatever it can, until that frees no more: a reference keeps its target in memory only
/// while it is in memory itself. Returns the locals that remain.
std::vector<llvm::AllocaInst*> promote_locals(Workshop& shop) {
  llvm::DominatorTree dominators(*shop.unit.entry);
  for (;;) {
    std::vector<llvm::AllocaInst*> simple;
    std::vector<llvm::AllocaInst*> others;
    for (llvm::Instruction& instruction : shop.unit.entry->getEntryBlock()) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local != nullptr) (llvm::isAllocaPromotable(local) ? simple : others).push_back(local);
    }
    if (simple.empty()) return others;
    for (llvm::AllocaInst* local : simple) {
      if (!local->getAllocatedType()->isAggregateType()) start_unset(shop, *local);
    }
    llvm::PromoteMemToReg(simple, dominators);
  }
}

}  // namespace

void place_globals(Workshop& shop) {
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(shop.unit.module->globals())) {
    const std::optional<std::uint32_t> id = Unit::number_in(global.getMetadata(kVariableTag));
    if (global.getAddressSpace() == kPrivateSpace) {
      make_local(shop, global);
    } else if (id && global.getAddressSpace() == kSharedSpace) {
      place_shared(shop, global, *id);
    } else if (global.isDeclaration()) {
      refuse(shop.unit.signature.place, fmt::format("`{}`, which is defined in another file",
                                                    unmangled(global.getName().str())));
    } else if (id && !global.isConstant() &&
               shop.unit.outside_variables.contains(global.getName().str())) {
      shop.variable(*id).bytes = shop.layout.getTypeAllocSize(global.getValueType());
      global.setInitializer(nullptr);
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
      global.setDSOLocal(false);
      global.setSection("");
    } else if (id && shop.inspecting) {
      // So that the JIT can tell the analyser where it is.
      global.setName(fmt::format("lockstep.global.{}", *id));
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
      global.setExternallyInitialized(false);
      shop.variable(*id).bytes = shop.layout.getTypeAllocSize(global.getValueType());
    }
  }
}

void place_locals(Workshop& shop) {
  std::size_t total = 0;
  for (llvm::AllocaInst* local : promote_locals(shop)) {
    const std::size_t bytes =
        local->getAllocationSize(shop.layout).value_or(llvm::TypeSize::getFixed(0));
    total += bytes;
    if (total > kMaxPrivateBytes) {
      refuse(shop.unit.signature.place,
             fmt::format("more than {} of local variables", in_bytes(kMaxPrivateBytes)),
             "A GPU has no room for them either. Keep large arrays in a buffer.");
    }
    if (shop.inspecting) move_to_private_memory(shop, *local, bytes);
  }
  shop.unit.program.private_bytes = round_up(shop.unit.program.private_bytes, kFrameAlignment);
  for (llvm::Instruction* instruction : shop.instructions()) {
    if (instruction->isLifetimeStartOrEnd()) instruction->eraseFromParent();
  }
}

}  // namespace lockstep::emulator
