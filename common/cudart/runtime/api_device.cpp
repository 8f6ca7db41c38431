// Errors, and questions about the devices, which are two of a kind.

#include "cudart/runtime/properties.hpp"
#include "cudart/runtime/runtime.hpp"

namespace lockstep::cudart {
namespace {

struct ErrorWords {
  cudaError_t code;
  const char* name;
  const char* text;
};

ErrorWords words_for(cudaError_t error) {
#define LOCKSTEP_ERROR_WORDS(name, number, text) ErrorWords{name, #name, text},
  for (const ErrorWords& words : {LOCKSTEP_CUDA_ERRORS(LOCKSTEP_ERROR_WORDS)}) {
    if (words.code == error) return words;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

/// No finding, because asking for a device is one way to learn whether it is there.
void require_device(int device) {
  if (device < 0 || device >= kDevices) throw ApiError{cudaErrorInvalidDevice};
}

/// Kept only to be read back: the emulator has none of these limits.
std::size_t& value_of(cudaLimit limit) {
  static std::map<cudaLimit, std::size_t> values{{cudaLimitStackSize, 1024},
                                                 {cudaLimitPrintfFifoSize, 1 << 20},
                                                 {cudaLimitMallocHeapSize, 8 << 20},
                                                 {cudaLimitPersistingL2CacheSize, 0}};
  if (!values.contains(limit)) throw ApiError{cudaErrorUnsupportedLimit};
  return values[limit];
}

}  // namespace
}  // namespace lockstep::cudart

using namespace lockstep::cudart;

cudaError_t cudaPeekAtLastError() {
  Runtime::call(__func__, [](Runtime& /*runtime*/) {});
  return Runtime::last_error;
}

cudaError_t cudaGetLastError() {
  // A sticky error comes back with the next call.
  cudaPeekAtLastError();
  return std::exchange(Runtime::last_error, cudaSuccess);
}

const char* cudaGetErrorName(cudaError_t error) { return words_for(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return words_for(error).text; }

cudaError_t cudaGetDeviceCount(int* count) {
  return Runtime::call(__func__, [&](Runtime& runtime) { runtime.result(count) = kDevices; });
}

cudaError_t cudaGetDevice(int* device) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { runtime.result(device) = present_device; });
}

cudaError_t cudaSetDevice(int device) {
  return Runtime::call(__func__, [&](Runtime& /*runtime*/) {
    require_device(device);
    present_device = device;
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return cudaGetDevice(device);
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSetDevice(present_device); }

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
  return cudaSetDevice(present_device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_device(device);
    runtime.result(properties) = device_properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_device(device);
    const cudaDeviceProp properties = device_properties();
#define LOCKSTEP_ATTRIBUTE_VALUE(name, number, member) \
  {number, static_cast<int>(properties.member)},
    const std::map<int, int> values{LOCKSTEP_CUDA_ATTRIBUTES(LOCKSTEP_ATTRIBUTE_VALUE)};
    if (!values.contains(attribute)) throw ApiError{cudaErrorInvalidValue};
    runtime.result(value) = values.at(attribute);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_device(device);
    require_device(peer);
    runtime.result(can) = device != peer ? 1 : 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require_device(peer == present_device ? -1 : peer);
    if (!runtime.peers.emplace(present_device, peer).second)
      throw ApiError{cudaErrorPeerAccessAlreadyEnabled};
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.scheduler.run_everything();
    if (runtime.peers.erase({present_device, peer}) == 0)
      throw ApiError{cudaErrorPeerAccessNotEnabled};
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  const auto join = [&](Runtime& runtime) {
    require_device(to_device);
    require_device(from_device);
    runtime.scheduler.join_devices();
  };
  cudaError_t error = Runtime::call(__func__, join);
  if (error == cudaSuccess) error = cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
  return error == cudaSuccess ? Runtime::call(__func__, join) : error;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return Runtime::call(__func__, [&](Runtime& /*runtime*/) { value_of(limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { runtime.result(value) = value_of(limit); });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { runtime.result(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceSynchronize() {
  return Runtime::call(
      __func__, [](Runtime& runtime) { runtime.scheduler.wait_for_everything(present_device); });
}

cudaError_t cudaDeviceReset() {
  return Runtime::call(__func__, [](Runtime& runtime) {
    runtime.scheduler.wait_for_everything();
    runtime.look_for_leaks();
    runtime.memory.release_all(runtime.site);
    std::erase_if(runtime.streams, [&](const auto& stream) {
      if (runtime.scheduler.device_of(stream.second) != present_device) return false;
      runtime.scheduler.close_stream(stream.second);
      return true;
    });
    std::erase_if(runtime.events,
                  [](const auto& event) { return event.second.device == present_device; });
    std::erase_if(runtime.peers, [](const auto& pair) { return pair.first == present_device; });
    Runtime::last_error = cudaSuccess;
  });
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): this stands among the user's own names.
cudaError_t __lockstep_open_device(int owner, int user) {
  return Runtime::call("cudaMemPoolSetAccess", [&](Runtime& runtime) {
    require_device(user);
    runtime.peers.emplace(user, owner);
  });
}
