// The analyser's rarer tests, of what a kernel has promised or takes for granted: that `restrict`
// parameters do not overlap, that async copies are waited for, and that lanes move independently.

#include <algorithm>
#include <cstring>

#include "inspect/analyser.hpp"

namespace lockstep::inspect {

void Analyser::watch_for_aliasing() {
  for (std::size_t id = 0; id < objects_.size(); ++id) {
    Object& object = objects_[id];
    if (object.space != Space::global || object.shadow == nullptr) continue;
    for (std::size_t other = 0; other < objects_.size() && object.uses == nullptr; ++other) {
      if (other != id && objects_[other].shadow == object.shadow &&
          (model_->variables[id].is_restrict || model_->variables[other].is_restrict))
        object.uses = uses_.emplace_back(object.bytes).as<std::uint8_t>();
    }
  }
}

void Analyser::look_for_aliasing(const Site& site, const ThreadAccess& access) {
  constexpr std::uint8_t kUsed = 1;
  constexpr std::uint8_t kChanged = 3;
  const std::uint8_t use = site.kind == Site::Kind::read ? kUsed : kChanged;
  const Object& object = objects_[access.variable];
  for (std::size_t i = 0; i < site.bytes; ++i) object.uses[access.offset + i] |= use;
  for (VariableId id = 0; id < objects_.size(); ++id) {
    const Object& other = objects_[id];
    const auto offset =
        static_cast<std::size_t>(distance_between(other.begin, object.begin) + access.offset);
    if (id == access.variable || other.uses == nullptr || offset >= other.bytes ||
        other.uses[offset] == 0 || (other.uses[offset] | use) != kChanged ||
        (!model_->variables[id].is_restrict && !model_->variables[access.variable].is_restrict))
      continue;
    log_.note(
        {FindingKind::aliasing, std::min(id, access.variable), 0, std::max(id, access.variable)},
        [&] { return narrator_.aliasing(access, id); });
  }
}

std::uint64_t Analyser::on_copy_start(SiteId id, std::uint64_t event, std::uint64_t digest) {
  const AsyncCopies::Copy& copy = copies_.start(id, event, digest);
  if (copy.digest != digest) {
    log_.note({FindingKind::divergent_barrier, kUnknownVariable, lines_[id]},
              [&] { return narrator_.copy_with_other_arguments(id, order_.thread()); });
  }
  return copy.event;
}

bool Analyser::meets_copy(const Site& site, const ThreadAccess& access, const std::byte* address) {
  const AsyncCopies::Copy* copy =
      copies_.access(address, site.bytes, site.kind != Site::Kind::read);
  if (copy == nullptr) return false;
  const auto [line, other_line] = std::minmax(lines_[access.site], lines_[copy->site]);
  log_.note({FindingKind::race, access.variable, line, other_line},
            [&] { return narrator_.copy_in_flight(access, copy->site); });
  return true;
}

void Analyser::end_group() {
  for (const AsyncCopies::Copy& copy : copies_.in_flight()) {
    if (log_.has_errors()) break;
    log_.note({FindingKind::race, kUnknownVariable, lines_[copy.site]},
              [&] { return narrator_.copy_never_awaited(copy.site); });
  }
  copies_.clear();
  locks_.clear();
}

void Analyser::follow_locks(SiteId id, const std::byte* address, std::uint64_t stamp,
                            const Transfer& transfer) {
  // CUDA has let the lanes of a warp wait for each other since compute capability 7.0.
  const Site& site = model_->sites[id];
  if (model_->backend == Backend::cuda || site.kind == Site::Kind::read) return;
  const auto held = locks_.find(address);
  const bool is_holder = held != locks_.end() && held->second.holder == local_;
  if (is_holder && held->second.site != id) {
    const HeldLock lock = held->second;
    locks_.erase(held);
    if (!lock.spinner || std::ranges::count(site.loops, model_->sites[lock.site].loops.back()) > 0)
      return;
    const std::uint32_t first = order_.thread() - local_;
    log_.note({FindingKind::hang, kUnknownVariable, lines_[lock.site]}, [&] {
      return narrator_.lock_in_subgroup({first + lock.spinner.value_or(0), lock.site},
                                        order_.thread(), id);
    });
    return;
  }
  if (!site.may_take_lock) return;
  // A compare-and-swap takes the lock by finding its constant there, and an exchange by not finding
  // it.
  const bool finds_it = std::memcmp(address, transfer.value.data(), site.bytes) == 0;
  if (finds_it == site.is_compare_swap) {
    locks_.insert_or_assign(address, HeldLock{local_, id, stamp});
  } else if (held != locks_.end() && !is_holder && held->second.site == id &&
             held->second.stamp == stamp &&
             held->second.holder / subgroup_size_ == local_ / subgroup_size_) {
    held->second.spinner = local_;
  }
}

}  // namespace lockstep::inspect
