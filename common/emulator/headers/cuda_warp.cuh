// CUDA's warp functions.
#pragma once

LOCKSTEP_BUILTIN unsigned __lockstep_lane() { return __lockstep_id(kLockstepLocalIndex) % 32; }

LOCKSTEP_BUILTIN unsigned long __lockstep_masked(unsigned flags, unsigned mask,
                                                 unsigned long value) {
  return __lockstep_collective(kLockstepMasked + flags, mask, value, 0);
}
LOCKSTEP_BUILTIN void __syncwarp(unsigned mask = 0xFFFFFFFF) {
  __lockstep_masked(kLockstepWarpBarrier, mask, 0);
}
LOCKSTEP_BUILTIN unsigned __activemask() { return __lockstep_collective(kLockstepBallot, 0, 1, 0); }
LOCKSTEP_BUILTIN unsigned __ballot_sync(unsigned mask, int predicate) {
  return __lockstep_masked(kLockstepBallot, mask, predicate != 0);
}
LOCKSTEP_BUILTIN int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
LOCKSTEP_BUILTIN int __all_sync(unsigned mask, int predicate) {
  return !__any_sync(mask, !predicate);
}
LOCKSTEP_BUILTIN int __uni_sync(unsigned mask, int predicate) {
  const int all = __all_sync(mask, predicate);
  return __any_sync(mask, predicate) == all;
}

// A shuffle works within segments of `width` lanes. A lane whose source is outside keeps its value.
LOCKSTEP_BUILTIN unsigned __lockstep_from_index(unsigned index, unsigned width) {
  return (__lockstep_lane() & ~(width - 1)) | (index & (width - 1));
}
LOCKSTEP_BUILTIN unsigned __lockstep_from_below(unsigned delta, unsigned width) {
  return __lockstep_lane() - ((__lockstep_lane() & (width - 1)) >= delta % 32 ? delta % 32 : 0);
}
LOCKSTEP_BUILTIN unsigned __lockstep_from_above(unsigned delta, unsigned width) {
  return __lockstep_lane() +
         ((__lockstep_lane() & (width - 1)) + delta % 32 < width ? delta % 32 : 0);
}
LOCKSTEP_BUILTIN unsigned __lockstep_from_partner(unsigned bits, unsigned width) {
  const unsigned partner = __lockstep_lane() ^ bits % 32;
  return partner <= (__lockstep_lane() | (width - 1)) ? partner : __lockstep_lane();
}

#define LOCKSTEP_SHUFFLE(name, source, T, Bits)                                             \
  LOCKSTEP_BUILTIN T name(unsigned mask, T value, unsigned n, int width = 32) {             \
    return __builtin_bit_cast(                                                              \
        T, (Bits)__lockstep_shuffle(kLockstepMasked, mask, __builtin_bit_cast(Bits, value), \
                                    source(n, width)));                                     \
  }
#define LOCKSTEP_WARP_FUNCTIONS(T, Bits)                                             \
  LOCKSTEP_SHUFFLE(__shfl_sync, __lockstep_from_index, T, Bits)                      \
  LOCKSTEP_SHUFFLE(__shfl_up_sync, __lockstep_from_below, T, Bits)                   \
  LOCKSTEP_SHUFFLE(__shfl_down_sync, __lockstep_from_above, T, Bits)                 \
  LOCKSTEP_SHUFFLE(__shfl_xor_sync, __lockstep_from_partner, T, Bits)                \
  LOCKSTEP_BUILTIN unsigned __match_any_sync(unsigned mask, T value) {               \
    return __lockstep_masked(kLockstepMatch, mask, __builtin_bit_cast(Bits, value)); \
  }                                                                                  \
  LOCKSTEP_BUILTIN unsigned __match_all_sync(unsigned mask, T value, int* all) {     \
    const unsigned same = __match_any_sync(mask, value);                             \
    return (*all = same == __ballot_sync(mask, 1)) ? mask : 0;                       \
  }
LOCKSTEP_WARP_FUNCTIONS(int, unsigned)
LOCKSTEP_WARP_FUNCTIONS(unsigned, unsigned)
LOCKSTEP_WARP_FUNCTIONS(float, unsigned)
LOCKSTEP_WARP_FUNCTIONS(long, unsigned long)
LOCKSTEP_WARP_FUNCTIONS(unsigned long, unsigned long)
LOCKSTEP_WARP_FUNCTIONS(long long, unsigned long)
LOCKSTEP_WARP_FUNCTIONS(unsigned long long, unsigned long)
LOCKSTEP_WARP_FUNCTIONS(double, unsigned long)

#define LOCKSTEP_REDUCE(name, T, flags)                                       \
  LOCKSTEP_BUILTIN T __reduce_##name##_sync(unsigned mask, T value) {         \
    return __lockstep_masked(kLockstepReduce + flags, mask, (unsigned)value); \
  }
LOCKSTEP_REDUCE(add, int, kLockstepAdd + kLockstepI32)
LOCKSTEP_REDUCE(min, int, kLockstepMin + kLockstepI32)
LOCKSTEP_REDUCE(max, int, kLockstepMax + kLockstepI32)
LOCKSTEP_REDUCE(add, unsigned, kLockstepAdd + kLockstepU32)
LOCKSTEP_REDUCE(min, unsigned, kLockstepMin + kLockstepU32)
LOCKSTEP_REDUCE(max, unsigned, kLockstepMax + kLockstepU32)
LOCKSTEP_REDUCE(and, unsigned, kLockstepAnd + kLockstepU32)
LOCKSTEP_REDUCE(or, unsigned, kLockstepOr + kLockstepU32)
LOCKSTEP_REDUCE(xor, unsigned, kLockstepXor + kLockstepU32)
