// Writes out expf, exp2f and tanhf in a plain run, since a call of the C library keeps a loop from
// being vectorised.
//
// exp(x) is 2^k * exp(r), where k is the whole number nearest x / ln 2, and r is what is left. It
// is worked out in doubles, so the float that it is rounded to is nearly always the nearest.

#include <cmath>
#include <numbers>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

// Past this a float is infinite or zero, and 2^k still fits a double.
constexpr double kFarthest = 200;
// Adding this leaves a whole number in a double's lowest bits.
constexpr double kRounder = 0x1.8p52;
// The next term of the series is below 1/300 of a float's last place.
constexpr int kTerms = 8;
// Below this, the float nearest tanh(x) is x.
constexpr double kStraight = 1e-4;
constexpr unsigned kFractionBits = 52;

/// Of a float, as a double. It does not keep a NaN.
llvm::Value* exponential(llvm::IRBuilder<>& b, llvm::Value* given, double log_of_base) {
  const auto number = [&](double value) { return llvm::ConstantFP::get(b.getDoubleTy(), value); };
  const auto multiply_add = [&](llvm::Value* x, llvm::Value* y, llvm::Value* z) {
    return b.CreateIntrinsic(b.getDoubleTy(), llvm::Intrinsic::fmuladd, {x, y, z});
  };
  llvm::Value* x = given;
  for (const double limit : {kFarthest, -kFarthest}) {
    llvm::Value* edge = llvm::ConstantFP::get(b.getFloatTy(), limit);
    x = b.CreateSelect(limit > 0 ? b.CreateFCmpOLT(x, edge) : b.CreateFCmpOGT(x, edge), x, edge);
  }
  x = b.CreateFMul(b.CreateFPExt(x, b.getDoubleTy()), number(log_of_base));
  llvm::Value* rounded = multiply_add(x, number(std::numbers::log2e), number(kRounder));
  llvm::Value* rest =
      multiply_add(b.CreateFSub(rounded, number(kRounder)), number(-std::numbers::ln2), x);
  llvm::Value* sum = number(1 / std::tgamma(kTerms + 1));
  for (int power = kTerms - 1; power >= 0; --power)
    sum = multiply_add(sum, rest, number(1 / std::tgamma(power + 1)));
  llvm::Value* scaled =
      b.CreateAdd(b.CreateBitCast(sum, b.getInt64Ty()),
                  b.CreateShl(b.CreateBitCast(rounded, b.getInt64Ty()), kFractionBits));
  return b.CreateBitCast(scaled, b.getDoubleTy());
}

llvm::Value* hyperbolic_tangent(llvm::IRBuilder<>& b, llvm::Value* x) {
  llvm::Value* one = llvm::ConstantFP::get(b.getDoubleTy(), 1);
  llvm::Value* rise = exponential(b, x, 2);
  llvm::Value* is_small = b.CreateFCmpOLT(b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x),
                                          llvm::ConstantFP::get(b.getFloatTy(), kStraight));
  return b.CreateSelect(is_small, b.CreateFPExt(x, b.getDoubleTy()),
                        b.CreateFDiv(b.CreateFSub(rise, one), b.CreateFAdd(rise, one)));
}

void write_out(Unit& unit, const std::string& name,
               const std::function<llvm::Value*(llvm::IRBuilder<>&, llvm::Value*)>& in_doubles) {
  for (const std::string& symbol :
       {std::string(symbol_of(Builtin::libm)) + name + 'f', "llvm." + name + ".f32"}) {
    for (llvm::CallInst* site : calls_of(unit, symbol)) {
      llvm::IRBuilder<> b(site);
      llvm::Value* x = site->getArgOperand(0);
      llvm::Value* result = b.CreateFPTrunc(in_doubles(b, x), b.getFloatTy());
      site->replaceAllUsesWith(b.CreateSelect(b.CreateFCmpUNO(x, x), x, result));
      site->eraseFromParent();
    }
  }
}

}  // namespace

void write_out_exponentials(Unit& unit) {
  write_out(unit, "exp", [](auto& b, llvm::Value* x) { return exponential(b, x, 1); });
  write_out(unit, "exp2",
            [](auto& b, llvm::Value* x) { return exponential(b, x, std::numbers::ln2); });
  write_out(unit, "tanh", hyperbolic_tangent);
}

}  // namespace lockstep::emulator
