// The types and constants of the CUDA runtime API, with the names and numbers that programs expect.
// The runtime itself includes this too.
#pragma once
#include <stddef.h>

// NOLINTBEGIN: CUDA fixes the shape of all this.

#define CUDART_VERSION 12080
#define CUDA_VERSION CUDART_VERSION
#define CUDART_CB
#define CUDARTAPI

#ifndef LOCKSTEP_ANYWHERE
struct dim3 {
  unsigned x, y, z;
};
#endif

// clang-format off
#define LOCKSTEP_CUDA_ERRORS(X) \
  X(cudaSuccess, 0, "no error") \
  X(cudaErrorInvalidValue, 1, "invalid argument") \
  X(cudaErrorMemoryAllocation, 2, "out of memory") \
  X(cudaErrorInitializationError, 3, "initialization error") \
  X(cudaErrorCudartUnloading, 4, "driver shutting down") \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument") \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument") \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol") \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer") \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor") \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy") \
  X(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type") \
  X(cudaErrorInsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version") \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function") \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected") \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal") \
  X(cudaErrorNoKernelImageForDevice, 209, "no kernel image is available for execution on the device") \
  X(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture") \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle") \
  X(cudaErrorIllegalState, 401, "the operation cannot be performed in the present state") \
  X(cudaErrorNotReady, 600, "device not ready") \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated") \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
  X(cudaErrorAssert, 710, "device-side assert triggered") \
  X(cudaErrorHostMemoryAlreadyRegistered, 712, "part or all of the requested memory range is already mapped") \
  X(cudaErrorHostMemoryNotRegistered, 713, "pointer does not correspond to a registered memory region") \
  X(cudaErrorMisalignedAddress, 716, "misaligned address") \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure") \
  X(cudaErrorNotPermitted, 800, "operation not permitted") \
  X(cudaErrorNotSupported, 801, "operation not supported") \
  X(cudaErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing") \
  X(cudaErrorStreamCaptureUnmatched, 903, "the capture was not ended in the same stream as it began") \
  X(cudaErrorStreamCaptureUnjoined, 904, "capturing stream has unjoined work") \
  X(cudaErrorGraphExecUpdateFailure, 910, "the graph update was not performed because it included changes which violated constraints specific to instantiated graph update") \
  /* The emulator never gives these, and libraries name them. */ \
  X(cudaErrorProfilerDisabled, 5, "profiler disabled") \
  X(cudaErrorProfilerNotInitialized, 6, "profiler not initialized") \
  X(cudaErrorProfilerAlreadyStarted, 7, "profiler already started") \
  X(cudaErrorProfilerAlreadyStopped, 8, "profiler already stopped") \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer") \
  X(cudaErrorInvalidTexture, 18, "invalid texture") \
  X(cudaErrorInvalidTextureBinding, 19, "invalid texture binding") \
  X(cudaErrorAddressOfConstant, 22, "address of constant") \
  X(cudaErrorTextureFetchFailed, 23, "texture fetch failed") \
  X(cudaErrorTextureNotBound, 24, "texture not bound") \
  X(cudaErrorSynchronizationError, 25, "synchronization error") \
  X(cudaErrorInvalidNormSetting, 27, "invalid norm setting") \
  X(cudaErrorMixedDeviceExecution, 28, "mixed device execution") \
  X(cudaErrorNotYetImplemented, 31, "not yet implemented") \
  X(cudaErrorMemoryValueTooLarge, 32, "memory value too large") \
  X(cudaErrorInvalidSurface, 37, "invalid surface") \
  X(cudaErrorDuplicateVariableName, 43, "duplicate variable name") \
  X(cudaErrorDuplicateTextureName, 44, "duplicate texture name") \
  X(cudaErrorDuplicateSurfaceName, 45, "duplicate surface name") \
  X(cudaErrorDevicesUnavailable, 46, "devices unavailable") \
  X(cudaErrorIncompatibleDriverContext, 49, "incompatible driver context") \
  X(cudaErrorMissingConfiguration, 52, "missing configuration") \
  X(cudaErrorPriorLaunchFailure, 53, "prior launch failure") \
  X(cudaErrorLaunchMaxDepthExceeded, 65, "launch max depth exceeded") \
  X(cudaErrorLaunchFileScopedTex, 66, "launch file scoped tex") \
  X(cudaErrorLaunchFileScopedSurf, 67, "launch file scoped surf") \
  X(cudaErrorSyncDepthExceeded, 68, "sync depth exceeded") \
  X(cudaErrorStartupFailure, 127, "startup failure") \
  X(cudaErrorInvalidKernelImage, 200, "invalid kernel image") \
  X(cudaErrorMapBufferObjectFailed, 205, "map buffer object failed") \
  X(cudaErrorUnmapBufferObjectFailed, 206, "unmap buffer object failed") \
  X(cudaErrorAlreadyMapped, 208, "already mapped") \
  X(cudaErrorECCUncorrectable, 214, "ecc uncorrectable") \
  X(cudaErrorDeviceAlreadyInUse, 216, "device already in use") \
  X(cudaErrorPeerAccessUnsupported, 217, "peer access unsupported") \
  X(cudaErrorSharedObjectSymbolNotFound, 302, "shared object symbol not found") \
  X(cudaErrorSharedObjectInitFailed, 303, "shared object init failed") \
  X(cudaErrorOperatingSystem, 304, "operating system") \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access not enabled") \
  X(cudaErrorSetOnActiveProcess, 708, "set on active process") \
  X(cudaErrorTooManyPeers, 711, "too many peers") \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "cooperative launch too large") \
  X(cudaErrorApiFailureBase, 10000, "unknown error") \
  X(cudaErrorUnknown, 999, "unknown error")

/// Each attribute, its number, and the member of cudaDeviceProp that holds the same.
#define LOCKSTEP_CUDA_ATTRIBUTES(X) \
  X(MaxThreadsPerBlock, 1, maxThreadsPerBlock) \
  X(MaxBlockDimX, 2, maxThreadsDim[0]) \
  X(MaxBlockDimY, 3, maxThreadsDim[1]) \
  X(MaxBlockDimZ, 4, maxThreadsDim[2]) \
  X(MaxGridDimX, 5, maxGridSize[0]) \
  X(MaxGridDimY, 6, maxGridSize[1]) \
  X(MaxGridDimZ, 7, maxGridSize[2]) \
  X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock) \
  X(TotalConstantMemory, 9, totalConstMem) \
  X(WarpSize, 10, warpSize) \
  X(MaxPitch, 11, memPitch) \
  X(MaxRegistersPerBlock, 12, regsPerBlock) \
  X(ClockRate, 13, clockRate) \
  X(TextureAlignment, 14, textureAlignment) \
  X(GpuOverlap, 15, deviceOverlap) \
  X(MultiProcessorCount, 16, multiProcessorCount) \
  X(KernelExecTimeout, 17, kernelExecTimeoutEnabled) \
  X(Integrated, 18, integrated) \
  X(CanMapHostMemory, 19, canMapHostMemory) \
  X(ComputeMode, 20, computeMode) \
  X(ConcurrentKernels, 31, concurrentKernels) \
  X(EccEnabled, 32, ECCEnabled) \
  X(PciBusId, 33, pciBusID) \
  X(PciDeviceId, 34, pciDeviceID) \
  X(MemoryClockRate, 36, memoryClockRate) \
  X(GlobalMemoryBusWidth, 37, memoryBusWidth) \
  X(L2CacheSize, 38, l2CacheSize) \
  X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor) \
  X(AsyncEngineCount, 40, asyncEngineCount) \
  X(UnifiedAddressing, 41, unifiedAddressing) \
  X(ComputeCapabilityMajor, 75, major) \
  X(ComputeCapabilityMinor, 76, minor) \
  X(StreamPrioritiesSupported, 78, streamPrioritiesSupported) \
  X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor) \
  X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor) \
  X(ManagedMemory, 83, managedMemory) \
  X(PageableMemoryAccess, 88, pageableMemoryAccess) \
  X(ConcurrentManagedAccess, 89, concurrentManagedAccess) \
  X(CooperativeLaunch, 95, cooperativeLaunch) \
  X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin) \
  X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor) \
  X(MemoryPoolsSupported, 115, memoryPoolsSupported)

#define LOCKSTEP_ERROR(name, number, text) name = number,
enum cudaError { LOCKSTEP_CUDA_ERRORS(LOCKSTEP_ERROR) };
#define LOCKSTEP_ATTRIBUTE(name, number, member) cudaDevAttr##name = number,
enum cudaDeviceAttr { LOCKSTEP_CUDA_ATTRIBUTES(LOCKSTEP_ATTRIBUTE) };

enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
enum cudaMemoryAdvise { cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
                        cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy };
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 = 0, cudaSharedmemCarveoutMaxShared = 100 };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };
enum cudaDataType { CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_8I, CUDA_C_32F, CUDA_C_64F, CUDA_C_16F, CUDA_C_8I, CUDA_R_8U, CUDA_C_8U,
                    CUDA_R_32I, CUDA_C_32I, CUDA_R_32U, CUDA_C_32U, CUDA_R_16BF, CUDA_C_16BF, CUDA_R_8F_E4M3 = 28, CUDA_R_8F_E5M2 };
enum cudaEmulationMantissaControl { CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC, CUDA_EMULATION_MANTISSA_CONTROL_FIXED };
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitPersistingL2CacheSize = 6 };
// clang-format on

typedef enum cudaError cudaError_t;
typedef enum cudaDataType cudaDataType_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventWaitDefault 0
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaCpuDeviceId (-1)

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
      totalConstMem, memPitch, textureAlignment, texturePitchAlignment;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], maxThreadsPerMultiProcessor,
      maxBlocksPerMultiProcessor;
  int maxTexture1D, maxTexture2D[2], maxTexture3D[3];
  int memoryBusWidth, l2CacheSize, asyncEngineCount, concurrentKernels, streamPrioritiesSupported;
  int integrated, canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess,
      pageableMemoryAccess, cooperativeLaunch, ECCEnabled, tccDriver, isMultiGpuBoard;
  int maxTexture1DLayered[2], maxTexture2DLayered[3];
  size_t surfaceAlignment;
  int memoryPoolsSupported, computePreemptionSupported, cooperativeMultiDeviceLaunch,
      persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
  int pciBusID, pciDeviceID, pciDomainID, multiGpuBoardGroupID;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
      hostNativeAtomicSupported, globalL1CacheSupported, localL1CacheSupported;
  size_t reservedSharedMemPerBlock;
  // CUDA 13 has dropped these, and older books use them.
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode;
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

// NOLINTEND
