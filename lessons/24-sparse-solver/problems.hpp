#pragma once

// Inputs, right answers and usual wrong ones.

#include "course/demo.hpp"
#include "setup.hpp"

namespace lockstep::sparse {

inline constexpr const char* kWhole = "whole numbers";
inline constexpr const char* kSolved = "already solved";
inline constexpr const char* kHoles = "a plate with holes";

/// Small whole numbers add exactly. None is zero, so one lost term always shows.
inline std::vector<float> random_values(Problem& problem, std::size_t count) {
  if (problem.size.flavour != kWhole) return problem.random.uniform<float>(count, 0.5F, 1.5F);
  return problem.random.whole<float>(count, 1, 5);
}

/// Not symmetric, with some rows empty and one long.
inline Csr ragged_matrix(Problem& problem) {
  const std::size_t n = problem.size.x;
  Csr csr;
  for (std::size_t row = 0; row < n; ++row) {
    const std::size_t entries = row == n / 2 ? 70 : problem.random.between(0U, 6U);
    for (const float value : random_values(problem, entries))
      csr.add(problem.random.between<std::size_t>(0, n - 1), value);
    csr.end_row();
  }
  return csr;
}

inline Vector group_sums(const Vector& terms) {
  Vector sums(ceil_div(terms.size(), kGroupSize));
  for (std::size_t i = 0; i < terms.size(); ++i) sums[i / kGroupSize] += terms[i];
  return sums;
}

/// Element by element.
inline Vector products(Vector a, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] *= b[i];
  return a;
}

/// For sums of positive terms, each of which is rounded `roundings` times at the most.
inline Expectation& expect_sums(Problem& problem, Array<float> array, const Vector& sums,
                                double roundings) {
  Vector bounds = sums;
  for (double& bound : bounds)
    bound = problem.size.flavour == kWhole ? 0 : rounding_bound<float>(roundings, bound);
  return problem.expect(array, sums, bounds);
}

struct ProductProblem {
  Matrix a;
  Array<float> x;
  Array<float> y;
  Vector xs;
  Vector ys;

  explicit ProductProblem(Problem& problem, const char* in = "x", const char* out = "y") {
    const Csr csr = ragged_matrix(problem);
    const std::vector<float> vector = random_values(problem, csr.rows());
    a = matrix_from(problem, csr);
    x = problem.input(in, vector);
    y = problem.output<float>(out, csr.rows());
    xs = as_doubles(vector);
    ys = csr.times(xs);
    Expectation& wanted = expect_sums(problem, y, ys, 71);
    if (!problem.is_small()) return;

    const auto last_only = csr.row_sums([&](std::size_t row, std::size_t k) {
      return k + 1 == csr.row_offsets[row + 1] ? csr.values[k] * xs[csr.columns[k]] : 0;
    });
    wanted
        .suspect(
            csr.row_sums([&](std::size_t row, std::size_t k) { return csr.values[k] * xs[row]; }),
            fmt::format("Every entry of a row is multiplied by {0}[row]. Entry k belongs with "
                        "{0}[columns[k]].",
                        in))
        .suspect(last_only, "This is each row's last term alone. Add the terms up.")
        .suspect(
            plus(ys, -1, last_only),
            "Each row's last entry is left out. The loop runs while k < row_offsets[row + 1].");
  }
};

struct ProductAndDotProblem : ProductProblem {
  Array<float> totals;

  explicit ProductAndDotProblem(Problem& problem)
      : ProductProblem(problem, "p", "q"),
        totals(problem.output<float>("totals", ceil_div(x.size, kGroupSize))) {
    expect_sums(problem, totals, group_sums(products(xs, ys)), 72 + kGroupSize)
        .suspect(group_sums(ys), "This is the sum of q. Each term is p[row] * q[row].")
        .suspect(group_sums(products(ys, ys)), "This is q . q. Each term is p[row] * q[row].");
  }
};

/// Two numbers on the device, whose ratio is a step's length. Both are 0 once a system is solved.
struct Ratio {
  Array<float> above;
  Array<float> below;
  double value = 0;

  Ratio(Problem& problem, const char* above_name, const char* below_name) {
    const float scale = problem.size.flavour == kSolved ? 0 : problem.random.between(2.0F, 3.0F);
    const float part = scale * problem.random.between(0.15F, 0.25F);
    above = problem.input(above_name, std::vector{part});
    below = problem.input(below_name, std::vector{scale});
    value = ratio_or_zero(part, scale);
  }

  /// For a + ratio * b, with values up to 1.5. A division may be 2.5 ulp out, or five roundings.
  static double bound() { return rounding_bound<float>(7, 2); }
};

/// Says why there is a NaN, where the comparison could only say that there is one.
inline void expect_unmoved(Problem& problem, Array<float> array, const Vector& wanted,
                           const char* guard) {
  problem.require([=](const Results& results) -> std::optional<std::string> {
    if (as_doubles(results[array]) == wanted) return std::nullopt;
    return fmt::format(
        "The system is solved already, so both numbers of the ratio are 0, and 0 / 0 is NaN. Use 0 "
        "unless {} is positive.",
        guard);
  });
}

struct AdvanceProblem {
  Ratio alpha;
  Array<float> p;
  Array<float> q;
  Array<float> x;
  Array<float> r;
  Array<float> totals;

  explicit AdvanceProblem(Problem& problem) : alpha(problem, "rr", "pq") {
    const std::size_t n = problem.size.x;
    const auto declare = [&](Array<float>& array, const char* name, bool changes) {
      const std::vector<float> values = random_values(problem, n);
      array = changes ? problem.accumulator(name, values) : problem.input(name, values);
      return as_doubles(values);
    };
    const Vector ps = declare(p, "p", false);
    const Vector qs = declare(q, "q", false);
    const Vector xs = declare(x, "x", true);
    const Vector rs = declare(r, "r", true);
    totals = problem.output<float>("totals", ceil_div(n, kGroupSize));
    if (problem.size.flavour == kSolved) {
      expect_unmoved(problem, x, xs, "pq[0]");
      expect_unmoved(problem, r, rs, "pq[0]");
      return;
    }

    const Vector new_r = plus(rs, -alpha.value, qs);
    problem.expect(x, plus(xs, alpha.value, ps), {Ratio::bound()})
        .suspect(plus(xs, 1 / alpha.value, ps), "alpha is upside down. It is rr[0] / pq[0].")
        .suspect(plus(xs, alpha.value, qs), "x moves along q. It should move along p.");
    problem.expect(r, new_r, {Ratio::bound()})
        .suspect(plus(rs, alpha.value, qs), "alpha * q is added to r. It should be taken away.")
        .suspect(plus(rs, -alpha.value, ps), "r changes by alpha * p. It should be alpha * q.");
    // Each square is at least 1/64, so a lost one is outside this bound.
    const Vector sums = group_sums(products(new_r, new_r));
    const double bound = rounding_bound<float>(kGroupSize, std::ranges::max(sums)) +
                         (3 * kGroupSize * Ratio::bound());
    problem.expect(totals, sums, {bound})
        .suspect(group_sums(products(rs, rs)),
                 "These are the squares of the old r. Square each element after it is updated.")
        .suspect(group_sums(new_r), "This is the sum of r. Each term is the square of r[i].");
  }
};

struct TurnProblem {
  Ratio beta;
  Array<float> r;
  Array<float> p;

  explicit TurnProblem(Problem& problem) : beta(problem, "new_rr", "old_rr") {
    const std::vector<float> residual = random_values(problem, problem.size.x);
    const std::vector<float> direction = random_values(problem, problem.size.x);
    r = problem.input("r", residual);
    p = problem.accumulator("p", direction);
    const Vector rs = as_doubles(residual);
    const Vector ps = as_doubles(direction);
    if (problem.size.flavour == kSolved) {
      expect_unmoved(problem, p, rs, "old_rr[0]");
      return;
    }
    problem.expect(p, plus(rs, beta.value, ps), {Ratio::bound()})
        .suspect(plus(rs, 1 / beta.value, ps), "beta is upside down. It is new_rr[0] / old_rr[0].")
        .suspect(plus(ps, beta.value, rs), "This is p + beta * r. It is the old p that is scaled.")
        .suspect(rs, "This is r alone, which would give steepest descent. Add beta * p.");
  }
};

/// A x = b for a plate, where b is made from a known x.
struct SolveProblem {
  Matrix a;
  Array<float> b;
  Array<float> x;
  std::size_t iterations;

  explicit SolveProblem(Problem& problem)
      : iterations(narrow<std::size_t>(problem.size.settings.at("iterations"))) {
    const auto solid = [&](std::size_t, std::size_t) {
      return problem.size.flavour != kHoles || problem.random.between(0, 9) > 0;
    };
    const auto truth = std::make_shared<Truth>();
    truth->matrix = Plate(problem.size.x, problem.size.y, solid).matrix;
    const std::size_t n = truth->matrix.rows();
    // With whole numbers, b is exact as floats, and so the solution is exactly this.
    const int reach = problem.size.flavour == kSolved ? 0 : 1000;
    truth->solution = problem.random.whole<double>(n, -reach, reach);
    truth->b = truth->matrix.times(truth->solution);
    truth->on_cpu = conjugate_gradients(truth->matrix, truth->b, iterations);

    a = matrix_from(problem, truth->matrix);
    b = problem.input("b", std::vector<float>(truth->b.begin(), truth->b.end()));
    x = problem.output<float>("x", n);
    const auto rounds = static_cast<double>(iterations);
    const auto entries = static_cast<double>(truth->matrix.values.size());
    problem.numbers["iterations"] = rounds;
    problem.flops = rounds * ((2 * entries) + (10 * static_cast<double>(n)));
    problem.bytes_moved = rounds * ((8 * entries) + (48 * static_cast<double>(n)));

    // Rounding errors are magnified by the condition number at most, and until the method has
    // converged, by about the square of the number of iterations.
    const double side = static_cast<double>(std::min(problem.size.x, problem.size.y)) + 1;
    const double growth = std::min(side * side, rounds * rounds);
    problem.require([truth, growth, answer = x](const Results& results) {
      return truth->fault(as_doubles(results[answer]), growth);
    });
    problem.remark([truth, answer = x, count = iterations](const Results& results) {
      const Vector got = as_doubles(results[answer]);
      return fmt::format(
          "after {} iterations on {} unknowns, the residual is {:.1e} of b, and the error {:.1e} "
          "of "
          "the known solution",
          count, with_commas(got.size()), truth->residual(got) / length(truth->b),
          distance(got, truth->solution) / length(truth->solution));
    });
  }

 private:
  struct Truth {
    Csr matrix;
    Vector solution;
    Vector b;
    Vector on_cpu;

    [[nodiscard]] double residual(const Vector& guess) const {
      return distance(matrix.times(guess), b);
    }

    /// Conjugate gradients has no useful worst-case bound. So a device must get as far as the CPU
    /// did, to 1%, apart from what the precision of a float cannot resolve.
    [[nodiscard]] std::optional<std::string> fault(const Vector& got, double growth) const {
      const double noise = rounding_bound<float>(1, length(solution));
      const double error = distance(on_cpu, solution);
      if (residual(got) <= (1.01 * residual(on_cpu)) + (256 * noise) &&
          distance(got, on_cpu) <= (0.01 * error) + ((16 + growth) * noise)) {
        return std::nullopt;
      }
      return fmt::format(
          "The residual b - A x has length {:.4g}, and x is {:.4g} from the known solution. The "
          "same iterations on the CPU give {:.4g} and {:.4g}. This step only runs the kernels of "
          "the others, so look first at any of those that fail.",
          residual(got), distance(got, solution), residual(on_cpu), error);
    }
  };
};

}  // namespace lockstep::sparse
