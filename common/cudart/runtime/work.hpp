#pragma once

#include <cuda_types.h>

#include <functional>
#include <memory>

#include "cudart/runtime/call_site.hpp"
#include "cudart/runtime/footprint.hpp"

namespace lockstep::cudart {

struct Work;

/// For each stream, the id of its latest work that is sure to have ended.
class Clock {
 public:
  [[nodiscard]] bool covers(const Work& work) const;
  void advance(std::size_t stream, std::uint64_t id);
  void merge(const Clock& other);

 private:
  std::vector<std::uint64_t> ids_;
};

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
  /// Where the allocations begin that a kernel is given and that the host can use too.
  std::vector<const std::byte*> shared_with_host;
  /// The host has used such memory, so the footprint is worth the time that it takes.
  bool needs_footprint = false;

  // The scheduler fills in the rest.
  std::uint64_t id = 0;
  std::size_t stream = 0;
  /// Covers this work itself, and all that is ordered before it.
  Clock clock;
  std::vector<std::shared_ptr<Work>> after;

  /// In seconds, on a device that would start each piece of work as early as it may.
  double end_time = 0;
  int polls = 0;
  record::Id traced = 0;
};

inline bool Clock::covers(const Work& work) const {
  return work.stream < ids_.size() && work.id <= ids_[work.stream];
}

inline void Clock::advance(std::size_t stream, std::uint64_t id) {
  if (stream >= ids_.size()) ids_.resize(stream + 1);
  ids_[stream] = std::max(ids_[stream], id);
}

inline void Clock::merge(const Clock& other) {
  for (std::size_t stream = 0; stream < other.ids_.size(); ++stream)
    advance(stream, other.ids_[stream]);
}

}  // namespace lockstep::cudart
