#pragma once

// The algorithm on the CPU: the reference, and the usual ways to get it wrong.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "course/random.hpp"
#include "parameters.hpp"

namespace lockstep::genetic {

using Words = std::vector<std::uint32_t>;

inline double gene_cost(double x, double ripple) {
  const double off = x - std::rint(x);
  return (x * x) + (ripple * off * off);
}

enum class Fault : std::uint8_t {
  none,
  // In the tournament.
  highest_wins,
  last_wins,
  first_always_wins,
  // In the crossover.
  parents_swapped,
  one_coin,
  // In the mutation.
  one_way,
  rate_reversed,
  replaces,
  draws_only_if_needed,
  one_draw,
};

/// Individuals, each with lesson 15's generator. Gene g of individual i is genes[g * n + i].
struct Population {
  static constexpr float kFoundersReach = 5;

  std::size_t n;
  std::size_t gene_count;
  std::vector<float> genes;
  /// Four for each individual.
  Words states;
  /// The least by which two rivals' costs have differed, relative to them, unless they were equal.
  double closest_call = 1;

  Population(Random& random, std::size_t individuals, std::size_t genes_each)
      : n(individuals),
        gene_count(genes_each),
        genes(random.uniform(n * gene_count, -kFoundersReach, kFoundersReach)),
        // A Tausworthe word with nothing under its mask would become zero and stay there.
        states(random.uniform(4 * n, 16U, 0xFFFFFFFFU)) {}

  std::uint32_t draw(std::size_t i) {
    std::uint32_t* state = &states[4 * i];
    state[0] = tausworthe(state[0], 13, 19, 12, 0xFFFFFFFE);
    state[1] = tausworthe(state[1], 2, 25, 4, 0xFFFFFFF8);
    state[2] = tausworthe(state[2], 3, 11, 17, 0xFFFFFFF0);
    state[3] = (1664525 * state[3]) + 1013904223;
    return state[0] ^ state[1] ^ state[2] ^ state[3];
  }

  [[nodiscard]] std::vector<double> evaluate(double ripple) const {
    std::vector<double> costs(n);
    for (std::size_t g = 0; g < gene_count; ++g) {
      for (std::size_t i = 0; i < n; ++i) costs[i] += gene_cost(genes[(g * n) + i], ripple);
    }
    return costs;
  }

  /// All the mothers, then all the fathers.
  Words tournament(const std::vector<double>& costs, std::uint32_t rivals,
                   Fault fault = Fault::none) {
    Words parents(2 * n);
    for (std::size_t slot = 0; slot < 2 * n; ++slot) {
      const std::size_t i = slot < n ? slot : slot - n;
      std::uint32_t winner = pick(i);
      for (std::uint32_t k = 1; k < rivals; ++k) {
        const std::uint32_t rival = pick(i);
        const double lead = costs[winner] - costs[rival];
        if (lead != 0) closest_call = std::min(closest_call, std::abs(lead) / costs[winner]);
        bool wins = fault == Fault::highest_wins ? lead < 0 : lead > 0;
        if (fault == Fault::last_wins) wins = lead >= 0;
        if (wins && fault != Fault::first_always_wins) winner = rival;
      }
      parents[slot] = winner;
    }
    return parents;
  }

  void crossover(const Words& parents, Fault fault = Fault::none) {
    std::vector<float> children(genes.size());
    Words coins(n);
    for (std::size_t g = 0; g < gene_count; ++g) {
      for (std::size_t i = 0; i < n; ++i) {
        if (g == 0 || fault != Fault::one_coin) coins[i] = draw(i) >> 31U;
        const std::size_t side = fault == Fault::parents_swapped ? 1 - coins[i] : coins[i];
        children[(g * n) + i] = genes[(g * n) + parents[(side * n) + i]];
      }
    }
    genes = std::move(children);
  }

  void mutate(float rate, double reach, Fault fault = Fault::none) {
    for (std::size_t g = 0; g < gene_count; ++g) {
      for (std::size_t i = 0; i < n; ++i) {
        const double chance = fraction(i);
        const bool moves = fault == Fault::rate_reversed ? chance > rate : chance < rate;
        if (!moves && fault == Fault::draws_only_if_needed) continue;
        const double u = fault == Fault::one_draw ? chance : fraction(i);
        if (!moves) continue;
        float& gene = genes[(g * n) + i];
        const double shift = reach * (fault == Fault::one_way ? u : (2 * u) - 1);
        gene = static_cast<float>(fault == Fault::replaces ? shift : gene + shift);
      }
    }
  }

 private:
  static std::uint32_t tausworthe(std::uint32_t z, int s1, int s2, int s3, std::uint32_t mask) {
    return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
  }
  std::uint32_t pick(std::size_t i) {
    return static_cast<std::uint32_t>((std::uint64_t{draw(i)} * n) >> 32U);
  }
  double fraction(std::size_t i) { return (draw(i) >> 8U) * 0x1p-24; }
};

/// The lowest and the mean cost of each generation, from the founders on.
struct History {
  std::vector<double> best;
  std::vector<double> mean;
};

inline History evolve(Population& population, const Recipe& recipe, std::size_t generations,
                      Fault fault = Fault::none) {
  History history;
  for (std::size_t generation = 0;; ++generation) {
    const std::vector<double> costs = population.evaluate(recipe.ripple);
    history.best.push_back(*std::min_element(costs.begin(), costs.end()));
    history.mean.push_back(std::accumulate(costs.begin(), costs.end(), 0.0) /
                           static_cast<double>(costs.size()));
    if (generation == generations) return history;
    population.crossover(population.tournament(costs, recipe.rivals, fault), fault);
    population.mutate(recipe.rate, recipe.reach_in(generation), fault);
  }
}

}  // namespace lockstep::genetic
