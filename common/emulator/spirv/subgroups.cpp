#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {
namespace {

std::uint32_t reach_of(std::uint32_t scope, std::uint32_t semantics) {
  std::uint32_t reach =
      (semantics & spv::MemorySemanticsWorkgroupMemoryMask) != 0 ? kLockstepOrdersShared : 0;
  if ((semantics & spv::MemorySemanticsUniformMemoryMask) == 0) return reach;
  const bool is_narrow =
      scope == spv::ScopeWorkgroup || scope == spv::ScopeSubgroup || scope == spv::ScopeInvocation;
  return reach | kLockstepOrdersGlobal | (is_narrow ? 0 : kLockstepReachesDevice);
}

}  // namespace

llvm::Value* Translator::id(std::uint32_t which) {
  return call(builder_, symbol_of(Builtin::id), builder_.getInt32Ty(), {builder_.getInt32(which)});
}

llvm::Value* Translator::lane() {
  return builder_.CreateURem(id(kLockstepLocalIndex), id(kLockstepSubgroupSize));
}

llvm::Value* Translator::mask_as_vector(Value* mask) {
  return builder_.CreateBitCast(builder_.CreateZExt(mask, builder_.getInt128Ty()),
                                llvm::FixedVectorType::get(builder_.getInt32Ty(), 4));
}

llvm::Value* Translator::built_in(spv::BuiltIn which) {
  const auto axes = [&](std::uint32_t first) {
    return assemble(llvm::FixedVectorType::get(builder_.getInt32Ty(), 3),
                    {id(first), id(first + 1), id(first + 2)});
  };
  // The lanes below `count`, which may be 64.
  const auto below = [&](Value* count) {
    Value* one = builder_.getIntN(128, 1);
    return builder_.CreateSub(builder_.CreateShl(one, builder_.CreateZExt(count, one->getType())),
                              one);
  };
  const auto lanes = [&](Value* from, Value* to) {
    return mask_as_vector(builder_.CreateXor(below(from), below(to)));
  };
  const auto next_lane = [&] { return builder_.CreateAdd(lane(), builder_.getInt32(1)); };
  switch (which) {
    case spv::BuiltInLocalInvocationId: return axes(kLockstepLocalId);
    case spv::BuiltInWorkgroupId: return axes(kLockstepGroupId);
    case spv::BuiltInNumWorkgroups: return axes(kLockstepGroupCount);
    case spv::BuiltInGlobalInvocationId:
      return per_lane({axes(kLockstepGroupId), axes(kLockstepGroupSize), axes(kLockstepLocalId)},
                      [&](const Values& x) {
                        return builder_.CreateAdd(builder_.CreateMul(x[0], x[1]), x[2]);
                      });
    case spv::BuiltInLocalInvocationIndex: return id(kLockstepLocalIndex);
    case spv::BuiltInSubgroupSize: return id(kLockstepSubgroupSize);
    case spv::BuiltInSubgroupLocalInvocationId: return lane();
    case spv::BuiltInSubgroupId:
      return builder_.CreateUDiv(id(kLockstepLocalIndex), id(kLockstepSubgroupSize));
    case spv::BuiltInNumSubgroups: {
      Value* last = builder_.CreateSub(builder_.CreateMulReduce(axes(kLockstepGroupSize)),
                                       builder_.getInt32(1));
      return builder_.CreateAdd(builder_.CreateUDiv(last, id(kLockstepSubgroupSize)),
                                builder_.getInt32(1));
    }
    case spv::BuiltInSubgroupEqMask: return lanes(lane(), next_lane());
    case spv::BuiltInSubgroupLtMask: return lanes(builder_.getInt32(0), lane());
    case spv::BuiltInSubgroupLeMask: return lanes(builder_.getInt32(0), next_lane());
    case spv::BuiltInSubgroupGeMask: return lanes(lane(), id(kLockstepSubgroupSize));
    case spv::BuiltInSubgroupGtMask: return lanes(next_lane(), id(kLockstepSubgroupSize));
    default: return nullptr;
  }
}

void Translator::barrier(const In& in) {
  if (literal(in[1]) == spv::ScopeSubgroup) {
    exchange(kLockstepWarpBarrier, builder_.getInt32(0), builder_.getInt32(0));
    return;
  }
  call(builder_, symbol_of(Builtin::barrier), builder_.getInt32Ty(),
       {builder_.getInt32(reach_of(literal(in[2]), literal(in[3]))), builder_.getInt32(0)});
}

void Translator::fence(Id scope, Id semantics) {
  const std::uint32_t reach = reach_of(literal(scope), literal(semantics));
  if (reach != 0)
    call(builder_, symbol_of(Builtin::fence), builder_.getVoidTy(), {builder_.getInt32(reach)});
}

/// Passes each number of `value` through a shuffle or a collective. The result has the same type,
/// except that a ballot or a match gives 64 bits.
llvm::Value* Translator::exchange(std::uint32_t flags, Value* value, Value* extra) {
  const std::uint32_t kind = flags & kLockstepKindBits;
  return per_lane({value}, [&](const Values& x) -> Value* {
    llvm::Type* original = x[0]->getType();
    llvm::Type* integer = builder_.getIntNTy(original->getScalarSizeInBits());
    Value* bits = builder_.CreateZExt(builder_.CreateBitCast(x[0], integer), builder_.getInt64Ty());
    Value* result = call(
        builder_,
        kind == kLockstepShuffle ? symbol_of(Builtin::shuffle) : symbol_of(Builtin::collective),
        builder_.getInt64Ty(),
        {builder_.getInt32(flags), builder_.getInt64(0), bits,
         builder_.CreateZExtOrTrunc(extra, builder_.getInt32Ty())});
    if (kind == kLockstepBallot || kind == kLockstepMatch) return result;
    return builder_.CreateBitCast(builder_.CreateTrunc(result, integer), original);
  });
}

llvm::Value* Translator::ballot(Value* predicate) {
  return exchange(kLockstepBallot, predicate, builder_.getInt32(0));
}

llvm::Value* Translator::subgroup_operation(const In& in) {
  if (in.op() < spv::OpGroupNonUniformElect || in.op() > spv::OpGroupNonUniformQuadSwap)
    return nullptr;
  const auto first = [&](Value* value) {
    return exchange(kLockstepBroadcastFirst, value, builder_.getInt32(0));
  };
  const auto all = [&](Value* predicate) {
    return builder_.CreateIsNull(ballot(builder_.CreateNot(predicate)));
  };
  const auto from = [&](Value* source) {
    return exchange(kLockstepShuffle, operand(in[4]), source);
  };
  switch (in.op()) {
    case spv::OpGroupNonUniformElect: return builder_.CreateICmpEQ(first(lane()), lane());
    case spv::OpGroupNonUniformAll: return all(operand(in[4]));
    case spv::OpGroupNonUniformAny: return builder_.CreateIsNotNull(ballot(operand(in[4])));
    case spv::OpGroupNonUniformAllEqual: {
      Value* value = operand(in[4]);
      Value* same = builder_.CreateCmp(
          value->getType()->isFPOrFPVectorTy() ? llvm::CmpInst::FCMP_OEQ : llvm::CmpInst::ICMP_EQ,
          value, first(value));
      return all(same->getType()->isVectorTy() ? builder_.CreateAndReduce(same) : same);
    }
    case spv::OpGroupNonUniformBroadcastFirst: return first(operand(in[4]));
    case spv::OpGroupNonUniformBallot: return mask_as_vector(ballot(operand(in[4])));
    case spv::OpGroupNonUniformBroadcast:
    case spv::OpGroupNonUniformShuffle: return from(operand(in[5]));
    case spv::OpGroupNonUniformShuffleXor: return from(builder_.CreateXor(lane(), operand(in[5])));
    case spv::OpGroupNonUniformShuffleUp: return from(builder_.CreateSub(lane(), operand(in[5])));
    case spv::OpGroupNonUniformShuffleDown: return from(builder_.CreateAdd(lane(), operand(in[5])));
    case spv::OpGroupNonUniformQuadBroadcast:
      return from(builder_.CreateAdd(builder_.CreateAnd(lane(), ~3U), operand(in[5])));
    case spv::OpGroupNonUniformQuadSwap:
      return from(builder_.CreateXor(lane(), literal(in[5]) + 1));
    default:
      return in.op() < spv::OpGroupNonUniformIAdd ? ballot_query(in) : subgroup_arithmetic(in);
  }
}

llvm::Value* Translator::ballot_query(const In& in) {
  const bool is_count = in.op() == spv::OpGroupNonUniformBallotBitCount;
  llvm::Type* wide = builder_.getInt128Ty();
  Value* bits = builder_.CreateBitCast(operand(in[is_count ? 5 : 4]), wide);
  const auto keep = [&](spv::BuiltIn mask) {
    return builder_.CreateAnd(bits, builder_.CreateBitCast(built_in(mask), wide));
  };
  const auto bit = [&](Value* index) {
    return builder_.CreateTrunc(builder_.CreateLShr(bits, builder_.CreateZExt(index, wide)),
                                builder_.getInt1Ty());
  };
  if (in.op() == spv::OpGroupNonUniformInverseBallot) return bit(lane());
  if (in.op() == spv::OpGroupNonUniformBallotBitExtract) return bit(operand(in[5]));

  Value* present =
      builder_.CreateOr(keep(spv::BuiltInSubgroupLtMask), keep(spv::BuiltInSubgroupGeMask));
  Value* result = nullptr;
  if (is_count) {
    if (in[4] == spv::GroupOperationInclusiveScan) present = keep(spv::BuiltInSubgroupLeMask);
    if (in[4] == spv::GroupOperationExclusiveScan) present = keep(spv::BuiltInSubgroupLtMask);
    result = builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, present);
  } else if (in.op() == spv::OpGroupNonUniformBallotFindLSB) {
    result = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, present, builder_.getFalse());
  } else {
    result = builder_.CreateSub(
        builder_.getIntN(128, 127),
        builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, present, builder_.getFalse()));
  }
  return builder_.CreateTrunc(result, type(in[1]));
}

llvm::Value* Translator::subgroup_arithmetic(const In& in) {
  // In the order of the opcodes, from OpGroupNonUniformIAdd.
  constexpr std::array<std::uint32_t, 16> kOperators{
      kLockstepAdd, kLockstepAdd, kLockstepMultiply, kLockstepMultiply, kLockstepMin, kLockstepMin,
      kLockstepMin, kLockstepMax, kLockstepMax,      kLockstepMax,      kLockstepAnd, kLockstepOr,
      kLockstepXor, kLockstepAnd, kLockstepOr,       kLockstepXor};
  std::uint32_t flags = kOperators.at(in.op() - spv::OpGroupNonUniformIAdd);
  const bool is_clustered = in[4] == spv::GroupOperationClusteredReduce;
  if (!is_clustered && in[4] > spv::GroupOperationExclusiveScan) return nullptr;
  flags += kLockstepReduce + (is_clustered ? 0 : in[4]);

  Value* value = operand(in[5]);
  const unsigned width = value->getType()->getScalarSizeInBits();
  const bool is_signed =
      in.op() == spv::OpGroupNonUniformSMin || in.op() == spv::OpGroupNonUniformSMax;
  if (width == 8 || width == 16) unsupported("subgroup arithmetic on 8-bit and 16-bit numbers");
  if (value->getType()->isFPOrFPVectorTy()) {
    flags += width == 64 ? kLockstepF64 : kLockstepF32;
  } else if (width == 64) {
    flags += is_signed ? kLockstepI64 : kLockstepU64;
  } else {
    flags += is_signed ? kLockstepI32 : kLockstepU32;
  }
  return exchange(flags, value, is_clustered ? operand(in[6]) : builder_.getInt32(0));
}

}  // namespace lockstep::emulator
