#pragma once

#include "trace/trace.hpp"

namespace lockstep::trace {

/// The events that `finding` is about, as Trace::suspects holds them.
std::vector<std::uint32_t> suspects_of(const Finding& finding, const Trace& trace);

}  // namespace lockstep::trace
