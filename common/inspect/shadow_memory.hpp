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
//
// The size. Each kind of slot has an array of its own, whose pages cost nothing until they are
// touched. A word's first read borrows the slot of its write, and a write that follows that read
// replaces it. So a word that one thread reads, writes or updates in place takes one slot.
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
  /// The other thread read the place before it wrote there, so both may be updating it.
  bool both_read = false;
  /// Both are atomic, but one only within its group.
  bool is_out_of_scope = false;
};

/// The recent accesses to each word of one stretch of memory, or to each half or byte once a
/// kernel has used less than a word.
class ShadowMemory {
 public:
  ShadowMemory(std::size_t bytes, Space space);

  /// Each of these notes an access by the running thread, and returns what it races with.
  std::optional<Conflict> read(const HappensBefore& order, const PastAccess& now,
                               std::size_t offset, std::size_t bytes, Sight sight = Sight::at_once);
  std::optional<Conflict> atomic(const HappensBefore& order, const PastAccess& now,
                                 std::size_t offset, std::size_t bytes, bool writes,
                                 bool is_group_scoped = false);
  /// `old` and `value` are the bytes before and after.
  std::optional<Conflict> write(const HappensBefore& order, const PastAccess& now,
                                std::size_t offset, std::size_t bytes, const std::byte* old,
                                const std::byte* value);

  /// All that the launch has read, written or atomically changed, in order.
  [[nodiscard]] std::vector<Stretch> stretches(Operation how) const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// In whole pages.
  [[nodiscard]] std::size_t touched_bytes() const { return touched_pages_ * kPageBytes; }

 private:
  static constexpr std::size_t kPageBytes = 4096;

  /// One slot for each word. It is mapped when it is first used.
  class Slots {
   public:
    [[nodiscard]] bool is_used() const { return cells_.size() != 0; }
    [[nodiscard]] PastAccess at(std::size_t cell) const {
      return is_used() ? cells_.as<PastAccess>()[cell] : PastAccess{};
    }
    void put(std::size_t cell, const PastAccess& access, std::size_t cells) {
      if (!is_used()) cells_ = Mapping(cells * sizeof(PastAccess));
      cells_.as<PastAccess>()[cell] = access;
    }

   private:
    Mapping cells_;
  };
  /// Two accesses that are not ordered with each other. One would do for most races, but not when
  /// it belongs to the very thread that writes next.
  using Pair = std::array<Slots, 2>;

  void fit(std::size_t offset, std::size_t bytes) {
    if (((offset | bytes) & ((1U << shift_) - 1)) != 0) split(offset | bytes);
    for (const std::size_t page : {offset / kPageBytes, (offset + bytes - 1) / kPageBytes}) {
      if (is_touched_[page] != 0) continue;
      is_touched_[page] = 1;
      ++touched_pages_;
    }
  }
  /// Makes the cells small enough to divide `multiple`.
  [[gnu::noinline]] void split(std::size_t multiple);
  template <class Visit>
  void for_each_touched_cell(Visit visit) const;
  [[nodiscard]] std::optional<PastAccess> unordered(const Pair& pair, std::size_t cell,
                                                    const HappensBefore& order) const;
  void remember_atomic(std::size_t cell, const HappensBefore& order, const PastAccess& now);
  [[nodiscard]] bool is_used_for(Operation how, std::size_t cell) const;

  std::size_t bytes_;
  Space space_;
  unsigned shift_ = 2;
  std::size_t cells_;
  std::vector<std::uint8_t> is_touched_;
  std::size_t touched_pages_ = 0;
  /// The last write or, until there is one, the first of the two reads.
  Slots latest_;
  Pair reads_;
  Pair atomics_;
};

}  // namespace lockstep::inspect
