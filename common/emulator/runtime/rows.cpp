// The part of GroupRunner for a kernel that runs a row of threads at each call.
//
// The idea. Threads nearly always stay in step: a whole warp comes to the same shuffle, and a whole
// group to the same barrier. While they do, their requests are served where the code has left them.
// Once they part, the requests are copied to the ThreadStates, and the rest of the runner treats
// them as it does coroutines. Neighbours with the same phase still run in one call.
//
// The invariant. Outside this file, the ThreadStates are up to date.
//
// An example. In `if (lane < 8) __syncwarp(0xFF); __syncwarp();`, one call takes the 32 lanes to
// two different places. The runner lets lanes 0 to 7 go on, in one call. All are then in step
// again.

#include <numeric>

#include "emulator/runtime/collectives.hpp"
#include "emulator/runtime/group_runner.hpp"

namespace lockstep::emulator {
namespace {

/// With no early end, so that it is vectorised.
template <class T>
bool all_are(const T* values, std::size_t count, T expected) {
  T differences = 0;
  for (std::size_t i = 0; i < count; ++i) differences |= values[i] ^ expected;
  return differences == 0;
}

template <class T>
bool all_alike(const T* values, std::size_t count) {
  return all_are(values, count, values[0]);
}

}  // namespace

Requests& GroupRunner::requests_of(std::size_t thread) const {
  return *reinterpret_cast<Requests*>(frames_.data() +
                                      ((thread - (thread % kMaxLanes)) * program_.kept_bytes));
}

void GroupRunner::run_phase(Lanes lanes, std::uint32_t phase) {
  state_.kept = reinterpret_cast<std::byte*>(&requests_of(lanes[0].local_index));
  state_.phase = phase;
  for (std::size_t done = 0; done < lanes.size(); done += state_.row_length) {
    state_.row_length = std::min<std::uint32_t>(
        lanes.size() - done, launch_.geometry.group_size[0] - lanes[done].local_id[0]);
    program_.entry(&lanes[done]);
  }
}

bool GroupRunner::serve_whole_warp(Lanes warp) {
  Requests& requests = requests_of(warp[0].local_index);
  const std::size_t first = warp[0].local_index % kMaxLanes;
  const std::size_t count = warp.size();
  const std::uint32_t flags = requests.flags[first];
  const std::uint64_t everyone = ~std::uint64_t{0} >> (kMaxLanes - count);
  if (count > launch_.geometry.subgroup_size || !all_alike(&requests.flags[first], count))
    return false;
  if ((flags & kLockstepMasked) != 0) {
    if ((requests.mask[first] & everyone) != everyone || !all_alike(&requests.mask[first], count))
      return false;
  } else if (const std::size_t depth = program_.model.sites[requests.wait[first]].loops.size();
             depth != 0) {
    // Some may have passed this place by, and be an iteration ahead.
    for (const ThreadState& lane : warp) {
      if (!std::equal(lane.trips.begin(), lane.trips.begin() + depth, warp[0].trips.begin()))
        return false;
    }
  }
  const std::span values(&requests.value[first], count);
  if ((flags & kLockstepKindBits) == kLockstepShuffle) {
    std::array<std::uint64_t, kMaxLanes> offered;
    std::ranges::copy(values, offered.begin());
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::uint32_t source = requests.operand[first + lane];
      values[lane] = offered[source < count ? source : lane];
    }
  } else if ((flags & kLockstepKindBits) != kLockstepWarpBarrier) {
    combine_lanes(values, everyone, flags, requests.operand[first]);
  }
  return true;
}

void GroupRunner::run_warp_in_step(Lanes warp, std::uint32_t phase, int turns) {
  const Requests& requests = requests_of(warp[0].local_index);
  const std::size_t first = warp[0].local_index % kMaxLanes;
  for (; turns > 0; phase = requests.phase[first]) {
    run_phase(warp, phase);
    const std::uint32_t wait = requests.wait[first];
    const bool goes_on = wait == kRunnable ||
                         (wait != kFinished && kinds_[wait] == inspect::Site::Kind::warp_operation);
    if (!goes_on || !all_alike(&requests.wait[first], warp.size()) ||
        !all_alike(&requests.phase[first], warp.size()))
      return;
    if (wait == kRunnable) {
      --turns;
    } else if (!serve_whole_warp(warp)) {
      return;
    }
  }
}

void GroupRunner::collect_requests(Lanes lanes) {
  for (ThreadState& thread : lanes) {
    const Requests& requests = requests_of(thread.local_index);
    const std::size_t at = thread.local_index % kMaxLanes;
    thread.phase = requests.phase[at];
    thread.wait = requests.wait[at];
    thread.flags = requests.flags[at];
    thread.operand = requests.operand[at];
    thread.value = requests.value[at];
    thread.mask = requests.mask[at];
    if (!fatal_ && waits_at(thread, inspect::Site::Kind::trap)) report_stop(thread);
  }
}

bool GroupRunner::run_group_in_step() {
  for (std::uint32_t phase = 0;;) {
    for (std::size_t first = 0; first < threads_.size(); first += warp_width())
      run_warp_in_step(warp_at(first), phase, 1);
    const std::uint32_t wait = requests_of(0).wait[0];
    phase = requests_of(0).phase[0];
    bool is_in_step = wait == kFinished || wait == kRunnable ||
                      (kinds_[wait] == inspect::Site::Kind::barrier &&
                       std::ranges::count(program_.grid_barriers, wait) == 0);
    std::uint64_t votes = 0;
    for (std::size_t first = 0; first < threads_.size() && is_in_step; first += kMaxLanes) {
      const Requests& requests = requests_of(first);
      const std::size_t count = std::min(kMaxLanes, threads_.size() - first);
      is_in_step = all_are(requests.wait.data(), count, wait) &&
                   (wait == kFinished || all_are(requests.phase.data(), count, phase));
      if (wait < kRunnable)
        votes = std::accumulate(requests.value.begin(), requests.value.begin() + count, votes);
    }
    if (!is_in_step) {
      collect_requests(threads_);
      return false;
    }
    if (wait == kFinished) return true;
    if (wait == kRunnable) continue;
    for (std::size_t first = 0; first < threads_.size(); first += kMaxLanes)
      requests_of(first).value.fill(votes);
  }
}

bool GroupRunner::step_rows(Lanes warp) {
  bool is_busy = false;
  for (std::size_t first = 0, end = 0; first < warp.size() && !fatal_;
       first = std::max(end, first + 1)) {
    for (end = first;
         end < warp.size() && warp[end].wait == kRunnable && warp[end].phase == warp[first].phase;
         ++end)
      requests_of(warp[end].local_index).value[warp[end].local_index % kMaxLanes] = warp[end].value;
    const Lanes row = warp.subspan(first, end - first);
    if (row.empty()) continue;
    if (row.size() == warp.size()) {
      run_warp_in_step(row, row[0].phase, kTurnsPerVisit);
    } else {
      run_phase(row, row[0].phase);
    }
    collect_requests(row);
    is_busy |= std::ranges::count(row, kRunnable, &ThreadState::wait) != 0;
  }
  return is_busy;
}

}  // namespace lockstep::emulator
