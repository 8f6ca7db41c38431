#pragma once

// How Lockstep launches your kernels, in the checks and the demo alike.

#include "course/lesson.hpp"
#include "parameters.hpp"
#include "support/errors.hpp"

namespace lockstep::path_integral {

/// Half of this is 128, the largest group that every Vulkan device takes.
inline constexpr std::size_t kMaxSites = 256;
inline constexpr std::uint32_t kActionGroupSize = 64;
inline constexpr std::uint32_t kMeasureGroupSize = 16;
/// The histogram covers -4 to 4. Scaling by a power of two is exact, so devices agree on the bin.
inline constexpr int kBins = 64;
inline constexpr int kBinsPerUnit = 8;
/// A sweep is about 15 loop iterations, and lavapipe silently ends a thread's loops after 65,535.
inline constexpr std::uint32_t kMostSweepsAtOnce = 1000;

template <class Real>
inline constexpr const char* kRealName = std::is_same_v<Real, float> ? "float" : "double";

/// Step 1: one thread for each site. In all three buffers, the paths lie end to end.
inline void action(Plan& plan, const Oscillator& system, Array<float> paths, Array<float> shifts,
                   Array<float> changes) {
  plan.kernel("action").launch(cover(paths.size, kActionGroupSize), paths, shifts, changes,
                               u32(paths.size), u32(system.sites), system.spacing, system.coupling);
}

/// Many chains on the device. Their paths lie end to end, and each thread counts its own moves.
template <class Real>
struct Ensemble {
  Oscillator system;
  Key key{};
  Array<Real> paths;
  Array<std::uint32_t> accepted;

  [[nodiscard]] std::size_t chains() const { return paths.size / system.sites; }
};

/// Steps 2 and 5: one group for each chain, with one thread for every two sites.
template <class Real>
void metropolis(Plan& plan, const Ensemble<Real>& ensemble, std::uint32_t first_sweep,
                std::uint32_t sweeps) {
  if (ensemble.chains() > plan.device().limits.groups.x) {
    throw Unavailable(fmt::format("each chain is a group, and this device launches at most {}.",
                                  with_commas(plan.device().limits.groups.x)));
  }
  const auto& [system, key, paths, accepted] = ensemble;
  const LaunchShape shape{.groups = {u32(ensemble.chains())},
                          .group_size = {u32(system.sites / 2)}};
  const Plan::Launcher kernel = plan.kernel(
      "metropolis", {{"REAL", kRealName<Real>}, {"MAX_SITES", std::to_string(kMaxSites)}});
  for (std::uint32_t done = 0; done < sweeps; done += kMostSweepsAtOnce) {
    kernel.launch(shape, paths, accepted, u32(system.sites), first_sweep + done,
                  std::min(sweeps - done, kMostSweepsAtOnce), key[0], key[1], system.spacing,
                  system.coupling, system.reach);
  }
}

/// What measurements have added up to: a sum for each chain, and one histogram for them all.
template <class Real>
struct Tallies {
  Array<Real> sums;
  Array<std::uint32_t> bins;
};

/// Step 3: one group for each chain, however many sites it has.
template <class Real>
void measure(Plan& plan, Array<Real> paths, const Tallies<Real>& tallies) {
  const std::size_t chains = tallies.sums.size;
  const LaunchShape shape{.groups = {u32(chains)}, .group_size = {kMeasureGroupSize}};
  plan.kernel("measure", {{"REAL", kRealName<Real>},
                          {"GROUP_SIZE", std::to_string(kMeasureGroupSize)},
                          {"BINS", std::to_string(kBins)},
                          {"BINS_PER_UNIT", std::to_string(kBinsPerUnit)}})
      .launch(shape, paths, tallies.sums, tallies.bins, u32(paths.size / chains));
}

/// Steps 4, 6 and 7. The paths never leave the device, and the host waits only once, at the end.
template <class Real>
void sweep_and_measure(Plan& plan, const Schedule& schedule, const Ensemble<Real>& ensemble,
                       const Tallies<Real>& tallies) {
  metropolis(plan, ensemble, 0, schedule.warm_up);
  for (std::uint32_t k = 0; k < schedule.measurements; ++k) {
    const std::uint32_t done = schedule.warm_up + (k * schedule.sweeps_between);
    metropolis(plan, ensemble, done, schedule.sweeps_between);
    measure(plan, ensemble.paths, tallies);
  }
}

}  // namespace lockstep::path_integral
