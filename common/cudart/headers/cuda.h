// The everyday part of the driver API, in terms of the runtime API. A context is its device.
#pragma once
#pragma clang system_header
#define __cuda_cuda_h__
#include <cuda_runtime.h>

#include "cuda_modules.h"

#define CU_LAUNCH_PARAM_END ((void*)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st* CUcontext;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;

// These have the numbers of the runtime's errors.
// clang-format off
#define LOCKSTEP_DRIVER_ERRORS(X) \
  X(CUDA_SUCCESS, 0) X(CUDA_ERROR_INVALID_VALUE, 1) \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2) X(CUDA_ERROR_NOT_INITIALIZED, 3) \
  X(CUDA_ERROR_DEINITIALIZED, 4) X(CUDA_ERROR_NO_DEVICE, 100) \
  X(CUDA_ERROR_INVALID_DEVICE, 101) X(CUDA_ERROR_INVALID_IMAGE, 200) \
  X(CUDA_ERROR_INVALID_CONTEXT, 201) X(CUDA_ERROR_FILE_NOT_FOUND, 301) \
  X(CUDA_ERROR_INVALID_HANDLE, 400) X(CUDA_ERROR_NOT_FOUND, 500) \
  X(CUDA_ERROR_NOT_READY, 600) X(CUDA_ERROR_ILLEGAL_ADDRESS, 700) \
  X(CUDA_ERROR_ASSERT, 710) X(CUDA_ERROR_LAUNCH_FAILED, 719) \
  X(CUDA_ERROR_NOT_SUPPORTED, 801) X(CUDA_ERROR_UNKNOWN, 999)
// clang-format on
#define LOCKSTEP_DRIVER_ERROR(name, number) name = number,
typedef enum cudaError_enum { LOCKSTEP_DRIVER_ERRORS(LOCKSTEP_DRIVER_ERROR) } CUresult;
typedef enum {
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 6,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 7,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY = 9,
  CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
  CU_DEVICE_ATTRIBUTE_MAX_PITCH = 11,
  CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK = 12,
  CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13,
  CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT = 14,
  CU_DEVICE_ATTRIBUTE_GPU_OVERLAP = 15,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT = 17,
  CU_DEVICE_ATTRIBUTE_INTEGRATED = 18,
  CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY = 19,
  CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
  CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS = 31,
  CU_DEVICE_ATTRIBUTE_ECC_ENABLED = 32,
  CU_DEVICE_ATTRIBUTE_PCI_BUS_ID = 33,
  CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID = 34,
  CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36,
  CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37,
  CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38,
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
  CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT = 40,
  CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING = 41,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED = 78,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
  CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR = 82,
  CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY = 83,
  CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS = 88,
  CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS = 89,
  CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR = 106,
  CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115
} CUdevice_attribute;
typedef enum { CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 } CUfunction_attribute;
typedef enum { CU_JIT_MAX_REGISTERS } CUjit_option;
enum {
  CU_CTX_SCHED_AUTO = 0,
  CU_CTX_SCHED_SPIN = 1,
  CU_CTX_SCHED_YIELD = 2,
  CU_CTX_SCHED_BLOCKING_SYNC = 4,
  CU_CTX_MAP_HOST = 8
};
enum { CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING };
enum { CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING };
enum { CU_MEM_ATTACH_GLOBAL = 1 };
enum { CU_COMPUTEMODE_DEFAULT = 0, CU_COMPUTEMODE_PROHIBITED = 2 };

#define LOCKSTEP_DRIVER(name, parameters, ...) \
  inline CUresult name parameters {            \
    __lockstep_call_as(#name);                 \
    const int result = (__VA_ARGS__);          \
    __lockstep_call_as(nullptr);               \
    return (CUresult)result;                   \
  }

inline CUresult cuGetErrorName(CUresult error, const char** name) {
#define LOCKSTEP_DRIVER_NAME(code, number) \
  case code: *name = #code; break;
  switch (error) {
    LOCKSTEP_DRIVER_ERRORS(LOCKSTEP_DRIVER_NAME)
    default: *name = cudaGetErrorName((cudaError_t)error);
  }
  return CUDA_SUCCESS;
}
LOCKSTEP_DRIVER(cuGetErrorString, (CUresult error, const char** text),
                *text = cudaGetErrorString((cudaError_t)error), 0)
LOCKSTEP_DRIVER(cuInit, (unsigned flags), flags != 0)
LOCKSTEP_DRIVER(cuDriverGetVersion, (int* version), cudaDriverGetVersion(version))
LOCKSTEP_DRIVER(cuDeviceGetCount, (int* count), cudaGetDeviceCount(count))
LOCKSTEP_DRIVER(cuDeviceGet, (CUdevice * device, int number),
                cudaDeviceGetAttribute(device, cudaDevAttrWarpSize, number)
                    ?: (*device = number, 0))
LOCKSTEP_DRIVER(cuDeviceGetAttribute, (int* value, CUdevice_attribute which, CUdevice device),
                cudaDeviceGetAttribute(value, (cudaDeviceAttr)which, device))
LOCKSTEP_DRIVER(cuDeviceComputeCapability, (int* major, int* minor, CUdevice device),
                cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device)
                    ?: cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device))
inline CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  cudaDeviceProp properties{};
  const cudaError_t error = cudaGetDeviceProperties(&properties, device);
  snprintf(name, room, "%s", properties.name);
  return (CUresult)error;
}
LOCKSTEP_DRIVER(cuDeviceTotalMem, (size_t* bytes, CUdevice), cudaMemGetInfo(nullptr, bytes))

LOCKSTEP_DRIVER(cuDevicePrimaryCtxRetain, (CUcontext * context, CUdevice device),
                *context = (CUcontext)(device + 1L), 0)
LOCKSTEP_DRIVER(cuDevicePrimaryCtxRelease, (CUdevice), 0)
LOCKSTEP_DRIVER(cuCtxCreate, (CUcontext * context, unsigned, CUdevice device),
                *context = (CUcontext)(device + 1L), cudaSetDevice(device))
// The form of CUDA 13.
struct CUctxCreateParams {};
LOCKSTEP_DRIVER(cuCtxCreate,
                (CUcontext * context, CUctxCreateParams*, unsigned flags, CUdevice device),
                cuCtxCreate(context, flags, device))
LOCKSTEP_DRIVER(cuCtxSetCurrent, (CUcontext context),
                context != nullptr ? cudaSetDevice((long)context - 1) : 0)
LOCKSTEP_DRIVER(cuCtxGetDevice, (CUdevice * device), cudaGetDevice(device))
inline CUresult cuCtxGetCurrent(CUcontext* context) {
  int device = 0;
  cudaGetDevice(&device);
  return cuDevicePrimaryCtxRetain(context, device);
}
struct __lockstep_contexts {
  static inline thread_local CUcontext pushed[64];
  static inline thread_local int depth;
};
LOCKSTEP_DRIVER(cuCtxPushCurrent, (CUcontext context),
                cuCtxGetCurrent(&__lockstep_contexts::pushed[__lockstep_contexts::depth++ % 64]),
                cuCtxSetCurrent(context))
LOCKSTEP_DRIVER(
    cuCtxPopCurrent, (CUcontext * context), context != nullptr ? cuCtxGetCurrent(context) : 0,
    __lockstep_contexts::depth > 0
        ? cuCtxSetCurrent(__lockstep_contexts::pushed[--__lockstep_contexts::depth % 64])
        : 0)
LOCKSTEP_DRIVER(cuCtxSynchronize, (), cudaDeviceSynchronize())
LOCKSTEP_DRIVER(cuCtxDestroy, (CUcontext), cudaDeviceSynchronize())

LOCKSTEP_DRIVER(cuMemGetInfo, (size_t* left, size_t* total), cudaMemGetInfo(left, total))
LOCKSTEP_DRIVER(cuMemAlloc, (CUdeviceptr * pointer, size_t bytes),
                cudaMalloc((void**)pointer, bytes))
LOCKSTEP_DRIVER(cuMemAllocManaged, (CUdeviceptr * pointer, size_t bytes, unsigned flags),
                cudaMallocManaged((void**)pointer, bytes, flags))
LOCKSTEP_DRIVER(cuMemAllocHost, (void** pointer, size_t bytes), cudaMallocHost(pointer, bytes))
LOCKSTEP_DRIVER(cuMemHostAlloc, (void** pointer, size_t bytes, unsigned flags),
                cudaHostAlloc(pointer, bytes, flags))
LOCKSTEP_DRIVER(cuMemFree, (CUdeviceptr pointer), cudaFree((void*)pointer))
LOCKSTEP_DRIVER(cuMemFreeHost, (void* pointer), cudaFreeHost(pointer))
#define LOCKSTEP_DRIVER_COPY(name, To, From, kind)                                \
  LOCKSTEP_DRIVER(name, (To to, From from, size_t bytes),                         \
                  cudaMemcpy((void*)to, (const void*)from, bytes, kind))          \
  LOCKSTEP_DRIVER(name##Async, (To to, From from, size_t bytes, CUstream stream), \
                  cudaMemcpyAsync((void*)to, (const void*)from, bytes, kind, stream))
LOCKSTEP_DRIVER_COPY(cuMemcpyHtoD, CUdeviceptr, const void*, cudaMemcpyHostToDevice)
LOCKSTEP_DRIVER_COPY(cuMemcpyDtoH, void*, CUdeviceptr, cudaMemcpyDeviceToHost)
LOCKSTEP_DRIVER_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, cudaMemcpyDeviceToDevice)
LOCKSTEP_DRIVER_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr, cudaMemcpyDefault)
LOCKSTEP_DRIVER(cuMemsetD8, (CUdeviceptr to, unsigned char value, size_t count),
                cudaMemset((void*)to, value, count))
inline CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  unsigned* words = (unsigned*)malloc(4 * count);
  for (size_t i = 0; i < count; ++i) words[i] = value;
  const CUresult result = cuMemcpyHtoD(to, words, 4 * count);
  free(words);
  return result;
}

LOCKSTEP_DRIVER(cuStreamCreate, (CUstream * stream, unsigned flags),
                cudaStreamCreateWithFlags(stream, flags))
LOCKSTEP_DRIVER(cuStreamDestroy, (CUstream stream), cudaStreamDestroy(stream))
LOCKSTEP_DRIVER(cuStreamSynchronize, (CUstream stream), cudaStreamSynchronize(stream))
LOCKSTEP_DRIVER(cuStreamQuery, (CUstream stream), cudaStreamQuery(stream))
LOCKSTEP_DRIVER(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
                cudaStreamWaitEvent(stream, event, flags))
LOCKSTEP_DRIVER(cuEventCreate, (CUevent * event, unsigned flags),
                cudaEventCreateWithFlags(event, flags))
LOCKSTEP_DRIVER(cuEventDestroy, (CUevent event), cudaEventDestroy(event))
LOCKSTEP_DRIVER(cuEventRecord, (CUevent event, CUstream stream), cudaEventRecord(event, stream))
LOCKSTEP_DRIVER(cuEventSynchronize, (CUevent event), cudaEventSynchronize(event))
LOCKSTEP_DRIVER(cuEventQuery, (CUevent event), cudaEventQuery(event))
LOCKSTEP_DRIVER(cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent end),
                cudaEventElapsedTime(milliseconds, start, end))

LOCKSTEP_DRIVER(cuModuleLoadData, (CUmodule * module, const void* image),
                __lockstep_load_module(module, (const char*)image))
LOCKSTEP_DRIVER(cuModuleLoadDataEx,
                (CUmodule * module, const void* image, unsigned, CUjit_option*, void**),
                __lockstep_load_module(module, (const char*)image))
LOCKSTEP_DRIVER(cuModuleLoad, (CUmodule * module, const char*), __lockstep_load_module(module, ""))
LOCKSTEP_DRIVER(cuModuleUnload, (CUmodule), cudaDeviceSynchronize())
LOCKSTEP_DRIVER(cuModuleGetFunction, (CUfunction * kernel, CUmodule module, const char* name),
                __lockstep_find_kernel(kernel, module, name))
LOCKSTEP_DRIVER(cuModuleGetGlobal,
                (CUdeviceptr * address, size_t* bytes, CUmodule module, const char* name),
                __lockstep_find_variable((void**)address, bytes, module, name))
LOCKSTEP_DRIVER(cuFuncSetAttribute, (CUfunction kernel, CUfunction_attribute which, int value),
                cudaFuncSetAttribute((const void*)kernel, (cudaFuncAttribute)which, value))
LOCKSTEP_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor,
                (int* blocks, CUfunction kernel, int threads, size_t shared_bytes),
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads,
                                                              shared_bytes))
LOCKSTEP_DRIVER(cuOccupancyMaxPotentialBlockSize,
                (int* blocks, int* threads, CUfunction kernel, size_t (*)(int), size_t shared_bytes,
                 int most_threads),
                cudaOccupancyMaxPotentialBlockSize(blocks, threads, (const void*)kernel,
                                                   shared_bytes, most_threads))
inline CUresult cuLaunchKernel(CUfunction kernel, unsigned across, unsigned down, unsigned deep,
                               unsigned width, unsigned height, unsigned depth,
                               unsigned shared_bytes, CUstream stream, void** arguments,
                               void** extra) {
  void* parts[256];
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] != CU_LAUNCH_PARAM_BUFFER_POINTER) continue;
    if (cudaError_t error = __lockstep_unpack(kernel, (char*)extra[1], arguments = parts, 256))
      return (CUresult)error;
  }
  return (CUresult)cudaLaunchKernel((const void*)kernel, dim3(across, down, deep),
                                    dim3(width, height, depth), arguments, shared_bytes, stream);
}
