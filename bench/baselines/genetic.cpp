// Lesson 21's evolution, with the same random numbers.

#include <array>
#include <bit>
#include <cmath>

#include "baselines/baseline.hpp"
#include "compute/shape.hpp"

namespace lockstep::bench::genetic {

/// One generation's work.
struct Brood {
  const float* genes;
  const float* costs;
  float* children;
  float* child_costs;
  std::uint32_t* states;
  std::size_t n, gene_count;
  std::uint32_t rivals;
  float rate, reach, ripple;
};

[[gnu::always_inline]] inline std::uint32_t draw(std::uint32_t& x, std::uint32_t& y,
                                                 std::uint32_t& z, std::uint32_t& w) {
  x = ((x & 0xFFFFFFFEU) << 12U) ^ (((x << 13U) ^ x) >> 19U);
  y = ((y & 0xFFFFFFF8U) << 4U) ^ (((y << 2U) ^ y) >> 25U);
  z = ((z & 0xFFFFFFF0U) << 17U) ^ (((z << 3U) ^ z) >> 11U);
  w = (1664525 * w) + 1013904223;
  return x ^ y ^ z ^ w;
}

[[gnu::always_inline]] inline std::int32_t pick(std::uint32_t word, std::size_t n) {
  return static_cast<std::int32_t>((std::uint64_t{word} * static_cast<std::uint32_t>(n)) >> 32U);
}

[[gnu::always_inline]] inline float fraction(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word >> 8U)) * 0x1p-24F;
}

[[gnu::always_inline]] inline float gene_cost(float x, float ripple) {
  // Adding and removing this rounds to a whole number, on any processor's vector unit.
  constexpr float kRounder = 0x1.8p23F;
  const float off = x - ((x + kRounder) - kRounder);
  return (x * x) + (ripple * off * off);
}

/// The lesson's C loop, one child at a time.
void breed_serially(const Brood& brood) {
  const std::size_t n = brood.n;
  for (std::size_t i = 0; i < n; ++i) {
    std::uint32_t* stored = brood.states + (4 * i);
    std::array state{stored[0], stored[1], stored[2], stored[3]};
    const auto next = [&] { return draw(state[0], state[1], state[2], state[3]); };
    std::array<std::int32_t, 2> parents{};
    for (std::int32_t& winner : parents) {
      winner = pick(next(), n);
      for (std::uint32_t k = 1; k < brood.rivals; ++k) {
        const std::int32_t rival = pick(next(), n);
        if (brood.costs[rival] < brood.costs[winner]) winner = rival;
      }
    }
    for (std::size_t g = 0; g < brood.gene_count; ++g) {
      brood.children[(g * n) + i] = (brood.genes + (g * n))[parents[next() >> 31U]];
    }
    float cost = 0;
    for (std::size_t g = 0; g < brood.gene_count; ++g) {
      const float chance = fraction(next());
      const float u = fraction(next());
      if (chance < brood.rate) brood.children[(g * n) + i] += brood.reach * ((2 * u) - 1);
      cost += gene_cost(brood.children[(g * n) + i], brood.ripple);
    }
    brood.child_costs[i] = cost;
    std::copy(state.begin(), state.end(), stored);
  }
}

constexpr std::size_t kMostEach = 4096;

/// Gives each child a lane of a vector, and goes row by row so that the row stays in the cache.
LOCKSTEP_NATIVE_VECTORS void breed_lanes(const Brood brood, std::size_t first, std::size_t count) {
  // The padding keeps the arrays from competing for the same places in the cache.
  alignas(64) std::array<std::array<std::uint32_t, kMostEach + 16>, 4> state;
  alignas(64) std::array<std::array<std::int32_t, kMostEach + 16>, 2> parents;
  alignas(64) std::array<std::int32_t, kMostEach + 16> givers;
  const auto next = [&](std::size_t k) __attribute__((always_inline)) {
    return draw(state[0][k], state[1][k], state[2][k], state[3][k]);
  };
  std::uint32_t* stored = brood.states + (4 * first);
#pragma omp simd
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t word = 0; word < 4; ++word) state[word][k] = stored[(4 * k) + word];
  }

  for (auto& winners : parents) {
#pragma omp simd
    for (std::size_t k = 0; k < count; ++k) winners[k] = pick(next(k), brood.n);
    for (std::uint32_t round = 1; round < brood.rivals; ++round) {
#pragma omp simd
      for (std::size_t k = 0; k < count; ++k) {
        const std::int32_t winner = winners[k];
        const std::int32_t rival = pick(next(k), brood.n);
        winners[k] = brood.costs[rival] < brood.costs[winner] ? rival : winner;
      }
    }
  }

  for (std::size_t g = 0; g < brood.gene_count; ++g) {
    const float* row = brood.genes + (g * brood.n);
    float* child_row = brood.children + (g * brood.n) + first;
#pragma omp simd
    for (std::size_t k = 0; k < count; ++k) {
      const std::int32_t mother = parents[0][k];
      const std::int32_t father = parents[1][k];
      givers[k] = next(k) < 0x80000000U ? mother : father;
    }
    for (std::size_t k = 0; k < count; ++k) {
      child_row[k] = row[givers[k]];
    }
  }

  const auto threshold = static_cast<std::int32_t>(std::ceil(brood.rate * 0x1p24F));
  float* costs = brood.child_costs + first;
  std::fill_n(costs, count, 0.0F);
  for (std::size_t g = 0; g < brood.gene_count; ++g) {
    float* child_row = brood.children + (g * brood.n) + first;
#pragma omp simd
    for (std::size_t k = 0; k < count; ++k) {
      // In integers, since GCC will not vectorise a choice that guards float arithmetic.
      const auto chance = static_cast<std::int32_t>(next(k) >> 8U);
      const float shift = brood.reach * ((2 * fraction(next(k))) - 1);
      const std::int32_t moves = (chance - threshold) >> 31;
      child_row[k] += std::bit_cast<float>(moves & std::bit_cast<std::int32_t>(shift));
      costs[k] += gene_cost(child_row[k], brood.ripple);
    }
  }

#pragma omp simd
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t word = 0; word < 4; ++word) stored[(4 * k) + word] = state[word][k];
  }
}

void breed_in_parallel(const Brood& brood) {
  const std::size_t shares = round_up(ceil_div(brood.n, kMostEach), openmp_threads());
  const std::size_t each = round_up(ceil_div(brood.n, shares), 16);
#pragma omp parallel for schedule(static)
  for (std::size_t first = 0; first < brood.n; first += each) {
    breed_lanes(brood, first, std::min(each, brood.n - first));
  }
}

LOCKSTEP_NATIVE_VECTORS void evaluate(const Brood brood, std::size_t first, std::size_t count) {
  std::fill_n(brood.child_costs + first, count, 0.0F);
  for (std::size_t g = 0; g < brood.gene_count; ++g) {
#pragma omp simd
    for (std::size_t i = first; i < first + count; ++i) {
      brood.child_costs[i] += gene_cost(brood.children[(g * brood.n) + i], brood.ripple);
    }
  }
}

LOCKSTEP_NATIVE_VECTORS void census(const float* costs, std::size_t n, float& best, float& mean) {
  float low = costs[0];
  float sum = 0;
#pragma omp simd reduction(min : low) reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) {
    low = costs[i] < low ? costs[i] : low;
    sum += costs[i];
  }
  best = low;
  mean = sum / static_cast<float>(n);
}

template <bool kParallel>
void evolve(const HostData& data) {
  const std::map<std::string, double>& numbers = data.problem().numbers;
  const std::span<float> best = data.array<float>("best");
  const std::span<float> mean = data.array<float>("mean");
  const std::span<float> final_genes = data.array<float>("genes");
  const std::span<float> final_costs = data.array<float>("costs");
  // Kept between runs, as a device's scratch buffers are.
  static std::optional<Mapping> spare;
  const std::size_t spare_bytes = final_genes.size_bytes() + final_costs.size_bytes();
  if (!spare || spare->size() != spare_bytes) spare.emplace(spare_bytes);
  std::array genes{final_genes.data(), spare->as<float>()};
  std::array costs{final_costs.data(), genes[1] + final_genes.size()};

  Brood brood{.children = genes[0],
              .child_costs = costs[0],
              .states = data.array<std::uint32_t>("states").data(),
              .n = final_costs.size(),
              .gene_count = final_genes.size() / final_costs.size(),
              .rivals = static_cast<std::uint32_t>(numbers.at("rivals")),
              .rate = static_cast<float>(numbers.at("rate")),
              .ripple = static_cast<float>(numbers.at("ripple"))};
  if (kParallel) {
    in_parallel(brood.n, [&](std::size_t first, std::size_t count) {
      evaluate(brood, first, count);
      return 0.0F;
    });
  } else {
    evaluate(brood, 0, brood.n);
  }
  census(costs[0], brood.n, best[0], mean[0]);

  for (std::size_t generation = 1; generation < best.size(); ++generation) {
    brood.genes = genes[0];
    brood.costs = costs[0];
    brood.children = genes[1];
    brood.child_costs = costs[1];
    brood.reach = static_cast<float>(
        numbers.at("reach") * std::pow(numbers.at("cooling"), static_cast<double>(generation - 1)));
    (kParallel ? breed_in_parallel : breed_serially)(brood);
    std::swap(genes[0], genes[1]);
    std::swap(costs[0], costs[1]);
    census(costs[0], brood.n, best[generation], mean[generation]);
  }
  if (genes[0] == final_genes.data()) return;
  std::copy_n(genes[0], final_genes.size(), final_genes.data());
  std::copy_n(costs[0], final_costs.size(), final_costs.data());
}

const BaselineRegistration kRegistration{{"genetic", "serial", evolve<false>},
                                         {"genetic", "OpenMP", evolve<true>}};

}  // namespace lockstep::bench::genetic
