#pragma once

// Puts each block's instructions in the order in which a GPU's compiler would, and in steps.
//
// The idea. A warp issues in order, and stops at the first use of a load that has not arrived. So a
// compiler moves loads up, as far as a few spare registers and the stores in between allow. What is
// left between two accesses or waits is one step of arithmetic, whose cost is known before the run.
//
// The invariant. No load passes a barrier, or a store that it may overlap.
//
// An example. `s += x[i]; s += x[i + 1];` becomes load, load, wait and add, wait and add: one
// latency. In `y[i] = x[i]; y[i + 1] = x[i + 1];` the second load stays behind the first store,
// unless the pointers are `restrict`: two latencies.

#include <array>

#include "model/card.hpp"
#include "model/listing.hpp"

namespace lockstep::model {

/// What warps queue for. Each scheduler has its own of the first six.
enum Resource : std::uint8_t {
  kIssue,
  kInteger,
  kSingle,
  kTwice,
  kSpecial,
  kTensor,
  kL1,
  kShared,
  kL2Read,
  kL2Write,
  kMemory,
  kResources
};

struct Step {
  /// Pipe::control stands for any arithmetic.
  Pipe pipe = Pipe::control;
  /// Of an access, a shuffle or a barrier.
  std::uint32_t instruction = kNone;
  /// An access's place among those of its block.
  std::uint32_t slot = 0;
  /// The loads and shuffles that must have arrived.
  std::vector<std::uint32_t> waits;
  /// The cycles that it takes a warp that has the multiprocessor to itself.
  double span = 0;
  /// The cycles that it takes of each of a scheduler's resources, and of L1 for spilled registers.
  std::array<double, kShared> cycles{};
  /// Each line's issue slots.
  std::vector<std::pair<std::uint32_t, double>> lines;
};

struct Schedule {
  std::vector<Step> steps;
  /// By block, and one more for the end.
  std::vector<std::uint32_t> first_step;
};

Schedule schedule_of(const Card& card, const Listing& listing, std::uint32_t registers);

}  // namespace lockstep::model
