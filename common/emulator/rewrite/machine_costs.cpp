#include "emulator/rewrite/machine_costs.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "emulator/unit.hpp"

namespace lockstep::emulator {
namespace {

using model::Pipe;
using Opcode = llvm::Instruction;

model::Instruction on(Pipe pipe, unsigned count = 1, unsigned flops = 0) {
  // In a long sequence, about half of the instructions wait for the one before.
  return {.pipe = pipe,
          .count = static_cast<std::uint16_t>(count),
          .depth = static_cast<std::uint16_t>((count + 1) / 2),
          .flops = static_cast<std::uint16_t>(flops)};
}

bool is_wide(const llvm::Type* type) {
  return type->getScalarSizeInBits() > 32 || type->isPointerTy();
}

bool only_user_is(const llvm::Value& value, std::initializer_list<unsigned> opcodes) {
  return value.hasOneUse() &&
         llvm::is_contained(opcodes, llvm::Operator::getOpcode(value.user_back()));
}

/// Whether the instruction that uses it takes it in, as a multiply-add does a multiply.
bool is_folded(const llvm::Instruction& instruction) {
  const auto fused_before = [&](unsigned opcode) {
    const llvm::Value* other = instruction.user_back()->getOperand(0);
    return other != &instruction && llvm::Operator::getOpcode(other) == opcode &&
           other->hasOneUse();
  };
  switch (instruction.getOpcode()) {
    case Opcode::FMul:
      return only_user_is(instruction, {Opcode::FAdd, Opcode::FSub}) && !fused_before(Opcode::FMul);
    case Opcode::Mul:
      return !is_wide(instruction.getType()) && only_user_is(instruction, {Opcode::Add}) &&
             !fused_before(Opcode::Mul);
    case Opcode::Shl:
      return llvm::isa<llvm::Constant>(instruction.getOperand(1)) &&
             only_user_is(instruction, {Opcode::Add, Opcode::Or, Opcode::GetElementPtr});
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      return instruction.getType()->isIntegerTy(1) ||
             (only_user_is(instruction, {Opcode::Xor}) &&
              &instruction == instruction.user_back()->getOperand(0) &&
              instruction.getOpcode() != Opcode::Xor);
    case Opcode::Select: return instruction.getType()->isIntegerTy(1);
    default: return false;
  }
}

/// A function of the maths library, by the special and the plain instructions that it takes.
MachineCode library_function(llvm::StringRef name, bool is_double, bool is_fast) {
  struct Cost {
    const char* prefix;
    unsigned special;
    unsigned precise;
    unsigned fast;
    unsigned doubles;
  };
  constexpr std::array<Cost, 12> kCosts{{{"exp2", 1, 2, 0, 16},
                                         {"exp", 1, 7, 1, 18},
                                         {"log", 1, 22, 1, 32},
                                         {"sinh", 2, 18, 4, 40},
                                         {"cosh", 2, 14, 4, 30},
                                         {"tanh", 2, 12, 0, 35},
                                         {"sin", 1, 24, 1, 22},
                                         {"cos", 1, 24, 1, 22},
                                         {"tan", 3, 28, 2, 45},
                                         {"pow", 2, 55, 1, 90},
                                         {"ldexp", 0, 5, 2, 3},
                                         {"", 1, 25, 15, 45}}};
  const Cost& cost =
      *llvm::find_if(kCosts, [&](const Cost& each) { return name.starts_with(each.prefix); });
  if (is_double)
    return {on(Pipe::integer, cost.doubles / 3), on(Pipe::twice, cost.doubles, cost.doubles)};
  const unsigned plain = is_fast ? cost.fast : cost.precise;
  return {on(Pipe::single, plain, plain), on(Pipe::special, cost.special, cost.special)};
}

/// A division or a square root: a first guess, and Newton's steps unless it may be approximate.
MachineCode refined(const llvm::Instruction& instruction) {
  if (instruction.getType()->getScalarType()->isDoubleTy())
    return {on(Pipe::special), on(Pipe::twice, 8, 1), on(Pipe::control, 4)};
  if (instruction.hasApproxFunc()) return {on(Pipe::special, 1, 1), on(Pipe::single)};
  return {on(Pipe::special, 1, 1), on(Pipe::single, 4), on(Pipe::integer, 2), on(Pipe::control, 3)};
}

MachineCode multiply_add(Pipe pipe) {
  model::Instruction fused = on(pipe, 1, 2);
  fused.is_multiply_add = pipe == Pipe::single;
  return {fused};
}

MachineCode call_cost(const llvm::CallInst& site, Pipe floating) {
  if (const BuiltinTraits* builtin = builtin_of(&site)) {
    const auto* flags = llvm::dyn_cast<llvm::ConstantInt>(site.getArgOperand(0));
    switch (builtin->builtin) {
      case Builtin::id:
        return flags != nullptr && flags->getZExtValue() >= kLockstepGroupSize &&
                       !flags->equalsInt(kLockstepLocalIndex)
                   ? MachineCode{}
                   : MachineCode{on(Pipe::control)};
      case Builtin::barrier: return {on(Pipe::barrier)};
      case Builtin::shuffle: return {on(Pipe::shuffle)};
      case Builtin::tensor: return {on(Pipe::tensor)};
      case Builtin::collective: {
        if (flags != nullptr && (flags->getZExtValue() & kLockstepKindBits) < kLockstepReduce)
          return {on(Pipe::integer)};
        // Five rounds, each a shuffle and an operation.
        model::Instruction rounds = on(Pipe::shuffle, 5);
        rounds.depth = 5;
        return {on(Pipe::single, 5), rounds};
      }
      case Builtin::libm:
        return library_function(site.getCalledOperand()->getName().substr(builtin->name.size()),
                                floating == Pipe::twice,
                                llvm::isa<llvm::FPMathOperator>(site) && site.hasApproxFunc());
      default: return {on(Pipe::control)};
    }
  }
  namespace intrinsic = llvm::Intrinsic;
  switch (site.getIntrinsicID()) {
    case intrinsic::not_intrinsic:
    case intrinsic::fabs: return {};
    case intrinsic::fma:
    case intrinsic::fmuladd: return multiply_add(floating);
    case intrinsic::sqrt: return refined(site);
    case intrinsic::exp:
    case intrinsic::exp2:
    case intrinsic::log:
    case intrinsic::log2:
    case intrinsic::log10:
    case intrinsic::sin:
    case intrinsic::cos:
    case intrinsic::pow:
      return library_function(site.getCalledOperand()->getName().substr(std::strlen("llvm.")),
                              floating == Pipe::twice, true);
    case intrinsic::floor:
    case intrinsic::ceil:
    case intrinsic::trunc:
    case intrinsic::rint:
    case intrinsic::nearbyint:
    case intrinsic::round:
    case intrinsic::roundeven:
    case intrinsic::ctpop:
    case intrinsic::ctlz:
    case intrinsic::cttz:
    case intrinsic::bitreverse: return {on(floating == Pipe::twice ? Pipe::twice : Pipe::special)};
    default:
      return site.getType()->isVoidTy()
                 ? MachineCode{}
                 : MachineCode{on(floating == Pipe::twice ? Pipe::twice : Pipe::integer)};
  }
}

MachineCode division_cost(const llvm::Instruction& division) {
  const unsigned factor = is_wide(division.getType()) ? 2 : 1;
  if (llvm::isa<llvm::Constant>(division.getOperand(1)))
    return {on(Pipe::single, factor), on(Pipe::integer, 2 * factor)};
  // By way of a float's reciprocal. The wide one first checks whether 32 bits will do.
  return {on(Pipe::special, 3), on(Pipe::single, 5), on(Pipe::integer, 6 + (4 * factor))};
}

/// A 64-bit number that is known to have come from 32 bits needs only one register's arithmetic.
unsigned halves_of(const llvm::Instruction& instruction) {
  const auto is_narrow = [](const llvm::Value* value) {
    return llvm::isa<llvm::Constant, llvm::ZExtInst, llvm::SExtInst>(value);
  };
  return is_wide(instruction.getOperand(0)->getType()) &&
                 !llvm::all_of(instruction.operand_values(), is_narrow)
             ? 2
             : 1;
}

MachineCode scalar_cost(const llvm::Instruction& instruction) {
  const bool has_doubles = instruction.getType()->getScalarType()->isDoubleTy() ||
                           (instruction.getNumOperands() > 0 &&
                            instruction.getOperand(0)->getType()->getScalarType()->isDoubleTy());
  const Pipe floating = has_doubles ? Pipe::twice : Pipe::single;
  const auto takes_in = [&](unsigned opcode) {
    return llvm::any_of(instruction.operand_values(), [&](const llvm::Value* operand) {
      return llvm::Operator::getOpcode(operand) == opcode &&
             llvm::isa<llvm::Instruction>(operand) &&
             is_folded(*llvm::cast<llvm::Instruction>(operand));
    });
  };
  switch (instruction.getOpcode()) {
    case Opcode::FAdd:
    case Opcode::FSub:
      return takes_in(Opcode::FMul) ? multiply_add(floating) : MachineCode{on(floating, 1, 1)};
    case Opcode::FMul: return {on(floating, 1, 1)};
    case Opcode::FDiv: return refined(instruction);
    case Opcode::FRem: return library_function("fmod", has_doubles, false);
    case Opcode::FCmp: return {on(has_doubles ? Pipe::twice : Pipe::integer)};
    case Opcode::FPExt:
      // A half is widened by an addition.
      return {on(has_doubles ? Pipe::twice : Pipe::single)};
    case Opcode::FPTrunc:
    case Opcode::FPToSI:
    case Opcode::FPToUI:
    case Opcode::SIToFP:
    case Opcode::UIToFP: return {on(has_doubles ? Pipe::twice : Pipe::special)};
    case Opcode::UDiv:
    case Opcode::SDiv:
    case Opcode::URem:
    case Opcode::SRem: return division_cost(instruction);
    case Opcode::Mul: return {on(Pipe::single, (2 * halves_of(instruction)) - 1)};
    case Opcode::Add:
      return {on(takes_in(Opcode::Mul) ? Pipe::single : Pipe::integer, halves_of(instruction))};
    case Opcode::GetElementPtr:
      return llvm::cast<llvm::GetElementPtrInst>(instruction).hasAllConstantIndices()
                 ? MachineCode{}
                 : MachineCode{on(Pipe::single)};
    case Opcode::Select: return {on(Pipe::integer, is_wide(instruction.getType()) ? 2 : 1)};
    case Opcode::Br:
      return llvm::cast<llvm::BranchInst>(instruction).isConditional()
                 ? MachineCode{on(Pipe::control)}
                 : MachineCode{};
    case Opcode::Switch: return {on(Pipe::integer, 2), on(Pipe::control, 2)};
    case Opcode::Ret: return {on(Pipe::control)};
    case Opcode::Call: return call_cost(llvm::cast<llvm::CallInst>(instruction), floating);
    default:
      return instruction.isBinaryOp() || llvm::isa<llvm::ICmpInst>(instruction)
                 ? MachineCode{on(Pipe::integer, halves_of(instruction))}
                 : MachineCode{};
  }
}

bool comes_from_a_load(const llvm::Value* value, int depth) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || depth == 0) return false;
  return llvm::isa<llvm::LoadInst>(instruction) ||
         llvm::any_of(instruction->operands(), [&](const llvm::Use& operand) {
           return comes_from_a_load(operand.get(), depth - 1);
         });
}

/// A compiler cannot know that such an address is the same in every lane.
bool is_indexed_by_data(const llvm::Value* address) {
  constexpr int kLongestChain = 8;
  const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address->stripPointerCasts());
  return step != nullptr && (is_indexed_by_data(step->getPointerOperand()) ||
                             llvm::any_of(step->indices(), [](const llvm::Use& index) {
                               return comes_from_a_load(index.get(), kLongestChain);
                             }));
}

MachineCode access_cost(const llvm::Instruction& instruction) {
  model::Instruction access = on(llvm::isa<llvm::LoadInst>(instruction) ? Pipe::load : Pipe::store);
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) access.pipe = Pipe::atomic;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  access.flops = update != nullptr && update->isFloatingPointOperation() ? 1 : 0;
  access.combines =
      update != nullptr && access.flops == 0 && !is_indexed_by_data(update->getPointerOperand());
  access.is_volatile = instruction.isVolatile() || instruction.isAtomic();
  access.words = static_cast<std::uint16_t>(words_of(instruction.getType()));
  return {access};
}

/// The value whose register this one shares; null if it needs none.
const llvm::Value* holder_of(const llvm::Value* value) {
  for (;;) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr || llvm::isa<llvm::AllocaInst>(instruction)) return nullptr;
    const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction);
    const bool is_free =
        llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst, llvm::BitCastInst,
                  llvm::AddrSpaceCastInst, llvm::IntToPtrInst, llvm::FreezeInst>(instruction) ||
        (step != nullptr && step->hasAllConstantIndices());
    // Arguments and sizes are read from the constant bank where they are used.
    if (!is_free)
      return llvm::isa<llvm::CallInst>(instruction) && machine_code_of(*instruction).empty()
                 ? nullptr
                 : value;
    value = instruction->getOperand(0);
  }
}

}  // namespace

std::uint32_t words_of(const llvm::Type* type) {
  if (type->isPointerTy()) return 2;
  return type->isIntegerTy(1) ? 0
                              : static_cast<std::uint32_t>(
                                    (type->getPrimitiveSizeInBits().getKnownMinValue() + 31) / 32);
}

MachineCode machine_code_of(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(
          instruction))
    return access_cost(instruction);
  if (is_folded(instruction)) return {};
  MachineCode code = scalar_cost(instruction);
  llvm::erase_if(code, [](const model::Instruction& each) { return each.count == 0; });
  // A GPU has no vector arithmetic.
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType())) {
    for (model::Instruction& each : code) {
      each.count *= vector->getNumElements();
      each.flops *= vector->getNumElements();
    }
  }
  return code;
}

std::uint32_t registers_of(const llvm::Function& function) {
  // For the values of a moment, such as a 64-bit address that is being made.
  constexpr std::uint32_t kOverhead = 10;
  // A compiler works an integer or an address out again rather than keep more than this many.
  constexpr std::uint32_t kMostForIntegers = 24;
  using Values = llvm::SmallPtrSet<const llvm::Value*, 32>;
  llvm::DenseMap<const llvm::BasicBlock*, Values> live_in;
  std::uint32_t most = 0;
  const auto weigh = [&](const Values& live) {
    std::uint32_t kept = 0;
    std::uint32_t derived = 0;
    for (const llvm::Value* value : live) {
      const bool is_data =
          value->getType()->isFPOrFPVectorTy() ||
          llvm::isa<llvm::LoadInst, llvm::PHINode, llvm::ExtractElementInst>(value);
      (is_data ? kept : derived) += words_of(value->getType());
    }
    most = std::max(most, kept + std::min(derived, kMostForIntegers));
  };
  // Twice round carries values that are live through a loop to its end.
  for (int round = 0; round < 3; ++round) {
    for (const llvm::BasicBlock* block : llvm::post_order(&function)) {
      Values live;
      for (const llvm::BasicBlock* next : llvm::successors(block)) {
        live.insert(live_in[next].begin(), live_in[next].end());
        for (const llvm::PHINode& join : next->phis())
          live.insert(holder_of(join.getIncomingValueForBlock(block)));
      }
      for (const llvm::Instruction& instruction : llvm::reverse(*block)) {
        live.erase(nullptr);
        if (round == 2 && (instruction.mayReadOrWriteMemory() || instruction.isTerminator()))
          weigh(live);
        live.erase(&instruction);
        if (llvm::isa<llvm::PHINode>(instruction)) continue;
        for (const llvm::Value* operand : instruction.operand_values())
          live.insert(holder_of(operand));
      }
      live.erase(nullptr);
      live_in[block] = std::move(live);
    }
  }
  return most + kOverhead;
}

}  // namespace lockstep::emulator
