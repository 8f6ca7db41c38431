#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

namespace lockstep::open_mpi {

/// Tells, in memory that all the ranks share, when every one of them waits for another.
///
/// On one machine a message moves only while its ranks poll. So the ranks count *rounds*: a rank
/// whose poll was in vain takes the least count of all, plus one. The least count therefore rises
/// only once every rank has polled again, and any wait that ends starts a new *epoch*, in which
/// all the counts are 0. A rank that computes, or that the system has set aside, holds the count
/// down for as long as it likes. No clock takes part, and a busy machine gives the same verdict.
class DeadlockWatch {
 public:
  /// Does nothing if `file` cannot be shared.
  void join(const std::string& file, int rank, int ranks);

  /// A long message takes more rounds to arrive.
  void allow_for(std::uint64_t bytes) const;
  /// After a poll that was in vain. Returns whether the ranks are in a deadlock.
  [[nodiscard]] bool is_stuck() const;
  void wait_has_ended() const;
  /// Returns when every rank has called it, or after some seconds. mpirun ends all the ranks as
  /// soon as one exits, so none may exit before all have said where they are.
  void leave_together() const;

 private:
  struct Shared {
    std::atomic<std::uint32_t> epoch;
    std::atomic<std::uint32_t> leaving;
    std::atomic<std::uint64_t> longest_message;
  };

  Shared* shared_ = nullptr;
  /// By rank: the epoch in the upper half, and the rounds in the lower.
  std::span<std::atomic<std::uint64_t>> counts_;
  std::size_t rank_ = 0;
};

}  // namespace lockstep::open_mpi
