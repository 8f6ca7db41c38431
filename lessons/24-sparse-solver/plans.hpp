#pragma once

// The launches, which the checks and the demo share.

#include "reference.hpp"

namespace lockstep::sparse {

inline constexpr std::uint32_t kGroupSize = 256;

/// One of the lesson's kernels.
class Stage {
 public:
  Stage(Plan& plan, const char* name)
      : kernel_(plan.kernel(name, {{"GROUP_SIZE", std::to_string(kGroupSize)}})) {}

  /// Launches it with one thread for each of `n` elements, and `n` as its last argument.
  template <class... Arrays>
  void operator()(std::size_t n, const Arrays&... arrays) const {
    kernel_.launch(cover(n, kGroupSize), arrays..., u32(n));
  }

 private:
  Plan::Launcher kernel_;
};

/// A Csr on the device.
struct Matrix {
  Array<std::uint32_t> row_offsets;
  Array<std::uint32_t> columns;
  Array<float> values;

  Matrix() = default;
  Matrix(Problem& problem, const Csr& csr)
      : row_offsets(problem.input("row_offsets", csr.row_offsets)),
        columns(problem.input("columns", csr.columns)),
        values(problem.input("values", csr.values)) {}
};

/// Conjugate gradients, with every vector and every number on the device.
class Solver {
 public:
  /// `allocate` gives working memory for a number of floats.
  template <class Allocate>
  Solver(const Matrix& a, Array<float> x, Allocate allocate)
      : a_(a),
        x_(x),
        r_(allocate(x.size)),
        p_(allocate(x.size)),
        q_(allocate(x.size)),
        pq_(allocate(1)),
        rr_(allocate(1)),
        new_rr_(allocate(1)) {
    do {
      totals_.push_back(
          allocate(ceil_div(totals_.empty() ? x.size : totals_.back().size, kGroupSize)));
    } while (totals_.back().size > kGroupSize);
  }

  /// With x = 0, the residual is b. Nothing divides by a zero, so the second half of an iteration
  /// then moves nothing, finds r . r, and sets p = r.
  void start(Plan& plan, Array<float> b) {
    for (const Array<float> array : {x_, p_, q_, pq_, rr_}) plan.zero(array);
    plan.copy(b, r_);
    advance_and_turn(Stages(plan));
  }

  /// If there is a `log`, each iteration's r . r is copied into it.
  void iterate(Plan& plan, std::size_t iterations, Array<float> log = {}) {
    const Stages stages(plan);
    for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
      stages.spmv_dot(x_.size, a_.row_offsets, a_.columns, a_.values, p_, q_, totals_[0]);
      add_up_totals(stages, pq_);
      advance_and_turn(stages);
      if (iteration < log.size) plan.copy(rr_, log.slice(iteration, 1));
    }
  }

 private:
  struct Stages {
    explicit Stages(Plan& plan)
        : spmv_dot(plan, "spmv_dot"),
          advance(plan, "advance"),
          turn(plan, "turn"),
          sum(plan, "sum") {}

    Stage spmv_dot;
    Stage advance;
    Stage turn;
    Stage sum;
  };

  void advance_and_turn(const Stages& stages) {
    stages.advance(x_.size, p_, q_, rr_, pq_, x_, r_, totals_[0]);
    add_up_totals(stages, new_rr_);
    stages.turn(x_.size, r_, rr_, new_rr_, p_);
    std::swap(rr_, new_rr_);
  }

  void add_up_totals(const Stages& stages, Array<float> total) const {
    for (std::size_t pass = 0; pass < totals_.size(); ++pass) {
      const bool is_last = pass + 1 == totals_.size();
      stages.sum(totals_[pass].size, totals_[pass], is_last ? total : totals_[pass + 1]);
    }
  }

  Matrix a_;
  Array<float> x_;
  Array<float> r_;
  Array<float> p_;
  Array<float> q_;
  Array<float> pq_;
  Array<float> rr_;
  Array<float> new_rr_;
  /// What each pass of a dot product leaves for the next.
  std::vector<Array<float>> totals_;
};

}  // namespace lockstep::sparse
