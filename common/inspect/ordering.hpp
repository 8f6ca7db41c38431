#pragma once

#include <deque>
#include <unordered_map>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// One past access. All zero means none.
struct Mark {
  /// One more than the thread's number in the launch.
  std::uint32_t thread;
  std::uint32_t clock;
  SiteId site;
};

/// Knows which past accesses happen before whatever the running thread does next.
///
/// One clock ticks at each barrier and fence. An access is ordered if its thread's group or warp
/// has passed a barrier since, or if a fence and an atomic have handed it over. Groups must run one
/// after another, in order.
class Ordering {
 public:
  explicit Ordering(const Geometry& geometry);

  void begin_group(std::uint32_t group);
  void switch_to(std::uint32_t local) { local_ = local; }

  [[nodiscard]] std::uint32_t thread() const { return first_ + local_; }
  [[nodiscard]] Mark mark(SiteId site) const { return {thread() + 1, now_, site}; }

  /// Through program order and barriers alone.
  [[nodiscard]] bool follows_locally(const Mark& past, Space space) const {
    if (past.thread <= first_) return past.thread == 0 || space == Space::shared;
    if (past.thread == thread() + 1) return true;
    if (past.clock < (space == Space::shared ? shared_barrier_ : global_barrier_)) return true;
    return !lane_clocks_.empty() && follows_in_warp(past);
  }
  [[nodiscard]] bool follows(const Mark& past, Space space) const {
    return follows_locally(past, space) || (!channels_.empty() && was_handed_over(past));
  }
  /// Whether `past` was an atomic that signalled a hand-over at `address`, which has arrived here.
  /// The receiver may then reset the signal with a plain write.
  [[nodiscard]] bool has_received(const Mark& past, const void* address, Space space) const;
  /// Whether a barrier of the group has come since, whatever memory it ordered.
  [[nodiscard]] bool barrier_since(const Mark& past) const { return past.clock < any_barrier_; }

  void pass_barrier(std::uint32_t reach);
  void pass_warp_barrier(std::uint32_t first_local, std::uint64_t lanes);
  void fence(std::uint32_t reach);
  /// The running thread learns what earlier atomic writes to `address` published.
  [[gnu::noinline]] void acquire(const void* address, Space space);
  /// It publishes there what it had done before its last fence.
  [[gnu::noinline]] void release(const void* address, Space space);

 private:
  struct Channel;
  /// The right to the first `version` publications on a channel.
  struct Grant {
    Channel* channel;
    std::uint32_t version;
  };
  /// Accesses before these clocks are visible within their group, and to other groups.
  struct Fence {
    std::uint32_t for_group = 0;
    std::uint32_t for_device = 0;
  };
  /// Everything published at one address. It only grows, so a grant is two words.
  struct Channel {
    std::uint32_t version = 0;
    /// By thread, by group, or for a thread's own signals; in order of version.
    std::unordered_map<std::uint64_t, std::vector<std::pair<std::uint32_t, Fence>>> facts;
    /// The grants that publishers held, with the version at which each was passed on.
    std::unordered_map<Channel*, std::vector<std::pair<std::uint32_t, std::uint32_t>>> inherited;
  };
  struct ThreadState {
    Fence fence;
    /// The group's last barrier at the time of the thread's last device-wide fence.
    std::uint32_t fenced_barrier = 0;
    std::vector<Grant> grants;
  };

  [[nodiscard]] bool follows_in_warp(const Mark& past) const;
  [[nodiscard, gnu::noinline]] bool was_handed_over(const Mark& past) const;
  [[nodiscard]] bool covers(const Grant& grant, const Mark& past) const;
  static void add_grant(std::vector<Grant>& grants, const Grant& grant);
  static void publish(Channel& channel, std::uint64_t key, const Fence& fence);

  std::uint32_t group_threads_;
  std::uint32_t subgroup_size_;
  std::uint32_t first_ = 0;
  std::uint32_t local_ = 0;
  std::uint32_t now_ = 1;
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
  std::vector<ThreadState> threads_;
  std::vector<Grant> group_grants_;
  std::deque<Channel> channels_;
  std::unordered_map<const void*, Channel*> global_channels_;
  std::unordered_map<const void*, Channel*> shared_channels_;
};

}  // namespace lockstep::inspect
