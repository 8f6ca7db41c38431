#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <numbers>

#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {
namespace {

namespace intrinsics = llvm::Intrinsic;

const std::map<std::uint32_t, const char*>& host_functions() {
  static const std::map<std::uint32_t, const char*> kTable{
      {GLSLstd450Sin, "sin"},     {GLSLstd450Cos, "cos"},     {GLSLstd450Tan, "tan"},
      {GLSLstd450Asin, "asin"},   {GLSLstd450Acos, "acos"},   {GLSLstd450Atan, "atan"},
      {GLSLstd450Sinh, "sinh"},   {GLSLstd450Cosh, "cosh"},   {GLSLstd450Tanh, "tanh"},
      {GLSLstd450Asinh, "asinh"}, {GLSLstd450Acosh, "acosh"}, {GLSLstd450Atanh, "atanh"},
      {GLSLstd450Atan2, "atan2"}, {GLSLstd450Pow, "pow"},     {GLSLstd450Exp, "exp"},
      {GLSLstd450Log, "log"},     {GLSLstd450Exp2, "exp2"},   {GLSLstd450Log2, "log2"},
      {GLSLstd450Ldexp, "ldexp"}};
  return kTable;
}

/// Those with one intrinsic of the same arguments. GLSL leaves the rounding of halves open, and
/// drivers round them to even.
const std::map<std::uint32_t, intrinsics::ID>& direct_functions() {
  static const std::map<std::uint32_t, intrinsics::ID> kTable{
      {GLSLstd450Round, intrinsics::roundeven}, {GLSLstd450RoundEven, intrinsics::roundeven},
      {GLSLstd450Trunc, intrinsics::trunc},     {GLSLstd450FAbs, intrinsics::fabs},
      {GLSLstd450Floor, intrinsics::floor},     {GLSLstd450Ceil, intrinsics::ceil},
      {GLSLstd450Sqrt, intrinsics::sqrt},       {GLSLstd450Fma, intrinsics::fma},
      {GLSLstd450FMin, intrinsics::minnum},     {GLSLstd450NMin, intrinsics::minnum},
      {GLSLstd450FMax, intrinsics::maxnum},     {GLSLstd450NMax, intrinsics::maxnum},
      {GLSLstd450UMin, intrinsics::umin},       {GLSLstd450UMax, intrinsics::umax},
      {GLSLstd450SMin, intrinsics::smin},       {GLSLstd450SMax, intrinsics::smax}};
  return kTable;
}

llvm::Constant* number_like(llvm::Value* shape, double value) {
  return llvm::ConstantFP::get(shape->getType(), value);
}

}  // namespace

llvm::Value* Translator::library_call(const In& in) {
  const std::string library = shader_.definition(in[3]).text(2);
  const std::uint32_t which = in[4];
  Values x;
  for (const Id argument : in.words.subspan(5)) {
    if (shader_.definition(argument).op() == spv::OpString) {
      x.push_back(builder_.CreateGlobalString(shader_.definition(argument).text(2)));
    } else if (!pointers_.contains(argument)) {
      x.push_back(operand(argument));
    }
  }
  if (library == "NonSemantic.DebugPrintf") {
    auto* signature = llvm::FunctionType::get(builder_.getInt32Ty(), {builder_.getPtrTy()}, true);
    return builder_.CreateCall(
        unit_.module->getOrInsertFunction(symbol_of(Builtin::print), signature), x);
  }
  if (library != "GLSL.std.450") unsupported(fmt::format("the functions of {}", library));

  if (host_functions().contains(which)) return libm(host_functions().at(which), x);
  if (direct_functions().contains(which))
    return builder_.CreateIntrinsic(x[0]->getType(), direct_functions().at(which), x);
  if (which >= GLSLstd450PackSnorm4x8 && which <= GLSLstd450UnpackDouble2x32)
    return packing_function(which, x[0], type(in[1]));
  Value* result = common_function(which, x, in);
  if (result == nullptr) result = geometric_function(which, x);
  if (result == nullptr)
    unsupported(fmt::format("the function on this line (GLSL.std.450 number {})", which));
  return result;
}

llvm::Value* Translator::libm(const std::string& name, const Values& arguments) {
  return per_lane(arguments, [&](const Values& x) {
    const bool is_double = x[0]->getType()->isDoubleTy();
    llvm::Type* width = is_double ? builder_.getDoubleTy() : builder_.getFloatTy();
    Values widened;
    for (Value* each : x) {
      widened.push_back(each->getType()->isIntegerTy()
                            ? builder_.CreateSExtOrTrunc(each, builder_.getInt32Ty())
                            : builder_.CreateFPCast(each, width));
    }
    llvm::CallInst* result =
        call(builder_, std::string(symbol_of(Builtin::libm)) + name + (is_double ? "" : "f"), width,
             widened);
    result->setDoesNotAccessMemory();
    return builder_.CreateFPCast(result, x[0]->getType());
  });
}

llvm::Value* Translator::clamp(Value* x, double low, double high) {
  return builder_.CreateMinNum(builder_.CreateMaxNum(x, number_like(x, low)), number_like(x, high));
}

llvm::Value* Translator::common_function(std::uint32_t which, const Values& x, const In& in) {
  llvm::IRBuilder<>& b = builder_;
  llvm::Type* kind = x[0]->getType();
  const auto number = [&](double value) { return number_like(x[0], value); };
  const auto between = [&](intrinsics::ID max, intrinsics::ID min) {
    return b.CreateBinaryIntrinsic(min, b.CreateBinaryIntrinsic(max, x[0], x[1]), x[2]);
  };
  const auto highest_bit = [&](Value* bits) {
    Value* top = llvm::ConstantInt::get(kind, kind->getScalarSizeInBits() - 1);
    return b.CreateSExtOrTrunc(
        b.CreateSub(top, b.CreateBinaryIntrinsic(intrinsics::ctlz, bits, b.getFalse())),
        type(in[1]));
  };
  // modf and frexp give their second result in a struct, or through a pointer.
  const auto pair = [&](Value* first, Value* second) {
    if (type(in[1])->isStructTy()) return assemble(type(in[1]), {first, second});
    store(pointer(in[6]), second);
    return first;
  };
  switch (which) {
    case GLSLstd450SAbs: return b.CreateBinaryIntrinsic(intrinsics::abs, x[0], b.getFalse());
    case GLSLstd450SSign:
      return b.CreateOr(b.CreateSExt(b.CreateIsNeg(x[0]), kind),
                        b.CreateZExt(b.CreateIsNotNull(x[0]), kind));
    case GLSLstd450FSign:
      return b.CreateSelect(b.CreateFCmpONE(x[0], number(0)), b.CreateCopySign(number(1), x[0]),
                            number(0));
    case GLSLstd450Fract:
      return b.CreateFSub(x[0], b.CreateUnaryIntrinsic(intrinsics::floor, x[0]));
    case GLSLstd450Radians: return b.CreateFMul(x[0], number(std::numbers::pi / 180));
    case GLSLstd450Degrees: return b.CreateFMul(x[0], number(180 / std::numbers::pi));
    case GLSLstd450InverseSqrt:
      return b.CreateFDiv(number(1), b.CreateUnaryIntrinsic(intrinsics::sqrt, x[0]));
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return between(intrinsics::maxnum, intrinsics::minnum);
    case GLSLstd450UClamp: return between(intrinsics::umax, intrinsics::umin);
    case GLSLstd450SClamp: return between(intrinsics::smax, intrinsics::smin);
    case GLSLstd450FMix:
      return b.CreateFAdd(b.CreateFMul(x[0], b.CreateFSub(number(1), x[2])),
                          b.CreateFMul(x[1], x[2]));
    case GLSLstd450Step: return b.CreateSelect(b.CreateFCmpOLT(x[1], x[0]), number(0), number(1));
    case GLSLstd450SmoothStep: {
      Value* t = clamp(b.CreateFDiv(b.CreateFSub(x[2], x[0]), b.CreateFSub(x[1], x[0])), 0, 1);
      return b.CreateFMul(b.CreateFMul(t, t), b.CreateFSub(number(3), b.CreateFAdd(t, t)));
    }
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: {
      Value* whole = b.CreateUnaryIntrinsic(intrinsics::trunc, x[0]);
      return pair(b.CreateFSub(x[0], whole), whole);
    }
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: {
      Value* power = b.CreateFAdd(libm("logb", x), number(1));
      Value* exponent =
          b.CreateFPToSI(b.CreateSelect(b.CreateFCmpOEQ(x[0], number(0)), number(0), power),
                         kind->getWithNewType(b.getInt32Ty()));
      return pair(libm("ldexp", {x[0], b.CreateNeg(exponent)}), exponent);
    }
    case GLSLstd450FindILsb: return highest_bit(b.CreateAnd(x[0], b.CreateNeg(x[0])));
    case GLSLstd450FindUMsb: return highest_bit(x[0]);
    case GLSLstd450FindSMsb:
      return highest_bit(b.CreateSelect(b.CreateIsNeg(x[0]), b.CreateNot(x[0]), x[0]));
    default: return nullptr;
  }
}

llvm::Value* Translator::geometric_function(std::uint32_t which, const Values& x) {
  llvm::IRBuilder<>& b = builder_;
  const auto root = [&](Value* value) { return b.CreateUnaryIntrinsic(intrinsics::sqrt, value); };
  const auto length = [&](Value* vector) { return root(dot(vector, vector)); };
  const auto scaled = [&](Value* vector, Value* factor) {
    return b.CreateFMul(vector, spread_like(factor, vector));
  };
  const auto is_negative = [&](Value* value) {
    return b.CreateFCmpOLT(value, number_like(value, 0));
  };
  switch (which) {
    case GLSLstd450Determinant: return determinant(elements(x[0]));
    case GLSLstd450MatrixInverse: return inverse(x[0]);
    case GLSLstd450Length: return length(x[0]);
    case GLSLstd450Distance: return length(b.CreateFSub(x[0], x[1]));
    case GLSLstd450Normalize: return b.CreateFDiv(x[0], spread_like(length(x[0]), x[0]));
    case GLSLstd450FaceForward:
      return b.CreateSelect(is_negative(dot(x[2], x[1])), x[0], b.CreateFNeg(x[0]));
    case GLSLstd450Reflect:
      return b.CreateFSub(x[0], scaled(b.CreateFAdd(x[1], x[1]), dot(x[1], x[0])));
    case GLSLstd450Cross: {
      const auto turned = [&](Value* vector) { return b.CreateShuffleVector(vector, {1, 2, 0}); };
      return turned(
          b.CreateFSub(b.CreateFMul(x[0], turned(x[1])), b.CreateFMul(turned(x[0]), x[1])));
    }
    case GLSLstd450Refract: {
      Value* cosine = dot(x[1], x[0]);
      Value* one = number_like(cosine, 1);
      Value* eta = b.CreateFPCast(x[2], cosine->getType());
      Value* k = b.CreateFSub(one, b.CreateFMul(b.CreateFMul(eta, eta),
                                                b.CreateFSub(one, b.CreateFMul(cosine, cosine))));
      Value* bent = b.CreateFSub(scaled(x[0], eta),
                                 scaled(x[1], b.CreateFAdd(b.CreateFMul(eta, cosine), root(k))));
      return b.CreateSelect(is_negative(k), number_like(x[0], 0), bent);
    }
    default: return nullptr;
  }
}

llvm::Value* Translator::packing_function(std::uint32_t which, Value* x, llvm::Type* result) {
  llvm::IRBuilder<>& b = builder_;
  if (which == GLSLstd450PackDouble2x32 || which == GLSLstd450UnpackDouble2x32)
    return b.CreateBitCast(x, result);
  llvm::Type* halves = llvm::FixedVectorType::get(b.getHalfTy(), 2);
  if (which == GLSLstd450PackHalf2x16) return b.CreateBitCast(b.CreateFPTrunc(x, halves), result);
  if (which == GLSLstd450UnpackHalf2x16) return b.CreateFPExt(b.CreateBitCast(x, halves), result);

  const bool packs = x->getType()->isVectorTy();
  const bool is_signed = which == GLSLstd450PackSnorm4x8 || which == GLSLstd450PackSnorm2x16 ||
                         which == GLSLstd450UnpackSnorm4x8 || which == GLSLstd450UnpackSnorm2x16;
  auto* floats = llvm::cast<llvm::FixedVectorType>(packs ? x->getType() : result);
  const unsigned bits = 32 / floats->getNumElements();
  llvm::Type* integers = floats->getWithNewType(b.getIntNTy(bits));
  Value* scale = llvm::ConstantFP::get(floats, (1U << (is_signed ? bits - 1 : bits)) - 1);
  if (packs) {
    Value* rounded = b.CreateUnaryIntrinsic(intrinsics::roundeven,
                                            b.CreateFMul(clamp(x, is_signed ? -1 : 0, 1), scale));
    return b.CreateBitCast(
        is_signed ? b.CreateFPToSI(rounded, integers) : b.CreateFPToUI(rounded, integers), result);
  }
  Value* fields = b.CreateBitCast(x, integers);
  return clamp(
      b.CreateFDiv(is_signed ? b.CreateSIToFP(fields, floats) : b.CreateUIToFP(fields, floats),
                   scale),
      -1, 1);
}

}  // namespace lockstep::emulator
