#pragma once

// How Lockstep launches your kernels. A complex number is two floats: real, then imaginary.

#include <numbers>

#include "course/lesson.hpp"

namespace lockstep::fft {

inline constexpr std::uint32_t kGroupSize = 128;
/// Two lines of this length fill the 16 KiB of shared memory that Vulkan guarantees.
inline constexpr std::uint32_t kMaxLength = 1024;
inline constexpr float kForward = -1;
inline constexpr float kInverse = 1;

/// For lines of up to n numbers. Element span + k is (cos, sin) of the angle pi k / span.
inline std::vector<float> twiddles_for(std::size_t n) {
  std::vector<float> table(2 * n);
  for (std::size_t span = 1; span < n; span *= 2) {
    for (std::size_t k = 0; k < span; ++k) {
      const double angle = std::numbers::pi * static_cast<double>(k) / static_cast<double>(span);
      table[2 * (span + k)] = static_cast<float>(std::cos(angle));
      table[(2 * (span + k)) + 1] = static_cast<float>(std::sin(angle));
    }
  }
  return table;
}

/// `count` lines of `n` numbers. Number i of line l is at l * pitch + i * stride.
struct Lines {
  std::size_t count = 1;
  std::size_t n = 2;
  std::size_t stride = 1;
  std::size_t pitch = 0;
};

inline Lines rows_of(std::size_t width, std::size_t height) { return {height, width, 1, width}; }
inline Lines columns_of(std::size_t width, std::size_t height) { return {width, height, width, 1}; }

struct Transform {
  Array<float> source;
  Array<float> target;
  Array<float> twiddles;
  Lines lines;
  float direction = kForward;
};

/// Step 1: one line, and a launch for each pass. Each pass reads what the one before it wrote.
inline void pass_by_pass(Plan& plan, const Transform& data) {
  const auto kernel = plan.kernel("fft_pass");
  const std::size_t n = data.lines.n;
  Array<float> from = data.source;
  Array<float> to = plan.scratch<float>(2 * n);
  Array<float> spare = plan.scratch<float>(2 * n);
  for (std::size_t span = 1; span < n; span *= 2) {
    kernel.launch(cover(n / 2, kGroupSize), from, 2 * span == n ? data.target : to, data.twiddles,
                  u32(n), u32(span));
    from = to;
    std::swap(to, spare);
  }
}

/// Step 2: one launch, with a group for each line.
inline void line_by_line(Plan& plan, const Transform& data, const std::string& name = "fft_lines") {
  const Lines& lines = data.lines;
  plan.kernel(name,
              {{"GROUP_SIZE", std::to_string(kGroupSize)}, {"MAX_N", std::to_string(kMaxLength)}})
      .launch({{u32(lines.count)}, {kGroupSize}}, data.source, data.target, data.twiddles,
              u32(lines.n), u32(lines.stride), u32(lines.pitch), data.direction);
}

struct Filter {
  std::size_t width = 0;
  std::size_t height = 0;
  float cutoff = 1;
  Array<float> picture;
  Array<float> twiddles;
  Array<float> spectrum;
  Array<float> filtered;
};

/// A picture's transform is that of its rows, and then that of the result's columns.
inline void both_ways(Plan& plan, const Filter& data, Array<float> from, Array<float> to,
                      float direction) {
  const Array<float> between = plan.scratch<float>(from.size);
  line_by_line(plan, {from, between, data.twiddles, rows_of(data.width, data.height), direction});
  line_by_line(plan, {between, to, data.twiddles, columns_of(data.width, data.height), direction});
}

/// Step 3: to the spectrum, through the filter, and back.
inline void filter_picture(Plan& plan, const Filter& data) {
  both_ways(plan, data, data.picture, data.spectrum, kForward);
  plan.kernel("low_pass")
      .launch(cover(data.width, data.height, {16, 8}), data.spectrum, u32(data.width),
              u32(data.height), data.cutoff);
  both_ways(plan, data, data.spectrum, data.filtered, kInverse);
}

}  // namespace lockstep::fft
