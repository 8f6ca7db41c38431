// CUDA's atomic functions, for the types that NVIDIA offers.
#pragma once

#define LOCKSTEP_ATOMIC(name, T, operation)                                  \
  LOCKSTEP_BUILTIN T name(T* address, T value) { return operation; }         \
  LOCKSTEP_BUILTIN T name##_block(T* address, T value) { return operation; } \
  LOCKSTEP_BUILTIN T name##_system(T* address, T value) { return operation; }
#define LOCKSTEP_FETCH(name, T, builtin) \
  LOCKSTEP_ATOMIC(name, T, builtin(address, value, __ATOMIC_SEQ_CST))
#define LOCKSTEP_COMPARE(name, T)                                 \
  LOCKSTEP_BUILTIN T name(T* address, T expected, T value) {      \
    return __sync_val_compare_and_swap(address, expected, value); \
  }
#define LOCKSTEP_INTEGER_ATOMICS(T)                  \
  LOCKSTEP_FETCH(atomicAdd, T, __atomic_fetch_add)   \
  LOCKSTEP_FETCH(atomicMin, T, __atomic_fetch_min)   \
  LOCKSTEP_FETCH(atomicMax, T, __atomic_fetch_max)   \
  LOCKSTEP_FETCH(atomicAnd, T, __atomic_fetch_and)   \
  LOCKSTEP_FETCH(atomicOr, T, __atomic_fetch_or)     \
  LOCKSTEP_FETCH(atomicXor, T, __atomic_fetch_xor)   \
  LOCKSTEP_FETCH(atomicExch, T, __atomic_exchange_n) \
  LOCKSTEP_COMPARE(atomicCAS, T)                     \
  LOCKSTEP_COMPARE(atomicCAS_block, T)               \
  LOCKSTEP_COMPARE(atomicCAS_system, T)

LOCKSTEP_INTEGER_ATOMICS(int)
LOCKSTEP_INTEGER_ATOMICS(unsigned)
LOCKSTEP_INTEGER_ATOMICS(unsigned long long)
LOCKSTEP_COMPARE(atomicCAS, unsigned short)
LOCKSTEP_FETCH(atomicSub, int, __atomic_fetch_sub)
LOCKSTEP_FETCH(atomicSub, unsigned, __atomic_fetch_sub)
LOCKSTEP_FETCH(atomicMin, long long, __atomic_fetch_min)
LOCKSTEP_FETCH(atomicMax, long long, __atomic_fetch_max)
LOCKSTEP_FETCH(atomicAdd, float, __atomic_fetch_add)
LOCKSTEP_FETCH(atomicAdd, double, __atomic_fetch_add)
LOCKSTEP_ATOMIC(atomicInc, unsigned, __nvvm_atom_inc_gen_ui(address, value))
LOCKSTEP_ATOMIC(atomicDec, unsigned, __nvvm_atom_dec_gen_ui(address, value))
LOCKSTEP_ATOMIC(atomicExch, float,
                __builtin_bit_cast(float, __atomic_exchange_n((int*)address,
                                                              __builtin_bit_cast(int, value),
                                                              __ATOMIC_SEQ_CST)))
