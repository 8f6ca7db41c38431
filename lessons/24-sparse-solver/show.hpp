#pragma once

// `lockstep demo 24`: the temperature of a plate that is heated all over and cooled at its edges.

#include <numbers>

#include "course/demo.hpp"
#include "setup.hpp"

namespace lockstep::sparse {

/// The exact temperature at a point of the unit square, as a Fourier series.
inline double exact_on_square(double x, double y) {
  double temperature = x * (1 - x) / 2;
  for (int mode = 1; mode < 200; mode += 2) {
    const double k = mode * std::numbers::pi;
    temperature -= 4 * std::sin(k * x) * std::cosh(k * (y - 0.5)) / (k * k * k * std::cosh(k / 2));
  }
  return temperature;
}

class Show {
 public:
  explicit Show(DemoSettings& set)
      : shape_(set.choice("shape", {"bracket", "square", "disc"}, "the plate")),
        size_(set.whole("size", set.emulated() ? 127 : 255, 15, 1535,
                        "the grid's points along each side")),
        tolerance_(set.real("tolerance", 1e-7, 1e-10, 0.1, "stop when r is this share of b")),
        most_iterations_(set.whole("iterations", 10'000, 1, 100'000, "stop after this many")) {}

  void run(Demo& demo) const {
    const Plate plate(size_, size_, [&](std::size_t column, std::size_t row) {
      return is_metal(coordinate(column), 1 - coordinate(row));
    });
    const std::size_t n = plate.places.size();
    const std::vector<float> heat(n, static_cast<float>(spacing() * spacing()));
    const std::size_t per_batch = std::clamp<std::size_t>(4'000'000 / n, 2, 20);

    Problem problem({n}, demo.seed());
    const Matrix a = matrix_from(problem, plate.matrix);
    const auto b = problem.input("b", heat);
    const auto x = problem.output<float>("x", n);
    const auto log = problem.output<float>("log", per_batch);
    Solver solver =
        solver_for(a, x, [&](std::size_t count) { return problem.output<float>("work", count); });
    Plan state = demo.plan(problem);
    solver.start(state, b);
    state.reset();
    state.run();

    // The host looks in once a batch, and not once an iteration.
    const Vector bs = as_doubles(heat);
    Series updated{"r, as the solver updates it", {}, {1}};
    Series actual{"b - A x, worked out afresh in double", {0}, {1}, Series::Mark::points};
    Vector temperature;
    std::size_t done = 0;
    for (std::size_t shown = 0; done < most_iterations_ && updated.y.back() > tolerance_;) {
      const std::size_t count = std::min(per_batch, most_iterations_ - done);
      Plan batch = demo.sibling(state);
      solver.iterate(batch, count, log);
      batch.run();
      done += count;
      const Results results = state.download();
      for (const float rr : results[log.slice(0, count)])
        updated.y.push_back(std::sqrt(rr) / length(bs));
      temperature = as_doubles(results[x]);
      actual.x.push_back(static_cast<double>(done));
      actual.y.push_back(distance(plate.matrix.times(temperature), bs) / length(bs));
      shown = std::max(shown, percent_done(done, updated.y.back()));
      demo.progress("solving", shown, 100);
    }
    demo.progress("solving", 100, 100);

    demo.say(fmt::format("The matrix has {} rows and {} entries.", with_commas(n),
                         with_commas(plate.matrix.values.size())));
    report_residuals(demo, updated, actual);
    report_temperature(demo, plate, temperature);
  }

 private:
  [[nodiscard]] double spacing() const { return 1.0 / (size_ + 1); }
  [[nodiscard]] double coordinate(std::size_t point) const {
    return static_cast<double>(point + 1) * spacing();
  }

  [[nodiscard]] bool is_metal(double x, double y) const {
    const auto from = [&](double centre_x, double centre_y) {
      return std::hypot(x - centre_x, y - centre_y);
    };
    if (shape_ == "square") return true;
    if (shape_ == "disc") return from(0.5, 0.5) < 0.5;
    return from(1, 1) > 0.55 && from(0.22, 0.78) > 0.08 && from(0.78, 0.22) > 0.08;
  }

  /// By iterations or by digits gained, whichever is nearer its end.
  [[nodiscard]] std::size_t percent_done(std::size_t iterations, double residual) const {
    const double share = std::max(static_cast<double>(iterations) / most_iterations_,
                                  std::log(residual) / std::log(tolerance_));
    return static_cast<std::size_t>(std::clamp(100 * share, 0.0, 99.0));
  }

  void report_residuals(Demo& demo, const Series& updated, const Series& actual) const {
    const std::size_t iterations = updated.y.size() - 1;
    demo.say(fmt::format(
        "After {}, the solver's r is {:.1e} of b{}. Worked out afresh, b - A x is {:.1e} of b.",
        counted(iterations, "iteration"), updated.y.back(),
        updated.y.back() <= tolerance_ ? "" : ", which is still above the tolerance",
        actual.y.back()));
    demo.figure("iterations", static_cast<double>(iterations));
    demo.figure("residual", updated.y.back());
    demo.figure("true_residual", actual.y.back());
    demo.write_svg("residual", {.title = "Conjugate gradients in float",
                                .x = {"iteration"},
                                .y = {"length of the residual / length of b", true},
                                .series = {updated, actual}});
    Column steps{"iteration", Vector(iterations + 1)};
    std::iota(steps.values.begin(), steps.values.end(), 0.0);
    Column afresh{"true_residual", Vector(iterations + 1, std::nan(""))};
    for (std::size_t i = 0; i < actual.x.size(); ++i)
      afresh.values[static_cast<std::size_t>(actual.x[i])] = actual.y[i];
    demo.write_csv("residual", {steps, {"residual", updated.y}, afresh});
  }

  void report_temperature(Demo& demo, const Plate& plate, const Vector& temperature) const {
    const double hottest = std::ranges::max(temperature);
    Field field{size_, size_, std::vector<float>(std::size_t{size_} * size_), 0,
                static_cast<float>(hottest)};
    for (std::size_t i = 0; i < temperature.size(); ++i)
      field.values[plate.places[i]] = static_cast<float>(temperature[i]);
    demo.figure("hottest", hottest);
    demo.say(fmt::format("The hottest point is at {:.6f}.", hottest));
    demo.write_svg("solution",
                   {.title = fmt::format("A heated {}, with its edges held at 0", shape_),
                    .x = {"x", false, 0, 1},
                    .y = {"y", false, 0, 1},
                    .backdrop = field,
                    .backdrop_label = "temperature"});
    demo.write_npy("solution", {size_, size_}, field.values);
    if (shape_ != "bracket") compare_with_exact(demo, field);
  }

  /// Along the middle row of the grid.
  void compare_with_exact(Demo& demo, const Field& field) const {
    const std::size_t row = size_ / 2;
    const double y = 1 - coordinate(row);
    Series exact{"exact"};
    Series found{.name = "the solver", .mark = Series::Mark::points};
    double worst = 0;
    for (std::size_t column = 0; column < size_; ++column) {
      const double x = coordinate(column);
      const double got = field.values[(row * size_) + column];
      exact.x.push_back(x);
      exact.y.push_back(shape_ == "square"
                            ? exact_on_square(x, y)
                            : (0.25 - std::pow(std::hypot(x - 0.5, y - 0.5), 2)) / 4);
      worst = std::max(worst, std::abs(got - exact.y.back()));
      if (column % ceil_div(size_, 40) != 0) continue;
      found.x.push_back(x);
      found.y.push_back(got);
    }
    demo.figure("error", worst);
    demo.say(fmt::format("Across the middle, it is within {:.1e} of the exact solution.", worst));
    demo.write_svg("section", {.title = "Across the middle of the plate",
                               .x = {"x"},
                               .y = {.label = "temperature", .low = 0},
                               .series = {exact, found}});
  }

  std::string shape_;
  std::uint32_t size_;
  double tolerance_;
  std::uint32_t most_iterations_;
};

}  // namespace lockstep::sparse
