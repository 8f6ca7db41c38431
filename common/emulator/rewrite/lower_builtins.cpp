// Replaces the stand-in calls that are left by loads from the ThreadState, and by hooks.

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

class BuiltinLowerer {
 public:
  explicit BuiltinLowerer(KernelEditor& editor) : editor_(editor), builder_(editor.builder) {}

  void run() {
    if (editor_.unit.program.runs_in_loops())
      before_loops_ = editor_.unit.entry->getEntryBlock().getTerminator();
    lower(symbol_of(Builtin::id), [&](llvm::CallInst& site) { return id(site.getArgOperand(0)); });
    lower(kArgumentCall,
          [&](llvm::CallInst& site) { return argument(constant_of(site), builder_.getInt64Ty()); });
    lower(kAddressCall, [&](llvm::CallInst& site) { return address(constant_of(site)); });
    lower(kOwnMemberCall,
          [&](llvm::CallInst& site) { return editor_.field(editor_.thread(), constant_of(site)); });
    lower(kOpaqueTrueCall, [&](llvm::CallInst& /*site*/) { return builder_.getTrue(); });
    lower(symbol_of(Builtin::print), [&](llvm::CallInst& site) { return print(site); });
    lower(symbol_of(Builtin::tensor), [](llvm::CallInst& site) { return site.getArgOperand(0); });
    lower(symbol_of(Builtin::heap), [&](llvm::CallInst& site) {
      return editor_.hook("heap", builder_.getPtrTy(),
                          {site.getArgOperand(0), site.getArgOperand(1)});
    });
    lower(symbol_of(Builtin::fence), [&](llvm::CallInst& site) -> llvm::Value* {
      if (editor_.inspecting)
        return editor_.hook("fence", builder_.getVoidTy(), {site.getArgOperand(0)});
      const auto* reach = llvm::dyn_cast<llvm::ConstantInt>(site.getArgOperand(0));
      // The threads of a group share a core, so only a fence for other groups has work to do.
      const bool is_local =
          reach != nullptr && (reach->getZExtValue() & kLockstepReachesDevice) == 0;
      return is_local ? nullptr
                      : builder_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
    });
    for (llvm::Function& function : *editor_.unit.module) {
      llvm::StringRef name = function.getName();
      if (!name.consume_front(symbol_of(Builtin::libm))) continue;
      function.removeFnAttr(llvm::Attribute::Convergent);
      function.setName(name.str());
    }
  }

 private:
  template <class Replace>
  void lower(llvm::StringRef name, Replace replace) {
    for (llvm::CallInst* site : calls_of(editor_.unit, name)) {
      builder_.SetInsertPoint(site);
      llvm::Value* result = replace(*site);
      if (!site->getType()->isVoidTy()) site->replaceAllUsesWith(result);
      site->eraseFromParent();
    }
  }

  static std::size_t constant_of(const llvm::CallInst& site) {
    return llvm::cast<llvm::ConstantInt>(site.getArgOperand(0))->getZExtValue();
  }

  /// For what stays the same in the whole group: loaded once, ahead of any loops over its threads.
  llvm::Value* steady(llvm::Type* type, llvm::Value* base, std::size_t offset) {
    const llvm::IRBuilder<>::InsertPointGuard guard(builder_);
    if (before_loops_ != nullptr) builder_.SetInsertPoint(before_loops_);
    return builder_.CreateLoad(type, editor_.field(base, offset));
  }

  llvm::Value* argument(std::size_t slot, llvm::Type* type) {
    return steady(type,
                  steady(builder_.getPtrTy(), editor_.group(), offsetof(GroupState, arguments)),
                  slot * sizeof(std::uint64_t));
  }

  llvm::Value* address(std::size_t id) {
    const inspect::Variable& variable = editor_.variable(id);
    if (variable.space == Space::thread_private) {
      return editor_.field(
          steady(builder_.getPtrTy(), editor_.thread(), offsetof(ThreadState, private_memory)),
          variable.offset);
    }
    if (id < editor_.unit.signature.parameters.size()) return argument(id, builder_.getPtrTy());
    return editor_.field(
        steady(builder_.getPtrTy(), editor_.group(), offsetof(GroupState, shared)),
        variable.is_dynamic ? editor_.unit.program.static_shared_bytes : variable.offset);
  }

  llvm::Value* id(std::size_t which) {
    constexpr std::size_t kWord = sizeof(std::uint32_t);
    llvm::Type* type = builder_.getInt32Ty();
    if (which < kLockstepGroupId)
      return steady(type, editor_.thread(), offsetof(ThreadState, local_id) + (which * kWord));
    if (which != kLockstepLocalIndex)
      return steady(type, editor_.group(), offsetof(GroupState, ids) + (which * kWord));
    return steady(type, editor_.thread(), offsetof(ThreadState, local_index));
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
    editor_.hook("print_value", builder_.getVoidTy(),
                 {builder_.getInt32(static_cast<std::uint32_t>(kind)), bits});
  }

  llvm::Value* print(llvm::CallInst& site) {
    for (llvm::Value* value : llvm::drop_begin(site.args())) pass_to_printf(value);
    editor_.hook("print", builder_.getVoidTy(),
                 {builder_.CreateAddrSpaceCast(site.getArgOperand(0), builder_.getPtrTy())});
    return builder_.getInt32(0);
  }

  KernelEditor& editor_;
  llvm::IRBuilder<>& builder_;
  /// Set only when one call runs several threads.
  llvm::Instruction* before_loops_ = nullptr;
};

}  // namespace

void lower_builtins(KernelEditor& editor) { BuiltinLowerer(editor).run(); }

}  // namespace lockstep::emulator
