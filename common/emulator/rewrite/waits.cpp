#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

using SiteKind = inspect::Site::Kind;

void store_in_thread(Workshop& shop, std::size_t offset, llvm::Value* value) {
  shop.builder.CreateStore(value, shop.field(shop.thread(), offset));
}

void suspend(Workshop& shop, std::uint32_t wait) {
  store_in_thread(shop, offsetof(ThreadState, wait), shop.builder.getInt32(wait));
  call(shop.builder, kSuspendCall, shop.builder.getVoidTy());
  shop.unit.program.schedule = Schedule::coroutines;
}

void replace_by_result(Workshop& shop, llvm::CallInst& site) {
  llvm::Value* result = shop.builder.CreateLoad(
      shop.builder.getInt64Ty(), shop.field(shop.thread(), offsetof(ThreadState, value)));
  site.replaceAllUsesWith(shop.builder.CreateTrunc(result, site.getType()));
  site.eraseFromParent();
}

void lower_barrier(Workshop& shop, llvm::CallInst& site) {
  store_in_thread(shop, offsetof(ThreadState, value),
                  shop.builder.CreateZExt(site.getArgOperand(1), shop.builder.getInt64Ty()));
  if (shop.inspecting) {
    store_in_thread(shop, offsetof(ThreadState, flags), site.getArgOperand(0));
    store_in_thread(shop, offsetof(ThreadState, stamp), shop.stamp_at(site));
  }
  suspend(shop, shop.add_site(SiteKind::barrier, site));
  replace_by_result(shop, site);
}

void lower_warp_operation(Workshop& shop, llvm::CallInst& site) {
  store_in_thread(shop, offsetof(ThreadState, flags), site.getArgOperand(0));
  store_in_thread(shop, offsetof(ThreadState, mask), site.getArgOperand(1));
  store_in_thread(shop, offsetof(ThreadState, value), site.getArgOperand(2));
  store_in_thread(shop, offsetof(ThreadState, operand), site.getArgOperand(3));
  shop.store_trips(shop.loop_of(site));
  suspend(shop, shop.add_site(SiteKind::warp_operation, site));
  shop.unit.program.has_warp_operations = true;
  replace_by_result(shop, site);
}

/// A loop that looks at an atomic or a volatile may be waiting for another thread.
bool may_spin(const Workshop& shop, const llvm::Instruction& instruction) {
  const bool looks = instruction.isAtomic() ||
                     (llvm::isa<llvm::LoadInst>(instruction) && instruction.isVolatile());
  return looks && !instruction.use_empty() && shop.loop_of(instruction) != nullptr;
}

void lower_trap(Workshop& shop, llvm::Instruction& at) {
  const inspect::SiteId site = shop.add_site(SiteKind::trap, at);
  llvm::StringRef text;
  if (at.getNumOperands() > 0 &&
      llvm::getConstantStringInfo(at.getOperand(0)->stripPointerCasts(), text))
    shop.site(site).text = text;
  // The rest of the block stays reachable on paper, so that no value in it loses its definition.
  shop.builder.SetInsertPoint(&at);
  llvm::Value* always = call(shop.builder, kOpaqueTrueCall, shop.builder.getInt1Ty());
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(always, &at, true);
  shop.builder.SetInsertPoint(end);
  shop.leave_at(site);
  end->eraseFromParent();
  if (!at.isTerminator()) at.eraseFromParent();
}

}  // namespace

void lower_waits(Workshop& shop) {
  std::vector<llvm::Instruction*> traps;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> spinning;
  for (llvm::Instruction* instruction : shop.instructions()) {
    shop.builder.SetInsertPoint(instruction);
    if (llvm::CallInst* barrier = as_call_of(instruction, "__lockstep_barrier")) {
      lower_barrier(shop, *barrier);
    } else if (as_call_of(instruction, "__lockstep_shuffle") != nullptr ||
               as_call_of(instruction, "__lockstep_collective") != nullptr) {
      lower_warp_operation(shop, *llvm::cast<llvm::CallInst>(instruction));
    } else if (as_call_of(instruction, "__lockstep_trap") != nullptr ||
               llvm::isa<llvm::UnreachableInst>(instruction)) {
      traps.push_back(instruction);
    } else if (may_spin(shop, *instruction)) {
      // Once a block, at its end, so that no hook is parted from the access that it is for.
      if (!spinning.insert(instruction->getParent()).second) continue;
      shop.builder.SetInsertPoint(instruction->getParent()->getTerminator());
      suspend(shop, kRunnable);
    }
  }
  for (llvm::Instruction* trap : traps) lower_trap(shop, *trap);
  if (!shop.inspecting && traps.empty() && shop.unit.program.schedule == Schedule::threads)
    shop.unit.program.schedule = Schedule::rows;
}

void limit_steps(Workshop& shop) {
  llvm::IRBuilder<>& builder = shop.builder;
  for (const LoopCounters& loop : shop.loops()) {
    llvm::Instruction* first = &*loop.header->getFirstInsertionPt();
    builder.SetInsertPoint(first);
    llvm::Value* budget = shop.transfer_field(offsetof(inspect::Transfer, steps_left));
    llvm::Value* left =
        builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), budget), builder.getInt64(1));
    builder.CreateStore(left, budget);
    llvm::Instruction* end =
        llvm::SplitBlockAndInsertIfThen(builder.CreateIsNeg(left), first, true);
    builder.SetInsertPoint(end);
    shop.store_trips(&loop);
    shop.leave_at(loop.site);
    end->eraseFromParent();
  }
}

}  // namespace lockstep::emulator
