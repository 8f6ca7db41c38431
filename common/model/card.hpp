#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "findings/card.hpp"

namespace lockstep::model {

/// A GPU as the model sees it. docs/profiling.md describes its file. Times are in cycles unless
/// their names say otherwise, and rates are of one multiprocessor unless they are in bytes a
/// second.
struct Card {
  std::string name;
  std::string title;
  std::filesystem::path file;
  CardLimits limits;
  double multiprocessors = 0;
  double clock_hz = 0;

  /// Results a cycle.
  double f32_lanes = 0;
  double f64_lanes = 0;
  double integer_lanes = 0;
  double special_lanes = 0;
  /// Multiply-adds of halves into floats, by way of wmma.
  double tensor_lanes = 0;
  /// The issue slots that a multiply-add takes, on average, to read its three registers.
  double multiply_add_slots = 0;
  double f64_latency = 0;

  /// L1 and shared memory together.
  double l1_bytes = 0;
  double l1_latency = 0;
  double shared_latency = 0;
  /// One pass through the banks, and the least that a load from global memory takes.
  double pass_cycles = 0;
  double load_cycles = 0;
  /// What the driver keeps of the shared memory for each group.
  double reserved_shared_bytes = 0;

  double l2_bytes = 0;
  double l2_latency = 0;
  double l2_read_rate = 0;
  double l2_write_rate = 0;
  /// A write to part of a sector, in writes of whole ones.
  double partial_write_cost = 0;
  /// One atomic on one address, across the whole card.
  double atomic_cycles = 0;

  double memory_latency = 0;
  double memory_read_rate = 0;
  /// With as many writes as reads.
  double memory_copy_rate = 0;
  double memory_write_rate = 0;
  /// To and from the host's pageable memory.
  double transfer_rate = 0;

  /// From one group's end to the first instruction of the next in its place.
  double turnover_seconds = 0;
  double launch_seconds = 0;

  [[nodiscard]] double peak_flops(double lanes) const {
    return 2 * lanes * multiprocessors * clock_hz;
  }
};

/// By a name from built_in_cards(), in any case, or from a file. Throws InputError, with the line
/// if a file is at fault.
Card load_card(const std::string& name_or_file);

std::vector<Card> built_in_cards();

}  // namespace lockstep::model
