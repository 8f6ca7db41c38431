#pragma once

#include <map>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// The async copies that a group has started and not yet waited for. The emulator carries each out
/// at once, but until the wait a device may still be at it, whatever barriers come between.
class AsyncCopies {
 public:
  struct Copy {
    SiteId site = 0;
    std::uint64_t event = 0;
    std::uint64_t digest = 0;
    /// How many times a thread has waited for it. All of them must.
    std::uint32_t waits = 0;
    /// What it reads, and what it writes: the start of each piece, and its end.
    std::array<std::map<const std::byte*, const std::byte*>, 2> pieces;
  };

  explicit AsyncCopies(std::uint32_t group_threads) : group_threads_(group_threads) {}

  /// Each thread of the group starts each copy, and makes its share of the accesses up to end().
  const Copy& start(SiteId site, std::uint64_t event, std::uint64_t digest);
  void end() { is_copying_ = false; }
  void wait(std::uint64_t event);
  /// A wait takes effect at the barrier that follows it.
  void pass_barrier();
  void clear() { copies_.clear(); }

  /// Notes an access, and returns the copy in flight that it races with, if there is one.
  const Copy* access(const std::byte* address, std::size_t bytes, bool writes);
  [[nodiscard]] const std::vector<Copy>& in_flight() const { return copies_; }

 private:
  std::uint32_t group_threads_;
  std::uint64_t starts_ = 0;
  bool is_copying_ = false;
  std::vector<Copy> copies_;
};

}  // namespace lockstep::inspect
