#pragma once

// The plans for the kernels in solutions/31-fft/tuned/.

#include "plan.hpp"

namespace lockstep::fft {

/// A shorter row would not fill a warp. Those, and columns, are left to the plain solution.
inline bool has_long_rows(const Transform& data) {
  return data.lines.stride == 1 && data.lines.n >= 128;
}

inline void for_gpu(Plan& plan, const Transform& data) {
  if (!has_long_rows(data)) return line_by_line(plan, data, "../fft_lines");
  plan.kernel("fft_gpu", {{"N", std::to_string(data.lines.n)}})
      .launch({{u32(data.lines.count)}, {u32(data.lines.n / 4)}}, data.source, data.target,
              data.twiddles, data.direction);
}

inline void for_cpu(Plan& plan, const Transform& data) {
  if (!has_long_rows(data)) return line_by_line(plan, data, "../fft_lines");
  // Each work-item rearranges the twiddles once, so it should have many rows.
  const std::size_t shares = ceil_div(data.lines.count, plan.knob("thread_rows", {64, 16, 256}));
  plan.kernel("fft_cpu", {{"N", std::to_string(data.lines.n)}})
      .launch(cover(shares, 1), data.source, data.target, data.twiddles, u32(data.lines.count),
              data.direction);
}

}  // namespace lockstep::fft
