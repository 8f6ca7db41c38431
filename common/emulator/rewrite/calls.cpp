// Gets rid of the two kinds of call that cannot be inlined.
//
// The idea. A call through a pointer becomes a test for each function that the pointer could name.
// A function that calls itself becomes a loop, with its variables in an array of frames.
//
// The invariant. Afterwards every call that the kernel can reach is direct, and none is in a cycle.
//
// An example. In `f(n) { return n < 2 ? 1 : n * f(n - 1); }` the call notes where to go on, moves
// up a frame, and jumps to the start. The `return` moves down a frame, and jumps to that place.

#include <fmt/core.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Utils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

// A GPU gives a thread 1 KiB of stack, unless the program asks for more.
constexpr std::size_t kStackBytes = std::size_t{32} << 10;
constexpr std::size_t kLeastFrames = 16;

std::vector<llvm::CallInst*> calls_in(llvm::Function& function) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (auto* site = llvm::dyn_cast<llvm::CallInst>(&each)) calls.push_back(site);
  }
  return calls;
}

void add_trap(llvm::IRBuilder<>& builder, const std::string& text) {
  call(builder, symbol_of(Builtin::trap), builder.getVoidTy(),
       {builder.CreateGlobalString("rule: " + text)});
}

void test_each_candidate(llvm::CallInst& site, const std::vector<llvm::Function*>& candidates) {
  for (llvm::Function* each : candidates) {
    if (each->getFunctionType() == site.getFunctionType())
      llvm::promoteCallWithIfThenElse(site, each);
  }
  llvm::IRBuilder<> builder(&site);
  add_trap(builder,
           "a pointer that is called names a __device__ function, and an object with virtual "
           "functions is made on the device");
  site.replaceAllUsesWith(llvm::PoisonValue::get(site.getType()));
  site.eraseFromParent();
}

class StackMaker {
 public:
  explicit StackMaker(llvm::Function& function) : function_(function), b_(function.getContext()) {}

  void run() {
    std::vector<llvm::CallInst*> calls = calls_in(function_);
    std::erase_if(calls,
                  [&](llvm::CallInst* each) { return each->getCalledFunction() != &function_; });
    for (llvm::CallInst* site : calls) site->getParent()->splitBasicBlock(site->getNextNode());
    put_values_in_memory();
    make_frames();
    std::vector<llvm::ReturnInst*> returns;
    for (llvm::BasicBlock& block : function_) {
      if (auto* end = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
        returns.push_back(end);
    }
    dispatch_ = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
    function_.getEntryBlock().getTerminator()->setSuccessor(0, dispatch_);
    b_.SetInsertPoint(dispatch_);
    choice_ = b_.CreateSwitch(b_.CreateLoad(b_.getInt32Ty(), member(0)), start_);
    for (llvm::CallInst* site : calls) replace_call(*site);
    for (llvm::ReturnInst* end : returns) replace_return(*end);

    // Going on after a call jumps into the middle of the loops around it.
    llvm::legacy::FunctionPassManager passes(function_.getParent());
    passes.add(llvm::createLowerSwitchPass());
    passes.add(llvm::createFixIrreduciblePass());
    passes.doInitialization();
    passes.run(function_);
    passes.doFinalization();
  }

 private:
  /// Leaves the first block with only the variables, and the stores of the arguments.
  void put_values_in_memory() {
    llvm::BasicBlock& entry = function_.getEntryBlock();
    start_ = entry.splitBasicBlock(&entry.front());
    std::vector<llvm::Instruction*> values;
    for (llvm::Instruction& each : llvm::instructions(function_)) values.push_back(&each);
    for (llvm::Instruction* each : values) {
      if (llvm::isa<llvm::AllocaInst>(each)) {
        each->moveBefore(entry.getTerminator());
      } else if (each->isLifetimeStartOrEnd()) {
        each->eraseFromParent();
      } else if (each->isUsedOutsideOfBlock(each->getParent()) ||
                 llvm::any_of(each->users(), llvm::IsaPred<llvm::PHINode>)) {
        llvm::DemoteRegToStack(*each);
      }
    }
    for (llvm::BasicBlock& block : function_) {
      for (llvm::PHINode& join : llvm::make_early_inc_range(block.phis()))
        llvm::DemotePHIToStack(&join);
    }
    // A struct by value needs a copy in the callee's frame.
    for (llvm::Argument& argument : function_.args()) {
      b_.SetInsertPoint(entry.getTerminator());
      llvm::AllocaInst* home = b_.CreateAlloca(
          argument.hasByValAttr() ? argument.getParamByValType() : argument.getType());
      for (llvm::Use& use : llvm::make_early_inc_range(argument.uses())) {
        b_.SetInsertPoint(llvm::cast<llvm::Instruction>(use.getUser()));
        use = argument.hasByValAttr() ? static_cast<llvm::Value*>(home)
                                      : b_.CreateLoad(argument.getType(), home);
      }
      arguments_.push_back(home);
    }
  }

  /// A part of the present frame. The first word says where the frame's call goes on.
  llvm::Value* member(std::size_t offset) {
    llvm::Value* depth = b_.CreateLoad(b_.getInt64Ty(), depth_);
    return b_.CreatePtrAdd(
        stack_, b_.CreateAdd(b_.CreateMul(depth, b_.getInt64(frame_bytes_)), b_.getInt64(offset)));
  }

  void pass(llvm::ArrayRef<llvm::Value*> values) {
    b_.CreateStore(b_.getInt32(0), member(0));
    for (const llvm::Argument& argument : function_.args()) {
      llvm::Value* home = member(argument_offsets_[argument.getArgNo()]);
      llvm::Value* value = values[argument.getArgNo()];
      if (argument.hasByValAttr()) {
        b_.CreateMemCpy(home, {}, value, {},
                        function_.getDataLayout().getTypeAllocSize(argument.getParamByValType()));
      } else {
        b_.CreateStore(value, home);
      }
    }
  }

  void make_frames() {
    llvm::BasicBlock& entry = function_.getEntryBlock();
    llvm::MapVector<llvm::AllocaInst*, std::size_t> offsets;
    llvm::Align alignment(sizeof(std::uint64_t));
    for (llvm::Instruction& each : entry) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&each);
      if (local == nullptr) continue;
      alignment = std::max(alignment, local->getAlign());
      offsets[local] = round_up(frame_bytes_, local->getAlign().value());
      frame_bytes_ =
          offsets[local] +
          local->getAllocationSize(function_.getDataLayout()).value_or(llvm::TypeSize::getZero());
    }
    frame_bytes_ = round_up(frame_bytes_, alignment.value());
    frames_ = std::max(kLeastFrames, kStackBytes / frame_bytes_);
    for (llvm::AllocaInst* home : arguments_) argument_offsets_.push_back(offsets[home]);

    b_.SetInsertPoint(entry.getTerminator());
    stack_ = b_.CreateAlloca(llvm::ArrayType::get(b_.getInt8Ty(), frames_ * frame_bytes_));
    stack_->setAlignment(alignment);
    depth_ = b_.CreateAlloca(b_.getInt64Ty());
    if (!function_.getReturnType()->isVoidTy())
      result_ = b_.CreateAlloca(function_.getReturnType());
    b_.CreateStore(b_.getInt64(0), depth_);
    pass(llvm::to_vector_of<llvm::Value*>(llvm::make_pointer_range(function_.args())));
    for (const auto& [local, offset] : offsets) {
      for (llvm::Use& use : llvm::make_early_inc_range(local->uses())) {
        b_.SetInsertPoint(llvm::cast<llvm::Instruction>(use.getUser()));
        use = member(offset);
      }
      local->eraseFromParent();
    }
  }

  llvm::Value* move_depth(std::int64_t by) {
    llvm::Value* depth = b_.CreateAdd(b_.CreateLoad(b_.getInt64Ty(), depth_), b_.getInt64(by));
    b_.CreateStore(depth, depth_);
    return depth;
  }

  void replace_call(llvm::CallInst& site) {
    llvm::BasicBlock* before = site.getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(&site);
    before->getTerminator()->setSuccessor(0, dispatch_);
    llvm::ConstantInt* number = b_.getInt32(choice_->getNumCases() + 1);
    choice_->addCase(number, after);
    b_.SetInsertPoint(&site);
    if (result_ != nullptr) site.replaceAllUsesWith(b_.CreateLoad(site.getType(), result_));

    llvm::Instruction* jump = before->getTerminator();
    b_.SetInsertPoint(jump);
    b_.CreateStore(number, member(0));
    llvm::Value* is_full = b_.CreateICmpEQ(move_depth(1), b_.getInt64(frames_));
    b_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_full, jump, false));
    add_trap(b_, fmt::format("the stack holds recursion up to {} calls deep", frames_));
    b_.SetInsertPoint(jump);
    pass(llvm::to_vector_of<llvm::Value*>(site.args()));
    site.eraseFromParent();
  }

  void replace_return(llvm::ReturnInst& end) {
    b_.SetInsertPoint(&end);
    if (result_ != nullptr) b_.CreateStore(end.getReturnValue(), result_);
    llvm::Value* is_last = b_.CreateIsNeg(move_depth(-1));
    llvm::BasicBlock* before = end.getParent();
    llvm::BasicBlock* last = before->splitBasicBlock(&end);
    llvm::ReplaceInstWithInst(before->getTerminator(),
                              llvm::BranchInst::Create(last, dispatch_, is_last));
  }

  llvm::Function& function_;
  llvm::IRBuilder<> b_;
  std::vector<llvm::AllocaInst*> arguments_;
  std::vector<std::size_t> argument_offsets_;
  std::size_t frame_bytes_ = sizeof(std::uint32_t);
  std::size_t frames_ = 0;
  llvm::AllocaInst* stack_ = nullptr;
  llvm::Value* depth_ = nullptr;
  llvm::Value* result_ = nullptr;
  llvm::BasicBlock* start_ = nullptr;
  llvm::BasicBlock* dispatch_ = nullptr;
  llvm::SwitchInst* choice_ = nullptr;
};

/// Takes the other functions of a cycle into its first, until that calls only itself. A second
/// cycle among the others is left, and is refused when the kernel is flattened.
void break_cycle(const std::vector<llvm::Function*>& cycle) {
  constexpr std::size_t kMostRounds = 4;
  llvm::Function& first = *cycle.front();
  for (std::size_t round = 1; round < std::min(cycle.size(), kMostRounds + 1); ++round) {
    for (llvm::CallInst* site : calls_in(first)) {
      llvm::InlineFunctionInfo unused;
      if (site->getCalledFunction() != &first &&
          llvm::is_contained(cycle, site->getCalledFunction()))
        llvm::InlineFunction(*site, unused);
    }
  }
  StackMaker(first).run();
}

}  // namespace

void make_calls_direct(Unit& unit) {
  std::vector<llvm::Function*> candidates;
  for (llvm::Function& function : *unit.module) {
    if (!function.isDeclaration() && function.hasAddressTaken()) candidates.push_back(&function);
  }
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(unit.entry);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (llvm::CallInst* site : calls_in(*reached[i])) {
      if (site->isIndirectCall()) test_each_candidate(*site, candidates);
    }
    for (const llvm::CallInst* site : calls_in(*reached[i])) {
      if (llvm::Function* callee = site->getCalledFunction()) reached.insert(callee);
    }
  }
  for (llvm::Function* function : candidates) {
    llvm::Constant* number = llvm::ConstantExpr::getIntToPtr(
        llvm::ConstantInt::get(llvm::Type::getInt64Ty(*unit.context), number_of(*function)),
        function->getType());
    function->replaceUsesWithIf(number, [](llvm::Use& use) {
      const auto* site = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      return site == nullptr || !site->isCallee(&use);
    });
  }
}

void remove_recursion(Unit& unit) {
  std::vector<std::vector<llvm::Function*>> cycles;
  {
    llvm::CallGraph graph(*unit.module);
    for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
      if (!group.hasCycle()) continue;
      cycles.emplace_back();
      for (const llvm::CallGraphNode* node : *group) cycles.back().push_back(node->getFunction());
    }
  }
  for (std::vector<llvm::Function*>& cycle : cycles) {
    // One that calls itself could not be inlined away.
    std::ranges::stable_partition(cycle, [](llvm::Function* each) {
      return llvm::any_of(calls_in(*each),
                          [&](llvm::CallInst* site) { return site->getCalledFunction() == each; });
    });
    break_cycle(cycle);
  }
}

}  // namespace lockstep::emulator
