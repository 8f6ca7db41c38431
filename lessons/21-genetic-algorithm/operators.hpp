#pragma once

// Steps 1 to 5: each kernel alone, against the CPU on the same random streams.

#include "course/demo.hpp"
#include "plan.hpp"
#include "population.hpp"

namespace lockstep::genetic {

/// How far a float sum of `gene_count` terms, of a few roundings each, may be from `cost`.
inline double cost_bound(double cost, std::size_t gene_count) {
  return rounding_bound<float>(static_cast<double>(gene_count) + 5, cost);
}

/// The generators must have been advanced as the CPU's were, and stored.
inline Expectation& expect_states(Problem& problem, WordArray states, const Population& before,
                                  const Population& after) {
  Expectation& wanted = problem.expect(states, after.states).in_rows_of(4);
  if (!problem.is_small()) return wanted;
  return wanted.suspect(as_doubles(before.states),
                        "The generators are as they were, so the next kernel would draw the same "
                        "numbers again. Store each state back in states[i].");
}

struct EvaluateProblem {
  static constexpr float kRipple = 10;
  Floats genes;
  Floats costs;

  explicit EvaluateProblem(Problem& problem) {
    const Population population(problem.random, problem.size.x, problem.size.y);
    genes = problem.input("genes", population.genes);
    costs = problem.output<float>("costs", population.n);

    const std::vector<double> right = population.evaluate(kRipple);
    std::vector<double> bounds = right;
    for (double& bound : bounds) bound = cost_bound(bound, population.gene_count);
    Expectation& wanted = problem.expect(costs, right, bounds);
    if (!problem.is_small()) return;

    Population by_individual = population;
    std::vector<double> floored(population.n);
    for (std::size_t i = 0; i < population.n; ++i) {
      for (std::size_t g = 0; g < population.gene_count; ++g) {
        by_individual.genes[(g * population.n) + i] =
            population.genes[(i * population.gene_count) + g];
        const double x = population.genes[(g * population.n) + i];
        floored[i] += (x * x) + (kRipple * std::pow(x - std::floor(x), 2));
      }
    }
    wanted.suspect(population.evaluate(0), "This is the sphere alone. Add ripple * off * off.")
        .suspect(by_individual.evaluate(kRipple),
                 "These costs are of other individuals' genes. The population is a struct of "
                 "arrays: gene g of individual i is genes[g * n + i].")
        .suspect(floored, "`off` is measured from the whole number below x. Use the nearest one.");
  }
};

struct TournamentProblem {
  std::uint32_t rivals;
  Floats costs;
  WordArray states;
  WordArray parents;

  explicit TournamentProblem(Problem& problem) : rivals(u32(problem.size.y)) {
    const Population before(problem.random, problem.size.x, 1);
    // Few different costs, so that ties happen.
    const std::vector<float> given = problem.random.whole<float>(before.n, 1, 20);
    costs = problem.input("costs", given);
    states = problem.accumulator("states", before.states);
    parents = problem.output<std::uint32_t>("parents", 2 * before.n);

    Population after = before;
    const Words right = after.tournament(as_doubles(given), rivals);
    Expectation& wanted = problem.expect(parents, right);
    expect_states(problem, states, before, after);
    if (!problem.is_small()) return;

    const auto chosen = [&](std::uint32_t picks, Fault fault) {
      return as_doubles(Population(before).tournament(as_doubles(given), picks, fault));
    };
    std::vector<double> one_parent = as_doubles(right);
    std::copy_n(right.data(), before.n, one_parent.data() + before.n);
    wanted
        .suspect(chosen(rivals, Fault::last_wins),
                 "Only ties are decided differently. Of equals the first picked wins, so compare "
                 "with <, not <=.")
        .suspect(chosen(rivals, Fault::highest_wins),
                 "The worst rival wins, so the population would get worse. A low cost is good.")
        .suspect(chosen(rivals, Fault::first_always_wins),
                 "The first pick always wins, so there is no selection. Keep the rival whose cost "
                 "is lowest.")
        .suspect(chosen(rivals + 1, Fault::none),
                 "Each tournament has one pick too many. The first pick is one of the `rivals`.")
        .suspect(one_parent,
                 "The father is always the mother. He needs a tournament of his own, which carries "
                 "on drawing from the same state.");
  }
};

struct CrossoverProblem {
  Floats genes;
  WordArray parents;
  WordArray states;
  Floats children;

  explicit CrossoverProblem(Problem& problem) {
    const Population before(problem.random, problem.size.x, problem.size.y);
    const Words chosen = problem.random.uniform(2 * before.n, 0U, u32(before.n - 1));
    genes = problem.input("genes", before.genes);
    parents = problem.input("parents", chosen);
    states = problem.accumulator("states", before.states);
    children = problem.output<float>("children", before.genes.size());

    const auto bred = [&](Fault fault) {
      Population population = before;
      population.crossover(chosen, fault);
      return population;
    };
    const Population after = bred(Fault::none);
    Expectation& wanted = problem.expect(children, after.genes).in_rows_of(before.n);
    expect_states(problem, states, before, after);
    if (!problem.is_small()) return;
    wanted
        .suspect(as_doubles(bred(Fault::parents_swapped).genes),
                 "These children are as good as any, but not the CPU's. A word below 0x80000000u "
                 "means the mother.")
        .suspect(as_doubles(bred(Fault::one_coin).genes),
                 "Each child is a copy of one parent, so good genes would never meet. Draw again "
                 "for every gene.")
        .suspect(
            as_doubles(before.genes),
            "Child i is a copy of individual i. Read each gene from the mother or the father.");
  }
};

struct MutateProblem {
  static constexpr float kRate = 0.3F;
  static constexpr float kReach = 0.7F;
  Floats genes;
  WordArray states;

  explicit MutateProblem(Problem& problem) {
    const Population before(problem.random, problem.size.x, problem.size.y);
    genes = problem.accumulator("genes", before.genes);
    states = problem.accumulator("states", before.states);

    const auto mutated = [&](Fault fault) {
      Population population = before;
      population.mutate(kRate, kReach, fault);
      return population;
    };
    const Population after = mutated(Fault::none);
    // A fraction is exact in a float, so every device agrees on which genes move.
    Expectation& wanted =
        problem.expect(genes, as_doubles(after.genes), {rounding_bound<float>(3, 6)})
            .in_rows_of(before.n);
    expect_states(problem, states, before, after);
    if (!problem.is_small()) return;

    const auto suspect = [&](Fault fault, const char* explanation) {
      wanted.suspect(as_doubles(mutated(fault).genes), explanation);
    };
    suspect(Fault::one_way, "Genes only ever grow. Move them by reach * (2 * u - 1).");
    suspect(Fault::rate_reversed, "The wrong genes move. One should if chance < rate.");
    suspect(Fault::replaces, "A mutation replaces the gene. It should be added to it.");
    suspect(Fault::draws_only_if_needed,
            "`u` is drawn only for genes that move. That is sound, but it is not the CPU's stream: "
            "draw both numbers for every gene.");
    suspect(Fault::one_draw,
            "One number decides both whether a gene moves and how far. It is below `rate` whenever "
            "the gene moves, so every move is downwards. Draw two.");
  }
};

struct CensusProblem {
  static constexpr std::size_t kGeneration = 2;
  Floats costs;
  Floats best;
  Floats mean;

  explicit CensusProblem(Problem& problem) {
    // Whole numbers add exactly, so one that is lost shows. At odd sizes the lowest is the last.
    std::vector<float> given = problem.random.whole<float>(problem.size.x, 10, 99);
    const bool at_end = problem.size.x % 2 == 1;
    (at_end ? given.back() : given[given.size() / 3]) = problem.random.whole<float>(1, 1, 9)[0];
    const std::vector<float> earlier = problem.random.uniform<float>(kGeneration + 2, 100, 200);
    costs = problem.input("costs", given);
    best = problem.accumulator("best", earlier);
    mean = problem.accumulator("mean", earlier);

    const auto with = [&](double value) {
      std::vector<double> record = as_doubles(earlier);
      record[kGeneration] = value;
      return record;
    };
    const double sum = std::accumulate(given.begin(), given.end(), 0.0);
    const auto [low, high] = std::minmax_element(given.begin(), given.end());
    problem.expect(best, with(*low), {0.0})
        .suspect(with(0),
                 "A search for the lowest cannot start from 0, which beats every cost. Start from "
                 "one of the costs.")
        .suspect(with(*high), "This is the highest cost. The best is the lowest.");
    // A division may be out by 2.5 ulp.
    problem.expect(mean, with(sum / static_cast<double>(given.size())), {3 * ulp<float>(99)})
        .suspect(with(sum), "This is the sum of the costs. Divide it by n.")
        .suspect(with(sum / kGroupSize), "The sum is divided by GROUP_SIZE, not by n.");
  }
};

}  // namespace lockstep::genetic
