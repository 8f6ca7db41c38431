// Comes before a whole CUDA program, in place of the toolkit's header of this name.
#pragma once
#pragma clang system_header
#define LOCKSTEP_WHOLE_PROGRAM
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __HOST_DEFINES_H__

#ifndef __cplusplus
#error "the emulator does not have `cuda_runtime.h` for C. Give the file the extension .cpp or .cu"
#endif

#ifdef __CUDA__
// The device's functions come first, so that the library's constexpr ones stay on the host.
#include <cuda.cuh>

__device__ int printf(const char* format, ...) __asm__("__lockstep_printf");
// Launches from kernels, which Thrust mentions. Declared so that a call is refused by name.
__device__ void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
LOCKSTEP_BUILTIN void __assert_fail(const char* condition, const char*, unsigned, const char*) {
  __lockstep_trap(condition);
}

namespace std {
using ::abs, ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign,
    ::cos, ::cosh, ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::fdim, ::floor, ::fma, ::fmax,
    ::fmin, ::fmod, ::frexp, ::hypot, ::isfinite, ::isinf, ::isnan, ::ldexp, ::lgamma, ::log,
    ::log10, ::log1p, ::log2, ::lrint, ::lround, ::modf, ::nearbyint, ::pow, ::remainder, ::rint,
    ::round, ::signbit, ::sin, ::sinh, ::sqrt, ::tan, ::tanh, ::tgamma, ::trunc;
}  // namespace std
#else
#include <cuda_vectors.cuh>
#endif

// nvcc's default is C++17, whose math.h leaves the name `lerp` to programs such as helper_math.h.
#include <cmath>
namespace std {
void __lockstep_not_lerp();
}
#define lerp __lockstep_not_lerp
#include <math.h>
#undef lerp

// nvcc brings in most of these, and programs count on it.
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

#include "cuda_calls.h"

#ifdef __CUDA__
#include "cuda_textures.h"
__device__ cudaError_t cudaLaunchDevice(void* kernel, void* arguments, dim3 blocks, dim3 threads,
                                        unsigned shared_bytes, cudaStream_t stream);
#endif

#if defined(__CUDA__) && !__GLIBC_PREREQ(2, 42)
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
#endif

// clang prefers these two when it is not asked for an address. They reveal the size of an array.
#define LOCKSTEP_SIZED const __attribute__((pass_object_size(0)))
inline cudaError_t cudaMemcpy(void* LOCKSTEP_SIZED to, const void* LOCKSTEP_SIZED from,
                              size_t bytes, cudaMemcpyKind kind) {
  __lockstep_note_room(__builtin_object_size(to, 0), __builtin_object_size(from, 0));
  return (&cudaMemcpy)(to, from, bytes, kind);
}
inline cudaError_t cudaMemcpyAsync(void* LOCKSTEP_SIZED to, const void* LOCKSTEP_SIZED from,
                                   size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream = nullptr) {
  __lockstep_note_room(__builtin_object_size(to, 0), __builtin_object_size(from, 0));
  return (&cudaMemcpyAsync)(to, from, bytes, kind, stream);
}

// These tell the runtime that a memset was given a floating-point number.
template <class T>
  requires(__is_floating_point(T))
cudaError_t cudaMemset(void* to, T value, size_t bytes) {
  __lockstep_note_fill(value);
  return cudaMemset(to, value > -2e9 && value < 2e9 ? (int)value : 0, bytes);
}
template <class T>
  requires(__is_floating_point(T))
cudaError_t cudaMemsetAsync(void* to, T value, size_t bytes, cudaStream_t stream = nullptr) {
  __lockstep_note_fill(value);
  return cudaMemsetAsync(to, value > -2e9 && value < 2e9 ? (int)value : 0, bytes, stream);
}

// The C++ forms, which take any type of pointer, variable or kernel.
// clang-format off
template <class T> cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}
template <class T> cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)pointer, bytes, stream);
}
template <class T> cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return cudaMallocPitch((void**)pointer, pitch, width, height);
}
template <class T> cudaError_t cudaMallocManaged(T** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)pointer, bytes, flags);
}
template <class T> cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned = 0) {
  return cudaMallocHost((void**)pointer, bytes);
}
template <class T> cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)pointer, bytes, flags);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T** device_pointer, void* host_pointer, unsigned flags) {
  return cudaHostGetDevicePointer((void**)device_pointer, host_pointer, flags);
}
template <class T> cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return cudaGetSymbolAddress(pointer, (const void*)&symbol);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, (const void*)&symbol);
}
template <class T> cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaLaunchKernel(T* kernel, dim3 blocks, dim3 threads, void** arguments,
                                                size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel((const void*)kernel, blocks, threads, arguments, shared_bytes, stream);
}
template <class T> cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 blocks, dim3 threads, void** arguments,
                                                           size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel((const void*)kernel, blocks, threads, arguments, shared_bytes, stream);
}
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class T> cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class T> cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel, int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared_bytes);
}
// clang-format on

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, T kernel,
                                               size_t shared_bytes = 0, int most_threads = 0) {
  cudaFuncAttributes attributes;
  if (cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  *threads = attributes.maxThreadsPerBlock;
  if (most_threads > 0 && most_threads < *threads) *threads = most_threads;
  cudaError_t error =
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, shared_bytes);
  *blocks *= multiprocessors;
  return error;
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
#define cudaOccupancyDefault 0

// The forms of CUDA 13.
inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation where,
                                        unsigned, cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(
      pointer, bytes, where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId, stream);
}
inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                 cudaMemLocation where) {
  return cudaMemAdvise(pointer, bytes, advice,
                       where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId);
}
// Older books use these, which CUDA 13 has dropped.
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
// Banks have been four bytes wide since Maxwell, whatever is asked for.
inline cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return cudaSetDeviceFlags(0);
}
template <class T>
cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig) {
  return cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferNone);
}
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  *config = cudaSharedMemBankSizeFourByte;
  return cudaSetDeviceFlags(0);
}
// Managed memory is open to the host and to every stream at all times.
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, const void* pointer,
                                            size_t bytes = 0, unsigned = cudaMemAttachSingle) {
  return cudaMemPrefetchAsync(pointer, bytes, 0, stream);
}
inline cudaError_t cudaMemcpyPeerAsync(void* to, int, const void* from, int, size_t bytes,
                                       cudaStream_t stream = nullptr) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  const auto first = [](auto value) {
    if constexpr (__is_class(T))
      return value.x;
    else
      return value;
  };
  using Channel = decltype(first(T()));
  constexpr int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          __is_floating_point(Channel) ? cudaChannelFormatKindFloat
          : __is_signed(Channel)       ? cudaChannelFormatKindSigned
                                       : cudaChannelFormatKindUnsigned};
}

#ifdef __CUDA__
LOCKSTEP_BUILTIN void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  atomicExch((unsigned*)handle, value);
}
#endif

/// A pool's memory is its device's, so this opens all of that.
inline cudaError_t cudaMemPoolSetAccess(struct CUmemPoolHandle_st* pool,
                                        const cudaMemAccessDesc* users, size_t count) {
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; i < count && error == cudaSuccess; ++i) {
    if (users[i].flags != cudaMemAccessFlagsProtNone)
      error = __lockstep_open_device((long)pool - 1, users[i].location.id);
  }
  return error;
}

// These only tune a card's caches and its allocator, so they have no effect.
// clang-format off
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
enum cudaMemPoolAttr { cudaMemPoolReuseFollowEventDependencies = 1, cudaMemPoolReuseAllowOpportunistic,
                       cudaMemPoolReuseAllowInternalDependencies, cudaMemPoolAttrReleaseThreshold };
enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting };
enum cudaStreamAttrID { cudaStreamAttributeAccessPolicyWindow = 1 };
struct cudaAccessPolicyWindow { void* base_ptr; size_t num_bytes; float hitRatio; cudaAccessProperty hitProp, missProp; };
union cudaStreamAttrValue { cudaAccessPolicyWindow accessPolicyWindow; };
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) { *pool = (cudaMemPool_t)(device + 1L); return cudaSuccess; }
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
inline cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
inline cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue*) { return cudaSuccess; }
inline cudaError_t cudaDeviceGraphMemTrim(int) { return cudaSuccess; }
inline cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
// clang-format on

// No profiler is attached.
inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
