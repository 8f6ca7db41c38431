// Makes each load and store as narrow as the source meant it.
//
// A compiler may move more than the source names, and the inspector would then blame the learner.
// clang turns `v[i].x = a` into a load of the whole vector, a change and a store. Two threads that
// set `x` and `y` of one vector would seem to race, and to read lanes that are unset. After this
// stage each stores its own four bytes.

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

/// Loads an aggregate member by member or, given `value`, stores it so.
llvm::Value* move_members(const Unit& unit, llvm::IRBuilder<>& builder, llvm::Type* type,
                          llvm::Value* address, llvm::Align alignment, llvm::Value* value) {
  if (!type->isAggregateType()) {
    llvm::Instruction* access = nullptr;
    if (value == nullptr) {
      access = builder.CreateAlignedLoad(type, address, alignment);
    } else {
      access = builder.CreateAlignedStore(value, address, alignment);
    }
    access->setMetadata(kCopyTag, unit.tag(0));
    return access;
  }
  const llvm::DataLayout& layout = unit.module->getDataLayout();
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  llvm::Value* loaded = llvm::Constant::getNullValue(type);
  for (unsigned i = 0;
       i < (record != nullptr ? record->getNumElements() : type->getArrayNumElements()); ++i) {
    llvm::Type* member =
        record != nullptr ? record->getElementType(i) : type->getArrayElementType();
    const std::uint64_t offset = record != nullptr
                                     ? layout.getStructLayout(record)->getElementOffset(i)
                                     : i * layout.getTypeAllocSize(member);
    llvm::Value* moved = move_members(
        unit, builder, member, builder.CreateConstGEP1_64(builder.getInt8Ty(), address, offset),
        llvm::commonAlignment(alignment, offset),
        value != nullptr ? builder.CreateExtractValue(value, i) : nullptr);
    if (value == nullptr) loaded = builder.CreateInsertValue(loaded, moved, i);
  }
  return loaded;
}

llvm::Value* element_address(llvm::IRBuilder<>& builder, llvm::LoadInst& load, llvm::Value* index) {
  return builder.CreateGEP(load.getType()->getScalarType(), load.getPointerOperand(), index);
}

/// OpenCL's `v[i].x = a` and `v[i].xy = b` come from clang as a load of the whole vector, a change
/// and a store. Only the changed lanes are really touched.
void narrow_update(llvm::LoadInst& load, llvm::Instruction& change) {
  auto* store = change.hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(change.user_back()) : nullptr;
  if (store == nullptr || store->getPointerOperand() != load.getPointerOperand() ||
      change.getOperand(0) != &load)
    return;
  llvm::IRBuilder<> builder(store);
  auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&change);
  if (llvm::isa<llvm::InsertElementInst>(change)) {
    builder.CreateStore(change.getOperand(1), element_address(builder, load, change.getOperand(2)));
  } else if (shuffle != nullptr && !shuffle->changesLength() &&
             !llvm::isa<llvm::UndefValue>(change.getOperand(1))) {
    const auto lanes = static_cast<int>(shuffle->getShuffleMask().size());
    for (int lane = 0; lane < lanes; ++lane) {
      const int from = shuffle->getMaskValue(lane) - lanes;
      if (from < 0) continue;
      builder.CreateStore(builder.CreateExtractElement(change.getOperand(1), from),
                          element_address(builder, load, builder.getInt32(lane)));
    }
  } else {
    return;
  }
  store->eraseFromParent();
  change.eraseFromParent();
}

void narrow_vector_load(llvm::LoadInst& load) {
  auto* local = llvm::dyn_cast<llvm::AllocaInst>(load.getPointerOperand());
  if (!load.hasOneUse() || (local != nullptr && llvm::isAllocaPromotable(local))) return;
  auto* user = llvm::cast<llvm::Instruction>(load.user_back());
  if (llvm::isa<llvm::ExtractElementInst>(user) &&
      llvm::isa<llvm::ConstantInt>(user->getOperand(1))) {
    llvm::IRBuilder<> builder(&load);
    user->replaceAllUsesWith(
        builder.CreateLoad(user->getType(), element_address(builder, load, user->getOperand(1))));
    user->eraseFromParent();
  } else {
    narrow_update(load, *user);
  }
  if (load.use_empty()) load.eraseFromParent();
}

}  // namespace

void split_accesses(Unit& unit) {
  std::vector<llvm::WeakVH> accesses;
  for (llvm::Instruction& instruction : llvm::instructions(*unit.entry)) {
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
      accesses.emplace_back(&instruction);
  }
  for (llvm::Value* handle : accesses) {
    auto* access = llvm::cast_or_null<llvm::Instruction>(handle);
    if (access == nullptr) continue;
    auto* load = llvm::dyn_cast<llvm::LoadInst>(access);
    llvm::Type* type = llvm::getLoadStoreType(access);
    if (load != nullptr && type->isVectorTy()) narrow_vector_load(*load);
    if (!type->isAggregateType()) continue;
    llvm::IRBuilder<> builder(access);
    llvm::Value* moved = move_members(unit, builder, type, llvm::getLoadStorePointerOperand(access),
                                      llvm::getLoadStoreAlignment(access),
                                      load != nullptr ? nullptr : access->getOperand(0));
    if (load != nullptr) load->replaceAllUsesWith(moved);
    access->eraseFromParent();
  }
}

}  // namespace lockstep::emulator
