// Shadow memory: beside each word that a kernel uses, who used it last.
//
// The idea. Two accesses race if they touch one byte, at least one writes, they are not both
// atomic, and neither happens before the other. Keeping every access would be too much, so each
// word keeps its last write, two reads and two atomics, and a new access is compared with those
// alone.
//
// The invariant. An access is forgotten only for one that follows it, or for a second that is just
// as unordered with the first. Whatever would have raced with it then races with one that is kept.
// So with barriers alone, a word that has a race gets a report, though not for every pair of
// accesses.
//
// An example, on one word of shared memory.
//
//   thread 0 writes     write = t0
//   barrier
//   thread 0 reads      the write is before the barrier: no race.   reads = {t0}
//   thread 1 reads      t0's read is unordered, and so is kept.     reads = {t0, t1}
//   thread 1 writes     its own read is no matter, but t0's races.
//
// With room for one read, t1's would have replaced t0's and hidden the race.
#pragma once

#include <algorithm>
#include <optional>

#include "inspect/happens_before.hpp"
#include "inspect/surroundings.hpp"
#include "support/mapping.hpp"

namespace lockstep::inspect {

/// An earlier access that the present one is not ordered after.
struct Conflict {
  PastAccess other;
  std::size_t offset = 0;
  /// Both write, and the present one changes nothing.
  bool same_value = false;
  /// The other thread read the place at this same site too, so both may be updating it.
  bool both_read = false;
};

/// The recent accesses to each word of one stretch of memory, or to each byte once a kernel has
/// used less than a word.
class ShadowMemory {
 public:
  ShadowMemory(std::size_t bytes, Space space);

  /// Each of these notes an access by the running thread, and returns what it races with.
  std::optional<Conflict> read(const HappensBefore& order, const PastAccess& now,
                               std::size_t offset, std::size_t bytes);
  std::optional<Conflict> atomic(const HappensBefore& order, const PastAccess& now,
                                 std::size_t offset, std::size_t bytes, bool writes);
  /// `old` and `value` are the bytes before and after.
  std::optional<Conflict> write(const HappensBefore& order, const PastAccess& now,
                                std::size_t offset, std::size_t bytes, const std::byte* old,
                                const std::byte* value);

  /// All that the launch has read, written or atomically changed, in order.
  [[nodiscard]] std::vector<Stretch> stretches(Operation how) const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  /// Two accesses that are not ordered with each other. One would do for most races, but not when
  /// it belongs to the very thread that writes next.
  struct Pair {
    PastAccess first;
    PastAccess second;
  };

  void fit(std::size_t offset, std::size_t bytes) {
    if (shift_ != 0 && ((offset | bytes) & 3U) != 0) split_into_bytes();
    used_ = {std::min(used_.begin, offset), std::max(used_.end, offset + bytes)};
  }
  [[gnu::noinline]] void split_into_bytes();
  void remember(Pair& pair, const HappensBefore& order, const PastAccess& now) const;
  [[nodiscard]] const PastAccess* unordered(const Pair& pair, const HappensBefore& order) const;

  std::size_t bytes_;
  Space space_;
  unsigned shift_ = 2;
  Stretch used_{SIZE_MAX, 0};
  // Apart, so that the pages of a kind of access that never happens are never touched.
  Mapping writes_;
  Mapping reads_;
  Mapping atomics_;
  bool has_writes_ = false;
  bool has_reads_ = false;
  bool has_atomics_ = false;
};

}  // namespace lockstep::inspect
