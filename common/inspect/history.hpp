#pragma once

#include <algorithm>
#include <optional>

#include "inspect/ordering.hpp"
#include "inspect/surroundings.hpp"
#include "support/mapping.hpp"

namespace lockstep::inspect {

/// An earlier access that the present one is not ordered after.
struct Conflict {
  Mark other;
  std::size_t offset = 0;
  /// Both write, and the present one changes nothing.
  bool same_value = false;
  /// The other thread read the place at this same site too, so both may be updating it.
  bool both_read = false;
};

/// The recent accesses to each word of one stretch of memory, or to each byte once a kernel has
/// used less than a word.
class History {
 public:
  History(std::size_t bytes, Space space);

  /// Each of these notes an access by the running thread, and returns what it races with.
  std::optional<Conflict> read(const Ordering& order, const Mark& now, std::size_t offset,
                               std::size_t bytes);
  std::optional<Conflict> atomic(const Ordering& order, const Mark& now, std::size_t offset,
                                 std::size_t bytes, bool writes);
  /// `old` and `value` are the bytes before and after.
  std::optional<Conflict> write(const Ordering& order, const Mark& now, std::size_t offset,
                                std::size_t bytes, const std::byte* old, const std::byte* value);

  /// All that the launch has read, written or atomically changed, in order.
  [[nodiscard]] std::vector<Stretch> stretches(Operation how) const;

 private:
  /// Two accesses that are not ordered with each other. One would do for most races, but not when
  /// it belongs to the very thread that writes next.
  struct Pair {
    Mark first;
    Mark second;
  };

  void fit(std::size_t offset, std::size_t bytes) {
    if (shift_ != 0 && ((offset | bytes) & 3U) != 0) split_into_bytes();
    used_ = {std::min(used_.begin, offset), std::max(used_.end, offset + bytes)};
  }
  [[gnu::noinline]] void split_into_bytes();
  void remember(Pair& pair, const Ordering& order, const Mark& now) const;
  [[nodiscard]] const Mark* unordered(const Pair& pair, const Ordering& order) const;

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
