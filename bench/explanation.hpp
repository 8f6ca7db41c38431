#pragma once

#include "timing/measurements.hpp"
#include "timing/trial.hpp"

namespace lockstep::bench {

/// What is known of a subject apart from its time.
struct Evidence {
  /// The ceiling for its mix of reads and writes.
  double Ceilings::* mix = &Ceilings::copy;
  /// All of its arrays together.
  std::size_t footprint_bytes = 0;
  std::size_t launches = 0;
  std::uint64_t threads = 0;
  std::uint64_t largest_group = 0;
  /// A small case under the inspector.
  std::optional<Trial> inspected;

  static Evidence of(const Problem& problem);
  void add_launches(const Batch& batch);
};

/// How far a timed row is from the ceilings of its hardware, and why.
Standing standing_of(const Measurement& row, const Evidence& evidence, const Hardware& hardware,
                     std::size_t cache_bytes);

}  // namespace lockstep::bench
