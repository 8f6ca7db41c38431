#pragma once

// Chooses the groups of a launch that are really run, and scales what they did up to all of it.
//
// The survey takes each corner and edge of the grid once, and the inside at many places, and gives
// each group a weight: the number of groups that it stands for. Its sums are the counters. The
// typical group is the one that the timing is worked out for. The groups just before it are run
// too, to learn which of its data they have brought into L2.

#include <functional>
#include <optional>
#include <unordered_map>

#include "model/trace.hpp"

namespace lockstep::model {

/// What one access of the listing asked for, over the whole launch.
struct AccessCount {
  Space space = Space::global;
  double lanes = 0;
  double requests = 0;
  double sectors = 0;
  double ideal_sectors = 0;
  double passes = 0;
  double ideal_passes = 0;
  double turns = 0;
};

/// A sector that the typical group reads, or writes.
struct FirstUse {
  std::uint32_t instruction = 0;
  float weight = 1;
  /// DRAM is read two sectors at a time. These say that the other of the two is not read by this
  /// group, and not by a neighbour either.
  bool is_alone_in_group = false;
  bool is_alone = false;
  /// How many groups earlier the nearest other user is; 0 if none was found.
  std::uint64_t distance = 0;
};

struct Sample {
  /// By block: the visits of warps, and of single threads.
  std::vector<double> warp_visits;
  std::vector<double> thread_visits;
  /// By instruction.
  std::vector<AccessCount> accesses;
  /// The atomics that the busiest sector gets, each of which waits for the one before.
  double hottest_atomics = 0;

  GroupTrace typical;
  /// How many groups like the typical one do as much as the whole launch.
  double typical_groups = 0;
  /// A group that takes far longer than the typical one, if the survey met one.
  std::optional<GroupTrace> longest;
  std::vector<FirstUse> first_uses;
  /// The typical group's lines that most groups use, such as a filter's weights.
  std::vector<std::uint64_t> common_lines;

  std::uint64_t groups_run = 0;
  bool has_cut_loops = false;
  /// Only the first groups could be run, since each waits for those before it.
  bool is_prefix = false;
};

struct GroupSource {
  /// Runs a group, cutting counted loops short after some iterations. Gives nothing if it does not
  /// end, or is too long to record.
  std::function<std::optional<GroupTrace>(std::uint64_t group, std::uint32_t cut_after)> run;
  /// Puts memory back as it was before any group ran.
  std::function<void()> undo;
};

/// `budget` is in GroupTrace::events. Gives nothing if not even the first group can be recorded.
std::optional<Sample> take_sample(const Listing& listing, const inspect::Geometry& geometry,
                                  const GroupSource& source, std::uint64_t budget);

}  // namespace lockstep::model
