#pragma once

// The plans for the kernels in solutions/20-path-integral/tuned/.

#include "plan.hpp"

namespace lockstep::path_integral {

/// The solution's launch, for a kernel that spends fewer instructions on each move.
inline void sweep_on_gpu(Plan& plan, const Ensemble<float>& ensemble, std::uint32_t first_sweep,
                         std::uint32_t sweeps) {
  const auto& [system, key, paths, accepted] = ensemble;
  const std::uint32_t threads = u32(system.sites / 2);
  plan.kernel("metropolis_gpu", {{"THREADS", std::to_string(threads)}})
      .launch({{u32(ensemble.chains())}, {threads}}, paths, accepted, first_sweep, sweeps, key[0],
              key[1], system.spacing, system.coupling, system.reach);
}

/// Each work-item takes 16 chains, one in each lane of its vectors.
inline void sweep_on_cpu(Plan& plan, const Ensemble<float>& ensemble, std::uint32_t first_sweep,
                         std::uint32_t sweeps) {
  const auto& [system, key, paths, accepted] = ensemble;
  plan.kernel("metropolis_cpu", {{"MAX_SITES", std::to_string(kMaxSites)}})
      .launch(cover(ceil_div(ensemble.chains(), 16), 1), paths, accepted, u32(ensemble.chains()),
              u32(system.sites), first_sweep, sweeps, key[0], key[1], system.spacing,
              system.coupling, system.reach);
}

}  // namespace lockstep::path_integral
