#pragma once

// How the kernels are launched, for the checks and the demo alike.

#include "chain.hpp"
#include "course/lesson.hpp"
#include "statistics.hpp"
#include "support/errors.hpp"

namespace lockstep::path_integral {

/// Half of this is 128, the largest group that every Vulkan device takes.
inline constexpr std::size_t kMaxSites = 256;
inline constexpr std::uint32_t kMeasureGroupSize = 16;
/// The histogram covers -4 to 4. Scaling by a power of two is exact, so devices agree on the bin.
inline constexpr int kBins = 64;
inline constexpr int kBinsPerUnit = 8;
/// A sweep is about 15 loop iterations, and lavapipe silently ends a thread's loops after 65,535.
inline constexpr std::uint32_t kMostSweepsAtOnce = 1000;

template <class Real>
inline constexpr const char* kRealName = std::is_same_v<Real, float> ? "float" : "double";

inline Key any_key(Random& random) {
  return {{random.between(0U, 0xFFFFFFFFU), random.between(0U, 0xFFFFFFFFU)}};
}

inline double total(std::span<const std::uint32_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

/// Many chains on the device. Their paths lie end to end.
template <class Real>
struct Ensemble {
  Oscillator system;
  Key key{};
  Array<Real> paths;
  Array<std::uint32_t> accepted;

  /// Every path is zero to begin with.
  static Ensemble at_rest(Problem& problem, const Oscillator& system, Key key, std::size_t chains) {
    return {system, key, problem.accumulator("paths", std::vector<Real>(chains * system.sites)),
            problem.accumulator("accepted", std::vector<std::uint32_t>(chains * system.sites / 2))};
  }

  [[nodiscard]] std::size_t chains() const { return paths.size / system.sites; }

  void sweep(Plan& plan, std::uint32_t first_sweep, std::uint32_t sweeps) const {
    if (chains() > plan.device().limits.groups.x) {
      throw Unavailable(fmt::format("each chain is a group, and this device launches at most {}.",
                                    with_commas(plan.device().limits.groups.x)));
    }
    const Plan::Launcher kernel = plan.kernel(
        "metropolis", {{"REAL", kRealName<Real>}, {"MAX_SITES", std::to_string(kMaxSites)}});
    for (std::uint32_t done = 0; done < sweeps; done += kMostSweepsAtOnce) {
      kernel.launch({{u32(chains())}, {u32(system.sites / 2)}}, paths, accepted, u32(system.sites),
                    first_sweep + done, std::min(sweeps - done, kMostSweepsAtOnce), key[0], key[1],
                    system.spacing, system.coupling, system.reach);
    }
  }
};

/// What measurements have added up to.
template <class Real>
struct Tallies {
  /// For each chain.
  Array<Real> sums;
  Array<std::uint32_t> bins;

  static Tallies empty(Problem& problem, std::size_t chains) {
    return {problem.accumulator("sums", std::vector<Real>(chains)),
            problem.accumulator("bins", std::vector<std::uint32_t>(kBins))};
  }

  [[nodiscard]] Estimate estimate(const Results& results, std::uint32_t measurements) const {
    std::vector<double> means;
    for (const double sum : results[sums]) means.push_back(sum / measurements);
    return Estimate(means);
  }

  void measure(Plan& plan, Array<Real> paths) const {
    plan.kernel("measure", {{"REAL", kRealName<Real>},
                            {"GROUP_SIZE", std::to_string(kMeasureGroupSize)},
                            {"BINS", std::to_string(kBins)},
                            {"BINS_PER_UNIT", std::to_string(kBinsPerUnit)}})
        .launch({{u32(sums.size)}, {kMeasureGroupSize}}, paths, sums, bins,
                u32(paths.size / sums.size));
  }
};

}  // namespace lockstep::path_integral
