#pragma once

#include "compute/device.hpp"
#include "trace/trace.hpp"

namespace lockstep {

/// Runs the batch on a device that was opened with DeviceOptions::inspect, and records one group.
inline trace::Trace trace_batch(Device& device, const Batch& batch, const trace::Request& request) {
  return dynamic_cast<trace::Source&>(device).trace(batch, request);
}

}  // namespace lockstep
