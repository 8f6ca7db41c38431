// Turns the marks on the user's arithmetic into tests.
//
// The idea. Arithmetic nearly always goes right, so each test is a comparison and a branch in the
// kernel's own code, and only a failure calls the analyser. A result that is meaningless also gets
// a shadow, as an unset value does, since it is no fault until something uses it.
//
// The invariant. The tests are added after the other stages have looked at the kernel, so none of
// them counts as a use, an access or a branch. Until then a placeholder keeps each one's position.
//
// An example. `q = a / b` becomes
//
//   if (b == 0) { transfer.operands = {a, b}; lockstep_arithmetic(group, site) }
//   q = a / b,  with the shadow  b == 0 ? site + 1 : 0

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>

#include "emulator/marks.hpp"
#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

using inspect::Arithmetic;

Arithmetic::Type describe_number(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return {static_cast<std::uint8_t>(type->getScalarSizeInBits() / 8),
          static_cast<std::uint8_t>(vector != nullptr ? vector->getNumElements() : 1),
          type->isFPOrFPVectorTy()};
}

/// Whether a constant has an infinity, or the largest float, in it. GLSL spells one by its bits.
bool spells_infinity(const llvm::Value* value) {
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value))
    return !real->getValue().isFinite() || real->getValue().isLargest();
  if (const auto* bits = llvm::dyn_cast<llvm::ConstantInt>(value))
    return bits->getBitWidth() == 32 && (bits->getZExtValue() & 0x7FFFFFFF) == 0x7F800000;
  const auto* vector = llvm::dyn_cast<llvm::ConstantDataVector>(value);
  return vector != nullptr && spells_infinity(vector->getElementAsConstant(0));
}

/// Whether a test could tell the learner nothing.
bool is_needless(const KernelEditor& editor, const Mark& mark, const llvm::CallInst& site) {
  const auto operands = llvm::drop_begin(site.args());
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(*std::prev(site.arg_end()));
  switch (mark.risk) {
    case Risk::not_finite:
      // `1.0f / 0.0f` is a way to write a constant.
      return !operands.empty() && llvm::all_of(operands, llvm::IsaPred<llvm::Constant>);
    case Risk::steering:
      // These are how a kernel looks for such values itself.
      return site.getArgOperand(1) == site.getArgOperand(2) ||
             llvm::any_of(operands, spells_infinity);
    case Risk::zero_divisor: return fixed != nullptr && !fixed->isZero();
    case Risk::wide_shift:
      return fixed != nullptr && fixed->getValue().ult(site.getType()->getScalarSizeInBits());
    case Risk::overflow: {
      const auto* counter = llvm::dyn_cast<llvm::PHINode>(site.getArgOperand(1));
      const LoopCounters* loop = counter != nullptr ? editor.loop_of(*counter) : nullptr;
      return loop != nullptr && loop->header == counter->getParent() && fixed != nullptr &&
             fixed->isOne();
    }
    default: return false;
  }
}

/// Builds the condition on which an operation has gone wrong, for each lane of its vectors.
class FailureTest {
 public:
  FailureTest(llvm::IRBuilder<>& builder, const Arithmetic& arithmetic, const WatchedArithmetic& of)
      : builder_(builder), arithmetic_(arithmetic), result_(of.result) {
    llvm::append_range(x_, of.operands);
  }

  llvm::Value* build() {
    switch (arithmetic_.risk) {
      case Risk::not_finite: return is_not_finite(result_);
      case Risk::steering: return builder_.CreateOr(is_not_finite(x_[0]), is_not_finite(x_[1]));
      case Risk::overflow: return overflows();
      case Risk::zero_divisor: return builder_.CreateIsNull(x_[1]);
      case Risk::wide_shift:
        return builder_.CreateICmpUGE(
            x_[1], llvm::ConstantInt::get(x_[1]->getType(), 8ULL * arithmetic_.result.bytes));
      case Risk::conversion: return does_not_fit();
      default: return leaves_domain();
    }
  }

 private:
  static llvm::Value* real_like(const llvm::Value* shape, double value) {
    return llvm::ConstantFP::get(shape->getType(), value);
  }

  llvm::Value* is_not_finite(llvm::Value* value) {
    llvm::Value* difference = builder_.CreateFSub(value, value);
    return builder_.CreateFCmpUNO(difference, difference);
  }

  llvm::Value* overflows() {
    namespace intrinsics = llvm::Intrinsic;
    intrinsics::ID id = intrinsics::umul_with_overflow;
    if (arithmetic_.is_signed) {
      id =
          arithmetic_.name == "+" ? intrinsics::sadd_with_overflow : intrinsics::ssub_with_overflow;
      if (arithmetic_.name == "*") id = intrinsics::smul_with_overflow;
    }
    llvm::Value* wraps =
        builder_.CreateExtractValue(builder_.CreateBinaryIntrinsic(id, x_[0], x_[1]), 1);
    if (arithmetic_.is_signed) return wraps;
    // A negative offset that has been made unsigned wraps on purpose.
    return builder_.CreateAnd(wraps, builder_.CreateIsNotNeg(builder_.CreateOr(x_[0], x_[1])));
  }

  llvm::Value* does_not_fit() {
    llvm::Value* value =
        builder_.CreateFPCast(x_[0], x_[0]->getType()->getWithNewType(builder_.getDoubleTy()));
    const double limit =
        std::ldexp(1, (8 * arithmetic_.result.bytes) - (arithmetic_.is_signed ? 1 : 0));
    const double least = std::nextafter(arithmetic_.is_signed ? -limit - 1 : -1, 0);
    return builder_.CreateOr(
        builder_.CreateFCmpULT(
            value,
            real_like(value,
                      arithmetic_.result.bytes == 8 && arithmetic_.is_signed ? -limit : least)),
        builder_.CreateFCmpUGE(value, real_like(value, limit)));
  }

  llvm::Value* leaves_domain() {
    const std::string& name = arithmetic_.name;
    // OpenCL lets one number stand for a whole vector of limits.
    for (llvm::Value*& each : x_) {
      if (arithmetic_.result.lanes > 1 && !each->getType()->isVectorTy())
        each = builder_.CreateVectorSplat(arithmetic_.result.lanes, each);
    }
    llvm::Value* zero = llvm::Constant::getNullValue(x_[0]->getType());
    if (name == "%") return builder_.CreateIsNeg(builder_.CreateOr(x_[0], x_[1]));
    if (name == "smoothstep") return builder_.CreateFCmpOGE(x_[0], x_[1]);
    if (name == "clamp" && arithmetic_.result.is_float) return builder_.CreateFCmpOGT(x_[1], x_[2]);
    if (name == "clamp") {
      return arithmetic_.is_signed ? builder_.CreateICmpSGT(x_[1], x_[2])
                                   : builder_.CreateICmpUGT(x_[1], x_[2]);
    }
    if (name.ends_with("24"))
      return builder_.CreateOr(exceeds_24_bits(x_[0]), exceeds_24_bits(x_[1]));
    llvm::Value* is_zero = builder_.CreateFCmpOEQ(x_[0], zero);
    if (name == "atan") return builder_.CreateAnd(is_zero, builder_.CreateFCmpOEQ(x_[1], zero));
    return builder_.CreateOr(builder_.CreateFCmpOLT(x_[0], zero),
                             builder_.CreateAnd(is_zero, builder_.CreateFCmpOLE(x_[1], zero)));
  }

  llvm::Value* exceeds_24_bits(llvm::Value* value) {
    llvm::Value* bias =
        llvm::ConstantInt::get(value->getType(), arithmetic_.is_signed ? 1 << 23 : 0);
    return builder_.CreateIsNotNull(builder_.CreateLShr(builder_.CreateAdd(value, bias), 24));
  }

  llvm::IRBuilder<>& builder_;
  const Arithmetic& arithmetic_;
  llvm::Value* result_;
  llvm::SmallVector<llvm::Value*> x_;
};

/// Puts the builder in a new block that runs, before `at`, only if `condition` holds.
void enter_rare_path(KernelEditor& editor, llvm::Value* condition, llvm::Instruction& at) {
  editor.builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      condition, &at, false, llvm::MDBuilder(*editor.unit.context).createUnlikelyBranchWeights()));
}

}  // namespace

ValueSet meant_infinities(const KernelEditor& editor) {
  std::vector<llvm::Value*> pending;
  for (const llvm::Instruction* instruction : editor.instructions())
    llvm::copy_if(instruction->operands(), std::back_inserter(pending), spells_infinity);
  ValueSet found;
  while (!pending.empty()) {
    llvm::Value* value = pending.back();
    pending.pop_back();
    if (!found.insert(value).second) continue;
    for (llvm::User* user : value->users()) {
      const bool passes_on =
          llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::CastInst, llvm::UnaryOperator,
                    llvm::InsertElementInst, llvm::ExtractElementInst, llvm::ShuffleVectorInst,
                    llvm::IntrinsicInst>(user);
      if (passes_on) pending.push_back(user);
    }
  }
  return found;
}

std::vector<WatchedArithmetic> watch_arithmetic(KernelEditor& editor) {
  llvm::IRBuilder<>& builder = editor.builder;
  std::vector<Arithmetic>& described = editor.unit.program.model.arithmetic;
  const ValueSet infinities = meant_infinities(editor);
  std::vector<WatchedArithmetic> watched;
  for (llvm::Instruction* instruction : editor.instructions()) {
    const std::optional<Mark> mark = mark_of(*instruction);
    if (!mark) continue;
    auto& site = llvm::cast<llvm::CallInst>(*instruction);
    llvm::Value* result = site.getArgOperand(0);
    if (is_needless(editor, *mark, site)) {
      remove_mark(site, result);
      continue;
    }
    WatchedArithmetic& each = watched.emplace_back();
    each.site = editor.add_site(inspect::Site::Kind::arithmetic, site);
    each.result = result;
    editor.site(each.site).arithmetic = static_cast<std::uint32_t>(described.size());
    described.push_back({mark->risk, mark->is_signed, mark->name, {}, describe_number(result)});
    for (llvm::Value* operand : llvm::drop_begin(site.args())) {
      each.operands.emplace_back(operand);
      described.back().operands.push_back(describe_number(operand));
      editor.site(each.site).may_mean_infinity |= infinities.contains(operand);
    }
    builder.SetInsertPoint(&site);
    each.placeholder = llvm::cast<llvm::Instruction>(builder.CreateFreeze(
        llvm::PoisonValue::get(result->getType()->getWithNewType(builder.getInt16Ty()))));
    if (spoils_result(mark->risk)) each.spoilt = builder.CreateFreeze(result);
    remove_mark(site, each.spoilt != nullptr ? each.spoilt : result);
  }
  return watched;
}

void test_arithmetic(KernelEditor& editor, const std::vector<WatchedArithmetic>& watched) {
  using inspect::Transfer;
  llvm::IRBuilder<>& builder = editor.builder;
  for (const WatchedArithmetic& each : watched) {
    const Arithmetic& arithmetic =
        editor.unit.program.model.arithmetic[editor.site(each.site).arithmetic];
    builder.SetInsertPoint(each.placeholder);
    llvm::Value* fails = builder.CreateFreeze(FailureTest(builder, arithmetic, each).build());
    if (each.spoilt != nullptr) {
      llvm::Type* shadow = each.placeholder->getType();
      each.placeholder->replaceAllUsesWith(
          builder.CreateSelect(fails, llvm::ConstantInt::get(shadow, each.site + 1),
                               llvm::Constant::getNullValue(shadow)));
    }
    enter_rare_path(editor, fails->getType()->isVectorTy() ? builder.CreateOrReduce(fails) : fails,
                    *each.placeholder);
    const auto pass = [&](llvm::Value* value, std::size_t offset) {
      builder.CreateAlignedStore(value, editor.transfer_field(offset), llvm::Align(1));
    };
    for (std::size_t i = 0; i < each.operands.size(); ++i)
      pass(each.operands[i], offsetof(Transfer, operands) + (i * Transfer::kMaxBytes));
    if (arithmetic.risk == Risk::not_finite) pass(each.result, offsetof(Transfer, value));
    editor.hook("arithmetic", builder.getVoidTy(), {builder.getInt32(each.site)});
    each.placeholder->eraseFromParent();
  }
  // A value that is followed is nearly always sound too.
  for (llvm::CallInst* use : calls_of(editor.unit, "lockstep_use")) {
    builder.SetInsertPoint(use);
    enter_rare_path(editor, builder.CreateIsNotNull(use->getArgOperand(2)), *use);
    use->moveBefore(&*builder.GetInsertPoint());
  }
}

}  // namespace lockstep::emulator
