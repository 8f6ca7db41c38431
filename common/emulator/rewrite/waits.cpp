// Turns each place at which a thread waits for others into a suspension.
//
// The idea. The thread leaves its request in its ThreadState and suspends. The runner does the work
// for all the lanes at once, writes each one's result there, and resumes them.
//
// The invariant. Whenever a thread returns to the runner, ThreadState::wait says why.
//
// An example. `v = __shfl_sync(mask, x, 0)` becomes
//
//   thread.mask = mask;  thread.value = x;  thread.operand = 0;  thread.wait = site
//   suspend
//   v = thread.value
//
// A loop that reads an atomic suspends too, as runnable, or the thread that it waits for would
// never run.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

using SiteKind = inspect::Site::Kind;
using Suspension = BuiltinTraits::Suspension;

void store_in_thread(KernelEditor& editor, std::size_t offset, llvm::Value* value) {
  editor.builder.CreateStore(value, editor.own(offset));
}

void suspend(KernelEditor& editor, std::uint32_t wait) {
  store_in_thread(editor, offsetof(ThreadState, wait), editor.builder.getInt32(wait));
  call(editor.builder, kSuspendCall, editor.builder.getVoidTy());
  editor.unit.program.schedule = Schedule::coroutines;
}

void replace_by_result(KernelEditor& editor, llvm::CallInst& site) {
  llvm::Value* result = editor.builder.CreateLoad(editor.builder.getInt64Ty(),
                                                  editor.own(offsetof(ThreadState, value)));
  site.replaceAllUsesWith(editor.builder.CreateTrunc(result, site.getType()));
  site.eraseFromParent();
}

bool is_for_the_grid(const llvm::Instruction& barrier) {
  const auto* reach = llvm::dyn_cast<llvm::ConstantInt>(barrier.getOperand(0));
  return reach != nullptr && (reach->getZExtValue() & kLockstepWholeGrid) != 0;
}

void lower_barrier(KernelEditor& editor, llvm::CallInst& site) {
  store_in_thread(editor, offsetof(ThreadState, value),
                  editor.builder.CreateZExt(site.getArgOperand(1), editor.builder.getInt64Ty()));
  if (editor.inspecting) {
    store_in_thread(editor, offsetof(ThreadState, flags), site.getArgOperand(0));
    store_in_thread(editor, offsetof(ThreadState, stamp), editor.stamp_at(site));
  }
  const inspect::SiteId id = editor.add_site(SiteKind::barrier, site);
  if (site.getMetadata(kCopyStartTag) != nullptr) editor.site(id).text = "async copy";
  if (is_for_the_grid(site)) editor.unit.program.grid_barriers.push_back(id);
  suspend(editor, id);
  replace_by_result(editor, site);
}

void lower_warp_operation(KernelEditor& editor, llvm::CallInst& site) {
  store_in_thread(editor, offsetof(ThreadState, flags), site.getArgOperand(0));
  store_in_thread(editor, offsetof(ThreadState, mask), site.getArgOperand(1));
  store_in_thread(editor, offsetof(ThreadState, value), site.getArgOperand(2));
  store_in_thread(editor, offsetof(ThreadState, operand), site.getArgOperand(3));
  // Lanes with a mask name each other, so nobody asks how far each has come.
  const auto* flags = llvm::dyn_cast<llvm::ConstantInt>(site.getArgOperand(0));
  if (flags == nullptr || (flags->getZExtValue() & kLockstepMasked) == 0)
    editor.store_trips(editor.loop_of(site));
  suspend(editor, editor.add_site(SiteKind::warp_operation, site));
  editor.unit.program.has_warp_operations = true;
  replace_by_result(editor, site);
}

/// A loop that looks at an atomic or a volatile may be waiting for another thread.
bool may_spin(const KernelEditor& editor, const llvm::Instruction& instruction) {
  const bool looks = instruction.isAtomic() ||
                     (llvm::isa<llvm::LoadInst>(instruction) && instruction.isVolatile());
  if (!looks || instruction.use_empty() || editor.loop_of(instruction) == nullptr) return false;
  // A barrier beside it lets the others run anyway.
  return editor.inspecting ||
         llvm::none_of(*instruction.getParent(), [](const llvm::Instruction& each) {
           return builtin_of(&each) != nullptr && builtin_of(&each)->builtin == Builtin::barrier;
         });
}

void lower_trap(KernelEditor& editor, llvm::Instruction& at) {
  const inspect::SiteId site = editor.add_site(SiteKind::trap, at);
  llvm::StringRef text;
  if (at.getNumOperands() > 0 &&
      llvm::getConstantStringInfo(at.getOperand(0)->stripPointerCasts(), text))
    editor.site(site).text = text;
  // The rest of the block stays reachable on paper, so that no value in it loses its definition.
  editor.builder.SetInsertPoint(&at);
  llvm::Value* always = call(editor.builder, kOpaqueTrueCall, editor.builder.getInt1Ty());
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(always, &at, true);
  editor.builder.SetInsertPoint(end);
  editor.leave_at(site);
  end->eraseFromParent();
  if (!at.isTerminator()) at.eraseFromParent();
}

}  // namespace

bool waits_only_at_barriers(const KernelEditor& editor) {
  return llvm::all_of(editor.instructions(), [&](const llvm::Instruction* each) {
    const BuiltinTraits* builtin = builtin_of(each);
    if (builtin == nullptr)
      return !llvm::isa<llvm::UnreachableInst>(each) && !may_spin(editor, *each);
    return builtin->suspension == Suspension::none ||
           (builtin->suspension == Suspension::group && !is_for_the_grid(*each));
  });
}

void lower_waits(KernelEditor& editor) {
  std::vector<llvm::Instruction*> traps;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> spinning;
  for (llvm::Instruction* instruction : editor.instructions()) {
    editor.builder.SetInsertPoint(instruction);
    const BuiltinTraits* builtin = builtin_of(instruction);
    const Suspension waits = builtin != nullptr ? builtin->suspension : Suspension::none;
    if (waits == Suspension::group) {
      lower_barrier(editor, *llvm::cast<llvm::CallInst>(instruction));
    } else if (waits == Suspension::warp) {
      lower_warp_operation(editor, *llvm::cast<llvm::CallInst>(instruction));
    } else if (waits == Suspension::for_good || llvm::isa<llvm::UnreachableInst>(instruction)) {
      traps.push_back(instruction);
    } else if (may_spin(editor, *instruction)) {
      // Once a block, at its end, so that no hook is parted from the access that it is for.
      if (!spinning.insert(instruction->getParent()).second) continue;
      editor.builder.SetInsertPoint(instruction->getParent()->getTerminator());
      suspend(editor, kRunnable);
    }
  }
  for (llvm::Instruction* trap : traps) lower_trap(editor, *trap);
}

void limit_steps(KernelEditor& editor) {
  llvm::IRBuilder<>& builder = editor.builder;
  for (const LoopCounters& loop : editor.loops()) {
    llvm::Instruction* first = &*loop.header->getFirstInsertionPt();
    builder.SetInsertPoint(first);
    llvm::Value* budget = editor.transfer_field(
        editor.site(loop.site).is_counted ? offsetof(inspect::Transfer, counted_steps_left)
                                          : offsetof(inspect::Transfer, steps_left));
    llvm::Value* left =
        builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), budget), builder.getInt64(1));
    builder.CreateStore(left, budget);
    llvm::Instruction* end =
        llvm::SplitBlockAndInsertIfThen(builder.CreateIsNeg(left), first, true);
    builder.SetInsertPoint(end);
    editor.store_trips(&loop);
    editor.leave_at(loop.site);
    end->eraseFromParent();
  }
}

}  // namespace lockstep::emulator
