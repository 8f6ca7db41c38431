#pragma once

#include "cli/context.hpp"
#include "model/card.hpp"
#include "timing/measurements.hpp"
#include "timing/tunings.hpp"

namespace lockstep::bench {

/// The rows of a benchmark that the virtual GPU gives: the learner's kernels, the solution's and
/// those tuned for GPUs, on one card.
class EstimatedRows {
 public:
  EstimatedRows(const std::string& card, const DeviceOptions& options);

  /// As tunings and versions_to_time() know it.
  [[nodiscard]] DeviceInfo device(Backend backend);

  /// `blank` names the work. An entrant is estimated only if it gets the step's first case right.
  std::vector<Measurement> estimate(const Step& step, const Problem& problem, const std::any& posed,
                                    const Measurement& blank, Backend backend,
                                    const std::vector<Entrant>& entrants);

 private:
  KernelCache& cache_for(Backend backend);

  model::Card card_;
  DeviceOptions options_;
  std::map<Backend, std::unique_ptr<KernelCache>> caches_;
};

}  // namespace lockstep::bench
