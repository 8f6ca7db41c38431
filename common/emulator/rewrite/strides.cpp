#include "emulator/rewrite/strides.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

// Wider than this, a thread has a good part of a cache line to itself.
constexpr std::int64_t kWidestNeighbours = 16;

/// How much a value rises when one variable rises by 1. Nothing, unless that is a constant.
using Slope = std::optional<std::int64_t>;

class Slopes {
 public:
  /// Against one of LockstepId.
  Slopes(const llvm::DataLayout& layout, unsigned id) : layout_(layout), id_(id) {}
  /// Against the iteration.
  Slopes(const llvm::DataLayout& layout, const llvm::Loop& loop) : layout_(layout), loop_(&loop) {}

  Slope of(llvm::Value* value) {
    auto* made = llvm::dyn_cast<llvm::Instruction>(value);
    if (made == nullptr || (loop_ != nullptr && !loop_->contains(made))) return 0;
    // A value that is met again on the way round a loop adds nothing to its own start.
    if (const auto [entry, is_new] = known_.try_emplace(made, 0); !is_new) return entry->second;
    const Slope slope = work_out(*made);
    return known_[made] = slope;
  }

 private:
  static Slope plus(Slope a, Slope b) {
    return a && b ? Slope(wrapped(static_cast<std::uint64_t>(*a) + *b)) : std::nullopt;
  }
  static Slope times(Slope a, std::int64_t factor) {
    return a ? Slope(wrapped(static_cast<std::uint64_t>(*a) * factor)) : std::nullopt;
  }
  static std::int64_t wrapped(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }

  Slope of_address(llvm::GetElementPtrInst& address) {
    llvm::MapVector<llvm::Value*, llvm::APInt> indices;
    llvm::APInt fixed(layout_.getIndexTypeSizeInBits(address.getType()), 0);
    if (!address.collectOffset(layout_, fixed.getBitWidth(), indices, fixed)) return std::nullopt;
    Slope sum = of(address.getPointerOperand());
    for (const auto& [index, bytes] : indices)
      sum = plus(sum, times(of(index), bytes.getSExtValue()));
    return sum;
  }

  Slope of_join(llvm::PHINode& join) {
    if (loop_ != nullptr) return std::nullopt;
    Slope found = 0;
    for (llvm::Value* each : join.incoming_values()) {
      const Slope slope = of(each);
      if (found == 0) found = slope;
    }
    return found;
  }

  Slope work_out(llvm::Instruction& value) {
    if (auto* join = llvm::dyn_cast<llvm::PHINode>(&value)) return of_join(*join);
    if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&value))
      return of_address(*address);
    if (llvm::isa<llvm::CastInst, llvm::FreezeInst>(value)) return of(value.getOperand(0));
    if (const llvm::CallInst* asked = as_call_of(&value, symbol_of(Builtin::id))) {
      const auto* which = llvm::dyn_cast<llvm::ConstantInt>(asked->getArgOperand(0));
      return loop_ == nullptr && which != nullptr &&
                     (which->equalsInt(id_) ||
                      (id_ == kLockstepLocalId && which->equalsInt(kLockstepLocalIndex)))
                 ? 1
                 : 0;
    }
    if (value.isBinaryOp()) {
      const Slope left = of(value.getOperand(0));
      const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(value.getOperand(1));
      const std::int64_t number =
          fixed != nullptr ? wrapped(fixed->getValue().sextOrTrunc(64).getZExtValue()) : 0;
      switch (value.getOpcode()) {
        case llvm::Instruction::Add:
        case llvm::Instruction::Or: return plus(left, of(value.getOperand(1)));
        case llvm::Instruction::Sub: return plus(left, times(of(value.getOperand(1)), -1));
        case llvm::Instruction::Mul:
          if (fixed != nullptr) return times(left, number);
          break;
        case llvm::Instruction::Shl:
          if (number > 0 && number < 32) return times(left, std::int64_t{1} << number);
          break;
        default: break;
      }
    }
    return llvm::all_of(value.operands(), [&](llvm::Value* each) { return of(each) == 0; })
               ? Slope(0)
               : std::nullopt;
  }

  const llvm::DataLayout& layout_;
  unsigned id_ = 0;
  const llvm::Loop* loop_ = nullptr;
  llvm::DenseMap<const llvm::Value*, Slope> known_;
};

bool can_be_vectorised(const llvm::Instruction& instruction) {
  if (const auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const BuiltinTraits* builtin = builtin_of(site);
    return site->doesNotAccessMemory() && (builtin == nullptr || builtin->builtin != Builtin::libm);
  }
  return !instruction.isAtomic() && !instruction.isVolatile();
}

}  // namespace

llvm::Value* step_of(const llvm::Loop& loop, const llvm::PHINode& counter) {
  const auto* next =
      llvm::dyn_cast<llvm::BinaryOperator>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
  if (next == nullptr || next->getOpcode() != llvm::Instruction::Add ||
      !next->getType()->isIntegerTy())
    return nullptr;
  const unsigned own = next->getOperand(0) == &counter ? 0 : 1;
  llvm::Value* step = next->getOperand(1 - own);
  return next->getOperand(own) == &counter && loop.isLoopInvariant(step) ? step : nullptr;
}

bool is_coalesced(const llvm::Loop& loop) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() ||
      loop.getExitingBlock() != loop.getLoopLatch() ||
      !llvm::isa<llvm::BranchInst>(loop.getLoopLatch()->getTerminator()))
    return false;
  const llvm::DataLayout& layout = loop.getHeader()->getModule()->getDataLayout();
  Slopes by_thread(layout, kLockstepLocalId);
  Slopes by_iteration(layout, loop);
  const bool goes_far = strides_over_the_grid(loop);
  int neighbouring = 0;
  int scattered = 0;
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& each : *block) {
      if (!can_be_vectorised(each)) return false;
      llvm::Value* address = llvm::getLoadStorePointerOperand(&each);
      if (address == nullptr) continue;
      const Slope apart = by_thread.of(address);
      // Gaps make for slow vector code, which pays only if it saves many cache misses.
      const std::int64_t widest =
          goes_far
              ? kWidestNeighbours
              : static_cast<std::int64_t>(layout.getTypeStoreSize(llvm::getLoadStoreType(&each)));
      if (!apart || std::abs(*apart) > widest ||
          llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address))) {
        ++scattered;
      } else if (apart != 0 && by_iteration.of(address) != 0) {
        ++neighbouring;
      }
    }
  }
  return neighbouring > scattered;
}

bool strides_over_the_grid(const llvm::Loop& loop) {
  Slopes by_groups(loop.getHeader()->getModule()->getDataLayout(), kLockstepGroupCount);
  return llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode& counter) {
    llvm::Value* step = step_of(loop, counter);
    return step != nullptr && by_groups.of(step) != 0;
  });
}

}  // namespace lockstep::emulator
