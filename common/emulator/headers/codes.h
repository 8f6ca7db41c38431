// Numbers that the kernels' built-in functions and the emulator agree on. This is C, C++ and
// OpenCL C at once.
//
// Every front end turns a language's built-ins into calls of these functions:
//
//   u32  __lockstep_id(which)
//   u32  __lockstep_barrier(reach, predicate)     how many threads had a true predicate
//   void __lockstep_fence(reach)
//   u64  __lockstep_shuffle(flags, mask, value, source_lane)
//   u64  __lockstep_collective(flags, mask, value, cluster_size)
//   int  __lockstep_printf(format, ...)
//   void __lockstep_trap(text)                    an assertion's condition, or "rule: " and a rule
//   ptr  __lockstep_heap(bytes, freed)            allocates, or else frees
//   f32  __lockstep_tensor(sum, a, b)             for the model: 512 multiply-adds of a tensor core
//   T    __lockstep_libm_NAME(...)                 the host's function NAME
#pragma once

// NOLINTBEGIN(performance-enum-size): C has no way to say it.

/// For __lockstep_id. The first four take an axis added to them.
enum LockstepId {
  kLockstepLocalId = 0,
  kLockstepGroupId = 3,
  kLockstepGroupSize = 6,
  kLockstepGroupCount = 9,
  kLockstepLocalIndex = 12,
  kLockstepSubgroupSize = 13,
  kLockstepDimensions = 14,
  /// With an axis added.
  kLockstepGlobalOffset = 15,
};

/// The same bits as inspect::Reach.
enum LockstepReach {
  kLockstepOrdersShared = 1,
  kLockstepOrdersGlobal = 2,
  kLockstepReachesDevice = 4,
  /// Only for a barrier: it waits for every group of the launch.
  kLockstepWholeGrid = 8,
};

/// The flags of a shuffle or a collective are one from each group below, added together.
enum LockstepWarpFlags {
  kLockstepShuffle = 0,
  kLockstepWarpBarrier = 1,
  kLockstepBallot = 2,
  /// The mask of the lanes that have the same value.
  kLockstepMatch = 3,
  kLockstepBroadcastFirst = 4,
  kLockstepReduce = 5,
  kLockstepInclusiveScan = 6,
  kLockstepExclusiveScan = 7,
  kLockstepKindBits = 0xF,

  kLockstepAdd = 0x00,
  kLockstepMultiply = 0x10,
  kLockstepMin = 0x20,
  kLockstepMax = 0x30,
  kLockstepAnd = 0x40,
  kLockstepOr = 0x50,
  kLockstepXor = 0x60,
  kLockstepOperatorBits = 0xF0,

  // In the order of ScalarType.
  kLockstepF32 = 0x000,
  kLockstepF64 = 0x100,
  kLockstepI32 = 0x200,
  kLockstepU32 = 0x300,
  kLockstepI64 = 0x400,
  kLockstepU64 = 0x500,
  kLockstepTypeBits = 0xF00,

  /// Waits for the lanes in the mask, as CUDA does. Without it, those that are here take part.
  kLockstepMasked = 0x1000,
};

// NOLINTEND(performance-enum-size)
