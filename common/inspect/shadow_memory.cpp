#include "inspect/shadow_memory.hpp"

#include <algorithm>
#include <cstring>

namespace lockstep::inspect {
namespace {

template <class Cell>
void spread_over_bytes(Mapping& cells, std::size_t words, bool is_used) {
  Mapping finer(4 * words * sizeof(Cell));
  const Cell empty{};
  for (std::size_t word = 0; is_used && word < words; ++word) {
    const Cell& cell = cells.as<Cell>()[word];
    if (std::memcmp(&cell, &empty, sizeof cell) != 0)
      std::fill_n(finer.as<Cell>() + (4 * word), 4, cell);
  }
  cells = std::move(finer);
}

std::size_t words_in(std::size_t bytes) { return (bytes + 3) / 4; }

}  // namespace

ShadowMemory::ShadowMemory(std::size_t bytes, Space space)
    : bytes_(bytes),
      space_(space),
      writes_(words_in(bytes) * sizeof(PastAccess)),
      reads_(words_in(bytes) * sizeof(Pair)),
      atomics_(words_in(bytes) * sizeof(Pair)) {}

void ShadowMemory::split_into_bytes() {
  spread_over_bytes<PastAccess>(writes_, words_in(bytes_), has_writes_);
  spread_over_bytes<Pair>(reads_, words_in(bytes_), has_reads_);
  spread_over_bytes<Pair>(atomics_, words_in(bytes_), has_atomics_);
  shift_ = 0;
}

std::vector<Stretch> ShadowMemory::stretches(Operation how) const {
  std::vector<Stretch> found;
  const bool is_write = how == Operation::write;
  const bool is_read = how == Operation::read;
  if (!(is_write ? has_writes_ : is_read ? has_reads_ : has_atomics_)) return found;
  for (std::size_t cell = used_.begin >> shift_; cell < used_.end >> shift_; ++cell) {
    const PastAccess& mark = is_write ? writes_.as<PastAccess>()[cell]
                                      : (is_read ? reads_ : atomics_).as<Pair>()[cell].first;
    if (mark.thread == 0) continue;
    if (found.empty() || found.back().end != cell << shift_) found.push_back({cell << shift_});
    found.back().end = (cell + 1) << shift_;
  }
  return found;
}

void ShadowMemory::remember(Pair& pair, const HappensBefore& order, const PastAccess& now) const {
  // An access that comes before this one can go: whatever races with it races with this one too.
  if (order.follows_locally(pair.first, space_)) {
    pair.first = now;
  } else {
    pair.second = now;
  }
}

const PastAccess* ShadowMemory::unordered(const Pair& pair, const HappensBefore& order) const {
  if (!order.follows(pair.first, space_)) return &pair.first;
  return order.follows(pair.second, space_) ? nullptr : &pair.second;
}

std::optional<Conflict> ShadowMemory::read(const HappensBefore& order, const PastAccess& now,
                                           std::size_t offset, std::size_t bytes) {
  fit(offset, bytes);
  has_reads_ = true;
  std::optional<Conflict> conflict;
  for (std::size_t cell = offset >> shift_; cell < (offset + bytes) >> shift_; ++cell) {
    Pair& readers = reads_.as<Pair>()[cell];
    const PastAccess* other = nullptr;
    if (has_writes_ && !order.follows(writes_.as<PastAccess>()[cell], space_)) {
      other = &writes_.as<PastAccess>()[cell];
    } else if (has_atomics_) {
      other = unordered(atomics_.as<Pair>()[cell], order);
    }
    if (other != nullptr && !conflict) {
      const auto is_same_read = [&](const PastAccess& mark) {
        return mark.thread == other->thread && mark.site == now.site && mark.clock == other->clock;
      };
      conflict = {*other, cell << shift_, false,
                  is_same_read(readers.first) || is_same_read(readers.second)};
    }
    remember(readers, order, now);
  }
  return conflict;
}

[[gnu::noinline]] std::optional<Conflict> ShadowMemory::atomic(const HappensBefore& order,
                                                               const PastAccess& now,
                                                               std::size_t offset,
                                                               std::size_t bytes, bool writes) {
  fit(offset, bytes);
  has_atomics_ = true;
  std::optional<Conflict> conflict;
  for (std::size_t cell = offset >> shift_; cell < (offset + bytes) >> shift_; ++cell) {
    const PastAccess* other = nullptr;
    if (has_writes_ && !order.follows(writes_.as<PastAccess>()[cell], space_)) {
      other = &writes_.as<PastAccess>()[cell];
    } else if (has_reads_ && writes) {
      other = unordered(reads_.as<Pair>()[cell], order);
    }
    if (other != nullptr && !conflict) conflict = {*other, cell << shift_};
    if (writes) remember(atomics_.as<Pair>()[cell], order, now);
  }
  return conflict;
}

std::optional<Conflict> ShadowMemory::write(const HappensBefore& order, const PastAccess& now,
                                            std::size_t offset, std::size_t bytes,
                                            const std::byte* old, const std::byte* value) {
  fit(offset, bytes);
  has_writes_ = true;
  std::optional<Conflict> conflict;
  for (std::size_t cell = offset >> shift_; cell < (offset + bytes) >> shift_; ++cell) {
    PastAccess& writer = writes_.as<PastAccess>()[cell];
    const PastAccess* other = has_reads_ ? unordered(reads_.as<Pair>()[cell], order) : nullptr;
    if (other == nullptr && has_atomics_) other = unordered(atomics_.as<Pair>()[cell], order);
    bool same_value = false;
    if (other == nullptr && !order.follows(writer, space_)) {
      other = &writer;
      same_value = std::memcmp(old, value, bytes) == 0;
    }
    if (other != nullptr && (!conflict || (conflict->same_value && !same_value))) {
      conflict = {*other, cell << shift_, same_value};
    }
    // The first of several equal writes stays, so that a read by a later writer still races.
    if (!same_value) writer = now;
  }
  return conflict;
}

}  // namespace lockstep::inspect
