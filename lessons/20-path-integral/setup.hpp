#pragma once

// What a simulation starts from and how its tallies are read, for the checks and the demo alike.

#include <numeric>

#include "plan.hpp"
#include "statistics.hpp"

namespace lockstep::path_integral {

inline Key any_key(Random& random) {
  return {{random.between(0U, 0xFFFFFFFFU), random.between(0U, 0xFFFFFFFFU)}};
}

inline double total(std::span<const std::uint32_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

/// Every path is zero to begin with.
template <class Real>
Ensemble<Real> ensemble_at_rest(Problem& problem, const Oscillator& system, Key key,
                                std::size_t chains) {
  return {system, key, problem.accumulator("paths", std::vector<Real>(chains * system.sites)),
          problem.accumulator("accepted", std::vector<std::uint32_t>(chains * system.sites / 2))};
}

template <class Real>
Tallies<Real> empty_tallies(Problem& problem, std::size_t chains) {
  return {problem.accumulator("sums", std::vector<Real>(chains)),
          problem.accumulator("bins", std::vector<std::uint32_t>(kBins))};
}

/// What the chains' `sums` say after so many measurements.
template <class Real>
Estimate estimate_from(std::span<const Real> sums, std::uint32_t measurements) {
  std::vector<double> means;
  for (const double sum : sums) means.push_back(sum / measurements);
  return Estimate(means);
}

}  // namespace lockstep::path_integral
