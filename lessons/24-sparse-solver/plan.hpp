#pragma once

// How Lockstep launches your kernels, in the checks and the demo alike. Every launch has one thread
// for each element of a vector, and takes their number as its last argument.

#include "course/lesson.hpp"

namespace lockstep::sparse {

inline constexpr std::uint32_t kGroupSize = 256;

using Floats = Array<float>;

/// In compressed sparse row form. `row_offsets` has one more element than there are rows.
struct Matrix {
  Array<std::uint32_t> row_offsets;
  Array<std::uint32_t> columns;
  Floats values;
};

inline Plan::Launcher kernel(Plan& plan, const char* name) {
  return plan.kernel(name, {{"GROUP_SIZE", std::to_string(kGroupSize)}});
}

/// Step 1. The matrix is square, so `x` and `y` both have a float for each row.
inline void spmv(Plan& plan, const Matrix& a, Floats x, Floats y) {
  kernel(plan, "spmv")
      .launch(cover(x.size, kGroupSize), a.row_offsets, a.columns, a.values, x, y, u32(x.size));
}

/// Step 2. `totals` has one float for each group.
inline void spmv_dot(Plan& plan, const Matrix& a, Floats p, Floats q, Floats totals) {
  kernel(plan, "spmv_dot")
      .launch(cover(p.size, kGroupSize), a.row_offsets, a.columns, a.values, p, q, totals,
              u32(p.size));
}

/// Step 3. `rr` and `pq` are buffers of one float, so that the host need not wait to learn them.
inline void advance(Plan& plan, Floats p, Floats q, Floats rr, Floats pq, Floats x, Floats r,
                    Floats totals) {
  kernel(plan, "advance")
      .launch(cover(x.size, kGroupSize), p, q, rr, pq, x, r, totals, u32(x.size));
}

/// Step 4. `old_rr` and `new_rr` are buffers of one float too.
inline void turn(Plan& plan, Floats r, Floats old_rr, Floats new_rr, Floats p) {
  kernel(plan, "turn").launch(cover(p.size, kGroupSize), r, old_rr, new_rr, p, u32(p.size));
}

/// Step 5: conjugate gradients, with every vector and every number on the device.
struct Solver {
  Matrix a;
  /// These have a float for each row.
  Floats x, r, p, q;
  /// These have one float each.
  Floats pq, rr, new_rr;
  /// What each pass of a dot product leaves for the next. One group can add up the last.
  std::vector<Floats> totals;

  /// With x = 0, the residual is b. Nothing divides by a zero, so the second half of an iteration
  /// then moves nothing, finds r . r, and sets p = r.
  void start(Plan& plan, Floats b) {
    for (const Floats array : {x, p, q, pq, rr}) plan.zero(array);
    plan.copy(b, r);
    advance_and_turn(plan);
  }

  /// If there is a `log`, each iteration's r . r is copied into it.
  void iterate(Plan& plan, std::size_t iterations, Floats log = {}) {
    for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
      spmv_dot(plan, a, p, q, totals[0]);
      add_up_totals(plan, pq);
      advance_and_turn(plan);
      if (iteration < log.size) plan.copy(rr, log.slice(iteration, 1));
    }
  }

  void advance_and_turn(Plan& plan) {
    advance(plan, p, q, rr, pq, x, r, totals[0]);
    add_up_totals(plan, new_rr);
    turn(plan, r, rr, new_rr, p);
    std::swap(rr, new_rr);
  }

  /// Finishes a dot product with passes of lesson 4's `sum`.
  void add_up_totals(Plan& plan, Floats total) const {
    for (std::size_t pass = 0; pass < totals.size(); ++pass) {
      const Floats terms = totals[pass];
      const Floats sums = pass + 1 == totals.size() ? total : totals[pass + 1];
      kernel(plan, "sum").launch(cover(terms.size, kGroupSize), terms, sums, u32(terms.size));
    }
  }
};

}  // namespace lockstep::sparse
