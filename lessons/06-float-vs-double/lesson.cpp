#include <numeric>

#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::float_vs_double {

constexpr const char* kTenths = "terms near 0.1";
constexpr const char* kCrumbs = "a large term, then tiny ones";
constexpr const char* kWhole = "whole numbers";

enum class Method : std::uint8_t { plain, compensated, in_double };

/// Every flavour adds up exactly in a double, so the reference has no error of its own.
std::vector<float> make_terms(Problem& problem, std::size_t threads) {
  const std::size_t n = problem.size.x;
  if (problem.size.flavour == kWhole) return problem.random.whole<float>(n, 1, 99);
  // Terms that are nearly equal are all rounded the same way, so their errors do not cancel.
  if (problem.size.flavour == kTenths) return problem.random.uniform(n, 0.0999999F, 0.1000001F);

  // Each thread starts between 1 and 2, and its other terms are under half the gap between floats
  // there. A plain float sum loses every one of them, whatever the seed.
  std::vector<float> terms = problem.random.uniform(n, 0x1p-25F, 0x1.Ep-25F);
  for (std::size_t i = 0; i < std::min(n, threads); ++i) {
    terms[i] = problem.random.between(1.0F, 1.9F);
  }
  return terms;
}

/// What each thread gets by starting at its own number and stepping by `stride`.
std::vector<double> subtotals_on_cpu(const std::vector<float>& terms, std::size_t threads,
                                     std::size_t stride) {
  std::vector<double> sums(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    for (std::size_t i = thread; i < terms.size(); i += stride) sums[thread] += terms[i];
  }
  return sums;
}

/// How far the sum of so many positive terms may stray, relative to its exact value.
double relative_bound(Method method, std::size_t terms) {
  const auto additions = static_cast<double>(terms);
  if (method == Method::plain) return rounding_bound<float>(additions, 1);
  if (method == Method::in_double) return rounding_bound<double>(additions, 1);
  // Kahan's sum is good to two roundings and a remainder that is far below one at this length.
  // Neumaier's variant is too. Four admit both, and 200 lost crumbs are six times as much.
  return rounding_bound<float>(4, 1);
}

/// For subtotals that are near enough for a plain float sum, but not for this method.
template <class T>
std::optional<std::string> too_rough(Method method, std::span<const T> got,
                                     const std::vector<double>& exact, double allowed) {
  const char* cure =
      method == Method::in_double
          ? "This is only as accurate as a float. The sum must be a double from start to finish: "
            "storing a float in a double cannot bring digits back."
          : "The compensation is not working. What one addition loses must go into the next term, "
            "with the right sign and the brackets kept. In GLSL, the variables must be `precise`.";
  for (std::size_t t = 0; t < exact.size(); ++t) {
    const double error = std::abs(got[t] - exact[t]);
    if (error <= allowed * exact[t]) continue;
    return fmt::format("subtotals[{}] is off by {:.2g}, where this method allows {:.2g}. {}", t,
                       error, allowed * exact[t], cure);
  }
  return std::nullopt;
}

std::string describe_total(double total, double exact) {
  if (total == exact) return fmt::format("{:.6f}, which is exact", total);
  return fmt::format("{:.6f}, off by {:.2g} (relative error {:.1e})", total,
                     std::abs(total - exact), std::abs(total - exact) / exact);
}

/// The problem: thread t adds x[t], x[t + threads] and so on into subtotals[t].
template <Method kMethod>
struct SumProblem {
  using Subtotal = std::conditional_t<kMethod == Method::in_double, double, float>;

  std::size_t n;
  std::size_t threads;
  Array<float> x;
  Array<Subtotal> subtotals;

  explicit SumProblem(Problem& problem) : n(problem.size.x), threads(threads_for(n)) {
    const std::vector<float> terms = make_terms(problem, threads);
    x = problem.input("x", terms);
    subtotals = problem.output<Subtotal>("subtotals", threads);

    // Every method must add the right terms. Whole numbers leave no room to lose one.
    const std::vector<double> exact = subtotals_on_cpu(terms, threads, threads);
    const std::size_t terms_each = ceil_div(n, threads);
    if (problem.size.flavour == kWhole) {
      problem.expect(subtotals, exact, {0.0})
          .suspect(subtotals_on_cpu(terms, threads, kGroupSize),
                   "The loop steps by the size of a group, so threads add the same terms. Step by "
                   "`threads`.");
    } else {
      std::vector<double> bounds = exact;
      for (double& bound : bounds) bound *= relative_bound(Method::plain, terms_each);
      problem.expect(subtotals, exact, bounds);
    }
    // The better methods must also come closer.
    if (kMethod != Method::plain) {
      const double allowed = relative_bound(kMethod, terms_each);
      problem.require([array = subtotals, exact, allowed](const Results& results) {
        return too_rough(kMethod, results[array], exact, allowed);
      });
    }

    // The host adds the subtotals in a double, so all the error shown is the kernel's.
    const double total = std::accumulate(exact.begin(), exact.end(), 0.0);
    if (kMethod == Method::plain) {
      const float serial = std::accumulate(terms.begin(), terms.end(), 0.0F);
      problem.remark([serial, total](const Results& /*results*/) {
        return "one float loop on the CPU: " + describe_total(serial, total);
      });
    }
    problem.remark([array = subtotals, total](const Results& results) {
      const std::span<const Subtotal> got = results[array];
      return "your total: " + describe_total(std::accumulate(got.begin(), got.end(), 0.0), total);
    });
    problem.bytes_moved = sizeof(float) * static_cast<double>(n);
    problem.flops = static_cast<double>(n);
  }
};

/// The three steps differ only in their kernel and in how close it must come.
template <Method kMethod>
void add_step(LessonBuilder& lesson, const std::string& title, const std::string& kernel) {
  constexpr bool kDoubles = kMethod == Method::in_double;
  // About 200 terms for each thread.
  const Case crumbs{.x = 25'609, .flavour = kCrumbs};
  const std::vector<Case> whole{{.x = 1031, .flavour = kWhole},
                                {.x = 1, .flavour = kWhole},
                                {.x = kLeastThreads + 1, .flavour = kWhole}};

  const Goal floats_only{
      .description = "to use floats only",
      .cure =
          "This kernel computes with doubles. Look for a `double`, or a constant without its `f`.",
      .measure = [](const Inspection& counts) {
        return Goal::Outcome{kDoubles || !counts.uses_doubles};
      }};

  lesson.step<SumProblem<kMethod>>(
      {.title = title,
       .cases = whole + std::vector{crumbs},
       .large = {{.x = 1'000'003, .flavour = kTenths}},
       .needs = {.doubles = kDoubles},
       .goal_case = whole.front(),
       .goals = {floats_only},
       .benchmark = Benchmark{.operation = kernel,
                              .type = kDoubles ? "f64" : "f32",
                              .size = {.x = 16'000'000, .flavour = kTenths}}},
      [kernel](Plan& plan, const SumProblem<kMethod>& p) { sum(plan, kernel, p.x, p.subtotals); });
}

void define(LessonBuilder& lesson) {
  add_step<Method::plain>(lesson, "float", "sum_float");
  add_step<Method::compensated>(lesson, "compensated float", "sum_compensated");
  add_step<Method::in_double>(lesson, "double", "sum_double");
}

const LessonRegistration kRegistration("06-float-vs-double", define);

}  // namespace lockstep::float_vs_double
