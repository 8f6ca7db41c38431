#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "findings/card.hpp"
#include "findings/finding.hpp"

namespace lockstep {

enum class Space : std::uint8_t { global, shared, constant, thread_private };
enum class Operation : std::uint8_t { read, write, atomic, branch };

std::string_view name_of(Space space);
std::string_view name_of(Operation operation);

/// What one access or branch in the source cost. A request is one execution by one warp.
struct SiteCost {
  Place place;
  /// Empty for a branch.
  std::string variable;
  Space space = Space::global;
  Operation operation = Operation::read;
  std::uint32_t bytes_each = 0;
  /// Executions by single threads.
  std::uint64_t accesses = 0;
  std::uint64_t requests = 0;
  /// Summed over requests: sectors (global), passes through the banks (shared), lanes queueing for
  /// the busiest address (atomic), or paths taken (branch).
  std::uint64_t cost = 0;
  /// The least that `cost` could be for the same work.
  std::uint64_t ideal = 0;
  /// The worst request: each lane's byte offset, or its direction at a branch; -1 if idle.
  std::vector<std::int64_t> worst_request;
};

/// What `cost` counts, in the singular: "sector", "pass", "turn" or "path".
std::string_view unit_of(const SiteCost& site);

/// Everything that the inspector learned from some launches.
struct Inspection {
  /// Errors in order of cause, then warnings, then advice.
  std::vector<Finding> findings;
  std::vector<SiteCost> costs;
  /// Reads, writes and atomics on global, shared and constant memory.
  std::uint64_t accesses = 0;

  /// Whether a kernel that ran has any arithmetic on doubles.
  bool uses_doubles = false;
  /// The subgroup operations of the kernels that ran, and where they ask for a subgroup's size.
  std::vector<Place> subgroup_uses;
  /// Whether a kernel uses what an atomic returns, so that the threads' order may shape its result.
  bool depends_on_order = false;

  /// Sums `field` over one kind of access, to one variable or to all.
  [[nodiscard]] std::uint64_t total(std::uint64_t SiteCost::* field, Space space,
                                    Operation operation, std::string_view variable = {}) const;
  /// Bytes that threads asked for in one kind of access, however wide each was.
  [[nodiscard]] std::uint64_t bytes(Space space, Operation operation) const;
};

/// For a launch that touches more than kMaxInspectedBytes, or has more than kMaxInspectedThreads.
Finding too_large_to_inspect(std::string label);

}  // namespace lockstep
