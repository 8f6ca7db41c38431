// The part of GroupRunner that brings lanes together for warp operations.
//
// The idea. CUDA names the lanes in a mask, and waits for them. OpenCL and GLSL take whichever
// lanes are there together, so the runner must join paths as hardware would: it waits until every
// lane has stopped, and lets those go first that are furthest behind in the program.
//
// The invariant. No lane passes an operation while another that could still reach it is behind.
//
// An example: `if (lane < 8) x = subgroupAdd(x); y = subgroupAdd(y);`. Lanes 0 to 7 stop at the
// first call and the rest at the second. The first is earlier, so its 8 lanes add, and run on to
// the second, where all 32 then take part.

#include <bit>

#include "emulator/runtime/collectives.hpp"
#include "emulator/runtime/group_runner.hpp"

namespace lockstep::emulator {
namespace {

constexpr auto kAtWarpOperation = inspect::Site::Kind::warp_operation;

bool is_masked(const ThreadState& thread) { return (thread.flags & kLockstepMasked) != 0; }

}  // namespace

bool GroupRunner::resolve(Lanes subgroup) {
  std::uint64_t active = 0;
  const ThreadState* tried = nullptr;
  for (std::size_t lane = 0; lane < subgroup.size() && active == 0 && !fatal_; ++lane) {
    const ThreadState& caller = subgroup[lane];
    if (!waits_at(caller, kAtWarpOperation) || !is_masked(caller)) continue;
    // It waits for whichever lane the last one does.
    if (tried != nullptr && tried->mask == caller.mask && tried->flags == caller.flags &&
        has_lane(caller.mask, lane))
      continue;
    tried = &caller;
    active = masked_lanes(subgroup, caller);
  }
  if (active == 0) active = converged_lanes(subgroup);
  if (active == 0 || fatal_) return false;

  const std::uint32_t flags = subgroup[std::countr_zero(active)].flags;
  if ((flags & kLockstepKindBits) == kLockstepShuffle) {
    shuffle(subgroup, active);
  } else if ((flags & kLockstepKindBits) != kLockstepWarpBarrier) {
    std::array<std::uint64_t, kMaxLanes> values{};
    for_each_lane(active, [&](unsigned lane) { values[lane] = subgroup[lane].value; });
    combine_lanes(std::span(values).first(subgroup.size()), active, flags,
                  subgroup[std::countr_zero(active)].operand);
    for_each_lane(active, [&](unsigned lane) { subgroup[lane].value = values[lane]; });
  } else if (state_.events != nullptr) {
    state_.events->on_warp_barrier(subgroup[0].local_index, active);
  }
  for_each_lane(active, [&](unsigned lane) { subgroup[lane].wait = kRunnable; });
  return true;
}

/// CUDA: the lanes in the mask that have not returned, once all of them make the same call.
std::uint64_t GroupRunner::masked_lanes(Lanes subgroup, const ThreadState& caller) {
  if (!has_lane(caller.mask, caller.local_index - subgroup[0].local_index)) {
    fatal_ = narrator_.outside_own_mask(waiter(caller), caller.mask);
    return 0;
  }
  std::uint64_t active = 0;
  for (std::size_t lane = 0; lane < subgroup.size(); ++lane) {
    const ThreadState& other = subgroup[lane];
    if (!has_lane(caller.mask, lane) || other.wait == kFinished) continue;
    if (!waits_at(other, kAtWarpOperation) || other.flags != caller.flags ||
        other.mask != caller.mask)
      return 0;
    active |= std::uint64_t{1} << lane;
  }
  return active;
}

/// Without masks, the lanes that are furthest behind go first, so that the rest wait for them where
/// the paths join again.
std::uint64_t GroupRunner::converged_lanes(Lanes subgroup) const {
  const ThreadState* last = nullptr;
  std::uint64_t active = 0;
  for (std::size_t lane = 0; lane < subgroup.size(); ++lane) {
    const ThreadState& thread = subgroup[lane];
    if (thread.wait == kRunnable) return 0;
    if (!waits_at(thread, kAtWarpOperation) || is_masked(thread)) continue;
    if (last == nullptr || is_earlier(thread, *last)) {
      last = &thread;
      active = 0;
    }
    if (!is_earlier(*last, thread)) active |= std::uint64_t{1} << lane;
  }
  return active;
}

bool GroupRunner::is_earlier(const ThreadState& first, const ThreadState& second) const {
  const std::vector<inspect::Site>& sites = program_.model.sites;
  const std::vector<inspect::SiteId>& mine = sites[first.wait].loops;
  const std::vector<inspect::SiteId>& theirs = sites[second.wait].loops;
  std::size_t depth = 0;
  for (; depth < std::min(mine.size(), theirs.size()) && mine[depth] == theirs[depth]; ++depth) {
    if (first.trips[depth] != second.trips[depth]) return first.trips[depth] < second.trips[depth];
  }
  const inspect::SiteId my_site = depth < mine.size() ? mine[depth] : first.wait;
  const inspect::SiteId their_site = depth < theirs.size() ? theirs[depth] : second.wait;
  return std::pair(sites[my_site].position, my_site) <
         std::pair(sites[their_site].position, their_site);
}

void GroupRunner::shuffle(Lanes subgroup, std::uint64_t active) {
  std::array<std::pair<std::uint64_t, inspect::Origin>, kMaxLanes> offered;
  for_each_lane(active, [&](unsigned lane) {
    offered[lane] = {subgroup[lane].value, subgroup[lane].origin};
  });
  for_each_lane(active, [&](unsigned lane) {
    ThreadState& thread = subgroup[lane];
    if (has_lane(active, thread.operand)) {
      std::tie(thread.value, thread.origin) = offered[thread.operand];
    } else if (state_.events != nullptr) {
      thread.origin =
          state_.events->on_undefined_shuffle(thread.wait, thread.local_index, thread.operand);
    }
  });
}

Finding GroupRunner::stuck_at_mask(const ThreadState& caller) const {
  const std::size_t first =
      caller.local_index - (caller.local_index % launch_.geometry.subgroup_size);
  const ThreadState* absent = &caller;
  for_each_lane(caller.mask, [&](unsigned lane) {
    if (absent != &caller || first + lane >= threads_.size()) return;
    const ThreadState& other = threads_[first + lane];
    const bool has_come = waits_at(other, kAtWarpOperation) && other.flags == caller.flags &&
                          other.mask == caller.mask;
    if (other.wait != kFinished && !has_come) absent = &other;
  });
  return narrator_.absent_from_warp(waiter(caller), caller.mask, waiter(*absent));
}

}  // namespace lockstep::emulator
