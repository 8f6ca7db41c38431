// Marks the instructions of a shader that can go wrong, or whose result GLSL leaves undefined.

#include <spirv/unified1/GLSL.std.450.h>

#include "emulator/marks.hpp"
#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {
namespace {

const std::map<spv::Op, Mark>& risky_operations() {
  using enum Risk;
  static const std::map<spv::Op, Mark> kTable{
      {spv::OpFAdd, {not_finite, "+"}},
      {spv::OpFSub, {not_finite, "-"}},
      {spv::OpFMul, {not_finite, "*"}},
      {spv::OpFDiv, {not_finite, "/"}},
      {spv::OpFMod, {not_finite, "mod"}},
      {spv::OpDot, {not_finite, "dot"}},
      {spv::OpVectorTimesScalar, {not_finite, "*"}},
      {spv::OpFConvert, {not_finite}},
      {spv::OpConvertSToF, {not_finite, "", true}},
      {spv::OpConvertUToF, {not_finite}},
      {spv::OpIAdd, {overflow, "+", true}},
      {spv::OpISub, {overflow, "-", true}},
      {spv::OpIMul, {overflow, "*", true}},
      {spv::OpSDiv, {zero_divisor, "/", true}},
      {spv::OpUDiv, {zero_divisor, "/"}},
      {spv::OpSMod, {zero_divisor, "%", true}},
      {spv::OpUMod, {zero_divisor, "%"}},
      {spv::OpShiftLeftLogical, {wide_shift, "<<"}},
      {spv::OpShiftRightLogical, {wide_shift, ">>"}},
      {spv::OpShiftRightArithmetic, {wide_shift, ">>", true}},
      {spv::OpConvertFToS, {conversion, "", true}},
      {spv::OpConvertFToU, {conversion}}};
  return kTable;
}

const std::map<std::uint32_t, Mark>& risky_functions() {
  using enum Risk;
  static const std::map<std::uint32_t, Mark> kTable = [] {
    std::map<std::uint32_t, Mark> table{{GLSLstd450Pow, {outside_domain, "pow"}},
                                        {GLSLstd450Atan2, {outside_domain, "atan"}},
                                        {GLSLstd450FClamp, {outside_domain, "clamp"}},
                                        {GLSLstd450UClamp, {outside_domain, "clamp"}},
                                        {GLSLstd450SClamp, {outside_domain, "clamp", true}},
                                        {GLSLstd450SmoothStep, {outside_domain, "smoothstep"}}};
    const std::map<std::uint32_t, const char*> others{{GLSLstd450Tan, "tan"},
                                                      {GLSLstd450Asin, "asin"},
                                                      {GLSLstd450Acos, "acos"},
                                                      {GLSLstd450Sin, "sin"},
                                                      {GLSLstd450Cos, "cos"},
                                                      {GLSLstd450Sinh, "sinh"},
                                                      {GLSLstd450Cosh, "cosh"},
                                                      {GLSLstd450Acosh, "acosh"},
                                                      {GLSLstd450Atanh, "atanh"},
                                                      {GLSLstd450Exp, "exp"},
                                                      {GLSLstd450Exp2, "exp2"},
                                                      {GLSLstd450Log, "log"},
                                                      {GLSLstd450Log2, "log2"},
                                                      {GLSLstd450Sqrt, "sqrt"},
                                                      {GLSLstd450InverseSqrt, "inversesqrt"},
                                                      {GLSLstd450Fma, "fma"},
                                                      {GLSLstd450FMix, "mix"},
                                                      {GLSLstd450Fract, "fract"},
                                                      {GLSLstd450Ldexp, "ldexp"},
                                                      {GLSLstd450Length, "length"},
                                                      {GLSLstd450Distance, "distance"},
                                                      {GLSLstd450Normalize, "normalize"},
                                                      {GLSLstd450Cross, "cross"},
                                                      {GLSLstd450Reflect, "reflect"},
                                                      {GLSLstd450Refract, "refract"}};
    for (const auto& [which, name] : others) table[which] = {not_finite, name, true};
    return table;
  }();
  return kTable;
}

}  // namespace

llvm::Value* Translator::mark_risks(const In& in, Value* result) {
  const auto operands_from = [&](std::size_t first) {
    Values operands;
    for (const Id each : in.words.subspan(first)) operands.push_back(operand(each));
    return operands;
  };
  if (llvm::isa<llvm::FCmpInst>(result) && in.op() != spv::OpIsNan && in.op() != spv::OpCopyObject)
    return add_mark(builder_, {Risk::steering}, result, operands_from(3));
  if (in.op() == spv::OpExtInst) {
    if (shader_.definition(in[3]).text(2) != "GLSL.std.450") return result;
    if (in[4] == GLSLstd450PackHalf2x16) {
      llvm::Type* halves = llvm::FixedVectorType::get(builder_.getHalfTy(), 2);
      add_mark(builder_, {}, builder_.CreateBitCast(result, halves), operands_from(5));
    }
    if (in[4] == GLSLstd450MatrixInverse) {
      for (Value* column : parts(result)) add_mark(builder_, {.name = "inverse"}, column, {});
    }
    const auto found = risky_functions().find(in[4]);
    if (found == risky_functions().end()) return result;
    if (in[4] == GLSLstd450Pow) add_mark(builder_, {.name = "pow"}, result, operands_from(5));
    return add_mark(builder_, found->second, result, operands_from(5));
  }
  const auto found = risky_operations().find(in.op());
  if (found == risky_operations().end()) return result;
  if (found->second.risk == Risk::overflow) {
    const In& whole = shader_.definition(in[1]);
    const In& number = whole.op() == spv::OpTypeVector ? shader_.definition(whole[2]) : whole;
    const bool is_signed = number[3] != 0;
    if (!is_signed) return result;
  }
  if (in.op() == spv::OpSMod)
    result = add_mark(builder_, {Risk::outside_domain, "%", true}, result, operands_from(3));
  const bool is_from_integer = in.op() == spv::OpConvertSToF || in.op() == spv::OpConvertUToF;
  if (is_from_integer && !result->getType()->getScalarType()->isHalfTy()) return result;
  return add_mark(builder_, found->second, result, operands_from(3));
}

}  // namespace lockstep::emulator
