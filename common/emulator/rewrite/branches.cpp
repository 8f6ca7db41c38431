// Watches the branches that can split a warp.
//
// The idea. A value can differ between lanes only if it is computed from a thread's id, from memory
// or from a warp operation. Following the uses of those finds every branch worth a hook.
//
// The invariant. A branch with no hook goes the same way in all the lanes that are at it together.
//
// An example. In `for (k = 0; k < n; ++k) if (t < k) ...`, the loop's test uses only a counter and
// an argument, and is left alone. `t < k` uses an id, so each lane reports which way it went.

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emulator/rewrite/uniformity.hpp"

namespace lockstep::emulator {
namespace {

bool differs_between_lanes(llvm::Instruction& instruction) {
  const BuiltinTraits* builtin = builtin_of(&instruction);
  if (builtin == nullptr) return as_call_of(&instruction, "lockstep_access") != nullptr;
  return builtin->divergence == BuiltinTraits::Divergence::always || is_thread_id(instruction);
}

}  // namespace

void watch_branches(KernelEditor& editor) {
  // A branch on arguments and loop counters alone cannot split a warp, and need not be watched.
  llvm::SmallPtrSet<const llvm::Value*, 32> varying;
  std::vector<llvm::Instruction*> pending = editor.instructions();
  std::erase_if(pending, [](llvm::Instruction* each) { return !differs_between_lanes(*each); });
  while (!pending.empty()) {
    llvm::Instruction* instruction = pending.back();
    pending.pop_back();
    if (!varying.insert(instruction).second) continue;
    for (llvm::User* user : instruction->users())
      pending.push_back(llvm::cast<llvm::Instruction>(user));
  }

  llvm::IRBuilder<>& builder = editor.builder;
  for (llvm::Instruction* branch : editor.instructions()) {
    if (!branch->isTerminator() || !varying.contains(branch) ||
        branch->getMetadata(kBuiltinTag) != nullptr)
      continue;
    builder.SetInsertPoint(branch);
    llvm::Value* direction = builder.getInt32(0);
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(branch)) {
      llvm::DenseMap<llvm::BasicBlock*, unsigned> paths{{choice->getDefaultDest(), 0}};
      for (const auto& option : choice->cases()) {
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
    const inspect::SiteId site = editor.add_site(inspect::Site::Kind::branch, *branch);
    editor.hook("branch", builder.getVoidTy(),
                {builder.getInt32(site), editor.stamp_at(*branch), direction});
  }
}

void shorten_branch_hooks(KernelEditor& editor) {
  using inspect::OpenRequest;
  llvm::IRBuilder<>& builder = editor.builder;
  const auto load = [&](llvm::Type* type, llvm::Value* base, std::size_t offset) {
    return builder.CreateLoad(type, editor.field(base, offset));
  };
  for (llvm::CallInst* hook : calls_of(editor.unit, "lockstep_branch")) {
    builder.SetInsertPoint(hook);
    const std::size_t at =
        llvm::cast<llvm::ConstantInt>(hook->getArgOperand(1))->getZExtValue() * sizeof(OpenRequest);
    llvm::Value* table =
        load(builder.getPtrTy(), editor.group(), offsetof(GroupState, open_requests));
    llvm::Value* entries = load(builder.getPtrTy(), table, at + offsetof(OpenRequest, entries));
    llvm::Value* stamp = load(builder.getInt64Ty(), table, at + offsetof(OpenRequest, stamp));
    llvm::Value* is_open = builder.CreateAnd(builder.CreateIsNotNull(entries),
                                             builder.CreateICmpEQ(stamp, hook->getArgOperand(2)));

    llvm::Instruction* when_open = nullptr;
    llvm::Instruction* otherwise = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(is_open, hook, &when_open, &otherwise);
    hook->moveBefore(otherwise);
    builder.SetInsertPoint(when_open);
    llvm::Value* lane = builder.CreateAnd(
        load(builder.getInt32Ty(), editor.thread(), offsetof(ThreadState, local_index)),
        kModelLanes - 1);
    builder.CreateStore(hook->getArgOperand(3),
                        builder.CreateGEP(builder.getInt32Ty(), entries, lane));
  }
}

}  // namespace lockstep::emulator
