#include "inspect/shadow_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace lockstep::inspect {
namespace {

// PastAccess::role, for a plain access.
constexpr std::uint32_t kRead = 0;
constexpr std::uint32_t kWrite = 1;
/// A write by a thread that had just read the place.
constexpr std::uint32_t kUpdate = 2;
/// A write that has replaced some other read.
constexpr std::uint32_t kWriteAfterRead = 3;
// An atomic is a kRead or a kWrite, or this.
constexpr std::uint32_t kGroupScopedWrite = 2;

PastAccess in_role(PastAccess access, std::uint32_t role) {
  access.role = role;
  return access;
}

}  // namespace

ShadowMemory::ShadowMemory(std::size_t bytes, Space space)
    : bytes_(bytes),
      space_(space),
      cells_((bytes + 3) / 4),
      is_touched_((bytes / kPageBytes) + 1) {}

template <class Visit>
void ShadowMemory::for_each_touched_cell(Visit visit) const {
  const std::size_t each = kPageBytes >> shift_;
  for (std::size_t page = 0; page < is_touched_.size(); ++page) {
    if (is_touched_[page] == 0) continue;
    for (std::size_t cell = page * each; cell < std::min(cells_, (page + 1) * each); ++cell)
      visit(cell);
  }
}

void ShadowMemory::split(std::size_t multiple) {
  const auto shift = static_cast<unsigned>(std::countr_zero(multiple));
  const std::size_t parts = std::size_t{1} << (shift_ - shift);
  for (Slots* slots :
       {&latest_, &reads_.front(), &reads_.back(), &atomics_.front(), &atomics_.back()}) {
    if (!slots->is_used()) continue;
    Slots finer;
    for_each_touched_cell([&](std::size_t cell) {
      for (std::size_t part = 0; slots->at(cell).thread != 0 && part < parts; ++part)
        finer.put((cell * parts) + part, slots->at(cell), cells_ * parts);
    });
    *slots = std::move(finer);
  }
  cells_ *= parts;
  shift_ = shift;
}

bool ShadowMemory::is_used_for(Operation how, std::size_t cell) const {
  const PastAccess latest = latest_.at(cell);
  const bool has_atomic_write =
      atomics_[0].at(cell).role != kRead || atomics_[1].at(cell).role != kRead;
  if (how == Operation::write) return latest.role != kRead;
  if (how == Operation::atomic) return has_atomic_write;
  return (latest.thread != 0 && latest.role != kWrite) || reads_[0].at(cell).thread != 0 ||
         (atomics_[0].at(cell).thread != 0 && !has_atomic_write);
}

std::vector<Stretch> ShadowMemory::stretches(Operation how) const {
  std::vector<Stretch> found;
  for_each_touched_cell([&](std::size_t cell) {
    if (!is_used_for(how, cell)) return;
    if (found.empty() || found.back().end != cell << shift_) found.push_back({cell << shift_});
    found.back().end = std::min(bytes_, (cell + 1) << shift_);
  });
  return found;
}

std::optional<PastAccess> ShadowMemory::unordered(const Pair& pair, std::size_t cell,
                                                  const HappensBefore& order) const {
  for (const Slots& slots : pair) {
    if (slots.is_used() && !order.follows(slots.at(cell), space_)) return slots.at(cell);
  }
  return std::nullopt;
}

std::optional<Conflict> ShadowMemory::read(const HappensBefore& order, const PastAccess& now,
                                           std::size_t offset, std::size_t bytes, Sight sight) {
  fit(offset, bytes);
  std::optional<Conflict> conflict;
  for (std::size_t cell = offset >> shift_; cell < (offset + bytes) >> shift_; ++cell) {
    const PastAccess latest = latest_.at(cell);
    const bool is_written = latest.role != kRead;
    if (is_written && !conflict && !order.follows(latest, space_, sight))
      conflict = {latest, cell << shift_, false, latest.role == kUpdate};
    for (std::size_t i = 0; atomics_[0].is_used() && i < atomics_.size() && !conflict; ++i) {
      const PastAccess other = atomics_[i].at(cell);
      if (other.role != kRead && !order.follows(other, space_, sight))
        conflict = {other, cell << shift_};
    }
    // A read that comes before this one can go: whatever races with it races with this one too.
    Slots& first = is_written ? reads_[0] : latest_;
    const bool replaces = order.follows_locally(is_written ? first.at(cell) : latest, space_);
    (replaces ? first : reads_[1]).put(cell, now, cells_);
  }
  return conflict;
}

void ShadowMemory::remember_atomic(std::size_t cell, const HappensBefore& order,
                                   const PastAccess& now) {
  // An atomic that only reads races with less than one that writes, and so never replaces one.
  const auto may_replace = [&](const Slots& slots) {
    return now.role != kRead || slots.at(cell).role == kRead;
  };
  if (may_replace(atomics_[0]) && order.follows_locally(atomics_[0].at(cell), space_)) {
    atomics_[0].put(cell, now, cells_);
  } else if (may_replace(atomics_[1])) {
    atomics_[1].put(cell, now, cells_);
  }
}

[[gnu::noinline]] std::optional<Conflict> ShadowMemory::atomic(const HappensBefore& order,
                                                               const PastAccess& now,
                                                               std::size_t offset,
                                                               std::size_t bytes, bool writes,
                                                               bool is_group_scoped) {
  fit(offset, bytes);
  const std::uint32_t role = is_group_scoped ? kGroupScopedWrite : kWrite;
  std::optional<Conflict> conflict;
  for (std::size_t cell = offset >> shift_; cell < (offset + bytes) >> shift_; ++cell) {
    std::optional<PastAccess> other = latest_.at(cell);
    if ((!writes && other->role == kRead) || order.follows(*other, space_))
      other = writes ? unordered(reads_, cell, order) : std::nullopt;
    if (other && !conflict) conflict = {*other, cell << shift_};
    for (const Slots& slots : atomics_) {
      const PastAccess past = slots.at(cell);
      const bool is_narrow =
          past.role == kGroupScopedWrite || (is_group_scoped && (writes || past.role != kRead));
      if (is_narrow && !conflict && order.is_of_earlier_group(past) && !order.follows(past, space_))
        conflict = {.other = past, .offset = cell << shift_, .is_out_of_scope = true};
    }
    remember_atomic(cell, order, in_role(now, writes ? role : kRead));
  }
  return conflict;
}

std::optional<Conflict> ShadowMemory::write(const HappensBefore& order, const PastAccess& now,
                                            std::size_t offset, std::size_t bytes,
                                            const std::byte* old, const std::byte* value) {
  fit(offset, bytes);
  const auto is_own = [&](const PastAccess& read) {
    return read.thread == now.thread && read.clock == now.clock && read.role == kRead;
  };
  std::optional<Conflict> conflict;
  for (std::size_t cell = offset >> shift_; cell < (offset + bytes) >> shift_; ++cell) {
    const PastAccess latest = latest_.at(cell);
    const bool follows_latest = order.follows(latest, space_);
    const bool updates = is_own(latest) || is_own(reads_[0].at(cell)) || is_own(reads_[1].at(cell));
    std::optional<PastAccess> other;
    if (latest.role == kRead && !follows_latest) {
      other = latest;
      reads_[0].put(cell, latest, cells_);
    }
    if (!other) other = unordered(reads_, cell, order);
    if (!other) other = unordered(atomics_, cell, order);
    bool same_value = false;
    // Two updates have met already, when this thread read.
    if (!other && !follows_latest && (!updates || latest.role != kUpdate)) {
      other = latest;
      const bool hides_read = latest.role == kUpdate ||
                              (latest.role == kWriteAfterRead && order.is_of_earlier_group(latest));
      same_value = !hides_read && std::memcmp(old, value, bytes) == 0;
    }
    if (other && (!conflict || (conflict->same_value && !same_value)))
      conflict = {*other, cell << shift_, same_value};
    // The first of several equal writes stays, so that a read by a later writer still races.
    if (same_value) continue;
    const bool is_after_read = latest.thread != 0 && latest.role != kWrite;
    const std::uint32_t role = is_after_read ? kWriteAfterRead : kWrite;
    latest_.put(cell, in_role(now, updates ? kUpdate : role), cells_);
  }
  return conflict;
}

}  // namespace lockstep::inspect
