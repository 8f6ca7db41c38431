#pragma once

// `lockstep demo 21`: a long evolution, with plots.

#include "course/demo.hpp"
#include "setup.hpp"
#include "support/errors.hpp"

namespace lockstep::genetic {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : n_(set.whole("individuals", set.emulated() ? 2048 : 8192, 2, 1'000'000,
                     "the size of the population")),
        gene_count_(set.whole("genes", 32, 2, 1024, "genes in a chromosome")),
        generations_(set.whole("generations", 200, 1, 100'000, "generations to breed")) {
    const auto real = [&](const char* name, double usual, double most, const char* help) {
      return static_cast<float>(set.real(name, usual, 0, most, help));
    };
    recipe_ = {
        .ripple = real("ripple", 0, 1000, "the depth of the false valleys; 0 for the sphere"),
        .rivals = set.whole("rivals", 3, 1, 64, "individuals in a tournament"),
        .rate = real("rate", 0.05, 1, "the chance that a gene mutates"),
        .reach = real("reach", 2, 10, "the furthest that a gene moves at first"),
        .cooling = real("cooling", 0.95, 1, "what is left of the reach after a generation")};
    if (n_ * gene_count_ > kMostGenes) {
      throw InputError(fmt::format(
          "individuals times genes must be at most {}, to fit in 128 MiB. Lower one of them.",
          with_commas(kMostGenes)));
    }
  }

  void run(Demo& demo) const {
    Problem problem({}, demo.seed());
    const Evolution evolution =
        evolution_from(problem, Population(problem.random, n_, gene_count_), recipe_, generations_);
    Plan start = demo.plan(problem);
    judge_founders(start, evolution);
    start.reset();
    double seconds = start.run().wall_seconds;

    std::vector<Series> snapshots{snapshot(0, start.download()[evolution.genes])};
    const std::size_t most = std::min<std::size_t>(ceil_div(kBatchGenes, n_ * gene_count_), 50);
    std::size_t done = 0;
    for (const std::size_t stop : {std::min<std::size_t>(20, generations_ / 2), generations_}) {
      if (stop == 0) continue;
      while (done < stop) {
        const std::size_t next = std::min(stop, done + most);
        Plan batch = demo.sibling(start);
        breed(batch, evolution, done, next);
        seconds += batch.run().wall_seconds;
        done = next;
        demo.progress("breeding", done, generations_);
      }
      snapshots.push_back(snapshot(stop, start.download()[evolution.genes]));
    }

    const Results results = start.download();
    report(demo, evolution, results, seconds);
    const std::vector<double> best = as_doubles(results[evolution.best]);
    const std::vector<double> mean = as_doubles(results[evolution.mean]);
    std::vector<double> numbers(best.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    demo.write_svg("fitness", {.title = "Cost by generation",
                               .x = {"generation"},
                               .y = {.label = "cost (lower is fitter)", .logarithmic = true},
                               .series = {{"mean", numbers, mean}, {"best", numbers, best}}});
    demo.write_csv("fitness", {{"generation", numbers}, {"best", best}, {"mean", mean}});
    demo.write_svg("population", {.title = "The first two genes of some individuals",
                                  .x = {"gene 0", false, -kEdge, kEdge},
                                  .y = {"gene 1", false, -kEdge, kEdge},
                                  .series = snapshots,
                                  .backdrop = landscape(),
                                  .backdrop_label = "cost of these two genes"});
  }

 private:
  static constexpr std::size_t kMostGenes = std::size_t{1} << 25U;
  /// Genes bred in one batch: a fraction of a second on any device.
  static constexpr std::size_t kBatchGenes = std::size_t{1} << 22U;
  static constexpr double kEdge = Population::kFoundersReach;

  [[nodiscard]] Series snapshot(std::size_t generation, std::span<const float> genes) const {
    const std::size_t shown = std::min<std::size_t>(n_, 300);
    return {fmt::format("generation {}", generation), as_doubles(genes.first(shown)),
            as_doubles(genes.subspan(n_, shown)), Series::Mark::points};
  }

  [[nodiscard]] Field landscape() const {
    constexpr std::size_t kSide = 200;
    const auto cost_at = [&](std::size_t pixel) {
      return gene_cost(kEdge * ((2 * (static_cast<double>(pixel) + 0.5) / kSide) - 1),
                       recipe_.ripple);
    };
    Field field{.width = kSide, .height = kSide, .palette = Palette::diverging};
    for (std::size_t i = 0; i < kSide * kSide; ++i) {
      field.values.push_back(static_cast<float>(cost_at(i % kSide) + cost_at(i / kSide)));
    }
    field.high = *std::max_element(field.values.begin(), field.values.end());
    return field;
  }

  void report(Demo& demo, const Evolution& evolution, const Results& results,
              double seconds) const {
    const std::span<const float> costs = results[evolution.costs];
    const auto fittest =
        static_cast<std::size_t>(std::min_element(costs.begin(), costs.end()) - costs.begin());
    std::vector<double> champion(gene_count_);
    for (std::size_t g = 0; g < gene_count_; ++g) {
      champion[g] = results[evolution.genes][(g * n_) + fittest];
    }
    const auto astray = std::ranges::count_if(champion, [](double x) { return std::abs(x) > 0.5; });

    const std::span<const float> best = results[evolution.best];
    demo.say(fmt::format(
        "The best cost went from {:.3g} to {:.3g} in {}{}.", best.front(), best.back(),
        counted(generations_, "generation"),
        demo.outcome().emulated ? "" : ", and the kernels took " + in_seconds(seconds)));
    demo.say(
        fmt::format("The true minimum is 0, with every gene 0. The fittest has {} of its {} genes "
                    "within 0.5 of "
                    "that.",
                    gene_count_ - static_cast<std::size_t>(astray), gene_count_));
    demo.figure("best", best.back());
    demo.figure("mean", results[evolution.mean].back());
    demo.figure("genes_astray", static_cast<double>(astray));
    demo.write_csv("fittest", {{"gene", champion}});
  }

  std::size_t n_;
  std::size_t gene_count_;
  std::size_t generations_;
  Recipe recipe_;
};

}  // namespace lockstep::genetic
