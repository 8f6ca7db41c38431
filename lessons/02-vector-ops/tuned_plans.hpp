#pragma once

// The plans for the kernels in solutions/02-vector-ops/tuned/.

#include "plan.hpp"

namespace lockstep::vector_ops {

/// Vulkan guarantees only 65,535 groups a launch. This is the power of two below that.
inline constexpr std::size_t kMostGroups = 32'768;

/// Tuned for a GPU: each thread takes two vectors of four, or more if groups run short.
inline void saxpy_gpu(Plan& plan, const SaxpyData& data) {
  const std::size_t vectors = plan.knob("vectors_each", {2, 1, 4, 8});
  const std::size_t groups = std::min(ceil_div(data.x.size, 4 * vectors * kGroupSize), kMostGroups);
  plan.kernel("saxpy_gpu")
      .launch({{u32(groups)}, {kGroupSize}}, data.x, data.y, data.a, u32(data.x.size));
}

/// Tuned for a processor: each group takes one long, unbroken chunk.
template <std::uint32_t kThreads>
void saxpy_cpu(Plan& plan, const SaxpyData& data) {
  const std::size_t chunk = plan.knob("chunk", {32'768, 8192, 131'072});
  plan.kernel("saxpy_cpu", {{"CHUNK", std::to_string(chunk)}})
      .launch({{u32(ceil_div(data.x.size, chunk))}, {kThreads}}, data.x, data.y, data.a,
              u32(data.x.size));
}

}  // namespace lockstep::vector_ops
