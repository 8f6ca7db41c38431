// Happens-before between the threads of one launch.
//
// The idea. A race detector for CPUs gives each thread a vector clock with an entry for every other
// thread. A launch has millions of threads, but nearly all its order comes from barriers, which
// join a whole group at once. So there is one scalar clock, which ticks at each barrier and fence.
// An access is remembered as its thread and that clock, and happens before the present one if:
//
//   1. it is by the same thread;
//   2. its group has since passed a barrier that orders that kind of memory;
//   3. both lanes have since shared a warp barrier, or a chain of them (a vector clock a warp); or
//   4. it was handed over. Its thread made a fence and then an atomic write (a release), and the
//      present thread has read that address atomically (an acquire), or follows one that has.
//
// The invariant. The clock never goes back, and each stored clock value c means "the accesses made
// while the clock was below c". A release sequence only grows, so that what a thread has acquired
// is a sequence and a length, and nothing is copied.
//
// An example, with the clock on the left.
//
//   2  thread 0 of group 0:  data = 7         remembered as (thread 0, clock 2)
//   3                        __threadfence()  its accesses before 3 can now be released
//   3                        atomicExch(flag) release 1 at `flag`: "thread 0, before 3"
//   4  thread 0 of group 1:  atomicAdd(flag)  acquires (the sequence at `flag`, 1)
//   4                        reads data       2 < 3 in release 1, so it is ordered
//
// Without the fence nothing is released, and the read races with the write.
#pragma once

#include <deque>
#include <unordered_map>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// One past access. All zero means none.
struct PastAccess {
  /// One more than the thread's number in the launch.
  std::uint32_t thread;
  std::uint32_t clock;
  SiteId site;
};

/// Knows which past accesses happen before whatever the running thread does next.
/// Groups must run one after another, in order.
class HappensBefore {
 public:
  explicit HappensBefore(const Geometry& geometry);

  void begin_group(std::uint32_t group);
  void switch_to(std::uint32_t local) { local_ = local; }

  [[nodiscard]] std::uint32_t thread() const { return first_ + local_; }
  /// The running thread's access at `site`, as it is to be remembered.
  [[nodiscard]] PastAccess now(SiteId site) const { return {thread() + 1, now_, site}; }

  [[nodiscard]] bool is_of_earlier_group(const PastAccess& past) const {
    return past.thread <= first_;
  }

  /// Through program order and barriers alone.
  [[nodiscard]] bool follows_locally(const PastAccess& past, Space space) const {
    // Another group's shared memory is other memory, though it had the same address.
    if (is_of_earlier_group(past)) return past.thread == 0 || space == Space::shared;
    if (past.thread == thread() + 1) return true;
    if (past.clock < (space == Space::shared ? shared_barrier_ : global_barrier_)) return true;
    return !lane_clocks_.empty() && follows_in_warp(past);
  }
  [[nodiscard]] bool follows(const PastAccess& past, Space space) const {
    return follows_locally(past, space) || (!sequences_.empty() && was_handed_over(past));
  }
  /// Whether `past` was an atomic that signalled a hand-over at `address`, which has arrived here.
  /// The receiver may then reset the signal with a plain write.
  [[nodiscard]] bool has_received(const PastAccess& past, const void* address, Space space) const;
  /// Whether a barrier of the group has come since, whatever memory it ordered.
  [[nodiscard]] bool barrier_since(const PastAccess& past) const {
    return past.clock < any_barrier_;
  }

  void pass_barrier(std::uint32_t reach);
  void pass_warp_barrier(std::uint32_t first_local, std::uint64_t lanes);
  void fence(std::uint32_t reach);
  /// The running thread learns what earlier atomic writes to `address` published.
  [[gnu::noinline]] void acquire(const void* address, Space space);
  /// It publishes there what it had done before its last fence.
  [[gnu::noinline]] void release(const void* address, Space space);

 private:
  struct ReleaseSequence;
  /// What an atomic read has seen: the first `version` releases of a sequence.
  struct Acquisition {
    ReleaseSequence* sequence;
    std::uint32_t version;
  };
  /// Accesses before these clocks are visible within their group, and to other groups.
  struct FenceClocks {
    std::uint32_t for_group = 0;
    std::uint32_t for_device = 0;
  };
  /// Everything released at one address. It only grows, so an acquisition is two words.
  struct ReleaseSequence {
    std::uint32_t version = 0;
    /// By thread, by group, or for a thread's own signals; in order of version.
    std::unordered_map<std::uint64_t, std::vector<std::pair<std::uint32_t, FenceClocks>>> releases;
    /// The acquisitions that the releasing threads held, with the version at which each was passed
    /// on.
    std::unordered_map<ReleaseSequence*, std::vector<std::pair<std::uint32_t, std::uint32_t>>>
        inherited;
  };
  struct ThreadClocks {
    FenceClocks fence;
    /// The group's last barrier at the time of the thread's last device-wide fence.
    std::uint32_t fenced_barrier = 0;
    std::vector<Acquisition> acquisitions;
  };

  [[nodiscard]] bool follows_in_warp(const PastAccess& past) const;
  [[nodiscard, gnu::noinline]] bool was_handed_over(const PastAccess& past) const;
  [[nodiscard]] bool covers(const Acquisition& acquisition, const PastAccess& past) const;
  static void add_acquisition(std::vector<Acquisition>& acquisitions,
                              const Acquisition& acquisition);
  static void publish(ReleaseSequence& sequence, std::uint64_t key, const FenceClocks& fence);

  std::uint32_t group_threads_;
  std::uint32_t subgroup_size_;
  /// The running group's first thread.
  std::uint32_t first_ = 0;
  std::uint32_t local_ = 0;
  std::uint32_t now_ = 1;
  /// The clock at the last barrier that ordered each kind of memory.
  std::uint32_t shared_barrier_ = 0;
  std::uint32_t global_barrier_ = 0;
  std::uint32_t any_barrier_ = 0;
  /// The last barrier that came after a device-wide fence of one of the group's threads.
  std::uint32_t fenced_barrier_ = 0;
  /// What the group's threads have fenced since its last barrier.
  std::uint32_t fenced_reach_ = 0;
  bool threads_have_state_ = false;

  /// For each thread, the last warp barrier that it shared with each lane. Made on first use.
  std::vector<std::uint32_t> lane_clocks_;
  std::vector<ThreadClocks> threads_;
  std::vector<Acquisition> group_acquisitions_;
  std::deque<ReleaseSequence> sequences_;
  std::unordered_map<const void*, ReleaseSequence*> global_sequences_;
  std::unordered_map<const void*, ReleaseSequence*> shared_sequences_;
};

}  // namespace lockstep::inspect
