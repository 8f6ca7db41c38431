#include "emulator/marks.hpp"

namespace lockstep::emulator {
namespace {

constexpr const char* kMarkTag = "lockstep.mark";

bool fits_in_transfer(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  return (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) &&
         type->getScalarSizeInBits() <= 64 &&
         type->getPrimitiveSizeInBits() <= 8 * inspect::Transfer::kMaxBytes;
}

}  // namespace

llvm::Value* add_mark(llvm::IRBuilder<>& builder, const Mark& mark, llvm::Value* result,
                      llvm::ArrayRef<llvm::Value*> operands) {
  llvm::SmallVector<llvm::Value*> arguments{result};
  llvm::append_range(arguments, operands.take_front(inspect::Arithmetic::kMaxOperands));
  if (llvm::isa<llvm::Constant>(result) || !llvm::all_of(arguments, fits_in_transfer))
    return result;
  // A function has one type, so each list of types needs a name of its own.
  std::string name = kMarkTag;
  llvm::raw_string_ostream stream(name);
  for (const llvm::Value* argument : arguments) stream << '.' << *argument->getType();
  llvm::CallInst* made = call(builder, name, result->getType(), arguments);
  const auto number = [&](unsigned value) {
    return llvm::ConstantAsMetadata::get(builder.getInt32(value));
  };
  llvm::LLVMContext& context = builder.getContext();
  made->setMetadata(kMarkTag, llvm::MDNode::get(context, {number(static_cast<unsigned>(mark.risk)),
                                                          llvm::MDString::get(context, mark.name),
                                                          number(mark.is_signed ? 1 : 0)}));
  return spoils_result(mark.risk) ? made : result;
}

std::optional<Mark> mark_of(const llvm::Instruction& instruction) {
  if (!llvm::isa<llvm::CallInst>(instruction)) return std::nullopt;
  const llvm::MDNode* tag = instruction.getMetadata(kMarkTag);
  if (tag == nullptr) return std::nullopt;
  const auto number = [&](unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(tag->getOperand(index))->getZExtValue();
  };
  return Mark{static_cast<Risk>(number(0)),
              llvm::cast<llvm::MDString>(tag->getOperand(1))->getString().str(), number(2) != 0};
}

void remove_mark(llvm::Instruction& mark, llvm::Value* result) {
  mark.replaceAllUsesWith(result);
  mark.eraseFromParent();
}

}  // namespace lockstep::emulator
