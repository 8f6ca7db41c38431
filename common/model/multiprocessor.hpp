#pragma once

// Plays one multiprocessor's groups through, warp by warp.
//
// The idea. Every unit is a queue that serves one request at a time: the four schedulers and their
// pipes, L1, and this multiprocessor's share of L2 and of DRAM. The warp that is furthest behind
// takes its next step, joins the queues that the step needs, and learns when it is done. A load
// does not hold its warp up; the first step that uses the result does.
//
// The invariant. Steps are taken in order of time, so no queue is joined in its past.
//
// An example. With one load a warp and 550 cycles to DRAM, 8 warps ask for 1 KiB every 550 cycles,
// the queue is nearly always empty, and the time is latency. With 64 warps the queue never empties,
// each waits longer, and the time is bandwidth. Nothing chooses between the two.

#include "model/l2.hpp"
#include "model/schedule.hpp"

namespace lockstep::model {

/// Ways in which the kernel could be better than it is, to see what each would gain.
struct Relief {
  /// Pipe::load or Pipe::store: the accesses that take no more sectors than their bytes need.
  Pipe coalesced = Pipe::control;
  bool free_of_conflicts = false;
  bool loads_halved = false;
};

struct Setting {
  const Card* card = nullptr;
  const Listing* listing = nullptr;
  const Schedule* schedule = nullptr;
  /// Every group is a copy of this one, with data of its own except in the common lines.
  const GroupTrace* trace = nullptr;
  const std::vector<std::uint64_t>* common_lines = nullptr;
  const L2Misses* misses = nullptr;
  std::uint32_t resident = 1;
  double l1_bytes = 0;
  /// This multiprocessor's part of the launch, and so of L2's and DRAM's rates.
  double share = 1;
  Relief relief;
};

/// What some groups took. Loops that were cut short count in full.
struct Playback {
  double cycles = 0;
  /// What each further group would add.
  double cycles_each = 0;
  /// For one group, by step: the cycles of each resource, and those that warps waited.
  std::vector<std::array<double, kResources>> busy;
  std::vector<double> waited;
  /// For one group.
  double l2_read_bytes = 0;
  double l2_write_bytes = 0;
  double memory_read_bytes = 0;
  double memory_write_bytes = 0;
};

Playback play(const Setting& setting, std::uint32_t groups);

}  // namespace lockstep::model
