#pragma once

// The plans for the kernels in solutions/24-sparse-solver/tuned/.

#include "plan.hpp"

namespace lockstep::sparse {

/// The same method in three launches an iteration, each with one thread for a band of rows.
inline void solve_on_cpu(Plan& plan, const Matrix& a, Floats b, Floats x, std::size_t iterations) {
  const std::uint32_t n = u32(x.size);
  const std::uint32_t bands = u32(ceil_div(n, plan.knob("rows", {8192, 2048, 32'768})));
  const LaunchShape shape{{bands}, {1}};
  const auto r = plan.scratch<float>(n);
  const auto p = plan.scratch<float>(n);
  const auto q = plan.scratch<float>(n);
  const auto pq = plan.scratch<float>(bands);
  auto rr = plan.scratch<float>(bands);
  auto new_rr = plan.scratch<float>(bands);

  const auto multiply_cpu = plan.kernel("multiply_cpu");
  const auto advance_cpu = plan.kernel("advance_cpu");
  const auto turn_cpu = plan.kernel("turn_cpu");
  plan.kernel("start_cpu").launch(shape, b, x, r, p, rr, n);
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    multiply_cpu.launch(shape, a.row_offsets, a.columns, a.values, p, q, pq, n);
    advance_cpu.launch(shape, p, q, rr, pq, x, r, new_rr, n);
    turn_cpu.launch(shape, r, rr, new_rr, p, n);
    std::swap(rr, new_rr);
  }
}

}  // namespace lockstep::sparse
