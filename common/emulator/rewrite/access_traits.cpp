#include "emulator/rewrite/access_traits.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <set>

namespace lockstep::emulator {

AccessTraits::AccessTraits(const KernelEditor& editor) : infinities_(meant_infinities(editor)) {
  const std::vector<llvm::Instruction*> instructions = editor.instructions();
  // In program order, so that each operand's form is known already.
  for (const llvm::Instruction* each : instructions) form_of(each);
  std::set<std::uint32_t> swapped_later;
  for (const llvm::Instruction* each : llvm::reverse(instructions)) {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicCmpXchgInst>(each)) continue;
    const std::uint32_t form = form_of(each->getOperand(llvm::isa<llvm::StoreInst>(each) ? 1 : 0));
    address_forms_[each] = form;
    if (llvm::isa<llvm::AtomicCmpXchgInst>(each)) swapped_later.insert(form);
    if (llvm::isa<llvm::LoadInst>(each) && swapped_later.contains(form)) guesses_.insert(each);
  }
}

std::uint32_t AccessTraits::form_of(const llvm::Value* value) {
  value = value->stripPointerCasts();
  if (const auto known = forms_.find(value); known != forms_.end()) return known->second;
  unsigned operation = 0;
  const void* type = value;
  std::vector<std::uint32_t> operands;
  if (const auto* each = llvm::dyn_cast<llvm::Instruction>(value);
      each != nullptr && !llvm::isa<llvm::PHINode>(each)) {
    operation = each->getOpcode();
    const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(each);
    type = step != nullptr ? step->getSourceElementType() : each->getType();
    for (const llvm::Value* operand : each->operands()) operands.push_back(form_of(operand));
  }
  const auto next = static_cast<std::uint32_t>(numbers_.size() + 1);
  return forms_[value] = numbers_.try_emplace({operation, type, operands}, next).first->second;
}

void AccessTraits::describe(llvm::Instruction& access, inspect::Site& site) const {
  site.address_form = address_forms_.lookup(&access);
  site.is_group_scoped = access.getMetadata(kGroupScopeTag) != nullptr;
  if (llvm::isa<llvm::LoadInst>(access)) {
    if (site.kind == inspect::Site::Kind::read) site.sight = sight_of(access);
    site.is_moved = access.getType()->isIntOrIntVectorTy() &&
                    llvm::all_of(access.users(), llvm::IsaPred<llvm::StoreInst>);
    return;
  }
  llvm::Value* value = access.getOperand(llvm::isa<llvm::StoreInst>(access) ? 0 : 1);
  site.may_mean_infinity = infinities_.contains(value);
  if (value->getType()->isFPOrFPVectorTy())
    site.float_bytes = static_cast<std::uint8_t>(value->getType()->getScalarSizeInBits() / 8);
  site.is_compare_swap = llvm::isa<llvm::AtomicCmpXchgInst>(access);
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
  const bool is_swap = update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Xchg;
  site.may_take_lock = (site.is_compare_swap || is_swap) && !site.loops.empty() &&
                       !access.use_empty() && llvm::isa<llvm::Constant>(value);
}

bool starts_bit_field_store(const llvm::LoadInst& load) {
  const llvm::Value* value = &load;
  for (const unsigned opcode : {llvm::Instruction::And, llvm::Instruction::Or}) {
    if (!value->hasOneUse() || llvm::Operator::getOpcode(value->user_back()) != opcode)
      return false;
    value = value->user_back();
  }
  const auto* store =
      value->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(value->user_back()) : nullptr;
  return store != nullptr && store->getPointerOperand() == load.getPointerOperand();
}

inspect::Sight sight_of(const llvm::Instruction& access) {
  if (const auto stated = Unit::number_in(access.getMetadata(kSightTag)))
    return static_cast<inspect::Sight>(*stated);
  const llvm::DILocation* where = access.getDebugLoc().get();
  const llvm::StringRef function =
      where != nullptr ? where->getScope()->getSubprogram()->getName() : "";
  const bool skips_cache =
      access.isVolatile() || function.starts_with("__ldcg") || function.starts_with("__ldcv");
  return skips_cache ? inspect::Sight::at_once : inspect::Sight::after_fence;
}

}  // namespace lockstep::emulator
