#pragma once

// How much of what a group asks of L2 has to come from DRAM, or go there.
//
// The idea. A piece that an earlier group used is still in L2 if the two groups are on the card
// together, or if the groups between them bring in less than L2 holds. The launch is one of many of
// the same, so if all its data fits, none of it moves at all.
//
// An example. In a 4096 x 4096 product with tiles of 32, a group's rows of `a` were used by the
// group just before, and are hits. Its columns of `b` were used 128 groups before. Each of those
// brought in 512 KiB, so on a card with 6 MiB they are misses, and `b` is read once for each row of
// tiles.

#include "model/card.hpp"
#include "model/sample.hpp"

namespace lockstep::model {

struct L2Misses {
  /// By instruction: the share of its first uses that reach DRAM.
  std::vector<double> share;
  /// Bytes a second, for this mix of reads and writes.
  double memory_rate = 0;
};

/// `resident` counts the groups on the whole card, and `buffer_bytes` all that the launch was
/// given.
L2Misses l2_misses(const Card& card, const inspect::KernelModel& code, const Listing& listing,
                   const inspect::Geometry& geometry, const Sample& sample, double resident,
                   double buffer_bytes);

/// Makes the accesses on one pipe move no more bytes than their lanes use.
void coalesce(L2Misses& misses, const Listing& listing, const Sample& sample, Pipe pipe);

}  // namespace lockstep::model
