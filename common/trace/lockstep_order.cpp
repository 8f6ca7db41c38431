#include "trace/lockstep_order.hpp"

#include <algorithm>
#include <set>

namespace lockstep::trace {

std::uint32_t LockstepOrder::moment(std::uint32_t phase, inspect::SiteId site, const Trips& trips) {
  const inspect::Site& here = model_->sites[site];
  std::vector key{phase};
  for (std::size_t depth = 0; depth < here.loops.size(); ++depth)
    key.insert(key.end(), {model_->sites[here.loops[depth]].position, trips[depth]});
  key.insert(key.end(), {here.position, site});
  return moments_.try_emplace(std::move(key), moments_.size()).first->second;
}

void LockstepOrder::make_steps(Trace& trace) const {
  std::vector<std::uint32_t> actions(moments_.size());
  for (const Event& event : trace.events) actions[event.step] = event.action;

  std::vector<std::uint32_t> steps(moments_.size());
  std::set<inspect::SiteId> sites;
  for (const auto& [key, moment] : moments_) {
    const Step next{actions[moment], key.front()};
    const auto continues = [&](const Step& last) {
      const Action& action = trace.actions[next.action];
      const Place& place = trace.actions[last.action].place;
      return last.phase == next.phase && place.line == action.place.line &&
             place.file == action.place.file && action.deed != Deed::barrier &&
             !sites.contains(key.back());
    };
    if (trace.steps.empty() || !continues(trace.steps.back())) {
      trace.steps.push_back(next);
      sites.clear();
    }
    sites.insert(key.back());
    steps[moment] = static_cast<std::uint32_t>(trace.steps.size() - 1);
  }

  // A loop that is made with `goto`, or nested very deep, has no counter to order it by.
  std::vector<std::uint32_t> reached(trace.shape.group_size.count());
  for (Event& event : trace.events)
    event.step = reached[event.thread] = std::max(reached[event.thread], steps[event.step]);
}

}  // namespace lockstep::trace
