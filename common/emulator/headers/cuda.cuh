// Comes before every CUDA kernel, in place of the toolkit's headers: thread numbers, barriers
// and caches. The other cuda_*.cuh files hold the rest.
#pragma once
#include "codes.h"
#include "cuda_vectors.cuh"

// A whole program has the host's own C library, and these functions stand beside those.
#ifdef LOCKSTEP_WHOLE_PROGRAM
#define LOCKSTEP_SIDES __device__
#define __managed__ __attribute__((device, section("lockstep_managed")))
#else
#define LOCKSTEP_SIDES __host__ __device__
#define __managed__ __attribute__((device))
#endif
#define LOCKSTEP_STANDARD LOCKSTEP_SIDES inline __attribute__((nodebug))

typedef unsigned long size_t;
typedef long ptrdiff_t;
#include <stddef.h>

extern "C" {
__device__ unsigned __lockstep_id(unsigned which);
__device__ unsigned __lockstep_barrier(unsigned reach, unsigned predicate);
__device__ void __lockstep_fence(unsigned reach);
__device__ unsigned long __lockstep_shuffle(unsigned flags, unsigned long mask, unsigned long value,
                                            unsigned source_lane);
__device__ unsigned long __lockstep_collective(unsigned flags, unsigned long mask,
                                               unsigned long value, unsigned cluster_size);
__host__ __device__ int __lockstep_printf(const char* format, ...);
__host__ __device__ void __lockstep_trap(const char* text);
#ifdef LOCKSTEP_WHOLE_PROGRAM
__device__ void* __lockstep_heap(size_t bytes, void* freed);
LOCKSTEP_STANDARD void* malloc(size_t bytes) { return __lockstep_heap(bytes, nullptr); }
LOCKSTEP_STANDARD void free(void* pointer) { __lockstep_heap(0, pointer); }
#else
// Declared so that a call is refused by name.
__device__ void* malloc(size_t bytes);
__device__ void free(void* pointer);
#endif
}
#ifndef LOCKSTEP_WHOLE_PROGRAM
typedef long clock_t;
namespace std {
using ::__lockstep_printf;
}
#define printf __lockstep_printf
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __lockstep_trap(#condition))
#endif
#endif
LOCKSTEP_BUILTIN void __trap() { __lockstep_trap(""); }

template <unsigned Which>
struct __lockstep_axes {
  __declspec(property(get = along_x)) unsigned x;
  __declspec(property(get = along_y)) unsigned y;
  __declspec(property(get = along_z)) unsigned z;
  static LOCKSTEP_BUILTIN unsigned along_x() { return __lockstep_id(Which); }
  static LOCKSTEP_BUILTIN unsigned along_y() { return __lockstep_id(Which + 1); }
  static LOCKSTEP_BUILTIN unsigned along_z() { return __lockstep_id(Which + 2); }
  LOCKSTEP_BUILTIN operator uint3() const { return {along_x(), along_y(), along_z()}; }
  LOCKSTEP_BUILTIN operator dim3() const { return {along_x(), along_y(), along_z()}; }
};
__device__ constexpr __lockstep_axes<kLockstepLocalId> threadIdx;
__device__ constexpr __lockstep_axes<kLockstepGroupId> blockIdx;
__device__ constexpr __lockstep_axes<kLockstepGroupSize> blockDim;
__device__ constexpr __lockstep_axes<kLockstepGroupCount> gridDim;
__device__ const int warpSize = 32;

LOCKSTEP_BUILTIN int __lockstep_count(int predicate) {
  return __lockstep_barrier(kLockstepOrdersShared | kLockstepOrdersGlobal, predicate != 0);
}
// clang has a __syncthreads of its own, which the emulator takes as it is.
LOCKSTEP_BUILTIN int __syncthreads_count(int predicate) { return __lockstep_count(predicate); }
LOCKSTEP_BUILTIN int __syncthreads_or(int predicate) { return __lockstep_count(predicate) != 0; }
LOCKSTEP_BUILTIN int __syncthreads_and(int predicate) { return __lockstep_count(!predicate) == 0; }
LOCKSTEP_BUILTIN void __threadfence_block() {
  __lockstep_fence(kLockstepOrdersShared | kLockstepOrdersGlobal);
}
LOCKSTEP_BUILTIN void __threadfence() {
  __lockstep_fence(kLockstepOrdersShared | kLockstepOrdersGlobal | kLockstepReachesDevice);
}
LOCKSTEP_BUILTIN void __threadfence_system() { __threadfence(); }
LOCKSTEP_BUILTIN void __nanosleep(unsigned) {}
// The processor's own cycles.
LOCKSTEP_BUILTIN long long clock64() { return __builtin_readcyclecounter(); }
LOCKSTEP_BUILTIN long clock() { return clock64(); }

template <class T>
struct __lockstep_same {
  using type = T;
};
// These differ only in how they use caches. They are not nodebug, which keeps a float4 in one
// piece.
#define LOCKSTEP_LOAD(name)                 \
  template <class T>                        \
  __device__ inline T name(const T* from) { \
    return *from;                           \
  }
#define LOCKSTEP_STORE(name)                                                    \
  template <class T>                                                            \
  __device__ inline void name(T* to, typename __lockstep_same<T>::type value) { \
    *to = value;                                                                \
  }
LOCKSTEP_LOAD(__ldg)
LOCKSTEP_LOAD(__ldca)
LOCKSTEP_LOAD(__ldcg)
LOCKSTEP_LOAD(__ldcs)
LOCKSTEP_LOAD(__ldlu)
LOCKSTEP_LOAD(__ldcv)
LOCKSTEP_STORE(__stwb)
LOCKSTEP_STORE(__stcg)
LOCKSTEP_STORE(__stcs)
LOCKSTEP_STORE(__stwt)
LOCKSTEP_BUILTIN
void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
LOCKSTEP_BUILTIN void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

#include "cuda_atomics.cuh"
#include "cuda_integers.cuh"
#include "cuda_maths.cuh"
#include "cuda_packed.cuh"
#include "cuda_rounding.cuh"
#include "cuda_warp.cuh"

#ifndef LOCKSTEP_WHOLE_PROGRAM
#include <math.h>
#endif
