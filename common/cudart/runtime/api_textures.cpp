// Texture and surface objects. cuda_textures.h has what kernels do with them.

#include "cudart/runtime/arrays.hpp"
#include "support/errors.hpp"

namespace lockstep::cudart {
namespace {

Array memory_behind(Runtime& runtime, const cudaResourceDesc& resource, std::size_t& pitch) {
  if (resource.resType == cudaResourceTypeArray) {
    const Array& array = array_of(runtime, resource.res.array.array);
    pitch = array.pitch();
    return array;
  }
  const bool is_linear = resource.resType == cudaResourceTypeLinear;
  const auto& line = resource.res.linear;
  const auto& rows = resource.res.pitch2D;
  Array array{static_cast<std::byte*>(is_linear ? line.devPtr : rows.devPtr),
              is_linear ? line.desc : rows.desc};
  array.element_bytes = element_bytes_of(runtime, array.format);
  array.extent = is_linear ? cudaExtent{line.sizeInBytes / array.element_bytes, 1, 1}
                           : cudaExtent{rows.width, rows.height, 1};
  pitch = is_linear ? line.sizeInBytes : rows.pitchInBytes;
  const Allocation* allocation = runtime.memory.around(array.data);
  if (allocation == nullptr)
    runtime.refuse_argument(cudaErrorInvalidValue, "a host pointer",
                            "A texture reads device memory.");
  require_inside(runtime, *allocation, array.data,
                 ((array.extent.height - 1) * pitch) + array.pitch(), "names");
  return array;
}

unsigned long long make_image(Runtime& runtime, const cudaResourceDesc& resource,
                              const cudaTextureDesc& reading) {
  std::size_t pitch = 0;
  const Array array = memory_behind(runtime, resource, pitch);
  if (reading.filterMode == cudaFilterModeLinear && array.format.f != cudaChannelFormatKindFloat &&
      reading.readMode == cudaReadModeElementType && resource.resType != cudaResourceTypeLinear) {
    runtime.refuse_argument(cudaErrorInvalidFilterSetting, "linear filtering of integers",
                            "Set readMode to cudaReadModeNormalizedFloat, or store floats.");
  }
  if (reading.sRGB != 0) {
    throw KernelError(Finding{.kind = FindingKind::unsupported,
                              .title = "the emulator does not have sRGB textures"});
  }
  const auto [width, height, depth] = array.extent;
  const __lockstep_image image{
      reinterpret_cast<char*>(array.data),
      pitch,
      {static_cast<int>(width), static_cast<int>(height), static_cast<int>(depth)},
      static_cast<int>(array.element_bytes) * 8 / array.format.x,
      array.format.x / 8,
      array.format.f,
      reading};
  const Allocation* made =
      runtime.memory.allocate(Allocation::Kind::device, sizeof image, runtime.site, false);
  if (made == nullptr) throw ApiError{cudaErrorMemoryAllocation};
  std::memcpy(made->begin, &image, sizeof image);
  return std::bit_cast<std::uintptr_t>(made->begin);
}

}  // namespace
}  // namespace lockstep::cudart

using namespace lockstep::cudart;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* reading,
                                    const cudaResourceViewDesc* /*view*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.result(texture) =
        make_image(runtime, runtime.result(resource), runtime.result(reading));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (runtime.result(resource).resType != cudaResourceTypeArray) {
      runtime.refuse_argument(cudaErrorInvalidValue, "memory that is no array",
                              "A surface needs an array from cudaMallocArray.");
    }
    runtime.result(surface) = make_image(runtime, *resource, {});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return cudaFree(std::bit_cast<void*>(texture));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return cudaFree(std::bit_cast<void*>(surface));
}
