#include "inspect/ordering.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::inspect {
namespace {

// These bound the work for each atomic. A hand-over uses the address that it saw last.
constexpr std::size_t kMaxGrants = 1024;
constexpr std::size_t kGrantsPassedOn = 8;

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

Ordering::Ordering(const Geometry& geometry)
    : group_threads_(geometry.group_threads()),
      subgroup_size_(geometry.subgroup_size),
      threads_(group_threads_) {}

void Ordering::begin_group(std::uint32_t group) {
  // The clock never goes back, so what earlier groups left in the other clocks orders nothing.
  first_ = group * group_threads_;
  ++now_;
  fenced_barrier_ = fenced_reach_ = 0;
  if (!std::exchange(threads_have_state_, false)) return;
  std::fill(threads_.begin(), threads_.end(), ThreadState{});
  group_grants_.clear();
  shared_channels_.clear();
}

void Ordering::pass_barrier(std::uint32_t reach) {
  any_barrier_ = ++now_;
  reach |= std::exchange(fenced_reach_, 0);
  if ((reach & kOrdersShared) != 0) shared_barrier_ = now_;
  if ((reach & kOrdersGlobal) != 0) global_barrier_ = now_;
  if ((reach & kReachesDevice) != 0) fenced_barrier_ = now_;
  if (channels_.empty()) return;
  for (ThreadState& state : threads_) {
    for (const Grant& grant : std::exchange(state.grants, {})) add_grant(group_grants_, grant);
  }
}

void Ordering::pass_warp_barrier(std::uint32_t first_local, std::uint64_t lanes) {
  lane_clocks_.resize(std::size_t{group_threads_} * subgroup_size_);
  ++now_;
  const auto for_each_lane = [&](auto action) {
    for (std::uint32_t lane = 0; lane < subgroup_size_; ++lane) {
      if (((lanes >> lane) & 1U) != 0) action(lane, first_local + lane);
    }
  };
  std::array<std::uint32_t, 64> joined{};
  std::vector<Grant> grants;
  for_each_lane([&](std::uint32_t lane, std::size_t local) {
    const std::uint32_t* known = &lane_clocks_[local * subgroup_size_];
    for (std::uint32_t k = 0; k < subgroup_size_; ++k) joined[k] = std::max(joined[k], known[k]);
    joined[lane] = now_;
    for (const Grant& grant : threads_[local].grants) add_grant(grants, grant);
  });
  for_each_lane([&](std::uint32_t /*lane*/, std::size_t local) {
    std::copy_n(joined.begin(), subgroup_size_, &lane_clocks_[local * subgroup_size_]);
    threads_[local].grants = grants;
  });
}

bool Ordering::follows_in_warp(const Mark& past) const {
  const std::uint32_t other = past.thread - 1 - first_;
  return other / subgroup_size_ == local_ / subgroup_size_ &&
         past.clock < lane_clocks_[(local_ * subgroup_size_) + (other % subgroup_size_)];
}

void Ordering::fence(std::uint32_t reach) {
  threads_have_state_ = true;
  fenced_reach_ |= reach;
  ThreadState& state = threads_[local_];
  state.fence.for_group = ++now_;
  if ((reach & kReachesDevice) == 0) return;
  state.fence.for_device = now_;
  state.fenced_barrier = global_barrier_;
}

bool Ordering::has_received(const Mark& past, const void* address, Space space) const {
  const auto& channels = space == Space::shared ? shared_channels_ : global_channels_;
  const auto channel = channels.find(address);
  if (channel == channels.end()) return false;
  const auto signals = channel->second->facts.find(signal_key(past.thread - 1));
  if (signals == channel->second->facts.end()) return false;
  for (const std::vector<Grant>* held : {&threads_[local_].grants, &group_grants_}) {
    for (const Grant& grant : *held) {
      const auto* signal =
          grant.channel == channel->second ? latest(signals->second, grant.version) : nullptr;
      if (signal != nullptr && past.clock < signal->second.for_device) return true;
    }
  }
  return false;
}

void Ordering::acquire(const void* address, Space space) {
  if (channels_.empty()) return;
  const auto& channels = space == Space::shared ? shared_channels_ : global_channels_;
  const auto found = channels.find(address);
  if (found == channels.end()) return;
  threads_have_state_ = true;
  add_grant(threads_[local_].grants, {found->second, found->second->version});
}

void Ordering::release(const void* address, Space space) {
  if (!threads_have_state_) return;
  const ThreadState& state = threads_[local_];
  const std::uint32_t group_clock = std::max(state.fenced_barrier, fenced_barrier_);
  // A fence before the last barrier adds nothing that the barrier has not given the group.
  const bool fenced_lately = state.fence.for_group > any_barrier_;
  if (!fenced_lately && (group_clock == 0 || space == Space::shared)) return;

  Channel*& channel = (space == Space::shared ? shared_channels_ : global_channels_)[address];
  if (channel == nullptr) channel = &channels_.emplace_back();
  ++channel->version;
  publish(*channel, group_key(first_ / group_threads_), {0, group_clock});
  publish(*channel, signal_key(thread()), {0, now_ + 1});
  if (fenced_lately) {
    publish(*channel, thread(), state.fence);
    const std::uint32_t first_lane = thread() - (local_ % subgroup_size_);
    for (std::uint32_t lane = 0; !lane_clocks_.empty() && lane < subgroup_size_; ++lane) {
      const std::uint32_t clock = lane_clocks_[(local_ * subgroup_size_) + lane];
      if (clock <= any_barrier_) continue;
      publish(*channel, first_lane + lane, {clock, state.fence.for_device != 0 ? clock : 0});
    }
  }
  for (const std::vector<Grant>* held : {&state.grants, &std::as_const(group_grants_)}) {
    for (std::size_t i = held->size() - std::min(held->size(), kGrantsPassedOn); i < held->size();
         ++i) {
      const Grant& grant = (*held)[i];
      if (grant.channel == channel) continue;
      auto& versions = channel->inherited[grant.channel];
      if (versions.empty() || versions.back().second < grant.version) {
        versions.emplace_back(channel->version, grant.version);
      }
    }
  }
}

void Ordering::publish(Channel& channel, std::uint64_t key, const Fence& fence) {
  auto& facts = channel.facts[key];
  const Fence known = facts.empty() ? Fence{} : facts.back().second;
  if (fence.for_group <= known.for_group && fence.for_device <= known.for_device) return;
  facts.emplace_back(channel.version, Fence{std::max(fence.for_group, known.for_group),
                                            std::max(fence.for_device, known.for_device)});
}

void Ordering::add_grant(std::vector<Grant>& grants, const Grant& grant) {
  const auto held = std::find_if(grants.begin(), grants.end(),
                                 [&](const Grant& each) { return each.channel == grant.channel; });
  if (held != grants.end()) {
    held->version = std::max(held->version, grant.version);
    return;
  }
  if (grants.size() == kMaxGrants) grants.erase(grants.begin());
  grants.push_back(grant);
}

bool Ordering::covers(const Grant& grant, const Mark& past) const {
  const std::uint32_t other = past.thread - 1;
  for (const std::uint64_t key : {std::uint64_t{other}, group_key(other / group_threads_)}) {
    const auto facts = grant.channel->facts.find(key);
    if (facts == grant.channel->facts.end()) continue;
    const auto* fact = latest(facts->second, grant.version);
    if (fact == nullptr) continue;
    if (past.clock < (other >= first_ ? fact->second.for_group : fact->second.for_device))
      return true;
  }
  return false;
}

bool Ordering::was_handed_over(const Mark& past) const {
  std::vector<Grant> pending = group_grants_;
  pending.insert(pending.end(), threads_[local_].grants.begin(), threads_[local_].grants.end());
  std::unordered_map<Channel*, std::uint32_t> searched;
  while (!pending.empty()) {
    const Grant grant = pending.back();
    pending.pop_back();
    if (covers(grant, past)) return true;
    if (searched[grant.channel] >= grant.version) continue;
    searched[grant.channel] = grant.version;
    for (const auto& [channel, versions] : grant.channel->inherited) {
      if (const auto* entry = latest(versions, grant.version))
        pending.push_back({channel, entry->second});
    }
  }
  return false;
}

}  // namespace lockstep::inspect
