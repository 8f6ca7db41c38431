#include "trace/suspects.hpp"

#include <algorithm>
#include <optional>

namespace lockstep::trace {
namespace {

template <class Test>
std::optional<std::uint32_t> last_before(std::size_t end, const Trace& trace, Test test) {
  for (std::size_t index = end; index-- > 0;) {
    const Event& event = trace.events[index];
    if (test(event, trace.actions[event.action])) return static_cast<std::uint32_t>(index);
  }
  return std::nullopt;
}

/// The access of another thread that `later` races with.
std::optional<std::uint32_t> rival_of(std::uint32_t later, const Finding& race,
                                      const Trace& trace) {
  const Event& mine = trace.events[later];
  const Action& my_action = trace.actions[mine.action];
  return last_before(later, trace, [&](const Event& event, const Action& action) {
    return event.thread != mine.thread && event.cell == mine.cell &&
           action.array == my_action.array && action.place == race.related.front().place &&
           (action.deed != Deed::read || my_action.deed != Deed::read);
  });
}

}  // namespace

std::vector<std::uint32_t> suspects_of(const Finding& finding, const Trace& trace) {
  const bool is_race = finding.kind == FindingKind::race && !finding.related.empty();
  const auto is_on_line = [&](const Event& /*event*/, const Action& action) {
    return action.place.line == finding.place.line && action.place.file == finding.place.file;
  };
  std::optional<std::uint32_t> alone;
  for (std::uint32_t index = 0; index < trace.events.size(); ++index) {
    const Event& event = trace.events[index];
    const Action& action = trace.actions[event.action];
    if ((event.flags & Event::kReported) == 0 || !is_on_line(event, action)) continue;
    if (!alone) alone = index;
    if (action.place != finding.place) continue;
    if (!is_race) return {index};
    if (const auto rival = rival_of(index, finding, trace)) return {index, *rival};
  }
  // What stopped the group is the last thing that happened on its line.
  if (finding.kind == FindingKind::divergent_barrier || finding.kind == FindingKind::hang)
    alone = last_before(trace.events.size(), trace, is_on_line);
  return alone ? std::vector{*alone} : std::vector<std::uint32_t>();
}

}  // namespace lockstep::trace
