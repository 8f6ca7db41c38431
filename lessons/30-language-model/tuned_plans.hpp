#pragma once

// The launches of the kernels in solutions/30-language-model/tuned/. Nearly all of a token's time
// is `project`'s, so the other kernels are the solution's.

#include "plan.hpp"

namespace lockstep::language_model {

struct GpuKernels : Kernels {
  static constexpr std::uint32_t kThreads = 128;
  static constexpr std::uint32_t kLanes = 32;
  /// A row of GPT-2's 768 weights is then one round of loads.
  static constexpr std::uint32_t kDepth = 6;

  explicit GpuKernels(Plan& recording) : Kernels(recording, "../") {}

  /// The one group only waits for its loads, so more threads mean fewer waits in a row.
  void normalise(Floats stream, Floats update, const Norm& norm, Floats normal) const override {
    constexpr std::uint32_t kWide = 256;
    plan->kernel("../normalise", {{"GROUP_SIZE", std::to_string(kWide)}})
        .launch({{1}, {kWide}}, stream, update, norm.gains, norm.biases, normal, u32(stream.size),
                norm.epsilon);
  }

  void project(const Linear& linear, Floats x, Floats y, Activation activation) const override {
    const Defines defines{{"GROUP_SIZE", std::to_string(kThreads)},
                          {"LANES", std::to_string(kLanes)},
                          {"DEPTH", std::to_string(kDepth)}};
    plan->kernel("project_gpu", defines)
        .launch(cover(y.size * kLanes, kThreads), linear.weights, linear.biases, x, y, u32(y.size),
                u32(x.size), static_cast<std::uint32_t>(activation));
  }
};

struct CpuKernels : Kernels {
  static constexpr std::uint32_t kRows = 32;

  explicit CpuKernels(Plan& recording) : Kernels(recording, "../") {}

  void project(const Linear& linear, Floats x, Floats y, Activation activation) const override {
    plan->kernel("project_cpu", {{"ROWS", std::to_string(kRows)}})
        .launch({{u32(ceil_div(y.size, kRows))}, {1}}, linear.weights, linear.biases, x, y,
                u32(y.size), u32(x.size), static_cast<std::uint32_t>(activation));
  }
};

}  // namespace lockstep::language_model
