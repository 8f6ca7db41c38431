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
  fenced_barrier_ = fenced_reach_ = 0;
  if (!std::exchange(threads_have_state_, false)) return;
  std::fill(threads_.begin(), threads_.end(), ThreadClocks{});
  group_acquisitions_.clear();
  shared_sequences_.clear();
}

void HappensBefore::pass_barrier(std::uint32_t reach) {
  any_barrier_ = ++now_;
  reach |= std::exchange(fenced_reach_, 0);
  if ((reach & kOrdersShared) != 0) shared_barrier_ = now_;
  if ((reach & kOrdersGlobal) != 0) global_barrier_ = now_;
  if ((reach & kReachesDevice) != 0) fenced_barrier_ = now_;
  if (sequences_.empty()) return;
  for (ThreadClocks& state : threads_) {
    for (const Acquisition& acquisition : std::exchange(state.acquisitions, {}))
      add_acquisition(group_acquisitions_, acquisition);
  }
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
    for (const Acquisition& acquisition : threads_[local].acquisitions)
      add_acquisition(acquisitions, acquisition);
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
  if ((reach & kReachesDevice) == 0) return;
  state.fence.for_device = now_;
  state.fenced_barrier = global_barrier_;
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

void HappensBefore::release(const void* address, Space space) {
  if (!threads_have_state_) return;
  const ThreadClocks& state = threads_[local_];
  const std::uint32_t group_clock = std::max(state.fenced_barrier, fenced_barrier_);
  // A fence before the last barrier adds nothing that the barrier has not given the group.
  const bool fenced_lately = state.fence.for_group > any_barrier_;
  if (!fenced_lately && (group_clock == 0 || space == Space::shared)) return;

  ReleaseSequence*& sequence =
      (space == Space::shared ? shared_sequences_ : global_sequences_)[address];
  if (sequence == nullptr) sequence = &sequences_.emplace_back();
  ++sequence->version;
  // What the whole group did before a barrier, if a fence has carried that to the device.
  publish(*sequence, group_key(first_ / group_threads_), {0, group_clock});
  // This atomic itself, for has_received().
  publish(*sequence, signal_key(thread()), {0, now_ + 1});
  if (fenced_lately) {
    // What this thread did before its fence, and what its warp barriers had shown it of others.
    publish(*sequence, thread(), state.fence);
    const std::uint32_t first_lane = thread() - (local_ % subgroup_size_);
    for (std::uint32_t lane = 0; !lane_clocks_.empty() && lane < subgroup_size_; ++lane) {
      const std::uint32_t clock = lane_clocks_[(local_ * subgroup_size_) + lane];
      if (clock <= any_barrier_) continue;
      publish(*sequence, first_lane + lane, {clock, state.fence.for_device != 0 ? clock : 0});
    }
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
    const FenceClocks& clocks = released->second;
    if (past.clock < (is_of_earlier_group(past) ? clocks.for_device : clocks.for_group))
      return true;
  }
  return false;
}

bool HappensBefore::was_handed_over(const PastAccess& past) const {
  std::vector<Acquisition> pending = group_acquisitions_;
  pending.insert(pending.end(), threads_[local_].acquisitions.begin(),
                 threads_[local_].acquisitions.end());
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
