#include "convergence.hpp"
#include "operators.hpp"
#include "plan.hpp"
#include "setup.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::genetic {

constexpr const char* kReplayed = "gene for gene";
/// Nearly enough threads to fill an RTX 3060, so that an estimate is not just the launch's cost.
constexpr std::size_t kEstimatedIndividuals = 32'768;

/// Step 6: all five kernels, for many generations.
struct EvolveProblem {
  /// Three generations of rounding move a cost by less than a third of this, relative to it.
  static constexpr double kCloseCall = 1e-4;

  Evolution run;

  explicit EvolveProblem(Problem& problem) : run(pose(problem)) {
    const Recipe& recipe = run.recipe;
    problem.numbers = {{"ripple", recipe.ripple},
                       {"rivals", recipe.rivals},
                       {"rate", recipe.rate},
                       {"reach", recipe.reach},
                       {"cooling", recipe.cooling}};
    // Each generation reads the genes once and writes them once.
    problem.bytes_moved =
        2.0 * sizeof(float) * static_cast<double>(run.genes.size * run.generations);
  }

 private:
  static Evolution pose(Problem& problem) {
    const bool replayed = problem.size.flavour == kReplayed;
    const auto generations = narrow<std::size_t>(problem.size.settings.at("generations"));
    const Recipe recipe{.ripple = replayed ? 2.0F : 0.0F};
    for (;;) {
      const Population founders(problem.random, problem.size.x, problem.size.y);
      Population last = founders;
      const History history = evolve(last, recipe, generations);
      // One tournament decided the other way would change all that follows. Other founders avoid
      // it.
      if (replayed && last.closest_call < kCloseCall) continue;

      const Evolution posed = evolution_from(problem, founders, recipe, generations);
      expect_like(problem, posed, last, history, replayed);
      return posed;
    }
  }

  static void expect_like(Problem& problem, const Evolution& run, const Population& last,
                          const History& history, bool replayed) {
    if (replayed) {
      const auto near = [](std::vector<double> values) {
        for (double& value : values) value *= kCloseCall;
        return values;
      };
      problem
          .expect(run.genes, as_doubles(last.genes),
                  {rounding_bound<float>(3.0 * static_cast<double>(run.generations), 11)})
          .in_rows_of(last.n);
      problem.expect(run.best, history.best, near(history.best));
      problem.expect(run.mean, history.mean, near(history.mean));
    }
    // How many numbers are drawn does not depend on the costs, so this is exact in any case.
    problem.expect(run.states, last.states).in_rows_of(4);
    problem.require([run, mean = history.mean](const Results& got) {
      return stray(as_doubles(got[run.mean]), mean, run.costs.size);
    });
    problem.require([run, last](const Results& got) { return misreport(run, last, got); });
    problem.remark([run, history](const Results& got) {
      return fmt::format(
          "the best cost fell from {:.3g} to {:.2g} in {} generations, and the mean to {:.2g} "
          "(the CPU's: {:.2g}; runs scatter by {:.0f}%)",
          got[run.best].front(), got[run.best].back(), run.generations, got[run.mean].back(),
          history.mean.back(), 100 * kScatter);
    });
  }

  /// The costs and the record must be those of the genes that came back.
  static std::optional<std::string> misreport(const Evolution& run, Population population,
                                              const Results& got) {
    population.genes.assign(got[run.genes].begin(), got[run.genes].end());
    const std::vector<double> costs = population.evaluate(run.recipe.ripple);
    const std::span<const float> reported = got[run.costs];
    for (std::size_t i = 0; i < costs.size(); ++i) {
      if (std::abs(reported[i] - costs[i]) <= cost_bound(costs[i], population.gene_count)) continue;
      return fmt::format("costs[{}] is {}, but that individual's genes cost {:.7g}.", i,
                         reported[i], costs[i]);
    }
    const float lowest = *std::min_element(reported.begin(), reported.end());
    if (got[run.best].back() == lowest) return std::nullopt;
    return fmt::format("The last entry of `best` is {}, but the lowest cost is {}.",
                       got[run.best].back(), lowest);
  }
};

void evolve_on_device(Plan& plan, const EvolveProblem& p) {
  judge_founders(plan, p.run);
  breed(plan, p.run, 0, p.run.generations);
}

Case evolution_of(std::size_t individuals, std::size_t genes, std::size_t generations,
                  const char* flavour) {
  return {individuals, genes, 1, flavour, {{"generations", narrow<std::int64_t>(generations)}}};
}

void define(LessonBuilder& lesson) {
  const auto alone = [](const char* title, const char* second_axis = "genes",
                        std::size_t usual = kCheckedGenes) {
    return Step{.title = title,
                .axes = {"individuals", second_axis},
                .cases = {{131, 3}, {1, 1}, {63, 2}, {64, 1}, {65, 37}},
                .large = {{10'007, 12}},
                .estimate_case = Case{kEstimatedIndividuals, usual}};
  };
  lesson.step<EvaluateProblem>(alone("evaluation"), [](Plan& plan, const EvaluateProblem& p) {
    evaluate(plan, p.genes, p.costs, EvaluateProblem::kRipple);
  });
  lesson.step<TournamentProblem>(alone("selection", "rivals", Recipe().rivals),
                                 [](Plan& plan, const TournamentProblem& p) {
                                   tournament(plan, p.costs, p.states, p.parents, p.rivals);
                                 });
  lesson.step<CrossoverProblem>(alone("crossover"), [](Plan& plan, const CrossoverProblem& p) {
    crossover(plan, p.genes, p.parents, p.states, p.children);
  });
  lesson.step<MutateProblem>(alone("mutation"), [](Plan& plan, const MutateProblem& p) {
    mutate(plan, p.genes, p.states, MutateProblem::kRate, MutateProblem::kReach);
  });
  lesson.step<CensusProblem>({.title = "the census",
                              .cases = awkward_sizes(kGroupSize),
                              .large = {{10'007}},
                              .estimate_case = Case{kEstimatedIndividuals}},
                             [](Plan& plan, const CensusProblem& p) {
                               census(plan, p.costs, p.best, p.mean, CensusProblem::kGeneration);
                             });
  lesson
      .step<EvolveProblem>(
          {.title = "evolution",
           .axes = {"individuals", "genes"},
           .cases = {evolution_of(67, 5, 3, kReplayed)},
           .large = {evolution_of(kCheckedIndividuals, kCheckedGenes, kCheckedGenerations,
                                  "the sphere")},
           .tuned_cases = {evolution_of(19, 37, 2, kReplayed), evolution_of(2051, 1, 0, kReplayed)},
           .benchmark = Benchmark{.operation = "genetic",
                                  .size = evolution_of(16'000, 32, 10, "the sphere"),
                                  .most_elements = 1 << 23}},
          evolve_on_device)
      .tuned({.name = "for a GPU", .target = Approach::Target::gpu},
             [](Plan& plan, const EvolveProblem& p) { evolve_on_gpu(plan, p.run); })
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             [](Plan& plan, const EvolveProblem& p) { evolve_on_cpu(plan, p.run); });
}

const LessonRegistration kRegistration("21-genetic-algorithm", define);
const DemoRegistration kDemo("21-genetic-algorithm", demo_of<Show>);

}  // namespace lockstep::genetic
