#pragma once

#include <cuda_types.h>

#include <functional>
#include <memory>

#include "cudart/runtime/call_site.hpp"
#include "host/order/command_order.hpp"

namespace lockstep::cudart {

using Footprint = programs::Footprint<const std::byte*>;
using programs::Timestamp;
using programs::VectorClock;

/// What running a kernel showed.
struct Outcome {
  Inspection inspection;
  /// What a GPU would report from then on.
  cudaError_t error = cudaSuccess;
};

/// One thing that a stream has been given: a copy, a kernel, a host function or a mere marker.
struct Work {
  record::Work kind = record::Work::marker;
  /// A kernel's name, or that of the API's function.
  std::string name;
  CallSite site;
  std::function<Outcome(Work&)> action;
  /// A copy's is known from the start, and a kernel's once it has run under the inspector.
  Footprint footprint;
  /// All that a kernel's arguments allow it to use.
  Footprint bounds;
  /// Where the allocations begin that a kernel is given and that the host can use too.
  std::vector<const std::byte*> shared_with_host;
  /// The host or other work may use the same memory, so the footprint is worth the time that it
  /// takes.
  bool needs_footprint = false;

  // The scheduler fills in the rest.
  std::size_t stream = 0;
  Timestamp order;
  std::vector<std::shared_ptr<Work>> after;

  /// In seconds, on a device that would start each piece of work as early as it may.
  double end_time = 0;
  int polls = 0;
  record::Id traced = 0;
};

}  // namespace lockstep::cudart
