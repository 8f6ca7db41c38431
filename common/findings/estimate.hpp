#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "findings/inspection.hpp"

// What the virtual GPU says of some launches. All of it is estimated, and none of it measured.

namespace lockstep {

/// The card that verdicts are judged on, and that a learner has until they choose another.
inline constexpr const char* kVerdictCard = "rtx-3060";

/// The buffers of one launch. They take addresses, and memory only where they are touched.
inline constexpr std::size_t kMaxEstimatedBytes = std::size_t{256} << 30;

struct EstimateRequest {
  /// Each is a name from `lockstep gpus`, or a card's file.
  std::vector<std::string> cards;
  /// A smaller sample, for a check.
  bool quick = false;
  /// Also look for the change that would gain most.
  bool advises = false;
  /// Also run a few groups under the inspector.
  bool inspects = false;
};

struct LineShare {
  /// Without a column.
  Place place;
  double share = 0;
};

struct Occupancy {
  /// The warps that fit on a multiprocessor, as a share of the most that it can hold.
  double share = 0;
  std::uint32_t groups = 0;
  /// A thread's, as estimated.
  std::uint32_t registers = 0;
  std::uint64_t shared_bytes = 0;
  /// "threads", "groups", "registers" or "shared memory".
  std::string limit;
  /// How many times over the launch fills the card.
  double waves = 0;
};

/// What the launch would take if one thing were different.
struct Change {
  Place place;
  /// Whole sentences. Empty if nothing was found that gains a tenth.
  std::string advice;
  double seconds = 0;
};

/// One kernel's launch on one card, or several that are alike.
struct LaunchEstimate {
  std::string kernel;
  /// "128 x 128 blocks of 32 x 32 threads".
  std::string shape;
  std::uint64_t count = 1;
  /// Of all `count` launches, with their overhead. So are the counters.
  double seconds = 0;
  /// One word, such as "memory" or "latency", and the same in a sentence.
  std::string bound;
  std::string reason;
  /// The greatest first. They add up to 1.
  std::vector<LineShare> lines;
  Occupancy occupancy;
  /// By the names in docs/profiling.md.
  std::map<std::string, double> counters;
  /// The share of the time for which each unit is busy, by the word that it has as a bound.
  std::map<std::string, double> busy;
  Change change;
  /// A sentence on which groups and iterations were really run.
  std::string sampled;

  [[nodiscard]] double counter(const std::string& name) const;
  /// Makes it stand for `times` as many launches.
  void repeat(std::uint64_t times);
};

/// Some launches, one after another, on one card.
struct Estimate {
  /// "rtx-3060", and "RTX 3060".
  std::string gpu;
  std::string title;
  /// The roofline: operations a second, and bytes a second from memory.
  double peak_f32 = 0;
  double peak_f64 = 0;
  double peak_bandwidth = 0;
  std::vector<LaunchEstimate> launches;

  [[nodiscard]] double seconds() const;
  /// The launches of each kernel added up, under the longest one's explanation. The longest first.
  [[nodiscard]] std::vector<LaunchEstimate> by_kernel() const;
  /// The same for all of them.
  [[nodiscard]] LaunchEstimate whole() const;
  /// "an RTX 3060".
  [[nodiscard]] std::string card_in_words() const;
};

struct Estimates {
  /// In the order of the request.
  std::vector<Estimate> by_card;
  /// The errors that the inspector saw, if it was asked, and the accesses of the compiled code.
  Inspection inspection;
};

/// "about 1.9 ms": two digits are all that an estimate has.
std::string about(double seconds);

}  // namespace lockstep
