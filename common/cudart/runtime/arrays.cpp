#include "cudart/runtime/arrays.hpp"

#include <fmt/core.h>

namespace lockstep::cudart {
namespace {

/// Never destroyed, like the runtime.
std::map<cudaArray_const_t, Array>& arrays() {
  static auto* const all = new std::map<cudaArray_const_t, Array>;
  return *all;
}

void make_array(Runtime& runtime, cudaArray_t* handle, const cudaChannelFormatDesc& format,
                cudaExtent extent, unsigned flags) {
  if (extent.width == 0)
    runtime.refuse_argument(cudaErrorInvalidValue, "a width of 0", "The width counts elements.");
  Array array{.format = format,
              .extent = {extent.width, std::max<std::size_t>(extent.height, 1),
                         std::max<std::size_t>(extent.depth, 1)},
              .flags = flags,
              .element_bytes = element_bytes_of(runtime, format)};
  constexpr std::size_t kLongestSide = 131'072;
  if (std::max({extent.width, extent.height, extent.depth}) > kLongestSide) {
    runtime.refuse_argument(cudaErrorInvalidValue, "a side of more than 131,072 elements",
                            "An array's sizes count elements, and not bytes.");
  }
  const Allocation* made = runtime.memory.allocate(
      Allocation::Kind::device, array.pitch() * array.extent.height * array.extent.depth,
      runtime.site, runtime.reporter.settings().inspect);
  if (made == nullptr) throw ApiError{cudaErrorMemoryAllocation};
  array.data = made->begin;
  runtime.result(handle) = runtime.new_handle<cudaArray_t>();
  arrays()[*handle] = array;
}

/// One side of a 3D copy. `extent.width` and `corner.x` count bytes.
struct Volume {
  cudaPitchedPtr memory;
  cudaPos corner;

  [[nodiscard]] Side slice(std::size_t z) const {
    const std::size_t row = ((corner.z + z) * memory.ysize) + corner.y;
    return {static_cast<std::byte*>(memory.ptr) + (row * memory.pitch) + corner.x, memory.pitch};
  }
};

Volume volume_in(Runtime& runtime, const Array& array, cudaPos corner, cudaExtent extent) {
  const auto fits = [](std::size_t first, std::size_t count, std::size_t size) {
    return first <= size && count <= size - first;
  };
  if (!fits(corner.x, extent.width, array.pitch()) ||
      !fits(corner.y, extent.height, array.extent.height) ||
      !fits(corner.z, extent.depth, array.extent.depth)) {
    runtime.refuse(
        cudaErrorInvalidValue,
        {.kind = FindingKind::out_of_bounds,
         .title = fmt::format("{} goes past the edge of an array", runtime.function),
         .label = fmt::format("it copies {} bytes x {} x {}, and the array has {} bytes x {} x {}",
                              extent.width, extent.height, extent.depth, array.pitch(),
                              array.extent.height, array.extent.depth),
         .cure = "A 2D copy's width counts bytes. A 3D copy's counts the array's elements."});
  }
  return {{array.data, array.pitch(), array.extent.width, array.extent.height}, corner};
}

Side rows_in(Runtime& runtime, cudaArray_const_t handle, std::size_t x, std::size_t y,
             Block block) {
  return volume_in(runtime, array_of(runtime, handle), {x, y, 0}, {block.width, block.height, 1})
      .slice(0);
}

Side bytes_in(Runtime& runtime, cudaArray_const_t handle, std::size_t x, std::size_t y,
              std::size_t bytes) {
  return {rows_in(runtime, handle, x, y, {}).address, bytes};
}

}  // namespace

const Array& array_of(Runtime& runtime, cudaArray_const_t handle) {
  const auto found = arrays().find(handle);
  if (found != arrays().end()) return found->second;
  runtime.refuse_argument(cudaErrorInvalidResourceHandle, "an array that does not exist",
                          "Make it with cudaMallocArray first, and free it after its last use.");
}

std::size_t element_bytes_of(Runtime& runtime, const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  const bool is_size = x == 32 || x == 16 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool is_shape = z == w && ((y == 0 && z == 0) || (y == x && (z == 0 || z == x)));
  if (is_size && is_shape && kind < cudaChannelFormatKindNone) return (x + y + z + w) / 8;
  runtime.refuse_argument(cudaErrorInvalidChannelDescriptor, "a format that no texture has",
                          "An element has 1, 2 or 4 equal channels of 8, 16 or 32 bits, as from "
                          "cudaCreateChannelDesc<float4>().");
}

void issue_3d_copy(Runtime& runtime, const cudaMemcpy3DParms& copy,
                   std::optional<cudaStream_t> stream) {
  cudaExtent extent = copy.extent;
  const cudaArray* either = copy.srcArray != nullptr ? copy.srcArray : copy.dstArray;
  if (either != nullptr) extent.width *= array_of(runtime, either).element_bytes;
  const auto volume = [&](cudaArray_t handle, const cudaPitchedPtr& memory, cudaPos corner) {
    if ((handle == nullptr) == (memory.ptr == nullptr)) {
      runtime.refuse_argument(
          cudaErrorInvalidValue, "a side with both an array and a pointer, or neither",
          "Start from `cudaMemcpy3DParms copy = {};`, and set one for each side.");
    }
    if (handle == nullptr) return Volume{memory, corner};
    const Array& array = array_of(runtime, handle);
    corner.x *= array.element_bytes;
    return volume_in(runtime, array, corner, extent);
  };
  const Volume to = volume(copy.dstArray, copy.dstPtr, copy.dstPos);
  const Volume from = volume(copy.srcArray, copy.srcPtr, copy.srcPos);
  for (std::size_t z = 0; z < extent.depth; ++z)
    issue_copy(runtime, to.slice(z), from.slice(z), {extent.width, extent.height}, copy.kind,
               stream);
}

}  // namespace lockstep::cudart

using namespace lockstep::cudart;

cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  const cudaError_t error = Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.result(memory) = {nullptr, 0, extent.width, extent.height};
  });
  return error != cudaSuccess ? error
                              : cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width,
                                                extent.height * extent.depth);
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    for (std::size_t z = 0; z < extent.depth; ++z)
      issue_fill(runtime, Volume{memory, {}}.slice(z), value, {extent.width, extent.height}, {});
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { issue_3d_copy(runtime, runtime.result(copy), {}); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return Runtime::call(
      __func__, [&](Runtime& runtime) { issue_3d_copy(runtime, runtime.result(copy), stream); });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    make_array(runtime, array, runtime.result(format), {width, height, 0}, flags);
  });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    make_array(runtime, array, runtime.result(format), extent, flags);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  void* data = nullptr;
  const cudaError_t error = Runtime::call(__func__, [&](Runtime& runtime) {
    if (array == nullptr) return;
    data = array_of(runtime, array).data;
    arrays().erase(array);
  });
  return error != cudaSuccess ? error : cudaFree(data);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    issue_copy(runtime, bytes_in(runtime, to, x_bytes, y, bytes), {from, bytes}, {bytes}, kind, {});
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x_bytes, size_t y,
                                size_t bytes, cudaMemcpyKind kind) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    issue_copy(runtime, {to, bytes}, bytes_in(runtime, from, x_bytes, y, bytes), {bytes}, kind, {});
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Block block{width, height};
    issue_copy(runtime, rows_in(runtime, to, x_bytes, y, block), {from, pitch}, block, kind, {});
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x_bytes,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Block block{width, height};
    issue_copy(runtime, {to, pitch}, rows_in(runtime, from, x_bytes, y, block), block, kind, {});
  });
}
