#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

constexpr llvm::StringLiteral kLibmPrefix = "__lockstep_libm_";

class BuiltinLowerer {
 public:
  explicit BuiltinLowerer(Workshop& shop) : shop_(shop), builder_(shop.builder) {}

  void run() {
    if (shop_.unit.program.schedule == Schedule::rows) loop_over_row();
    lower("__lockstep_id", [&](llvm::CallInst& site) { return id(site.getArgOperand(0)); });
    lower(kArgumentCall,
          [&](llvm::CallInst& site) { return argument(constant_of(site), builder_.getInt64Ty()); });
    lower(kAddressCall, [&](llvm::CallInst& site) { return address(constant_of(site)); });
    lower(kOpaqueTrueCall, [&](llvm::CallInst& /*site*/) { return builder_.getTrue(); });
    lower("__lockstep_printf", [&](llvm::CallInst& site) { return print(site); });
    lower("__lockstep_fence", [&](llvm::CallInst& site) -> llvm::Value* {
      if (shop_.inspecting)
        return shop_.hook("fence", builder_.getVoidTy(), {site.getArgOperand(0)});
      const auto* reach = llvm::dyn_cast<llvm::ConstantInt>(site.getArgOperand(0));
      // The threads of a group share a core, so only a fence for other groups has work to do.
      const bool is_local =
          reach != nullptr && (reach->getZExtValue() & kLockstepReachesDevice) == 0;
      return is_local ? nullptr
                      : builder_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    });
    for (llvm::Function& function : *shop_.unit.module) {
      const std::size_t at = function.getName().find(kLibmPrefix);
      if (at == llvm::StringRef::npos) continue;
      function.removeFnAttr(llvm::Attribute::Convergent);
      function.setName(function.getName().substr(at + kLibmPrefix.size()).str());
    }
  }

 private:
  template <class Replace>
  void lower(llvm::StringRef name, Replace replace) {
    for (llvm::CallInst* site : calls_of(shop_.unit, name)) {
      builder_.SetInsertPoint(site);
      llvm::Value* result = replace(*site);
      if (!site->getType()->isVoidTy()) site->replaceAllUsesWith(result);
      site->eraseFromParent();
    }
  }

  static std::size_t constant_of(const llvm::CallInst& site) {
    return llvm::cast<llvm::ConstantInt>(site.getArgOperand(0))->getZExtValue();
  }

  /// For what stays the same all through a row: loaded once, ahead of the loop.
  llvm::Value* steady(llvm::Type* type, llvm::Value* base, std::size_t offset) {
    const llvm::IRBuilder<>::InsertPointGuard guard(builder_);
    if (before_row_ != nullptr) builder_.SetInsertPoint(before_row_);
    return builder_.CreateLoad(type, shop_.field(base, offset));
  }

  llvm::Value* argument(std::size_t slot, llvm::Type* type) {
    return steady(type, steady(builder_.getPtrTy(), shop_.group(), offsetof(GroupState, arguments)),
                  slot * sizeof(std::uint64_t));
  }

  llvm::Value* address(std::size_t id) {
    const inspect::Variable& variable = shop_.variable(id);
    if (variable.space == Space::thread_private) {
      return shop_.field(
          steady(builder_.getPtrTy(), shop_.thread(), offsetof(ThreadState, private_memory)),
          variable.offset);
    }
    if (id < shop_.unit.signature.parameters.size()) return argument(id, builder_.getPtrTy());
    return shop_.field(
        steady(builder_.getPtrTy(), shop_.group(), offsetof(GroupState, shared)),
        variable.is_dynamic ? shop_.unit.program.static_shared_bytes : variable.offset);
  }

  llvm::Value* id(std::size_t which) {
    constexpr std::size_t kWord = sizeof(std::uint32_t);
    llvm::Type* type = builder_.getInt32Ty();
    if (which == kLockstepLocalId && x_ != nullptr) return x_;
    if (which < kLockstepGroupId)
      return steady(type, shop_.thread(), offsetof(ThreadState, local_id) + (which * kWord));
    if (which != kLockstepLocalIndex)
      return steady(type, shop_.group(), offsetof(GroupState, ids) + (which * kWord));
    llvm::Value* index = steady(type, shop_.thread(), offsetof(ThreadState, local_index));
    return x_ != nullptr ? builder_.CreateAdd(index, x_) : index;
  }

  /// OpenCL takes the axis as an argument, which may be a variable.
  llvm::Value* id(llvm::Value* which) {
    if (const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(which))
      return id(fixed->getZExtValue());
    llvm::Value* result = id(std::size_t{0});
    for (std::uint32_t other = 1; other < kLockstepLocalIndex; ++other) {
      result = builder_.CreateSelect(builder_.CreateICmpEQ(which, builder_.getInt32(other)),
                                     id(other), result);
    }
    return result;
  }

  /// With no barrier in the way, LLVM may vectorise across neighbouring threads.
  void loop_over_row() {
    llvm::BasicBlock* start = &shop_.unit.entry->getEntryBlock();
    auto* group = llvm::cast<llvm::Instruction>(shop_.group());
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*start)) {
      if (llvm::isa<llvm::AllocaInst>(instruction)) instruction.moveBefore(group);
    }
    llvm::BasicBlock* body = start->splitBasicBlock(group->getNextNode());
    before_row_ = start->getTerminator();
    builder_.SetInsertPoint(&body->front());
    x_ = builder_.CreatePHI(builder_.getInt32Ty(), 2);

    llvm::BasicBlock* next = llvm::BasicBlock::Create(builder_.getContext(), "", shop_.unit.entry);
    for (llvm::BasicBlock& block : *shop_.unit.entry) {
      if (!llvm::isa_and_nonnull<llvm::ReturnInst>(block.getTerminator())) continue;
      block.getTerminator()->eraseFromParent();
      llvm::BranchInst::Create(next, &block);
    }
    llvm::BasicBlock* done = llvm::BasicBlock::Create(builder_.getContext(), "", shop_.unit.entry);
    builder_.SetInsertPoint(next);
    llvm::Value* following = builder_.CreateAdd(x_, builder_.getInt32(1), "", true, true);
    builder_.CreateCondBr(builder_.CreateICmpULT(following, id(kLockstepGroupSize)), body, done);
    x_->addIncoming(builder_.getInt32(0), start);
    x_->addIncoming(following, next);
    builder_.SetInsertPoint(done);
    builder_.CreateRetVoid();
  }

  void pass_to_printf(llvm::Value* value) {
    llvm::Type* type = value->getType();
    if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
      for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
        pass_to_printf(builder_.CreateExtractElement(value, lane));
      return;
    }
    PrintKind kind = PrintKind::integer;
    llvm::Value* bits = builder_.getInt64(0);
    if (type->isFloatingPointTy()) {
      kind = PrintKind::floating;
      bits = builder_.CreateBitCast(builder_.CreateFPExt(value, builder_.getDoubleTy()),
                                    builder_.getInt64Ty());
    } else if (type->isPointerTy()) {
      kind = PrintKind::pointer;
      bits = builder_.CreatePtrToInt(value, builder_.getInt64Ty());
    } else if (type->isIntegerTy()) {
      bits = builder_.CreateZExtOrTrunc(value, builder_.getInt64Ty());
    }
    shop_.hook("print_value", builder_.getVoidTy(),
               {builder_.getInt32(static_cast<std::uint32_t>(kind)), bits});
  }

  llvm::Value* print(llvm::CallInst& site) {
    for (llvm::Value* value : llvm::drop_begin(site.args())) pass_to_printf(value);
    shop_.hook("print", builder_.getVoidTy(),
               {builder_.CreateAddrSpaceCast(site.getArgOperand(0), builder_.getPtrTy())});
    return builder_.getInt32(0);
  }

  Workshop& shop_;
  llvm::IRBuilder<>& builder_;
  /// Set only when one call runs a row of threads.
  llvm::PHINode* x_ = nullptr;
  llvm::Instruction* before_row_ = nullptr;
};

}  // namespace

void lower_builtins(Workshop& shop) { BuiltinLowerer(shop).run(); }

}  // namespace lockstep::emulator
