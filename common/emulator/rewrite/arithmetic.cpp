#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

/// A GPU gives some value for x / 0 and for INT_MIN / -1, where a processor traps.
void tame_division(llvm::IRBuilder<>& builder, llvm::Instruction& division) {
  llvm::Value* divisor = division.getOperand(1);
  llvm::Type* type = divisor->getType();
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(divisor);
  if (fixed != nullptr && !fixed->isZero() && !fixed->isMinusOne()) return;
  divisor = builder.CreateFreeze(divisor);
  llvm::Value* traps = builder.CreateIsNull(divisor);
  if (division.getOpcode() == llvm::Instruction::SDiv ||
      division.getOpcode() == llvm::Instruction::SRem) {
    llvm::Value* least =
        llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(
        traps,
        builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), least),
                          builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type))));
  }
  division.setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
}

/// NVIDIA's GPUs shift everything out where a processor takes the count modulo the width.
llvm::Value* tamed_shift(llvm::IRBuilder<>& builder, llvm::BinaryOperator& shift) {
  llvm::Type* type = shift.getType();
  llvm::Value* widest = llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  llvm::Value* count = shift.getOperand(1);
  llvm::Value* is_whole = builder.CreateICmpUGT(count, widest);
  llvm::Value* shifted = builder.CreateBinOp(shift.getOpcode(), shift.getOperand(0),
                                             builder.CreateSelect(is_whole, widest, count));
  if (shift.getOpcode() == llvm::Instruction::AShr) return shifted;
  return builder.CreateSelect(is_whole, llvm::Constant::getNullValue(type), shifted);
}

}  // namespace

void tame_arithmetic(KernelEditor& editor) {
  llvm::IRBuilder<>& builder = editor.builder;
  const bool is_cuda = editor.unit.program.model.backend == Backend::cuda;
  for (llvm::Instruction* instruction : editor.instructions()) {
    // An overflow or a wild index must give a value that can be reported, not undefined behaviour.
    if (editor.inspecting) instruction->dropPoisonGeneratingFlags();
    instruction->dropUnknownNonDebugMetadata();
    if (instruction->isBinaryOp() && instruction->getType()->getScalarType()->isDoubleTy())
      editor.unit.program.model.uses_doubles = true;
    builder.SetInsertPoint(instruction);
    llvm::Value* tamed = nullptr;
    if (instruction->isIntDivRem()) {
      tame_division(builder, *instruction);
    } else if (is_cuda && instruction->isShift() &&
               !llvm::isa<llvm::Constant>(instruction->getOperand(1))) {
      tamed = tamed_shift(builder, *llvm::cast<llvm::BinaryOperator>(instruction));
    } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
      const auto saturating = llvm::isa<llvm::FPToSIInst>(instruction)
                                  ? llvm::Intrinsic::fptosi_sat
                                  : llvm::Intrinsic::fptoui_sat;
      tamed =
          builder.CreateIntrinsic(instruction->getType(), saturating, {instruction->getOperand(0)});
    }
    if (tamed == nullptr) continue;
    instruction->replaceAllUsesWith(tamed);
    instruction->eraseFromParent();
  }
}

}  // namespace lockstep::emulator
