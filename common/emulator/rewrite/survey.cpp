// Facts about an inspected kernel that its code shows before it runs.

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

/// Whether a value is the same in every iteration, though the source may work it out each time.
bool is_steady(const llvm::Loop& loop, llvm::Value* value, int depth = 8) {
  if (loop.isLoopInvariant(value)) return true;
  auto* instruction = llvm::cast<llvm::Instruction>(value);
  if (depth == 0) return false;
  if (const BuiltinTraits* builtin = builtin_of(value)) return builtin->builtin == Builtin::id;
  if (as_call_of(value, kArgumentCall) != nullptr) return true;
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value))
    return is_argument_block(llvm::getUnderlyingObject(load->getPointerOperand()));
  return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::FreezeInst>(value) &&
         llvm::all_of(instruction->operands(),
                      [&](llvm::Value* each) { return is_steady(loop, each, depth - 1); });
}

/// Whether a value is a product of the launch's sizes, as a grid's stride is, and so is positive.
bool is_launch_size(const llvm::Value* value) {
  if (const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(value))
    return fixed->getValue().isStrictlyPositive();
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (const BuiltinTraits* builtin = builtin_of(value);
      builtin != nullptr && builtin->builtin == Builtin::id) {
    const auto* which = llvm::dyn_cast<llvm::ConstantInt>(instruction->getOperand(0));
    return which != nullptr && (which->getZExtValue() - kLockstepGroupSize < 3 ||
                                which->getZExtValue() - kLockstepGroupCount < 3);
  }
  return instruction != nullptr &&
         (llvm::isa<llvm::CastInst>(instruction) ||
          instruction->getOpcode() == llvm::Instruction::Mul) &&
         llvm::all_of(instruction->operand_values(), is_launch_size);
}

/// What each iteration adds to `value`, if that is a counter before or after its step; otherwise 0.
/// A grid's stride is given as 2, since only its sign is known.
std::int64_t step_of(const llvm::Loop& loop, llvm::Value* value) {
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(value))
    value = llvm::cast<llvm::Instruction>(value)->getOperand(0);
  const auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(value);
  auto* counter = llvm::dyn_cast<llvm::PHINode>(sum != nullptr ? sum->getOperand(0) : value);
  if (counter == nullptr || counter->getParent() != loop.getHeader() ||
      counter->getType()->getScalarSizeInBits() < 32)
    return 0;
  const auto* next =
      llvm::dyn_cast<llvm::BinaryOperator>(counter->getIncomingValueForBlock(loop.getLoopLatch()));
  if (next == nullptr || next->getOperand(0) != counter || (sum != nullptr && sum != next))
    return 0;
  const bool adds = next->getOpcode() == llvm::Instruction::Add;
  const auto* step = llvm::dyn_cast<llvm::ConstantInt>(next->getOperand(1));
  if (step == nullptr) return adds && is_launch_size(next->getOperand(1)) ? 2 : 0;
  if (adds) return step->getSExtValue();
  return next->getOpcode() == llvm::Instruction::Sub ? (-step->getValue()).getSExtValue() : 0;
}

/// Whether a loop must end that goes on while `counter how limit` holds.
bool runs_out(std::int64_t step, llvm::CmpInst::Predicate how) {
  using Test = llvm::CmpInst;
  if (how == Test::ICMP_NE) return step == 1 || step == -1;
  // An unsigned counter that goes down may wrap past its limit.
  if (step < 0)
    return how == Test::ICMP_SGT || how == Test::ICMP_SGE || (step == -1 && how == Test::ICMP_UGT);
  return step > 0 && (how == Test::ICMP_SLT || how == Test::ICMP_ULT || how == Test::ICMP_SLE);
}

/// Whether each iteration tests a counter against a limit that it is moving towards.
bool has_a_count(const llvm::Loop& loop, const llvm::DominatorTree& dominators) {
  if (loop.getLoopLatch() == nullptr) return false;
  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  return llvm::any_of(exits, [&](llvm::BasicBlock* block) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    const auto* test =
        branch != nullptr ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
    if (test == nullptr || !dominators.dominates(block, loop.getLoopLatch())) return false;
    const llvm::CmpInst::Predicate how =
        loop.contains(branch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
    const auto counts = [&](unsigned side, llvm::CmpInst::Predicate seen_from_it) {
      return is_steady(loop, test->getOperand(1 - side)) &&
             runs_out(step_of(loop, test->getOperand(side)), seen_from_it);
    };
    return counts(0, how) || counts(1, llvm::CmpInst::getSwappedPredicate(how));
  });
}

void find_counted_loops(KernelEditor& editor) {
  const llvm::DominatorTree dominators(*editor.unit.entry);
  const llvm::LoopInfo found(dominators);
  for (const LoopCounters& loop : editor.loops()) {
    editor.site(loop.site).is_counted =
        (loop.outer == nullptr || editor.site(loop.outer->site).is_counted) &&
        has_a_count(*found.getLoopFor(loop.header), dominators);
  }
}

}  // namespace

void survey(KernelEditor& editor) {
  find_counted_loops(editor);
  inspect::KernelModel& model = editor.unit.program.model;
  for (const llvm::Instruction* instruction : editor.instructions()) {
    model.depends_on_order |= instruction->isAtomic() && !instruction->use_empty();
    const BuiltinTraits* builtin = builtin_of(instruction);
    if (builtin == nullptr || model.backend == Backend::cuda) continue;
    const auto* which = llvm::dyn_cast<llvm::ConstantInt>(instruction->getOperand(0));
    const bool asks_for_size = builtin->builtin == Builtin::id && which != nullptr &&
                               which->equalsInt(kLockstepSubgroupSize);
    if (!asks_for_size && builtin->suspension != BuiltinTraits::Suspension::warp) continue;
    // A shader's built-in variables are set before its first line, so the operations go first.
    const Place place = editor.unit.places_of(*instruction).front();
    if (llvm::is_contained(model.subgroup_uses, place)) continue;
    model.subgroup_uses.push_back(place);
    if (model.subgroup_uses.front() == editor.unit.signature.place)
      std::swap(model.subgroup_uses.front(), model.subgroup_uses.back());
  }
}

}  // namespace lockstep::emulator
