#pragma once

// How Lockstep launches your kernels. Each has one thread for each element of its output.

#include "course/lesson.hpp"

namespace lockstep::profiling {

inline constexpr std::uint32_t kGroupSize = 128;
inline constexpr std::uint32_t kTerms = 16;

/// `count` photographs, each of mean.size pixels, one after another.
struct Photographs {
  std::size_t count = 0;
  Array<float> frames;
  Array<float> mean;
};

struct Signal {
  Array<float> signal;
  Array<float> softened;
};

struct Polynomial {
  Array<float> x;
  Array<float> weights;
  Array<float> y;
};

/// Step 1.
inline void trimmed_mean(Plan& plan, const Photographs& data) {
  plan.kernel("trimmed_mean")
      .launch(cover(data.mean.size, kGroupSize), data.frames, data.mean, u32(data.mean.size),
              u32(data.count));
}

/// Step 2, in groups of the size that your launch.toml gives.
inline void soften(Plan& plan, const Signal& data) {
  const std::uint32_t group_size = plan.setting("group_size", 32, 256);
  plan.kernel("soften", {{"GROUP_SIZE", std::to_string(group_size)}})
      .launch(cover(data.signal.size, group_size), data.signal, data.softened,
              u32(data.signal.size));
}

/// Step 3.
inline void polynomial(Plan& plan, const Polynomial& data) {
  plan.kernel("polynomial", {{"TERMS", std::to_string(kTerms)}})
      .launch(cover(data.x.size, kGroupSize), data.x, data.weights, data.y, u32(data.x.size));
}

}  // namespace lockstep::profiling
