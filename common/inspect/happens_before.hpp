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
//      present thread has read that address atomically (an acquire), or follows one that has. A
//      read that a cache could answer also needs a fence after the acquire.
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
//   5                        __threadfence()  its reads now see what it has acquired
//   5                        reads data       2 < 3 in release 1, so it is ordered
//
// Without either fence, or with the first one before the write, the read races with the write.
#pragma once

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// One past access. All zero means none. It is packed because shadow memory has one for each byte.
struct [[gnu::packed]] PastAccess {
  /// One more than the thread's number in the launch.
  std::uint32_t thread;
  std::uint32_t clock : 30;
  /// For shadow memory's own use.
  std::uint32_t role : 2;
  std::uint16_t site;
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
  [[nodiscard]] PastAccess now(SiteId site) const {
    return {thread() + 1, now_, 0, static_cast<std::uint16_t>(site)};
  }

  [[nodiscard]] bool is_of_earlier_group(const PastAccess& past) const {
    return past.thread <= first_;
  }

  /// Through program order and barriers alone.
  [[nodiscard]] bool follows_locally(const PastAccess& past, Space space) const {
    // Another group's shared memory is other memory, though it had the same address.
    if (is_of_earlier_group(past)) return past.thread == 0 || space == Space::shared;
    if (past.thread == thread() + 1) return true;
    if (past.clock < (space == Space::shared ? shared_barrier_ : global_barrier_)) return true;
    const std::uint32_t other = past.thread - 1 - first_;
    if (threads_have_state_ && past.clock < threads_[other].visible[index_of(space)]) return true;
    return !lane_clocks_.empty() && follows_in_warp(past);
  }
  /// `sight` is that of the access that the running thread is about to make.
  [[nodiscard]] bool follows(const PastAccess& past, Space space,
                             Sight sight = Sight::at_once) const {
    return follows_locally(past, space) || (!sequences_.empty() && was_handed_over(past, sight));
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
    /// How many of them it had seen at a later fence or barrier, and at a later device-wide fence.
    std::uint32_t fenced_in_group = 0;
    std::uint32_t fenced_on_device = 0;
  };
  /// Accesses before these clocks are visible within their group, and to other groups.
  struct FenceClocks {
    std::uint32_t for_group = 0;
    std::uint32_t for_device = 0;
  };
  /// Everything released at one address. It only grows, so an acquisition is two words.
  struct ReleaseSequence {
    std::uint32_t version = 0;
    /// By thread, by group, or for a thread's own signals; in order of version. A group has the
    /// number of a snapshot in place of a clock.
    std::unordered_map<std::uint64_t, std::vector<std::pair<std::uint32_t, FenceClocks>>> releases;
    /// The acquisitions that the releasing threads held, with the version at which each was passed
    /// on.
    std::unordered_map<ReleaseSequence*, std::vector<std::pair<std::uint32_t, std::uint32_t>>>
        inherited;
  };
  struct ThreadClocks {
    FenceClocks fence;
    /// For shared and for global memory: its last fence, and the last that a barrier has followed.
    std::array<std::uint32_t, 2> fenced{};
    std::array<std::uint32_t, 2> visible{};
    /// Some thread's fence has carried its accesses before this clock to the device.
    std::uint32_t carried = 0;
    /// The same at the last barrier, which lets any thread of the group release them.
    std::uint32_t carried_for_group = 0;
    std::vector<Acquisition> acquisitions;
  };

  static constexpr std::size_t index_of(Space space) { return space == Space::shared ? 0 : 1; }
  void pass_on_fences();
  /// The clock before which a barrier has shown the whole group a thread's accesses.
  [[nodiscard]] std::uint32_t visible_clock(const ThreadClocks& state) const {
    return std::max(global_barrier_, state.visible[index_of(Space::global)]);
  }
  /// The snapshot of what the running thread may release for its group; 0 if that is nothing.
  std::uint32_t group_snapshot();
  void publish_warp(ReleaseSequence& sequence);
  [[nodiscard]] bool follows_in_warp(const PastAccess& past) const;
  [[nodiscard, gnu::noinline]] bool was_handed_over(const PastAccess& past, Sight sight) const;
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
  bool group_has_carried_ = false;
  /// Each has a clock for every thread of a group, and they are numbered from 1.
  std::vector<std::uint32_t> snapshots_;
  /// Those taken since the last barrier: for a thread that has not fenced since, and one that has.
  std::array<std::uint32_t, 2> latest_snapshots_{};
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
