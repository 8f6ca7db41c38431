// Makes a group's threads take a loop's iterations together, as they do on a GPU.
//
// The idea. Kernels are written so that neighbouring threads use neighbouring addresses. A thread
// that runs its whole loop alone then strides through memory, and uses one word of each cache line.
// With a barrier in each iteration, the loop over the threads ends up inside, and is vectorised.
//
// The invariant. Every thread comes to the new barriers, even one that skips the loop or has ended
// it. So a thread that goes round the loop waits just short of where it would have joined again.
//
// An example. `if (row < n) { for (i = t; i < m; i += step) body(i); after(); }` becomes
//
//   entered = active = row < n && t < m;
//   for (k = 0; barrier_or(active); ++k)
//     if (active) { body(t + k * step); active = t + (k + 1) * step < m; }
//   if (row < n) after();

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "emulator/rewrite/loop_analysis.hpp"
#include "emulator/rewrite/strides.hpp"
#include "emulator/rewrite/uniformity.hpp"

namespace lockstep::emulator {
namespace {

// Each adds phases, which take time to compile.
constexpr int kMostInterchanges = 6;
constexpr const char* kLoopForm = "function(mergereturn,loop-simplify,lcssa)";

using Block = llvm::BasicBlock;
using Blocks = llvm::SetVector<Block*>;

Blocks reached_from(Block* first, const Block* last) {
  Blocks found;
  found.insert(first);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] != last) found.insert(llvm::succ_begin(found[i]), llvm::succ_end(found[i]));
  }
  return found;
}

class Interchange {
 public:
  Interchange(Unit& unit, llvm::Loop& loop, const llvm::DominatorTree& dominators)
      : kernel_(*unit.entry), loop_(loop), dominators_(dominators), b_(*unit.context) {}

  /// Finds the last place before the loop that all threads come to, and the first after it.
  bool find_bounds(const ValueSet& varying, const llvm::LoopInfo& loops) {
    const llvm::PostDominatorTree meetings(kernel_);
    fork_ = loop_.getLoopPreheader();
    while (varying.contains(fork_)) fork_ = dominators_.getNode(fork_)->getIDom()->getBlock();
    meeting_ = loop_.getExitBlock();
    while (meeting_ != nullptr && varying.contains(meeting_))
      meeting_ = meetings.getNode(meeting_)->getIDom()->getBlock();
    if (meeting_ == nullptr || !dominators_.dominates(fork_, meeting_) ||
        !meetings.dominates(meeting_, fork_) || loops.getLoopFor(fork_) != loop_.getParentLoop() ||
        loops.getLoopFor(meeting_) != loop_.getParentLoop())
      return false;
    between_ = reached_from(fork_, meeting_);
    return llvm::none_of(between_, [&](Block* block) {
      return block != meeting_ &&
             (llvm::is_contained(llvm::successors(block), fork_) ||
              (block != fork_ && llvm::any_of(*block, [](llvm::Instruction& each) {
                 return as_call_of(&each, symbol_of(Builtin::barrier)) != nullptr;
               })));
    });
  }

  void run() {
    for (Block* block : loop_.blocks()) {
      for (llvm::Instruction& each : *block) {
        for (llvm::Value* operand : each.operands()) hoist(operand);
      }
    }
    const auto [gate, head, tail, again, after] =
        std::array{new_block(), new_block(), new_block(), new_block(), new_block()};
    b_.SetInsertPoint(head);
    llvm::PHINode* round = b_.CreatePHI(b_.getInt64Ty(), 2);
    count_by(round);

    const Blocks later = reached_from(loop_.getExitBlock(), meeting_);
    for (Block* block : later) demote_joins(*block);
    demote_joins(*loop_.getHeader());
    llvm::Value* active = new_local(b_.getInt1Ty());
    llvm::Value* sequel = new_local(b_.getInt32Ty());
    b_.SetInsertPoint(fork_->getTerminator());
    b_.CreateStore(b_.getFalse(), active);
    b_.CreateStore(b_.getInt32(0), sequel);

    b_.SetInsertPoint(after);
    wait(b_.getInt32(0));
    llvm::SwitchInst* choice =
        b_.CreateSwitch(b_.CreateLoad(b_.getInt32Ty(), sequel), loop_.getExitBlock());
    divert_bystanders(later, sequel, gate, *choice);

    llvm::Instruction* entry = loop_.getLoopPreheader()->getTerminator();
    auto* end = llvm::cast<llvm::BranchInst>(loop_.getLoopLatch()->getTerminator());
    b_.SetInsertPoint(entry);
    b_.CreateStore(b_.getTrue(), active);
    entry->setSuccessor(0, gate);
    b_.SetInsertPoint(end);
    b_.CreateStore(end->getSuccessor(0) == loop_.getHeader() ? end->getCondition()
                                                             : b_.CreateNot(end->getCondition()),
                   active);
    b_.CreateBr(tail);
    end->eraseFromParent();

    // Barriers on both ways in, and on the way out, leave the body in phases of its own.
    b_.SetInsertPoint(gate);
    wait(b_.getInt32(0));
    b_.CreateBr(head);
    round->addIncoming(b_.getInt64(0), gate);
    b_.SetInsertPoint(head);
    b_.CreateCondBr(b_.CreateLoad(b_.getInt1Ty(), active), loop_.getHeader(), tail);
    b_.SetInsertPoint(tail);
    llvm::Value* busy = wait(b_.CreateZExt(b_.CreateLoad(b_.getInt1Ty(), active), b_.getInt32Ty()));
    b_.CreateCondBr(b_.CreateIsNotNull(busy), again, after);
    b_.SetInsertPoint(again);
    round->addIncoming(b_.CreateAdd(round, b_.getInt64(1)), again);
    wait(b_.getInt32(0));
    b_.CreateBr(head);
    mend_values();
  }

 private:
  Block* new_block() { return Block::Create(kernel_.getContext(), "", &kernel_); }

  llvm::Value* new_local(llvm::Type* type) {
    return locals_.emplace_back(
        llvm::IRBuilder<>(&kernel_.getEntryBlock().front()).CreateAlloca(type));
  }

  llvm::Value* wait(llvm::Value* vote) {
    return call(b_, symbol_of(Builtin::barrier), b_.getInt32Ty(), {b_.getInt32(0), vote});
  }

  /// Works a value out before the threads part, if that is harmless, so that it can still be seen
  /// to be the same in all, or to rise with the thread.
  bool hoist(llvm::Value* value) {
    auto* made = llvm::dyn_cast<llvm::Instruction>(value);
    if (made == nullptr || dominators_.dominates(made->getParent(), fork_)) return true;
    if (made->mayReadFromMemory() || !llvm::isSafeToSpeculativelyExecute(made) ||
        !tried_.insert(made).second ||
        !llvm::all_of(made->operands(), [&](llvm::Value* each) { return hoist(each); }))
      return false;
    made->moveBefore(fork_->getTerminator());
    return true;
  }

  /// Puts each counter of the loop in terms of the round, which all threads share.
  void count_by(llvm::Value* round) {
    for (llvm::PHINode& counter : llvm::make_early_inc_range(loop_.getHeader()->phis())) {
      llvm::Value* step = step_of(loop_, counter);
      if (step == nullptr) continue;
      b_.SetInsertPoint(loop_.getHeader(), loop_.getHeader()->getFirstInsertionPt());
      counter.replaceAllUsesWith(
          b_.CreateAdd(counter.getIncomingValueForBlock(loop_.getLoopPreheader()),
                       b_.CreateMul(b_.CreateZExtOrTrunc(round, counter.getType()), step)));
      counter.eraseFromParent();
    }
  }

  void demote_joins(Block& block) {
    for (llvm::PHINode& join : llvm::make_early_inc_range(block.phis())) {
      if (llvm::AllocaInst* local = llvm::DemotePHIToStack(&join)) locals_.push_back(local);
    }
  }

  /// Sends the threads that go round the loop to `gate`, and from `choice` on to where they were
  /// going.
  void divert_bystanders(const Blocks& later, llvm::Value* sequel, Block* gate,
                         llvm::SwitchInst& choice) {
    for (Block* block : between_) {
      if (later.contains(block) || loop_.contains(block)) continue;
      llvm::Instruction* end = block->getTerminator();
      for (unsigned way = 0; way < end->getNumSuccessors(); ++way) {
        if (!later.contains(end->getSuccessor(way))) continue;
        llvm::ConstantInt* number = b_.getInt32(choice.getNumCases() + 1);
        choice.addCase(number, end->getSuccessor(way));
        b_.SetInsertPoint(new_block());
        end->setSuccessor(way, b_.GetInsertBlock());
        b_.CreateStore(number, sequel);
        b_.CreateBr(gate);
      }
    }
  }

  /// The new paths lead round some values' definitions, though no thread that needs one takes them.
  void mend_values() {
    llvm::DominatorTree now(kernel_);
    std::vector<llvm::Instruction*> bypassed;
    for (llvm::Instruction& each : llvm::instructions(kernel_)) {
      if (llvm::any_of(each.uses(),
                       [&](const llvm::Use& use) { return !now.dominates(&each, use); }))
        bypassed.push_back(&each);
    }
    for (llvm::Instruction* each : bypassed) locals_.push_back(llvm::DemoteRegToStack(*each));
    llvm::PromoteMemToReg(locals_, now);
  }

  llvm::Function& kernel_;
  llvm::Loop& loop_;
  const llvm::DominatorTree& dominators_;
  llvm::IRBuilder<> b_;
  Block* fork_ = nullptr;
  Block* meeting_ = nullptr;
  Blocks between_;
  ValueSet tried_;
  std::vector<llvm::AllocaInst*> locals_;
};

bool interchange_one(Unit& unit) {
  const LoopAnalysis analysis(*unit.entry);
  std::optional<ValueSet> varying;
  for (llvm::Loop* loop : analysis.loops.getLoopsInPreorder()) {
    if (!is_coalesced(*loop)) continue;
    if (!varying) varying = varying_values(*unit.entry);
    if (!varying) return false;
    Interchange interchange(unit, *loop, analysis.dominators);
    if (!interchange.find_bounds(*varying, analysis.loops)) continue;
    interchange.run();
    return true;
  }
  return false;
}

}  // namespace

void interchange_loops(Unit& unit) {
  for (int done = 0; done < kMostInterchanges; ++done) {
    unit.run_passes(kLoopForm);
    if (!interchange_one(unit)) break;
  }
  unit.run_passes("function(instsimplify,adce)");
}

void take_turns_in_loops(Unit& unit) {
  unit.run_passes(kLoopForm);
  const LoopAnalysis analysis(*unit.entry);
  for (llvm::Loop* loop : analysis.loops.getLoopsInPreorder()) {
    // The scheduler's turn costs more than a near stride does.
    if (!is_coalesced(*loop) || !strides_over_the_grid(*loop)) continue;
    for (Block* block : {loop->getHeader(), loop->getExitBlock()}) {
      llvm::IRBuilder<> builder(block, block->getFirstInsertionPt());
      builder.CreateStore(builder.getInt32(kRunnable),
                          own_member(builder, offsetof(ThreadState, wait)));
      call(builder, kSuspendCall, builder.getVoidTy());
    }
    unit.program.schedule = Schedule::coroutines;
  }
}

}  // namespace lockstep::emulator
