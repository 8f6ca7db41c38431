// Puts a group's events into the steps that a reader expects.
//
// The idea. The emulator runs one thread from barrier to barrier, and then the next. A reader wants
// to see all the threads take one line together. So each event gets a moment: the barriers passed,
// the iteration of each loop around it, and its position in the program. Moments are then sorted,
// and those that follow each other on one line make a step.
//
// The invariant. A thread's steps never go down, and no step holds one point twice.
//
// An example: `for (k = 0; k < t; ++k) a[k] = 0;` and then `b[t] = 0;`. Thread 0 stores to `b`
// before thread 1 has started. But that store is positioned after the loop, and so after every
// iteration of every thread, and all the stores to `b` make one step.
#pragma once

#include "trace/trace.hpp"

namespace lockstep::trace {

using Trips = std::array<std::uint32_t, inspect::kMaxLoopDepth>;

class LockstepOrder {
 public:
  explicit LockstepOrder(const inspect::KernelModel& model) : model_(&model) {}

  /// A number for Event::step, until make_steps() replaces it.
  std::uint32_t moment(std::uint32_t phase, inspect::SiteId site, const Trips& trips);
  void make_steps(Trace& trace) const;

 private:
  const inspect::KernelModel* model_;
  /// The key is the phase, the position and the iteration of each loop, a position, and the site.
  std::map<std::vector<std::uint32_t>, std::uint32_t> moments_;
};

}  // namespace lockstep::trace
