// Lets older warp-synchronous code give the answer that it gives on a GPU.
//
// The idea. Many books end a reduction with steps on `volatile` memory and no barrier, since a
// warp's lanes move together there in practice. CUDA does not promise it, and the inspector reports
// the race. A plain run should still not show a wrong sum that no card would, so it has the lanes
// meet on both sides of each such store.
//
// The invariant. No meeting is added to a kernel in which one lane may be spinning for another.
//
// An example. `v[t] += v[t + 16]` becomes `x = v[t] + v[t + 16]; meet; v[t] = x; meet`.

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

/// Whatever is computed from a volatile load or an atomic.
ValueSet seen_of_other_threads(llvm::Function& kernel) {
  ValueSet seen;
  std::vector<llvm::Value*> open;
  for (llvm::Instruction& each : llvm::instructions(kernel)) {
    if (each.isAtomic() || each.isVolatile()) open.push_back(&each);
  }
  while (!open.empty()) {
    llvm::Value* value = open.back();
    open.pop_back();
    for (llvm::User* user : value->users()) {
      if (seen.insert(user).second) open.push_back(user);
    }
  }
  return seen;
}

}  // namespace

void keep_warps_in_step(Unit& unit) {
  const ValueSet seen = seen_of_other_threads(*unit.entry);
  if (seen.empty()) return;
  const llvm::DominatorTree dominators(*unit.entry);
  const llvm::LoopInfo loops(dominators);
  std::vector<llvm::Instruction*> stores;
  for (llvm::Instruction& each : llvm::instructions(*unit.entry)) {
    if (!seen.contains(&each)) continue;
    if (each.isTerminator() && loops.getLoopFor(each.getParent()) != nullptr) return;
    if (llvm::isa<llvm::StoreInst>(each) && each.isVolatile()) stores.push_back(&each);
  }
  for (llvm::Instruction* store : stores) {
    for (llvm::Instruction* before : {store->getNextNode(), store}) {
      llvm::IRBuilder<> b(before);
      call(b, symbol_of(Builtin::collective), b.getInt64Ty(),
           {b.getInt32(kLockstepWarpBarrier), b.getInt64(0), b.getInt64(0), b.getInt32(0)});
    }
  }
}

}  // namespace lockstep::emulator
