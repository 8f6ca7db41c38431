#pragma once

// The plans for the kernels in solutions/22-logistic-regression/tuned/.

#include <algorithm>

#include "plan.hpp"

namespace lockstep::regression {

/// Two launches an epoch, and one reading of `x`. The loss is added up as if it were one more
/// feature. A group's sums fit in 16 KiB of shared memory for as many as 30 features.
inline void train_on_gpu(Plan& plan, const Model& model, const Descent& descent) {
  constexpr std::uint32_t kThreads = 128;
  const std::uint32_t n = u32(model.labels.size);
  const std::uint32_t features = u32(model.weights.size);
  // Enough groups to fill a large card. With more, each would add up fewer samples in registers.
  const std::uint32_t groups =
      std::min(u32(ceil_div(n, kThreads)), plan.knob("groups", {512, 128, 256, 1024, 2048}));
  const auto partials = plan.scratch<float>(std::size_t{groups} * (features + 1));
  const Defines defines{{"GROUP_SIZE", std::to_string(kThreads)},
                        {"FEATURES", std::to_string(features)}};
  const auto sweep = plan.kernel("gradient_gpu", defines);
  const auto finish = plan.kernel("update_gpu", defines);
  plan.zero(model.weights);
  for (std::uint32_t epoch = 0; epoch < model.curve.size; ++epoch) {
    sweep.launch({{groups}, {kThreads}}, model.x, model.labels, model.weights, partials, n);
    finish.launch({{features + 1}, {kThreads}}, partials, model.weights, model.curve, n, groups,
                  epoch, descent.rate, descent.decay);
  }
}

/// Two launches an epoch, in groups of one thread.
inline void train_on_cpu(Plan& plan, const Model& model, const Descent& descent) {
  const std::uint32_t n = u32(model.labels.size);
  const std::uint32_t features = u32(model.weights.size);
  const std::uint32_t chunk = plan.knob("chunk", {2048, 512, 4096});
  const std::uint32_t chunks = u32(ceil_div(n, chunk));
  const auto partials = plan.scratch<float>(std::size_t{chunks} * (features + 1));
  const auto [rate, decay] = descent;
  const auto sweep = plan.kernel("gradient_cpu", {{"CHUNK", std::to_string(chunk)}});
  const auto finish = plan.kernel("update_cpu");
  plan.zero(model.weights);
  for (std::uint32_t epoch = 0; epoch < model.curve.size; ++epoch) {
    sweep.launch({{chunks}, {1}}, model.x, model.labels, model.weights, partials, n, features);
    finish.launch({{1}, {1}}, partials, model.weights, model.curve, n, features, chunks, epoch,
                  rate, decay);
  }
}

}  // namespace lockstep::regression
