// Finds what is the same in all the threads of a group.
//
// The idea. Differences start at a thread's id, an atomic or a local array, and spread to whatever
// uses them. A branch on such a value also spreads them to all that lies before its paths meet.
//
// The invariant. In a kernel with no race, a value outside the set is the same in every thread
// between one barrier and the next. That includes a load from an address outside the set.
//
// An example. In `for (s = n; s > 0; s /= 2) { if (t < s) ...; barrier(); }`, the `if` varies, but
// its paths meet before the barrier. So `s` does not, and every thread comes to every barrier.

#include "emulator/rewrite/uniformity.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>

namespace lockstep::emulator {
namespace {

bool starts_a_difference(const llvm::Instruction& instruction) {
  const BuiltinTraits* builtin = builtin_of(&instruction);
  return instruction.isAtomic() || instruction.isVolatile() ||
         llvm::isa<llvm::AllocaInst>(instruction) || is_thread_id(instruction) ||
         (builtin != nullptr && builtin->divergence == BuiltinTraits::Divergence::always);
}

/// Adds what only some threads run after `fork`, and the values in which their paths meet.
void add_paths(llvm::BasicBlock& fork, const llvm::PostDominatorTree& meetings,
               std::vector<llvm::Instruction*>& pending, ValueSet& varying) {
  llvm::BasicBlock* meeting = meetings.getNode(&fork)->getIDom()->getBlock();
  llvm::SmallPtrSet<llvm::BasicBlock*, 16> seen{meeting};
  llvm::SmallVector<llvm::BasicBlock*> open(llvm::successors(&fork));
  while (!open.empty()) {
    llvm::BasicBlock* block = open.pop_back_val();
    if (!seen.insert(block).second) continue;
    varying.insert(block);
    for (llvm::Instruction& each : *block) pending.push_back(&each);
    llvm::append_range(open, llvm::successors(block));
  }
  if (meeting == nullptr) return;
  for (llvm::PHINode& join : meeting->phis()) pending.push_back(&join);
}

}  // namespace

bool is_thread_id(const llvm::Value& value) {
  const BuiltinTraits* builtin = builtin_of(&value);
  if (builtin == nullptr || builtin->divergence != BuiltinTraits::Divergence::for_a_thread_id)
    return false;
  const auto* which =
      llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(value).getArgOperand(0));
  return which == nullptr || which->getZExtValue() < kLockstepGroupId ||
         which->equalsInt(kLockstepLocalIndex);
}

std::optional<ValueSet> varying_values(llvm::Function& kernel) {
  const llvm::PostDominatorTree meetings(kernel);
  std::vector<llvm::Instruction*> pending;
  for (llvm::Instruction& each : llvm::instructions(kernel)) {
    if (starts_a_difference(each)) pending.push_back(&each);
  }
  ValueSet varying;
  while (!pending.empty()) {
    llvm::Instruction* instruction = pending.back();
    pending.pop_back();
    if (!varying.insert(instruction).second) continue;
    if (as_call_of(instruction, symbol_of(Builtin::barrier)) != nullptr) return std::nullopt;
    for (llvm::User* user : instruction->users()) {
      // All threads get the same count of a barrier's votes.
      if (as_call_of(user, symbol_of(Builtin::barrier)) == nullptr)
        pending.push_back(llvm::cast<llvm::Instruction>(user));
    }
    if (instruction->isTerminator() && instruction->getNumSuccessors() > 1)
      add_paths(*instruction->getParent(), meetings, pending, varying);
  }
  return varying;
}

}  // namespace lockstep::emulator
