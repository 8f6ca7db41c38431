#include <fmt/core.h>

#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {

llvm::Type* Translator::type(Id id) {
  if (const auto known = types_.find(id); known != types_.end()) return known->second;
  const In& in = shader_.definition(id);
  const auto types_from = [&](std::size_t first) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Id each : in.words.subspan(first)) types.push_back(type(each));
    return types;
  };
  llvm::Type* made = nullptr;
  switch (in.op()) {
    case spv::OpTypeVoid: made = builder_.getVoidTy(); break;
    case spv::OpTypeBool: made = builder_.getInt1Ty(); break;
    case spv::OpTypeInt: made = builder_.getIntNTy(in[2]); break;
    case spv::OpTypeFloat:
      made = in[2] == 64 ? builder_.getDoubleTy() : builder_.getFloatTy();
      if (in[2] == 16) made = builder_.getHalfTy();
      break;
    case spv::OpTypeVector: made = llvm::FixedVectorType::get(type(in[2]), in[3]); break;
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray: made = llvm::ArrayType::get(type(in[2]), count_of(id)); break;
    case spv::OpTypeStruct: made = llvm::StructType::get(*unit_.context, types_from(2)); break;
    case spv::OpTypeFunction:
      made = llvm::FunctionType::get(type(in[2]), types_from(3), false);
      break;
    case spv::OpTypePointer:
      if (in[2] == spv::StorageClassPhysicalStorageBuffer) unsupported("buffer references");
      made = builder_.getPtrTy();
      break;
    default:
      unsupported(fmt::format("a type on this line (SPIR-V opcode {})", static_cast<int>(in.op())));
  }
  return types_[id] = made;
}

llvm::Type* Translator::memory_type(Id id) {
  llvm::Type* value = type(id);
  if (value->isAggregateType()) return llvm::ArrayType::get(builder_.getInt8Ty(), size_of(id));
  return value->isIntOrIntVectorTy(1) ? value->getWithNewBitWidth(32) : value;
}

llvm::Value* Translator::constant(const In& in) {
  llvm::Type* result = type(in[1]);
  std::uint64_t bits = 0;
  switch (in.op()) {
    case spv::OpConstantNull:
    case spv::OpUndef: return llvm::Constant::getNullValue(result);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite: return composite(spv::OpCompositeConstruct, in, 3);
    case spv::OpSpecConstantOp: {
      // The builder folds operations on constants, so this makes no instruction.
      Value* folded = compute(static_cast<spv::Op>(in[3]), in, 4);
      if (folded == nullptr) unsupported("this expression on specialisation constants");
      return folded;
    }
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: break;
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: bits = 1; break;
    case spv::OpConstant:
    case spv::OpSpecConstant:
      bits = in[3] | (in.size() > 4 ? std::uint64_t{in[4]} << 32 : 0);
      break;
    default: unsupported("this use of a pointer");
  }
  const auto constant_id = shader_.decoration(in[2], spv::DecorationSpecId);
  if (constant_id && constants_.contains(*constant_id)) bits = constants_.at(*constant_id);
  if (result->isIntegerTy(1)) return builder_.getInt1(bits != 0);
  return builder_.CreateBitCast(builder_.getIntN(result->getScalarSizeInBits(), bits), result);
}

std::uint32_t Translator::literal(Id id) {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand(id));
  if (number == nullptr) unsupported("an argument on this line that is not a constant");
  return static_cast<std::uint32_t>(number->getZExtValue());
}

std::uint32_t Translator::count_of(Id composite) {
  const In& in = shader_.definition(composite);
  if (in.op() == spv::OpTypeStruct) return narrow<std::uint32_t>(in.size() - 2);
  if (in.op() == spv::OpTypeRuntimeArray) return 0;
  return in.op() == spv::OpTypeArray ? literal(in[3]) : in[3];
}

spirv::Id Translator::element_of(Id composite, std::uint32_t index) {
  const In& in = shader_.definition(composite);
  return in[in.op() == spv::OpTypeStruct ? 2 + index : 2];
}

// Where the shader does not state a layout, these follow std430.

std::size_t Translator::size_of(Id id) {
  const In& in = shader_.definition(id);
  switch (in.op()) {
    case spv::OpTypeBool: return sizeof(std::uint32_t);
    case spv::OpTypeInt:
    case spv::OpTypeFloat: return in[2] / 8;
    case spv::OpTypeStruct: {
      const std::uint32_t last = count_of(id) - 1;
      return round_up(offset_of(id, last) + size_of(element_of(id, last)), alignment_of(id));
    }
    default: return count_of(id) * stride_of(id);
  }
}

std::size_t Translator::alignment_of(Id id) {
  const In& in = shader_.definition(id);
  std::size_t alignment = 1;
  switch (in.op()) {
    case spv::OpTypeVector: return size_of(in[2]) * (in[3] == 2 ? 2 : 4);
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray: return alignment_of(in[2]);
    case spv::OpTypeStruct:
      for (const Id member : in.words.subspan(2))
        alignment = std::max(alignment, alignment_of(member));
      return alignment;
    default: return size_of(id);
  }
}

std::size_t Translator::stride_of(Id array) {
  const Id element = element_of(array, 0);
  if (const auto stated = shader_.decoration(array, spv::DecorationArrayStride)) return *stated;
  return round_up(size_of(element), alignment_of(element));
}

std::size_t Translator::offset_of(Id record, std::uint32_t member) {
  if (const auto stated = shader_.decoration(record, spv::DecorationOffset, member)) return *stated;
  if (member == 0) return 0;
  return round_up(offset_of(record, member - 1) + size_of(element_of(record, member - 1)),
                  alignment_of(element_of(record, member)));
}

std::vector<std::size_t> Translator::strides_of(Id id) {
  std::vector<std::size_t> strides;
  for (; shader_.definition(id).op() == spv::OpTypeArray ||
         shader_.definition(id).op() == spv::OpTypeRuntimeArray;
       id = element_of(id, 0)) {
    strides.push_back(std::max<std::size_t>(1, stride_of(id)));
  }
  return strides;
}

}  // namespace lockstep::emulator
