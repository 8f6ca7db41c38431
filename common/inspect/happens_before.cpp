#include "inspect/happens_before.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::inspect {
namespace {

// These bound the work for each atomic. A hand-over uses the address that it saw last.
constexpr std::size_t kMaxAcquisitions = 1024;
constexpr std::size_t kAcquisitionsPassedOn = 8;

constexpr std::uint64_t group_key(std::uint32_t group) { return (std::uint64_t{1} << 32) | group; }

constexpr std::uint64_t signal_key(std::uint32_t thread) {
  return (std::uint64_t{2} << 32) | thread;
}

/// The last entry that was published at or before `version`; null if there is none.
template <class Entry>
const Entry* latest(const std::vector<Entry>& entries, std::uint32_t version) {
  const auto after = std::partition_point(
      entries.begin(), entries.end(), [&](const Entry& entry) { return entry.first <= version; });
  return after == entries.begin() ? nullptr : &*std::prev(after);
}

}  // namespace

HappensBefore::HappensBefore(const Geometry& geometry)
    : group_threads_(geometry.group_threads()),
      subgroup_size_(geometry.subgroup_size),
      threads_(group_threads_) {}

void HappensBefore::begin_group(std::uint32_t group) {
  // The clock never goes back, so what earlier groups left in the other clocks orders nothing.
  first_ = group * group_threads_;
  ++now_;
  fenced_reach_ = 0;
  group_has_carried_ = false;
  latest_snapshots_ = {};
  if (!std::exchange(threads_have_state_, false)) return;
  std::fill(threads_.begin(), threads_.end(), ThreadClocks{});
  group_acquisitions_.clear();
  shared_sequences_.clear();
}

/// A fence and then a barrier order what the thread did before the fence, and nothing later.
void HappensBefore::pass_on_fences() {
  const bool reaches_device = (std::exchange(fenced_reach_, 0) & kReachesDevice) != 0;
  for (ThreadClocks& state : threads_) {
    // A fence also carries what earlier barriers had shown its thread.
    if (reaches_device) state.carried_for_group = std::max(state.carried, visible_clock(state));
    state.visible = state.fenced;
  }
  latest_snapshots_ = {};
  if (!reaches_device) return;
  group_has_carried_ = true;
  for (Acquisition& each : group_acquisitions_) each.fenced_on_device = each.version;
}

void HappensBefore::pass_barrier(std::uint32_t reach) {
  if (fenced_reach_ != 0) pass_on_fences();
  any_barrier_ = ++now_;
  if ((reach & kOrdersShared) != 0) shared_barrier_ = now_;
  if ((reach & kOrdersGlobal) != 0) global_barrier_ = now_;
  // A barrier that reaches the device is a fence by every thread too.
  if ((reach & kReachesDevice) != 0) {
    threads_have_state_ = true;
    fenced_reach_ = kReachesDevice;
  }
  for (std::size_t local = 0; !sequences_.empty() && local < threads_.size(); ++local) {
    for (Acquisition acquisition : std::exchange(threads_[local].acquisitions, {})) {
      acquisition.fenced_in_group = acquisition.version;
      add_acquisition(group_acquisitions_, acquisition);
    }
  }
  if (fenced_reach_ != 0) pass_on_fences();
}

void HappensBefore::pass_warp_barrier(std::uint32_t first_local, std::uint64_t lanes) {
  lane_clocks_.resize(std::size_t{group_threads_} * subgroup_size_);
  ++now_;
  const auto for_each_lane = [&](auto action) {
    for (std::uint32_t lane = 0; lane < subgroup_size_; ++lane) {
      if (((lanes >> lane) & 1U) != 0) action(lane, first_local + lane);
    }
  };
  std::array<std::uint32_t, 64> joined{};
  std::vector<Acquisition> acquisitions;
  for_each_lane([&](std::uint32_t lane, std::size_t local) {
    const std::uint32_t* known = &lane_clocks_[local * subgroup_size_];
    for (std::uint32_t k = 0; k < subgroup_size_; ++k) joined[k] = std::max(joined[k], known[k]);
    joined[lane] = now_;
    for (Acquisition acquisition : threads_[local].acquisitions) {
      acquisition.fenced_in_group = acquisition.version;
      add_acquisition(acquisitions, acquisition);
    }
  });
  for_each_lane([&](std::uint32_t /*lane*/, std::size_t local) {
    std::copy_n(joined.begin(), subgroup_size_, &lane_clocks_[local * subgroup_size_]);
    threads_[local].acquisitions = acquisitions;
  });
}

bool HappensBefore::follows_in_warp(const PastAccess& past) const {
  const std::uint32_t other = past.thread - 1 - first_;
  return other / subgroup_size_ == local_ / subgroup_size_ &&
         past.clock < lane_clocks_[(local_ * subgroup_size_) + (other % subgroup_size_)];
}

void HappensBefore::fence(std::uint32_t reach) {
  threads_have_state_ = true;
  fenced_reach_ |= reach;
  ThreadClocks& state = threads_[local_];
  state.fence.for_group = ++now_;
  if ((reach & kOrdersShared) != 0) state.fenced[index_of(Space::shared)] = now_;
  if ((reach & kOrdersGlobal) != 0) state.fenced[index_of(Space::global)] = now_;
  for (Acquisition& each : state.acquisitions) each.fenced_in_group = each.version;
  if ((reach & kReachesDevice) == 0) return;
  for (Acquisition& each : state.acquisitions) each.fenced_on_device = each.version;
  state.carried = state.fence.for_device = now_;
  const std::uint32_t first_lane = local_ - (local_ % subgroup_size_);
  const std::uint32_t lanes = std::min(subgroup_size_, group_threads_ - first_lane);
  for (std::uint32_t lane = 0; !lane_clocks_.empty() && lane < lanes; ++lane) {
    std::uint32_t& carried = threads_[first_lane + lane].carried;
    carried = std::max(carried, lane_clocks_[(local_ * subgroup_size_) + lane]);
  }
}

bool HappensBefore::has_received(const PastAccess& past, const void* address, Space space) const {
  const auto& sequences = space == Space::shared ? shared_sequences_ : global_sequences_;
  const auto sequence = sequences.find(address);
  if (sequence == sequences.end()) return false;
  const auto signals = sequence->second->releases.find(signal_key(past.thread - 1));
  if (signals == sequence->second->releases.end()) return false;
  for (const std::vector<Acquisition>* held :
       {&threads_[local_].acquisitions, &group_acquisitions_}) {
    for (const Acquisition& acquisition : *held) {
      const auto* signal = acquisition.sequence == sequence->second
                               ? latest(signals->second, acquisition.version)
                               : nullptr;
      if (signal != nullptr && past.clock < signal->second.for_device) return true;
    }
  }
  return false;
}

void HappensBefore::acquire(const void* address, Space space) {
  if (sequences_.empty()) return;
  const auto& sequences = space == Space::shared ? shared_sequences_ : global_sequences_;
  const auto found = sequences.find(address);
  if (found == sequences.end()) return;
  threads_have_state_ = true;
  add_acquisition(threads_[local_].acquisitions, {found->second, found->second->version});
}

std::uint32_t HappensBefore::group_snapshot() {
  const bool has_fenced = threads_[local_].fence.for_device > any_barrier_;
  if (!has_fenced && !group_has_carried_) return 0;
  // The lesser is taken first, since a later snapshot must hold all that an earlier one does.
  for (std::size_t which = group_has_carried_ ? 0 : 1; which <= (has_fenced ? 1U : 0U); ++which) {
    if (latest_snapshots_[which] != 0) continue;
    for (const ThreadClocks& state : threads_)
      snapshots_.push_back(
          std::max(state.carried_for_group, which == 1 ? visible_clock(state) : 0));
    latest_snapshots_[which] = static_cast<std::uint32_t>(snapshots_.size() / group_threads_);
  }
  return latest_snapshots_[has_fenced ? 1 : 0];
}

/// What warp barriers have shown the running thread of other lanes, as far as fences have carried
/// it.
void HappensBefore::publish_warp(ReleaseSequence& sequence) {
  const std::uint32_t first_lane = local_ - (local_ % subgroup_size_);
  for (std::uint32_t lane = 0; !lane_clocks_.empty() && lane < subgroup_size_; ++lane) {
    const std::uint32_t clock = lane_clocks_[(local_ * subgroup_size_) + lane];
    if (clock <= any_barrier_) continue;
    publish(sequence, first_ + first_lane + lane,
            {clock, std::min(clock, threads_[first_lane + lane].carried)});
  }
}

void HappensBefore::release(const void* address, Space space) {
  if (!threads_have_state_) return;
  const ThreadClocks& state = threads_[local_];
  const std::uint32_t snapshot = space == Space::shared ? 0 : group_snapshot();
  // A fence before the last barrier adds nothing that the barrier has not given the group.
  const bool fenced_lately = state.fence.for_group > any_barrier_;
  if (!fenced_lately && snapshot == 0) return;

  ReleaseSequence*& sequence =
      (space == Space::shared ? shared_sequences_ : global_sequences_)[address];
  if (sequence == nullptr) sequence = &sequences_.emplace_back();
  ++sequence->version;
  // What the whole group did before a barrier, if a fence has carried that to the device.
  publish(*sequence, group_key(first_ / group_threads_), {0, snapshot});
  // This atomic itself, for has_received().
  publish(*sequence, signal_key(thread()), {0, now_ + 1});
  if (fenced_lately) {
    publish(*sequence, thread(), state.fence);
    publish_warp(*sequence);
  }
  // Happens-before is transitive: whoever acquires this also gets what this thread had acquired.
  for (const std::vector<Acquisition>* held :
       {&state.acquisitions, &std::as_const(group_acquisitions_)}) {
    for (std::size_t i = held->size() - std::min(held->size(), kAcquisitionsPassedOn);
         i < held->size(); ++i) {
      const Acquisition& acquisition = (*held)[i];
      if (acquisition.sequence == sequence) continue;
      auto& versions = sequence->inherited[acquisition.sequence];
      if (versions.empty() || versions.back().second < acquisition.version) {
        versions.emplace_back(sequence->version, acquisition.version);
      }
    }
  }
}

void HappensBefore::publish(ReleaseSequence& sequence, std::uint64_t key,
                            const FenceClocks& fence) {
  auto& releases = sequence.releases[key];
  const FenceClocks known = releases.empty() ? FenceClocks{} : releases.back().second;
  if (fence.for_group <= known.for_group && fence.for_device <= known.for_device) return;
  releases.emplace_back(sequence.version,
                        FenceClocks{std::max(fence.for_group, known.for_group),
                                    std::max(fence.for_device, known.for_device)});
}

void HappensBefore::add_acquisition(std::vector<Acquisition>& acquisitions,
                                    const Acquisition& acquisition) {
  const auto held =
      std::find_if(acquisitions.begin(), acquisitions.end(),
                   [&](const Acquisition& each) { return each.sequence == acquisition.sequence; });
  if (held != acquisitions.end()) {
    held->version = std::max(held->version, acquisition.version);
    held->fenced_in_group = std::max(held->fenced_in_group, acquisition.fenced_in_group);
    held->fenced_on_device = std::max(held->fenced_on_device, acquisition.fenced_on_device);
    return;
  }
  if (acquisitions.size() == kMaxAcquisitions) acquisitions.erase(acquisitions.begin());
  acquisitions.push_back(acquisition);
}

bool HappensBefore::covers(const Acquisition& acquisition, const PastAccess& past) const {
  const std::uint32_t other = past.thread - 1;
  for (const std::uint64_t key : {std::uint64_t{other}, group_key(other / group_threads_)}) {
    const auto releases = acquisition.sequence->releases.find(key);
    if (releases == acquisition.sequence->releases.end()) continue;
    const auto* released = latest(releases->second, acquisition.version);
    if (released == nullptr) continue;
    FenceClocks clocks = released->second;
    if (key != other) {
      clocks.for_device = snapshots_[(std::size_t{clocks.for_device - 1} * group_threads_) +
                                     (other % group_threads_)];
    }
    if (past.clock < (is_of_earlier_group(past) ? clocks.for_device : clocks.for_group))
      return true;
  }
  return false;
}

bool HappensBefore::was_handed_over(const PastAccess& past, Sight sight) const {
  const bool is_far = is_of_earlier_group(past);
  if (is_far && sight == Sight::never_between_groups) return false;
  const ThreadClocks& state = threads_[local_];
  std::vector<Acquisition> pending;
  const auto start_from = [&](const std::vector<Acquisition>& held, bool is_fenced) {
    for (const Acquisition& each : held) {
      const std::uint32_t fenced = is_far ? each.fenced_on_device : each.fenced_in_group;
      pending.push_back(
          {each.sequence, is_fenced || sight == Sight::at_once ? each.version : fenced});
    }
  };
  start_from(group_acquisitions_, state.fence.for_device > any_barrier_);
  start_from(state.acquisitions, false);
  std::unordered_map<ReleaseSequence*, std::uint32_t> searched;
  while (!pending.empty()) {
    const Acquisition acquisition = pending.back();
    pending.pop_back();
    if (covers(acquisition, past)) return true;
    if (searched[acquisition.sequence] >= acquisition.version) continue;
    searched[acquisition.sequence] = acquisition.version;
    for (const auto& [sequence, versions] : acquisition.sequence->inherited) {
      if (const auto* entry = latest(versions, acquisition.version))
        pending.push_back({sequence, entry->second});
    }
  }
  return false;
}

}  // namespace lockstep::inspect
