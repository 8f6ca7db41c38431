#pragma once

#include <cstddef>
#include <cstdint>

#include "support/library.hpp"

namespace lockstep::cuda {

// The part of the driver API that we use, declared here so that building needs no toolkit. Where
// there is one, the tests compare these declarations with its cuda.h.

using Handle = void*;
using Address = unsigned long long;

inline constexpr int kNotReady = 600;
/// Results from here up to kLastFault mean that a kernel faulted and the context is dead.
inline constexpr int kFirstFault = 700;
inline constexpr int kLastFault = 719;
inline constexpr int kOutOfResources = 701;

enum DeviceAttribute : std::uint8_t {
  kMaxThreadsPerBlock = 1,
  kMaxBlockDimX = 2,
  kMaxGridDimX = 5,
  kMaxSharedMemoryPerBlock = 8,
  kWarpSize = 10,
  kMultiprocessorCount = 16,
  kIntegrated = 18,
  kPciBus = 33,
  kPciDevice = 34,
  kCacheBytes = 38,
  kPciDomain = 50,
  kCapabilityMajor = 75,
  kCapabilityMinor = 76,
  kMaxSharedMemoryOnRequest = 97,
};

enum FunctionAttribute : std::uint8_t {
  kFunctionMaxThreads = 0,
  kFunctionSharedBytes = 1,
  kFunctionMaxDynamicShared = 8
};

/// Throws KernelError for a kernel's fault, and MachineError for any other failure.
void require_success(int result, const char* call);

template <class Signature>
class Call;

/// One entry point of the driver. Calling it throws unless it succeeds.
template <class... Parameters>
class Call<int(Parameters...)> {
 public:
  using Type = int(Parameters...);

  Call(const Library& library, const char* name)
      : name_(name), function_(library.function<Type>(name)) {}

  void operator()(Parameters... parameters) const {
    require_success(function_(parameters...), name_);
  }
  /// For destructors, and for calls whose result is an answer.
  int unchecked(Parameters... parameters) const { return function_(parameters...); }
  [[nodiscard]] const char* name() const { return name_; }

 private:
  const char* name_;
  Type* function_;
};

struct Api {
  Library library;

  Call<int(unsigned)> init{library, "cuInit"};
  Call<int(int*)> driver_version{library, "cuDriverGetVersion"};
  Call<int(int, const char**)> error_string{library, "cuGetErrorString"};

  Call<int(int*)> device_count{library, "cuDeviceGetCount"};
  Call<int(int*, int)> get_device{library, "cuDeviceGet"};
  Call<int(char*, int, int)> device_name{library, "cuDeviceGetName"};
  Call<int(int*, int, int)> device_attribute{library, "cuDeviceGetAttribute"};
  Call<int(std::size_t*, int)> total_memory{library, "cuDeviceTotalMem_v2"};

  Call<int(Handle*, int)> retain_context{library, "cuDevicePrimaryCtxRetain"};
  Call<int(int)> release_context{library, "cuDevicePrimaryCtxRelease_v2"};
  Call<int(Handle)> set_context{library, "cuCtxSetCurrent"};

  Call<int(Handle)> wait_for_stream{library, "cuStreamSynchronize"};
  Call<int(Address*, std::size_t)> allocate{library, "cuMemAlloc_v2"};
  Call<int(Address)> free{library, "cuMemFree_v2"};
  Call<int(Address, const void*, std::size_t)> upload{library, "cuMemcpyHtoD_v2"};
  Call<int(void*, Address, std::size_t)> download{library, "cuMemcpyDtoH_v2"};
  Call<int(Address, Address, std::size_t, Handle)> copy{library, "cuMemcpyDtoDAsync_v2"};
  Call<int(Address, unsigned, std::size_t, Handle)> fill{library, "cuMemsetD32Async"};

  Call<int(Handle*, const void*)> load_module{library, "cuModuleLoadData"};
  Call<int(Handle)> unload_module{library, "cuModuleUnload"};
  Call<int(Handle*, Handle, const char*)> get_function{library, "cuModuleGetFunction"};
  Call<int(int*, int, Handle)> function_attribute{library, "cuFuncGetAttribute"};
  Call<int(Handle, int, int)> set_function_attribute{library, "cuFuncSetAttribute"};
  Call<int(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle,
           void**, void**)>
      launch{library, "cuLaunchKernel"};

  Call<int(Handle*, unsigned)> create_event{library, "cuEventCreate"};
  Call<int(Handle)> destroy_event{library, "cuEventDestroy_v2"};
  Call<int(Handle, Handle)> record_event{library, "cuEventRecord"};
  Call<int(Handle)> query_event{library, "cuEventQuery"};
  Call<int(Handle)> wait_for_event{library, "cuEventSynchronize"};
  Call<int(float*, Handle, Handle)> elapsed_milliseconds{library, "cuEventElapsedTime"};
};

/// Throws Unavailable if NVIDIA's driver is not installed.
const Api& api();

}  // namespace lockstep::cuda
