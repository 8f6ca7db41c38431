#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

bool differs_between_lanes(llvm::Instruction& instruction) {
  if (const llvm::CallInst* id = as_call_of(&instruction, "__lockstep_id")) {
    const auto* which = llvm::dyn_cast<llvm::ConstantInt>(id->getArgOperand(0));
    return which == nullptr || which->getZExtValue() < kLockstepGroupId ||
           which->equalsInt(kLockstepLocalIndex);
  }
  return as_call_of(&instruction, "lockstep_access") != nullptr ||
         as_call_of(&instruction, "__lockstep_shuffle") != nullptr ||
         as_call_of(&instruction, "__lockstep_collective") != nullptr;
}

}  // namespace

void watch_branches(Workshop& shop) {
  // A branch on arguments and loop counters alone cannot split a warp, and need not be watched.
  llvm::SmallPtrSet<const llvm::Value*, 32> varying;
  std::vector<llvm::Instruction*> pending = shop.instructions();
  std::erase_if(pending, [](llvm::Instruction* each) { return !differs_between_lanes(*each); });
  while (!pending.empty()) {
    llvm::Instruction* instruction = pending.back();
    pending.pop_back();
    if (!varying.insert(instruction).second) continue;
    for (llvm::User* user : instruction->users())
      pending.push_back(llvm::cast<llvm::Instruction>(user));
  }

  llvm::IRBuilder<>& builder = shop.builder;
  for (llvm::Instruction* branch : shop.instructions()) {
    if (!branch->isTerminator() || !varying.contains(branch) ||
        branch->getMetadata(kBuiltinTag) != nullptr)
      continue;
    builder.SetInsertPoint(branch);
    llvm::Value* direction = builder.getInt32(0);
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(branch)) {
      llvm::DenseMap<llvm::BasicBlock*, unsigned> paths{{choice->getDefaultDest(), 0}};
      for (auto& option : choice->cases()) {
        const unsigned path =
            paths.try_emplace(option.getCaseSuccessor(), paths.size()).first->second;
        direction = builder.CreateSelect(
            builder.CreateICmpEQ(choice->getCondition(), option.getCaseValue()),
            builder.getInt32(path), direction);
      }
    } else {
      direction =
          builder.CreateZExt(builder.CreateNot(branch->getOperand(0)), builder.getInt32Ty());
    }
    const inspect::SiteId site = shop.add_site(inspect::Site::Kind::branch, *branch);
    shop.hook("branch", builder.getVoidTy(),
              {builder.getInt32(site), shop.stamp_at(*branch), direction});
  }
}

}  // namespace lockstep::emulator
