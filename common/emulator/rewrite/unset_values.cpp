// Follows unset values through registers, as MemorySanitizer does.
//
// The idea. Reading an unset value is no fault in itself: structs have padding, and vectors have
// spare lanes. So each value that might be unset gets a shadow of the same shape, which holds an
// inspect::Origin for each number in it. Moving a value moves its shadow, and computing with it
// tells the analyser.
//
// The invariant. A shadow is 0 where its number is set. A value with no shadow is always set, so
// most of a kernel is left as it was.
//
// An example: `float s; if (i < n) s = x[i]; y[i] = 2 * s;`. After the `if`, `s` is a choice
// between the load and the declaration, and its shadow is the same choice between 0 and the
// declaration's origin. The multiplication hands that shadow to a hook, which reports the threads
// with i >= n.

#include <llvm/IR/IntrinsicInst.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

unsigned lanes_of(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 0;
}

/// Of a built-in that moves a value between lanes, such as a shuffle.
std::optional<unsigned> moved_argument(const llvm::Value* value) {
  const BuiltinTraits* builtin = builtin_of(value);
  return builtin != nullptr ? builtin->moved_argument : std::nullopt;
}

bool is_shuffle(const llvm::Value* value) { return moved_argument(value).has_value(); }

/// Whether each lane of the result depends on that lane of the operands alone.
bool is_lanewise(const llvm::Instruction& instruction) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const bool is_pure =
      site != nullptr ? site->doesNotAccessMemory()
                      : llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst,
                                  llvm::CastInst, llvm::FreezeInst, llvm::SelectInst>(instruction);
  return is_pure && !instruction.getType()->isAggregateType() &&
         !instruction.getType()->isVoidTy() &&
         llvm::all_of(instruction.operands(), [&](const llvm::Value* operand) {
           return lanes_of(operand->getType()) == 0 ||
                  lanes_of(operand->getType()) == lanes_of(instruction.getType());
         });
}

class ShadowWeaver {
 public:
  ShadowWeaver(KernelEditor& editor, const std::vector<WatchedAccess>& accesses,
               const std::vector<WatchedArithmetic>& arithmetic)
      : editor_(editor), builder_(editor.builder) {
    for (const WatchedAccess& access : accesses) accesses_[access.instruction] = access;
    for (const WatchedArithmetic& each : arithmetic) {
      if (each.spoilt != nullptr) spoilt_[each.spoilt] = each.placeholder;
    }
  }

  void run() {
    const std::vector<llvm::Instruction*> instructions = editor_.instructions();
    for (llvm::Instruction* instruction : instructions) {
      if (is_shuffle(instruction) || spoilt_.contains(instruction)) spread(instruction, shuffled_);
    }
    for (llvm::Instruction* instruction : instructions) {
      if (is_source(*instruction)) spread(instruction, suspect_);
    }

    std::vector<llvm::PHINode*> joins;
    for (llvm::Instruction* instruction : instructions) {
      auto* join = llvm::dyn_cast<llvm::PHINode>(instruction);
      if (join == nullptr || !suspect_.contains(join)) continue;
      builder_.SetInsertPoint(join);
      shadows_[join] =
          builder_.CreatePHI(shadow_type(join->getType()), join->getNumIncomingValues());
      joins.push_back(join);
    }
    for (llvm::Instruction* instruction : instructions) {
      if (llvm::isa<llvm::PHINode>(instruction)) continue;
      check_operands(*instruction);
      if (suspect_.contains(instruction)) shadows_[instruction] = make_shadow(*instruction);
    }
    for (llvm::PHINode* join : joins) {
      for (llvm::BasicBlock* from : join->blocks()) {
        llvm::cast<llvm::PHINode>(shadows_[join])
            ->addIncoming(shadow(join->getIncomingValueForBlock(from)), from);
      }
    }
  }

 private:
  bool is_source(llvm::Instruction& instruction) {
    if (instruction.getMetadata(kUnsetTag) != nullptr || is_shuffle(&instruction) ||
        spoilt_.contains(&instruction))
      return true;
    if (!llvm::isa<llvm::LoadInst>(instruction) || !accesses_.contains(&instruction)) return false;
    // A number read from a buffer or from shared memory is judged on the spot.
    inspect::Site& site = editor_.site(accesses_[&instruction].site);
    const bool may_be_private = site.variable == inspect::kUnknownVariable ||
                                editor_.variable(site.variable).space == Space::thread_private;
    site.tracks_origins = site.kind == inspect::Site::Kind::read &&
                          (site.is_copy || site.lanes > 1 || may_be_private);
    return site.tracks_origins;
  }

  /// Whether this operand's shadow flows into the result, rather than being checked.
  bool flows(const llvm::Use& operand, bool from_shuffle) const {
    auto* user = llvm::cast<llvm::Instruction>(operand.getUser());
    const unsigned index = operand.getOperandNo();
    if (is_shuffle(user)) return index == moved_argument(user);
    if (llvm::isa<llvm::PHINode, llvm::ShuffleVectorInst, llvm::InsertValueInst,
                  llvm::ExtractValueInst>(user))
      return true;
    if (llvm::isa<llvm::ExtractElementInst>(user)) return index == 0;
    if (llvm::isa<llvm::InsertElementInst>(user)) return index != 2;
    if (llvm::isa<llvm::SelectInst>(user) && index != 0) return true;
    // In a warp reduction some lanes add up rubbish, which is fine as long as it goes nowhere.
    return is_lanewise(*user) && (from_shuffle || user->getType()->isVectorTy() ||
                                  llvm::isa<llvm::CastInst, llvm::FreezeInst>(user));
  }
  bool flows(const llvm::Use& operand) const {
    return flows(operand, shuffled_.contains(operand.getUser()));
  }

  void spread(llvm::Value* source, ValueSet& reached) {
    std::vector<llvm::Value*> pending{source};
    while (!pending.empty()) {
      llvm::Value* value = pending.back();
      pending.pop_back();
      if (!reached.insert(value).second) continue;
      for (const llvm::Use& use : value->uses()) {
        if (&reached == &shuffled_ ? flows(use, true) : flows(use))
          pending.push_back(use.getUser());
      }
    }
  }

  llvm::Type* shadow_type(llvm::Type* type) {
    if (type->isArrayTy())
      return llvm::ArrayType::get(shadow_type(type->getArrayElementType()),
                                  type->getArrayNumElements());
    if (!type->isStructTy()) return type->getWithNewType(builder_.getInt16Ty());
    llvm::SmallVector<llvm::Type*> members;
    for (llvm::Type* member : type->subtypes()) members.push_back(shadow_type(member));
    return llvm::StructType::get(type->getContext(), members);
  }

  llvm::Value* shadow(llvm::Value* value) {
    llvm::Value* known = shadows_.lookup(value);
    return known != nullptr ? known : llvm::Constant::getNullValue(shadow_type(value->getType()));
  }

  llvm::Value* either(llvm::Value* first, llvm::Value* second) {
    return first == nullptr ? second
                            : builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, first, second);
  }

  /// One origin for the whole of a number or a vector.
  llvm::Value* any_origin(llvm::Value* origins) {
    return origins->getType()->isVectorTy() ? builder_.CreateIntMaxReduce(origins) : origins;
  }

  llvm::Value* transfer_origins() {
    return editor_.transfer_field(offsetof(inspect::Transfer, origins));
  }
  llvm::Value* thread_origin() {
    return editor_.field(editor_.thread(), offsetof(ThreadState, origin));
  }

  void check_operands(llvm::Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (const std::optional<unsigned> moved = moved_argument(&instruction))
      builder_.CreateStore(shadow(instruction.getOperand(*moved)), thread_origin());
    for (const llvm::Use& operand : instruction.operands()) {
      if (!suspect_.contains(operand) || flows(operand) || operand->getType()->isAggregateType())
        continue;
      if (llvm::isa<llvm::StoreInst>(instruction) && !instruction.isAtomic() &&
          operand.getOperandNo() == 0) {
        pass_to_store(instruction);
        continue;
      }
      builder_.SetInsertPoint(&instruction);
      const inspect::SiteId site = editor_.add_site(inspect::Site::Kind::use, instruction);
      editor_.hook("use", builder_.getVoidTy(),
                   {builder_.getInt32(site),
                    builder_.CreateZExt(any_origin(shadow(operand)), builder_.getInt32Ty())});
    }
  }

  void pass_to_store(llvm::Instruction& store) {
    const auto access = accesses_.find(&store);
    if (access == accesses_.end()) return;  // It only hands the value to the analyser.
    editor_.site(access->second.site).tracks_origins = true;
    builder_.SetInsertPoint(access->second.hook);
    builder_.CreateAlignedStore(shadow(store.getOperand(0)), transfer_origins(), llvm::Align(2));
  }

  llvm::Value* make_shadow(llvm::Instruction& instruction) {
    llvm::Type* type = shadow_type(instruction.getType());
    if (const auto site = Unit::number_in(instruction.getMetadata(kUnsetTag)))
      return llvm::ConstantInt::get(type, *site + 1);
    builder_.SetInsertPoint(instruction.getNextNode());
    if (is_shuffle(&instruction)) return builder_.CreateLoad(type, thread_origin());
    if (llvm::isa<llvm::LoadInst>(instruction))
      return builder_.CreateAlignedLoad(type, transfer_origins(), llvm::Align(2));

    const auto operand = [&](unsigned index) { return shadow(instruction.getOperand(index)); };
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction))
      return shuffled_shadow(*shuffle);
    if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction))
      return builder_.CreateInsertValue(operand(0), operand(1), insert->getIndices());
    if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
      return builder_.CreateExtractValue(operand(0), extract->getIndices());
    if (llvm::isa<llvm::ExtractElementInst>(instruction))
      return builder_.CreateExtractElement(operand(0), instruction.getOperand(1));
    if (llvm::isa<llvm::InsertElementInst>(instruction))
      return builder_.CreateInsertElement(operand(0), operand(1), instruction.getOperand(2));

    const bool is_choice = llvm::isa<llvm::SelectInst>(instruction);
    llvm::Value* result =
        is_choice ? builder_.CreateSelect(instruction.getOperand(0), operand(1), operand(2))
                  : spoilt_.lookup(&instruction);
    for (const llvm::Use& each : instruction.operands()) {
      if (!suspect_.contains(each) || !flows(each) || (is_choice && each.getOperandNo() != 0))
        continue;
      llvm::Value* origins = shadow(each);
      result = either(result, origins->getType() == type
                                  ? origins
                                  : builder_.CreateVectorSplat(lanes_of(type), origins));
    }
    return unless_masked(instruction, result);
  }

  /// `x & 0` and `x * 0` are 0 whatever x is, which is how code without branches drops a value.
  llvm::Value* unless_masked(llvm::Instruction& instruction, llvm::Value* origins) {
    const unsigned opcode = instruction.getOpcode();
    if (!shuffled_.contains(&instruction) ||
        (opcode != llvm::Instruction::And && opcode != llvm::Instruction::Mul))
      return origins;
    for (llvm::Value* operand : instruction.operands()) {
      const auto* fixed = llvm::dyn_cast<llvm::Constant>(operand);
      if (fixed != nullptr && !fixed->isNullValue()) continue;
      llvm::Value* masks = builder_.CreateAnd(builder_.CreateIsNull(builder_.CreateFreeze(operand)),
                                              builder_.CreateIsNull(shadow(operand)));
      origins =
          builder_.CreateSelect(masks, llvm::Constant::getNullValue(origins->getType()), origins);
    }
    return origins;
  }

  /// A lane that the shuffle leaves undefined, such as the fourth of a float3, counts as set.
  llvm::Value* shuffled_shadow(llvm::ShuffleVectorInst& shuffle) {
    llvm::Value* result = llvm::Constant::getNullValue(shadow_type(shuffle.getType()));
    const auto width = static_cast<int>(lanes_of(shuffle.getOperand(0)->getType()));
    for (unsigned lane = 0; lane < lanes_of(shuffle.getType()); ++lane) {
      const int from = shuffle.getMaskValue(lane);
      if (from < 0) continue;
      result = builder_.CreateInsertElement(
          result,
          builder_.CreateExtractElement(shadow(shuffle.getOperand(from / width)), from % width),
          lane);
    }
    return result;
  }

  KernelEditor& editor_;
  llvm::IRBuilder<>& builder_;
  llvm::DenseMap<llvm::Value*, WatchedAccess> accesses_;
  /// The results that arithmetic may leave meaningless, and the shadow that each then has.
  llvm::DenseMap<llvm::Value*, llvm::Value*> spoilt_;
  /// The values that may be unset, and those of them that come from a shuffle or from `spoilt_`.
  ValueSet suspect_;
  ValueSet shuffled_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> shadows_;
};

}  // namespace

void follow_unset_values(KernelEditor& editor, const std::vector<WatchedAccess>& accesses,
                         const std::vector<WatchedArithmetic>& arithmetic) {
  ShadowWeaver(editor, accesses, arithmetic).run();
}

}  // namespace lockstep::emulator
