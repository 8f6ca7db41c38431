#include "exact.hpp"
#include "plan.hpp"
#include "replay.hpp"
#include "show.hpp"
#include "statistics.hpp"
#include "tuned_plans.hpp"

namespace lockstep::path_integral {

constexpr const char* kBrief = "a few sweeps";

/// One whole simulation on the device, from paths of zeros.
template <class Real>
struct Simulation {
  Schedule schedule;
  Ensemble<Real> ensemble;
  Tallies<Real> tallies;

  Simulation(Problem& problem, const Oscillator& system, Key key)
      : schedule(problem.size.flavour == kBrief ? Schedule{1, 2, 1} : kCheckedSchedule),
        ensemble(ensemble_at_rest<Real>(problem, system, key, problem.size.x)),
        tallies(empty_tallies<Real>(problem, problem.size.x)) {
    problem.require([*this](const Results& results) -> std::optional<std::string> {
      if (total(results[ensemble.accepted]) == 0) {
        return "No move was accepted. This step runs your `metropolis`: get step 2 right first.";
      }
      if (total(results[tallies.bins]) == 0) {
        return "Nothing was measured. This step runs your `measure`: get step 3 right first.";
      }
      return std::nullopt;
    });
  }

  void record(Plan& plan) const { sweep_and_measure(plan, schedule, ensemble, tallies); }

  [[nodiscard]] Estimate estimate(const Results& results) const {
    return estimate_from(results[tallies.sums], schedule.measurements);
  }

  /// It must agree with the CPU and with the exact value.
  void compare(Problem& problem, const Estimate& cpu, double exact) const {
    problem.require(
        [*this, cpu, exact](const Results& got) { return objection(estimate(got), cpu, exact); });
    problem.remark([*this, exact](const Results& got) {
      return fmt::format("{:>6}: <x^2> = {}, {:.1f} standard errors from the exact value",
                         kRealName<Real>, estimate(got).text(), estimate(got).errors_from(exact));
    });
  }
};

/// Steps 4, 6 and 7: the simulation must find <x^2>. The brief case is only for the inspector.
template <int kCoupling, bool kAlsoInDouble>
struct PhysicsProblem {
  static constexpr Oscillator kSystem{.coupling = kCoupling};

  Key key;
  Simulation<float> in_float;
  std::optional<Simulation<double>> in_double;

  explicit PhysicsProblem(Problem& problem)
      : key(any_key(problem.random)), in_float(problem, kSystem, key) {
    if (kAlsoInDouble) in_double.emplace(problem, kSystem, key);
    if (problem.size.flavour == kBrief) return;

    const double exact = exact_mean_square(kSystem);
    const Estimate cpu(simulate(kSystem, kCheckedSchedule, key, problem.size.x));
    in_float.compare(problem, cpu, exact);
    if (in_double) {
      in_double->compare(problem, cpu, exact);
      problem.require([single = in_float, wide = *in_double](const Results& got) {
        return disagreement(wide.estimate(got), single.estimate(got), "float");
      });
    }
    problem.remark([cpu](const Results& /*got*/) { return "   CPU: <x^2> = " + cpu.text(); });
    problem.remark(
        [exact](const Results& /*got*/) { return fmt::format(" exact: <x^2> = {:.5f}", exact); });
  }
};

template <int kCoupling, bool kAlsoInDouble>
void add_physics(LessonBuilder& lesson, const char* title) {
  using Posed = PhysicsProblem<kCoupling, kAlsoInDouble>;
  lesson.step<Posed>({.title = title,
                      .axes = {"chains"},
                      .cases = {{.x = 2, .flavour = kBrief}},
                      .large = {{kCheckedChains}},
                      .needs = {.doubles = kAlsoInDouble}},
                     [](Plan& plan, const Posed& p) {
                       p.in_float.record(plan);
                       if (p.in_double) p.in_double->record(plan);
                     });
}

Case sweeps_of(std::int64_t chains, std::int64_t sites, std::int64_t sweeps) {
  return {.x = narrow<std::size_t>(chains * sites * sweeps),
          .settings = {{"sites", sites}, {"sweeps", sweeps}}};
}

template <class Real>
void record_sweeps(Plan& plan, const SweepProblem<Real>& p) {
  metropolis(plan, p.ensemble, p.first_sweep, p.sweeps);
}

void define(LessonBuilder& lesson) {
  // Float and double are estimated at one size, so that a check shows what doubles cost.
  const Case compared = sweeps_of(768, 64, 16);
  lesson.step<ActionProblem>({.title = "the action",
                              .axes = {"paths", "sites"},
                              .cases = {{7, 22}, {1, 2}, {1, 64}, {11, 6}},
                              .large = {{1009, 100}},
                              .estimate_case = Case{4096, 64}},
                             [](Plan& plan, const ActionProblem& p) {
                               action(plan, p.system, p.paths, p.shifts, p.changes);
                             });
  lesson
      .step<SweepProblem<float>>(
          {.title = "Metropolis sweeps",
           .axes = {"updates"},
           .cases = {sweeps_of(3, 22, 6), sweeps_of(1, 2, 1), sweeps_of(2, kMaxSites, 2)},
           .large = {sweeps_of(251, 64, 8)},
           .tuned_cases = {sweeps_of(17, 6, 2)},
           .benchmark = Benchmark{.operation = "path-integral",
                                  .size = sweeps_of(3072, 64, 16),
                                  .most_elements = 1 << 26},
           .estimate_case = compared},
          record_sweeps<float>)
      .tuned({.name = "for a GPU", .target = Approach::Target::gpu},
             [](Plan& plan, const SweepProblem<float>& p) {
               sweep_on_gpu(plan, p.ensemble, p.first_sweep, p.sweeps);
             })
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             [](Plan& plan, const SweepProblem<float>& p) {
               sweep_on_cpu(plan, p.ensemble, p.first_sweep, p.sweeps);
             });
  lesson.step<MeasureProblem>(
      {.title = "measuring",
       .axes = {"chains", "sites"},
       .cases = {{5, 70}, {1, 2}, {3, kMeasureGroupSize}},
       .large = {{1009, 100}},
       .estimate_case = Case{4096, 64}},
      [](Plan& plan, const MeasureProblem& p) { measure(plan, p.paths, p.tallies); });
  add_physics<0, false>(lesson, "the harmonic oscillator");
  lesson.step<SweepProblem<double>>({.title = "sweeps in double",
                                     .axes = {"updates"},
                                     .cases = {sweeps_of(3, 22, 6)},
                                     .large = {sweeps_of(251, 64, 8)},
                                     .needs = {.doubles = true},
                                     .estimate_case = compared},
                                    record_sweeps<double>);
  add_physics<0, true>(lesson, "float against double");
  add_physics<1, false>(lesson, "the anharmonic oscillator");
}

const LessonRegistration kRegistration("20-path-integral", define);
const DemoRegistration kDemo("20-path-integral", demo_of<Show>);

}  // namespace lockstep::path_integral
