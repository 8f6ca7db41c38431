#pragma once

// The buffers that a solve starts from, for the checks and the demo alike.

#include <functional>

#include "plan.hpp"
#include "reference.hpp"

namespace lockstep::sparse {

inline Matrix matrix_from(Problem& problem, const Csr& csr) {
  return {.row_offsets = problem.input("row_offsets", csr.row_offsets),
          .columns = problem.input("columns", csr.columns),
          .values = problem.input("values", csr.values)};
}

/// `allocate` gives working memory for a number of floats.
inline Solver solver_for(const Matrix& a, Floats x,
                         const std::function<Floats(std::size_t)>& allocate) {
  Solver solver{.a = a,
                .x = x,
                .r = allocate(x.size),
                .p = allocate(x.size),
                .q = allocate(x.size),
                .pq = allocate(1),
                .rr = allocate(1),
                .new_rr = allocate(1)};
  std::size_t left = x.size;
  do {
    left = ceil_div(left, kGroupSize);
    solver.totals.push_back(allocate(left));
  } while (left > kGroupSize);
  return solver;
}

}  // namespace lockstep::sparse
