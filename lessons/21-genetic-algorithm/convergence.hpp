#pragma once

// Judging a long evolution. One rounding can turn a tournament, and from then on a device's
// population is not the CPU's, so the two can only be compared statistically.
//
// How often does a right answer fail? With 1,024 individuals of 16 genes on the sphere, the
// logarithm of a generation's mean cost is close to normal from run to run, with a standard
// deviation of at most 0.065; tests/projects_test.cpp measures both. A whole run is the sample, so
// the likeness of one generation to the next is accounted for. Two runs that had nothing in common
// would differ by 0.065 * sqrt(2) = 0.092, and a factor of 2 is 7.5 times that: a chance of 6e-14.
// For 101 generations in three languages that is 2e-11, which leaves room for tails a million times
// heavier than the normal's.

#include <fmt/core.h>

#include <optional>
#include <span>
#include <string>

#include "population.hpp"

namespace lockstep::genetic {

inline constexpr std::size_t kCheckedIndividuals = 1024;
inline constexpr std::size_t kCheckedGenes = 16;
inline constexpr std::size_t kCheckedGenerations = 100;
/// Of the logarithm of the mean cost, at that size.
inline constexpr double kScatter = 0.065;

/// Says so if the mean costs of `n` individuals ever stray from the CPU's by more than chance.
inline std::optional<std::string> stray(std::span<const double> mean, std::span<const double> cpu,
                                        std::size_t n) {
  // A smaller population is noisier.
  const double noise =
      std::sqrt(std::max(1.0, double{kCheckedIndividuals} / static_cast<double>(n)));
  const double factor = std::pow(2, noise);
  for (std::size_t generation = 0; generation < cpu.size(); ++generation) {
    const double ratio = mean[generation] / cpu[generation];
    if (ratio <= factor && ratio >= 1 / factor) continue;
    return fmt::format(
        "In generation {} the mean cost is {:.3g}, and the CPU's is {:.3g}. By the end they are "
        "{:.3g} and {:.3g}. Right runs scatter by {:.0f}%, and stay within a factor of {:.2g} of "
        "each other. If an earlier step fails too, it says which kernel is at fault.",
        generation, mean[generation], cpu[generation], mean.back(), cpu.back(),
        100 * kScatter * noise, factor);
  }
  return std::nullopt;
}

}  // namespace lockstep::genetic
