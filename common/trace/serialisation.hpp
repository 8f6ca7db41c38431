#pragma once

#include "findings/serialisation.hpp"
#include "trace/trace.hpp"

// A trace as it crosses from the worker. Include this after the serialiser of LaunchShape.

namespace lockstep::trace {

// There are too many events for each to be an object.
inline void to_json(nlohmann::json& out, const std::vector<Event>& events) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(events.data());
  out = nlohmann::json::binary(
      std::vector<std::uint8_t>(first, first + (events.size() * sizeof(Event))));
}

inline void from_json(const nlohmann::json& in, std::vector<Event>& events) {
  const auto* first = reinterpret_cast<const Event*>(in.get_binary().data());
  events.assign(first, first + (in.get_binary().size() / sizeof(Event)));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Number, bytes, kind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Array, name, space, extents, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Action, place, deed, array, number, relation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, action, phase)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Barrier, place, round, ends_round)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, kernel, backend, shape, subgroup_size, launch, launches,
                                   group, thread, arguments, arrays, actions, events, sources,
                                   steps, barriers, is_cut, findings, suspects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, launch, group, thread, keep)

}  // namespace lockstep::trace
