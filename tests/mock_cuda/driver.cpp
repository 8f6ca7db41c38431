// Stands in for libcuda.so.1, against the toolkit's own cuda.h. It runs no kernel: a launch writes
// its shape, its shared memory and its second argument into its first, or faults if that is 0.

#include <cuda.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

#include "backends/cuda/api.hpp"

namespace {

using lockstep::cuda::Api;

template <class... Ours, class... Theirs>
constexpr bool passes_alike(int (* /*ours*/)(Ours...), CUresult (* /*theirs*/)(Theirs...)) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is what is meant.
  return (
      (sizeof(Ours) == sizeof(Theirs) && std::is_pointer_v<Ours> == std::is_pointer_v<Theirs>) &&
      ...);
}

int current_card = -1;
int unfinished_uploads = 0;
unsigned allowed_shared_bytes = 49152;

/// Tests set MOCK_CAPABILITY, MOCK_DRIVER and MOCK_INIT to stand for other machines.
int setting(const char* variable, int usual) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : usual;
}

char* host(CUdeviceptr address) { return std::bit_cast<char*>(address); }

CUresult succeed_if(bool condition) { return condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

template <class T>
CUresult give(T* out, std::type_identity_t<T> value) {
  *out = value;
  return CUDA_SUCCESS;
}

template <class Handle>
CUresult give_handle(Handle* out) {
  return give(out, reinterpret_cast<Handle>(&current_card));
}

}  // namespace

static_assert(lockstep::cuda::kNotReady == CUDA_ERROR_NOT_READY);
static_assert(lockstep::cuda::kFirstFault == CUDA_ERROR_ILLEGAL_ADDRESS);
static_assert(lockstep::cuda::kLastFault == CUDA_ERROR_LAUNCH_FAILED);
static_assert(lockstep::cuda::kOutOfResources == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);

// Defines a function that cuda.h declares, and checks our declaration of it.
#define MOCK(member, name, ...)                                                               \
  static_assert(                                                                              \
      passes_alike(static_cast<decltype(Api::member)::Type*>(nullptr), decltype(&(name)){})); \
  CUresult name(__VA_ARGS__)

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
MOCK(init, cuInit, unsigned flags) {
  return flags == 0 ? static_cast<CUresult>(setting("MOCK_INIT", 0)) : CUDA_ERROR_INVALID_VALUE;
}
MOCK(driver_version, cuDriverGetVersion, int* version) {
  return give(version, setting("MOCK_DRIVER", CUDA_VERSION));
}
MOCK(error_string, cuGetErrorString, CUresult, const char** text) {
  return give(text, "a mock fault");
}
MOCK(device_count, cuDeviceGetCount, int* count) { return give(count, 1); }
MOCK(get_device, cuDeviceGet, CUdevice* card, int index) { return give(card, index); }
MOCK(total_memory, cuDeviceTotalMem, size_t* bytes, CUdevice) { return give(bytes, 1 << 30); }
MOCK(device_name, cuDeviceGetName, char* name, int length, CUdevice) {
  std::strncpy(name, "Mock GPU", length);
  return CUDA_SUCCESS;
}
MOCK(device_attribute, cuDeviceGetAttribute, int* value, CUdevice_attribute which, CUdevice) {
  const std::map<int, int> known{
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 0x7FFFFFFF},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
      {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
      {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0},
      {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 0x3B},
      {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 0},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, setting("MOCK_CAPABILITY", 90) / 10},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 50 << 20},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 232448},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, setting("MOCK_CAPABILITY", 90) % 10}};
  return known.contains(which) ? give(value, known.at(which)) : CUDA_ERROR_INVALID_VALUE;
}

MOCK(retain_context, cuDevicePrimaryCtxRetain, CUcontext* context, CUdevice) {
  return give_handle(context);
}
MOCK(release_context, cuDevicePrimaryCtxRelease, CUdevice) { return CUDA_SUCCESS; }
MOCK(set_context, cuCtxSetCurrent, CUcontext context) {
  return give(&current_card, context == nullptr ? -1 : 0);
}

MOCK(allocate, cuMemAlloc, CUdeviceptr* address, size_t bytes) {
  return current_card == 0 ? give(address, std::bit_cast<CUdeviceptr>(new char[bytes]))
                           : CUDA_ERROR_INVALID_CONTEXT;
}
MOCK(free, cuMemFree, CUdeviceptr address) {
  delete[] host(address);
  return CUDA_SUCCESS;
}
MOCK(upload, cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t bytes) {
  ++unfinished_uploads;
  return succeed_if(std::memcpy(host(to), from, bytes) != nullptr);
}
MOCK(wait_for_stream, cuStreamSynchronize, CUstream) { return give(&unfinished_uploads, 0); }
extern "C" int mock_unfinished_uploads() { return unfinished_uploads; }
MOCK(download, cuMemcpyDtoH, void* to, CUdeviceptr from, size_t bytes) {
  return succeed_if(std::memcpy(to, host(from), bytes) != nullptr);
}
MOCK(copy, cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  return cuMemcpyDtoH(host(to), from, bytes);
}
MOCK(fill, cuMemsetD32Async, CUdeviceptr to, unsigned word, size_t count, CUstream) {
  std::fill_n(std::bit_cast<unsigned*>(to), count, word);
  return CUDA_SUCCESS;
}

MOCK(load_module, cuModuleLoadData, CUmodule* module, const void* image) {
  return std::memcmp(image, "\177ELF", 4) == 0 ? give_handle(module) : CUDA_ERROR_INVALID_IMAGE;
}
MOCK(unload_module, cuModuleUnload, CUmodule) { return CUDA_SUCCESS; }
MOCK(get_function, cuModuleGetFunction, CUfunction* function, CUmodule, const char* name) {
  return std::string_view(name).starts_with("_Z") ? give_handle(function) : CUDA_ERROR_NOT_FOUND;
}
MOCK(function_attribute, cuFuncGetAttribute, int* value, CUfunction_attribute which, CUfunction) {
  if (which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) return give(value, 512);
  return which == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? give(value, 0) : CUDA_ERROR_INVALID_VALUE;
}
MOCK(set_function_attribute, cuFuncSetAttribute, CUfunction, CUfunction_attribute which,
     int value) {
  return which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
             ? give(&allowed_shared_bytes, value)
             : CUDA_ERROR_INVALID_VALUE;
}
MOCK(launch, cuLaunchKernel, CUfunction, unsigned across, unsigned down, unsigned deep,
     unsigned width, unsigned height, unsigned depth, unsigned shared_bytes, CUstream,
     void** arguments, void**) {
  const unsigned value = *static_cast<unsigned*>(arguments[1]);
  if (shared_bytes > allowed_shared_bytes) return CUDA_ERROR_INVALID_VALUE;
  if (value == 0) return CUDA_ERROR_ILLEGAL_ADDRESS;
  const auto seen = {across, down, deep, width, height, depth, shared_bytes, value};
  std::copy(seen.begin(), seen.end(), *static_cast<unsigned**>(arguments[0]));
  return CUDA_SUCCESS;
}

MOCK(create_event, cuEventCreate, CUevent* event, unsigned) { return give_handle(event); }
MOCK(destroy_event, cuEventDestroy, CUevent) { return CUDA_SUCCESS; }
MOCK(record_event, cuEventRecord, CUevent, CUstream) { return CUDA_SUCCESS; }
MOCK(query_event, cuEventQuery, CUevent) { return CUDA_SUCCESS; }
MOCK(wait_for_event, cuEventSynchronize, CUevent) { return CUDA_SUCCESS; }
// NVRTC looks for a driver, to share its cache.
CUresult cuGetExportTable(const void**, const CUuuid*) { return CUDA_ERROR_NOT_SUPPORTED; }
// Newer toolkits rename this one. Every driver still exports the first version.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent, CUevent) {
  return give(milliseconds, 2);
}
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
