// Errors, and questions about the one device that there is.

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
  if (device != 0) throw ApiError{cudaErrorInvalidDevice};
}

/// Kept only to be read back: the emulator has none of these limits.
std::size_t& value_of(cudaLimit limit) {
  static std::array<std::size_t, 3> values{1024, std::size_t{1} << 20, std::size_t{8} << 20};
  if (static_cast<std::size_t>(limit) >= values.size()) throw ApiError{cudaErrorUnsupportedLimit};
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
  return Runtime::call(__func__, [&](Runtime& runtime) { runtime.result(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return Runtime::call(__func__, [&](Runtime& runtime) { runtime.result(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return Runtime::call(__func__, [&](Runtime& /*runtime*/) { require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return cudaGetDevice(device);
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSetDevice(0); }

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSetDevice(0); }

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
  return Runtime::call(__func__, [](Runtime& runtime) { runtime.scheduler.wait_for_everything(); });
}

cudaError_t cudaDeviceReset() {
  return Runtime::call(__func__, [](Runtime& runtime) {
    runtime.scheduler.wait_for_everything();
    runtime.look_for_leaks();
    runtime.memory.release_all(runtime.site);
    for (const auto& [handle, stream] : std::exchange(runtime.streams, {}))
      runtime.scheduler.close_stream(stream);
    runtime.events.clear();
    Runtime::last_error = cudaSuccess;
  });
}
