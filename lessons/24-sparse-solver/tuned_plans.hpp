#pragma once

// The plans for the kernels in solutions/24-sparse-solver/tuned/.

#include <algorithm>
#include <array>

#include "plan.hpp"

namespace lockstep::sparse {

/// The same method in two launches an iteration. There are so few groups that each can finish the
/// last launch's dot product for itself, and `turn` is done on the way into the next product.
inline void solve_on_gpu(Plan& plan, const Matrix& a, Floats b, Floats x, std::size_t iterations) {
  const std::uint32_t n = u32(x.size);
  const std::uint32_t groups =
      std::min(u32(ceil_div(n, kGroupSize)), plan.knob("groups", {1024, 128, 256, 512}));
  const LaunchShape shape{{groups}, {kGroupSize}};
  const auto r = plan.scratch<float>(n);
  const auto q = plan.scratch<float>(n);
  // A row reads its neighbours' old directions, so the new ones need a buffer of their own.
  const std::array directions{plan.scratch<float>(n), plan.scratch<float>(n)};
  const auto pq_totals = plan.scratch<float>(groups);
  const auto rr_totals = plan.scratch<float>(groups);
  // r . r at the start of each iteration, counting from 1.
  const auto rr = plan.scratch<float>(iterations + 1);

  const auto multiply_gpu = kernel(plan, "multiply_gpu");
  const auto advance_gpu = kernel(plan, "advance_gpu");
  // Zeros make the first alpha and beta 0. Any finite vector then serves as p and q, so b does.
  for (const Floats array : {x, pq_totals, rr}) plan.zero(array);
  plan.copy(b, r);
  advance_gpu.launch(shape, b, b, rr, pq_totals, x, r, rr_totals, n, 0U);
  Floats old_p = b;
  for (std::uint32_t iteration = 1; iteration <= iterations; ++iteration) {
    const Floats p = directions.at(iteration % 2);
    multiply_gpu.launch(shape, a.row_offsets, a.columns, a.values, r, old_p, rr_totals, rr, p, q,
                        pq_totals, n, iteration);
    advance_gpu.launch(shape, p, q, rr, pq_totals, x, r, rr_totals, n, iteration);
    old_p = p;
  }
}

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
