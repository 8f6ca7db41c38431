#include "estimated_rows.hpp"

#include "backends/isolated/isolated.hpp"
#include "launch/profile.hpp"
#include "support/errors.hpp"

namespace lockstep::bench {

EstimatedRows::EstimatedRows(const std::string& card, const DeviceOptions& options)
    : card_(model::load_card(card)), options_(options_for_estimates(options, {.cards = {card}})) {
  options_.quick_compile = true;
}

KernelCache& EstimatedRows::cache_for(Backend backend) {
  std::unique_ptr<KernelCache>& slot = caches_[backend];
  if (!slot || !slot->device().usable())
    slot = std::make_unique<KernelCache>(open_isolated(backend, options_));
  return *slot;
}

DeviceInfo EstimatedRows::device(Backend backend) {
  return as_modelled(cache_for(backend).device().info());
}

std::vector<Measurement> EstimatedRows::estimate(const Step& step, const Problem& problem,
                                                 const std::any& posed, const Measurement& blank,
                                                 Backend backend,
                                                 const std::vector<Entrant>& entrants) {
  double transferred = 0;
  for (const HostArray& array : problem.arrays())
    transferred +=
        static_cast<double>(array.bytes) * (array.role == HostArray::Role::accumulator ? 2 : 1);
  const double transfers = (transferred / card_.transfer_rate) +
                           (card_.launch_seconds * static_cast<double>(problem.arrays().size()));

  std::vector<Measurement> rows;
  for (const Entrant& entrant : entrants) {
    Measurement& row = rows.emplace_back(blank);
    row.role = entrant.role;
    row.name = entrant.name;
    row.backend = words(backend).id;
    row.device = card_.title;
    row.emulated = true;
    try {
      if (const auto fault = try_once(cache_for(backend), step, entrant, step.cases.front()).fault)
        throw KernelError(*fault);
      Plan plan = Plan(cache_for(backend), problem, {}).sibling(entrant.folder, entrant.settings);
      entrant.approach->record(plan, posed);
      plan.reset();
      const LaunchEstimate whole =
          plan.estimate({.cards = {options_.card}}).by_card.front().whole();
      row.estimate = {card_.name,  card_.title, whole.seconds, whole.seconds + transfers,
                      whole.bound, whole.reason};
    } catch (const KernelError& error) {
      row.fail(error.findings().front());
    } catch (const InputError& unfit) {
      row.fail({.kind = FindingKind::bad_launch, .title = unfit.what()});
    }
  }
  return rows;
}

}  // namespace lockstep::bench
