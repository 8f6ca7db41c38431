#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {
namespace {

using Binary = llvm::Instruction;
using Compare = llvm::CmpInst;

const std::map<spv::Op, Binary::BinaryOps>& binary_operations() {
  static const std::map<spv::Op, Binary::BinaryOps> kTable{
      {spv::OpIAdd, Binary::Add},
      {spv::OpISub, Binary::Sub},
      {spv::OpIMul, Binary::Mul},
      {spv::OpUDiv, Binary::UDiv},
      {spv::OpSDiv, Binary::SDiv},
      {spv::OpUMod, Binary::URem},
      {spv::OpSRem, Binary::SRem},
      {spv::OpFAdd, Binary::FAdd},
      {spv::OpFSub, Binary::FSub},
      {spv::OpFMul, Binary::FMul},
      {spv::OpFDiv, Binary::FDiv},
      {spv::OpFRem, Binary::FRem},
      {spv::OpBitwiseAnd, Binary::And},
      {spv::OpBitwiseOr, Binary::Or},
      {spv::OpBitwiseXor, Binary::Xor},
      {spv::OpLogicalAnd, Binary::And},
      {spv::OpLogicalOr, Binary::Or},
      {spv::OpShiftLeftLogical, Binary::Shl},
      {spv::OpShiftRightLogical, Binary::LShr},
      {spv::OpShiftRightArithmetic, Binary::AShr}};
  return kTable;
}

const std::map<spv::Op, Compare::Predicate>& comparisons() {
  static const std::map<spv::Op, Compare::Predicate> kTable{
      {spv::OpIEqual, Compare::ICMP_EQ},           {spv::OpINotEqual, Compare::ICMP_NE},
      {spv::OpLogicalEqual, Compare::ICMP_EQ},     {spv::OpLogicalNotEqual, Compare::ICMP_NE},
      {spv::OpULessThan, Compare::ICMP_ULT},       {spv::OpULessThanEqual, Compare::ICMP_ULE},
      {spv::OpUGreaterThan, Compare::ICMP_UGT},    {spv::OpUGreaterThanEqual, Compare::ICMP_UGE},
      {spv::OpSLessThan, Compare::ICMP_SLT},       {spv::OpSLessThanEqual, Compare::ICMP_SLE},
      {spv::OpSGreaterThan, Compare::ICMP_SGT},    {spv::OpSGreaterThanEqual, Compare::ICMP_SGE},
      {spv::OpFOrdEqual, Compare::FCMP_OEQ},       {spv::OpFOrdNotEqual, Compare::FCMP_ONE},
      {spv::OpFOrdLessThan, Compare::FCMP_OLT},    {spv::OpFOrdLessThanEqual, Compare::FCMP_OLE},
      {spv::OpFOrdGreaterThan, Compare::FCMP_OGT}, {spv::OpFOrdGreaterThanEqual, Compare::FCMP_OGE},
      {spv::OpFUnordNotEqual, Compare::FCMP_UNE}};
  return kTable;
}

unsigned length_of(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return vector->getNumElements();
  return type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
}

}  // namespace

llvm::Value* Translator::compute(spv::Op op, const In& in, std::size_t at) {
  const auto x = [&](std::size_t index) { return operand(in[at + index]); };
  if (const auto found = comparisons().find(op); found != comparisons().end())
    return builder_.CreateCmp(found->second, x(0), x(1));
  if (const auto found = binary_operations().find(op); found != binary_operations().end()) {
    Value* right = x(1);
    if (Binary::isShift(found->second)) {
      right = builder_.CreateAnd(builder_.CreateZExtOrTrunc(right, x(0)->getType()),
                                 x(0)->getType()->getScalarSizeInBits() - 1);
    }
    return builder_.CreateBinOp(found->second, x(0), right);
  }
  if (op >= spv::OpConvertFToU && op <= spv::OpFConvert) return convert(op, x(0), type(in[1]));
  switch (op) {
    case spv::OpBitcast: return builder_.CreateBitCast(x(0), type(in[1]));
    case spv::OpCopyObject:
    case spv::OpCopyLogical: return x(0);
    case spv::OpSNegate: return builder_.CreateNeg(x(0));
    case spv::OpFNegate: return builder_.CreateFNeg(x(0));
    case spv::OpNot:
    case spv::OpLogicalNot: return builder_.CreateNot(x(0));
    case spv::OpSelect: return builder_.CreateSelect(x(0), x(1), x(2));
    case spv::OpAny: return builder_.CreateOrReduce(x(0));
    case spv::OpAll: return builder_.CreateAndReduce(x(0));
    case spv::OpIsNan: return builder_.CreateFCmpUNO(x(0), x(0));
    case spv::OpIsInf: return builder_.createIsFPClass(x(0), llvm::fcInf);
    case spv::OpBitReverse: return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, x(0));
    case spv::OpBitCount:
      return builder_.CreateZExtOrTrunc(builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, x(0)),
                                        type(in[1]));
    case spv::OpFMod:
      return builder_.CreateFSub(
          x(0),
          builder_.CreateFMul(x(1), builder_.CreateUnaryIntrinsic(
                                        llvm::Intrinsic::floor, builder_.CreateFDiv(x(0), x(1)))));
    case spv::OpSMod: {
      // The result has the sign of the divisor.
      Value* rest = builder_.CreateSRem(x(0), x(1));
      Value* is_opposed = builder_.CreateAnd(builder_.CreateIsNotNull(rest),
                                             builder_.CreateIsNeg(builder_.CreateXor(rest, x(1))));
      return builder_.CreateSelect(is_opposed, builder_.CreateAdd(rest, x(1)), rest);
    }
    case spv::OpBitFieldInsert:
    case spv::OpBitFieldSExtract:
    case spv::OpBitFieldUExtract: return bit_field(in);
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended:
    case spv::OpSMulExtended: return extended_integer(in);
    default: return composite(op, in, at);
  }
}

llvm::Value* Translator::convert(spv::Op op, Value* value, llvm::Type* to) {
  switch (op) {
    case spv::OpConvertFToU: return builder_.CreateFPToUI(value, to);
    case spv::OpConvertFToS: return builder_.CreateFPToSI(value, to);
    case spv::OpConvertSToF: return builder_.CreateSIToFP(value, to);
    case spv::OpConvertUToF: return builder_.CreateUIToFP(value, to);
    case spv::OpUConvert: return builder_.CreateZExtOrTrunc(value, to);
    case spv::OpSConvert: return builder_.CreateSExtOrTrunc(value, to);
    default: return builder_.CreateFPCast(value, to);
  }
}

llvm::Value* Translator::composite(spv::Op op, const In& in, std::size_t at) {
  const auto x = [&](std::size_t index) { return operand(in[at + index]); };
  Values members;
  switch (op) {
    case spv::OpCompositeConstruct:
      for (const Id member : in.words.subspan(at)) {
        const bool is_spliced =
            type(in[1])->isVectorTy() && operand(member)->getType()->isVectorTy();
        members.append(is_spliced ? parts(operand(member)) : Values{operand(member)});
      }
      return assemble(type(in[1]), members);
    case spv::OpCompositeExtract: {
      Value* value = x(0);
      for (const std::uint32_t index : in.words.subspan(at + 1)) value = extract(value, index);
      return value;
    }
    case spv::OpCompositeInsert: return insert(x(1), x(0), in.words.subspan(at + 2));
    case spv::OpVectorExtractDynamic: return builder_.CreateExtractElement(x(0), x(1));
    case spv::OpVectorInsertDynamic: return builder_.CreateInsertElement(x(0), x(1), x(2));
    case spv::OpVectorShuffle: {
      const unsigned first = length_of(x(0)->getType());
      for (const std::uint32_t index : in.words.subspan(at + 2)) {
        const bool is_second = index >= first && index != ~0U;
        members.push_back(is_second ? extract(x(1), index - first) : extract(x(0), index % first));
      }
      return assemble(type(in[1]), members);
    }
    default: return nullptr;
  }
}

llvm::Value* Translator::bit_field(const In& in) {
  // In twice the width, since a field may take up the whole number.
  Value* base = operand(in[3]);
  const unsigned width = 2 * base->getType()->getScalarSizeInBits();
  llvm::Type* wide = base->getType()->getWithNewBitWidth(width);
  const auto widened = [&](Id id) {
    return spread_like(builder_.CreateZExt(operand(id), wide->getScalarType()), base);
  };
  Value* offset = widened(in[in.size() - 2]);
  Value* count = widened(in[in.size() - 1]);
  Value* one = llvm::ConstantInt::get(wide, 1);
  Value* field = builder_.CreateSub(builder_.CreateShl(one, count), one);
  Value* result = builder_.CreateZExt(base, wide);
  if (in.op() == spv::OpBitFieldInsert) {
    Value* inserted = builder_.CreateShl(
        builder_.CreateAnd(builder_.CreateZExt(operand(in[4]), wide), field), offset);
    result = builder_.CreateOr(
        builder_.CreateAnd(result, builder_.CreateNot(builder_.CreateShl(field, offset))),
        inserted);
  } else {
    result = builder_.CreateAnd(builder_.CreateLShr(result, offset), field);
  }
  if (in.op() == spv::OpBitFieldSExtract) {
    Value* sign = builder_.CreateLShr(builder_.CreateShl(one, count), one);
    result = builder_.CreateSub(builder_.CreateXor(result, sign), sign);
  }
  return builder_.CreateTrunc(result, base->getType());
}

llvm::Value* Translator::extended_integer(const In& in) {
  llvm::Type* half = operand(in[3])->getType();
  const unsigned width = half->getScalarSizeInBits();
  const auto wide = [&](Id id) {
    return builder_.CreateIntCast(operand(id), half->getWithNewBitWidth(2 * width),
                                  in.op() == spv::OpSMulExtended);
  };
  Binary::BinaryOps operation = in.op() == spv::OpIAddCarry ? Binary::Add : Binary::Mul;
  if (in.op() == spv::OpISubBorrow) operation = Binary::Sub;
  Value* whole = builder_.CreateBinOp(operation, wide(in[3]), wide(in[4]));
  Value* high = builder_.CreateLShr(whole, operation == Binary::Sub ? (2 * width) - 1 : width);
  return assemble(type(in[1]),
                  {builder_.CreateTrunc(whole, half), builder_.CreateTrunc(high, half)});
}

llvm::Value* Translator::extract(Value* whole, unsigned index) {
  return whole->getType()->isVectorTy() ? builder_.CreateExtractElement(whole, index)
                                        : builder_.CreateExtractValue(whole, index);
}

llvm::Value* Translator::insert(Value* whole, Value* part, std::span<const std::uint32_t> path) {
  if (path.size() > 1) part = insert(extract(whole, path[0]), part, path.subspan(1));
  return whole->getType()->isVectorTy() ? builder_.CreateInsertElement(whole, part, path[0])
                                        : builder_.CreateInsertValue(whole, part, path[0]);
}

Translator::Values Translator::parts(Value* whole) {
  if (!whole->getType()->isVectorTy() && !whole->getType()->isAggregateType()) return {whole};
  Values all;
  for (unsigned i = 0; i < length_of(whole->getType()); ++i) all.push_back(extract(whole, i));
  return all;
}

llvm::Value* Translator::assemble(llvm::Type* type, const Values& parts) {
  Value* whole = llvm::Constant::getNullValue(type);
  for (std::uint32_t i = 0; i < parts.size(); ++i) whole = insert(whole, parts[i], {&i, 1});
  return whole;
}

llvm::Value* Translator::spread_like(Value* scalar, Value* shape) {
  const bool needs_it = shape->getType()->isVectorTy() && !scalar->getType()->isVectorTy();
  return needs_it ? builder_.CreateVectorSplat(length_of(shape->getType()), scalar) : scalar;
}

llvm::Value* Translator::per_lane(const Values& arguments,
                                  const std::function<Value*(const Values&)>& each) {
  if (!arguments[0]->getType()->isVectorTy()) return each(arguments);
  Values results;
  for (unsigned lane = 0; lane < length_of(arguments[0]->getType()); ++lane) {
    Values scalars;
    for (Value* argument : arguments) scalars.push_back(extract(argument, lane));
    results.push_back(each(scalars));
  }
  return assemble(llvm::FixedVectorType::get(results[0]->getType(), results.size()), results);
}

}  // namespace lockstep::emulator
