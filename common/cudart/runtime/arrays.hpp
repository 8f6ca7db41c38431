#pragma once

#include "cudart/runtime/copies.hpp"

namespace lockstep::cudart {

/// A CUDA array: device memory, row after row, that the program knows only by a handle.
struct Array {
  std::byte* data = nullptr;
  cudaChannelFormatDesc format{};
  /// In elements, and at least 1 along each axis.
  cudaExtent extent{};
  unsigned flags = 0;
  std::size_t element_bytes = 0;

  [[nodiscard]] std::size_t pitch() const { return extent.width * element_bytes; }
};

/// Each of these refuses the present call if it is wrong.
const Array& array_of(Runtime& runtime, cudaArray_const_t handle);
std::size_t element_bytes_of(Runtime& runtime, const cudaChannelFormatDesc& format);
void issue_3d_copy(Runtime& runtime, const cudaMemcpy3DParms& copy,
                   std::optional<cudaStream_t> stream);

}  // namespace lockstep::cudart
