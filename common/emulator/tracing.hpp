#pragma once

#include "emulator/launch.hpp"
#include "trace/trace.hpp"

namespace lockstep::emulator {

inline constexpr CompileOptions kTraceOptions{.inspect = true, .quick = true, .trace = true};

/// Inspects a launch that was bound with kTraceOptions, and records one of its groups. If the
/// launch has no such group or thread as `request` names, the result has only findings, and its
/// `launch` is 0.
trace::Trace trace_launch(const BoundLaunch& launch, const trace::Request& request,
                          std::uint64_t max_steps);

/// The hook that traced code calls at each point of its watchlist.
void on_point(GroupState* group, std::uint32_t point, const ThreadState* thread);

}  // namespace lockstep::emulator
