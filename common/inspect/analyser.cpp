#include "inspect/analyser.hpp"

#include <algorithm>
#include <cstring>

namespace lockstep::inspect {
namespace {

// A loop that reads out of bounds may never end, and its cause is known by then.
constexpr std::int64_t kStepsPerRefusal = 200;

// Most accesses are of four bytes, and a fixed size needs no call.
void set_all(std::uint8_t* flags, std::size_t bytes) {
  constexpr std::uint32_t kWordSet = 0x01010101;
  if (bytes == 4) {
    std::memcpy(flags, &kWordSet, 4);
  } else {
    std::memset(flags, 1, bytes);
  }
}

bool all_set(const std::uint8_t* flags, std::size_t bytes) {
  if (bytes == 4) return std::memcmp(flags, "\1\1\1\1", 4) == 0;
  return std::memchr(flags, 0, bytes) == nullptr;
}

bool all_unset(const Origin* origins, std::size_t count) {
  return std::find(origins, origins + count, 0) == origins + count;
}

std::uint64_t stamp_of_piece(std::uint64_t stamp, std::uint64_t offset) {
  return (stamp * 0x9E3779B97F4A7C15) + offset;
}

}  // namespace

void Analyser::begin_group(std::uint32_t group) {
  profiler_.close_requests();
  group_ = group;
  order_.begin_group(group);
  sources_.clear();
  refusals_in_group_ = 0;
  for (const Object& object : objects_) {
    if (object.space == Space::shared && object.is_set != nullptr)
      std::memset(object.is_set, 0, object.bytes);
  }
}

void Analyser::pass_barrier(std::uint32_t reach) {
  profiler_.close_requests();
  order_.pass_barrier(reach);
}

std::byte* Analyser::begin_of(VariableId id) const {
  const Object& object = objects_[id];
  if (object.space != Space::thread_private) return object.begin;
  return privates_.begin + (local_ * privates_.bytes_each) + object.offset;
}

Journal::Key Analyser::key_of(FindingKind kind, const Touch& touch) const {
  return {kind, touch.variable, model_->sites[touch.site].place.line};
}

[[gnu::flatten]] std::byte* Analyser::access(SiteId id, std::byte* address, const std::byte* base,
                                             std::uint64_t stamp, Transfer& transfer) {
  const Site& site = model_->sites[id];
  Touch touch{id, order_.thread(), site.variable};
  if (touch.variable == kUnknownVariable) touch.variable = variable_at(base, site.bytes);
  if (touch.variable == kUnknownVariable) return refuse(site, touch, base, transfer);

  const Object& object = objects_[touch.variable];
  touch.offset = distance_between(begin_of(touch.variable), address);
  const auto offset = static_cast<std::size_t>(touch.offset);
  if (offset > object.bytes || site.bytes > object.bytes - offset ||
      (site.has_inner_index &&
       static_cast<std::uint64_t>(transfer.inner_index) >= transfer.inner_length)) {
    return refuse(site, touch, base, transfer);
  }
  if ((reinterpret_cast<std::uintptr_t>(address) & (site.alignment - 1)) != 0) {
    report_misaligned(touch);
    // The processor may refuse a misaligned atomic.
    if (site.kind == Site::Kind::atomic) return scratch_.data();
  }

  was_private_ = object.space == Space::thread_private;
  if (was_private_) {
    access_private(site, touch, address, transfer);
    return address;
  }
  ++accesses_;
  profiler_.name(id, touch.variable);
  const std::size_t counted_from = object.space == Space::global ? object.offset : 0;
  profiler_.note(id, stamp, local_ % kModelLanes,
                 static_cast<std::uint32_t>(counted_from + offset));
  access_shared(site, touch, object, transfer);
  return address;
}

std::byte* Analyser::refuse(const Site& site, const Touch& touch, const std::byte* base,
                            Transfer& transfer) {
  journal_.note(key_of(FindingKind::out_of_bounds, touch), [&] {
    if (surroundings_ != nullptr &&
        (touch.variable == kUnknownVariable || begin_of(touch.variable) == nullptr)) {
      if (auto why = surroundings_->why_unreachable(base))
        return narrator_.unreachable(touch, *why);
    }
    if (touch.variable == kUnknownVariable) return narrator_.stray_pointer(touch, base == nullptr);
    const std::size_t bytes = objects_[touch.variable].bytes;
    const bool is_inside =
        touch.offset >= 0 && static_cast<std::size_t>(touch.offset) + site.bytes <= bytes;
    return is_inside ? narrator_.inner_out_of_bounds(touch, transfer)
                     : narrator_.out_of_bounds(touch, bytes);
  });
  // A read gets zeros that count as set, so that one fault does not breed others.
  was_refused_ = true;
  ++refusals_in_group_;
  transfer.steps_left -= kStepsPerRefusal;
  scratch_.fill({});
  std::fill_n(transfer.origins.begin(), site.lanes, 0);
  return scratch_.data();
}

void Analyser::access_private(const Site& site, const Touch& touch, const std::byte* address,
                              Transfer& transfer) {
  Origin* origins = &private_origins_[address - privates_.begin];
  const std::uint32_t lane_bytes = site.bytes / site.lanes;
  for (std::uint32_t lane = 0; lane < site.lanes; ++lane, origins += lane_bytes) {
    if (site.kind == Site::Kind::write) {
      std::fill_n(origins, lane_bytes, site.tracks_origins ? transfer.origins[lane] : 0);
      continue;
    }
    const Origin origin = transfer.origins[lane] = *std::max_element(origins, origins + lane_bytes);
    if (origin == 0) continue;
    if (model_->sites[origin - 1].variable == touch.variable) sources_[{local_, origin}] = touch;
    if (!site.tracks_origins) use(touch.site, origin);
  }
}

void Analyser::access_shared(const Site& site, const Touch& touch, const Object& object,
                             Transfer& transfer) {
  const auto offset = static_cast<std::size_t>(touch.offset);
  const std::byte* address = object.begin + offset;
  const bool is_atomic = site.kind == Site::Kind::atomic;
  if (is_atomic && site.atomic_reads) order_.acquire(address, object.space);
  if (object.history != nullptr) {
    const Mark now = order_.mark(touch.site);
    const std::size_t at = object.offset + offset;
    std::optional<Conflict> conflict;
    if (site.kind == Site::Kind::read) {
      conflict = object.history->read(order_, now, at, site.bytes);
    } else if (is_atomic) {
      conflict = object.history->atomic(order_, now, at, site.bytes, site.atomic_writes);
    } else {
      conflict = object.history->write(order_, now, at, site.bytes, address, transfer.value.data());
    }
    if (conflict) report_conflict(site, touch, *conflict);
  }
  if (is_atomic && site.atomic_writes) order_.release(address, object.space);

  std::uint8_t* is_set = object.is_set == nullptr ? nullptr : object.is_set + offset;
  if (site.kind == Site::Kind::write) {
    write_origins(site, touch, is_set, transfer);
  } else if (is_set != nullptr && site.atomic_reads && !all_set(is_set, site.bytes)) {
    read_unset(site, touch, is_set, transfer);
  } else if (site.tracks_origins) {
    std::fill_n(transfer.origins.begin(), site.lanes, 0);
  }
  // An atomic update leaves an unset value unset; a store replaces it.
  if (is_atomic && !site.atomic_reads && is_set != nullptr) std::memset(is_set, 1, site.bytes);
}

void Analyser::read_unset(const Site& site, Touch touch, const std::uint8_t* is_set,
                          Transfer& transfer) {
  const auto origin = static_cast<Origin>(touch.site + 1);
  const std::uint32_t lane_bytes = site.bytes / site.lanes;
  for (std::size_t lane = 0; lane < site.lanes; ++lane) {
    transfer.origins[lane] = all_set(is_set + (lane * lane_bytes), lane_bytes) ? 0 : origin;
  }
  const auto* gap = static_cast<const std::uint8_t*>(std::memchr(is_set, 0, site.bytes));
  touch.offset += gap - is_set;
  if (site.tracks_origins && (site.is_copy || !all_unset(transfer.origins.data(), site.lanes))) {
    // No fault yet: the unset part may be padding, or a lane that nobody uses.
    sources_.try_emplace({local_, origin}, touch);
    return;
  }
  report_unset_read(touch);
  std::fill_n(transfer.origins.begin(), site.lanes, 0);
}

void Analyser::write_origins(const Site& site, const Touch& touch, std::uint8_t* is_set,
                             const Transfer& transfer) {
  bool keeps_gaps = site.tracks_origins;
  if (keeps_gaps && !site.is_copy && all_unset(transfer.origins.data(), site.lanes)) {
    // The idle lanes of a warp reduction may store their leftovers in a slot that nobody reads.
    keeps_gaps = objects_[touch.variable].space == Space::shared &&
                 model_->sites[transfer.origins[0] - 1].kind == Site::Kind::warp_operation;
    if (!keeps_gaps) use(touch.site, transfer.origins[0]);
  }
  if (is_set == nullptr) return;
  if (!keeps_gaps) {
    set_all(is_set, site.bytes);
    return;
  }
  const std::uint32_t lane_bytes = site.bytes / site.lanes;
  for (std::size_t lane = 0; lane < site.lanes; ++lane) {
    std::memset(is_set + (lane * lane_bytes), transfer.origins[lane] == 0 ? 1 : 0, lane_bytes);
  }
}

void Analyser::report_misaligned(const Touch& touch) {
  journal_.note(key_of(FindingKind::misaligned, touch),
                [&] { return narrator_.misaligned(touch); });
}

void Analyser::report_unset_read(const Touch& touch) {
  const Journal::Key key = key_of(FindingKind::uninitialized, touch);
  if (journal_.note(key, [&] { return narrator_.unset_read(touch); })) {
    early_reads_.push_back({key, begin_of(touch.variable) + touch.offset, group_});
  }
}

void Analyser::report_conflict(const Site& site, Touch touch, const Conflict& conflict) {
  const Object& object = objects_[touch.variable];
  const std::byte* address = object.begin + touch.offset;
  if (model_->sites[conflict.other.site].kind == Site::Kind::atomic &&
      order_.has_received(conflict.other, address, object.space))
    return;
  if (site.kind == Site::Kind::write && object.is_set != nullptr &&
      object.is_set[touch.offset] == 0) {
    // The read was unset only because it won a race with this write.
    for (const EarlyRead& early : early_reads_) {
      const bool same_memory = object.space != Space::shared || early.group == group_;
      if (same_memory && early.address < address + site.bytes && early.address >= address)
        journal_.retract(early.key);
    }
  }
  touch.offset = static_cast<std::int64_t>(conflict.offset - object.offset);
  const auto [line, other_line] =
      std::minmax(site.place.line, model_->sites[conflict.other.site].place.line);
  if (conflict.same_value) {
    journal_.note({FindingKind::same_value_write, touch.variable, line, other_line},
                  [&] { return narrator_.same_value_write(touch, conflict); });
  } else {
    // A barrier would mend only the part of a race that is within one group.
    const bool spans_groups = conflict.other.thread <= order_.thread() - local_;
    journal_.note(
        {FindingKind::race, touch.variable, line, other_line},
        [&] { return narrator_.race(touch, conflict, order_.barrier_since(conflict.other)); },
        spans_groups && !conflict.both_read &&
            model_->sites[conflict.other.site].kind != site.kind);
  }
}

void Analyser::copy(SiteId read, SiteId write, std::array<std::byte*, 2> from,
                    std::array<std::byte*, 2> to, std::uint64_t bytes, std::uint64_t stamp,
                    Transfer& transfer) {
  const std::uint32_t piece = model_->sites[write].bytes;
  // Copying nothing but unset bytes, into or out of a buffer, is no matter of padding.
  Origin only_unset = 0;
  bool any_set = false;
  bool stays_private = true;
  was_refused_ = false;
  for (std::uint64_t done = 0; done < bytes && !was_refused_; done += piece) {
    const std::uint64_t piece_stamp = stamp_of_piece(stamp, done);
    const std::byte* source = from[0] + done;
    std::fill_n(transfer.origins.begin(), piece, 0);
    if (from[1] != nullptr || from[0] == nullptr) {
      source = access(read, from[0] + done, from[1], piece_stamp, transfer);
      stays_private &= was_private_;
    }
    std::memcpy(transfer.value.data(), source, piece);
    any_set |= !all_unset(transfer.origins.data(), piece);
    if (done == 0) only_unset = transfer.origins[0];
    std::memcpy(access(write, to[0] + done, to[1], piece_stamp, transfer), transfer.value.data(),
                piece);
    stays_private &= was_private_;
  }
  if (!any_set && !stays_private && only_unset != 0) use(write, only_unset);
}

void Analyser::fill(SiteId write, std::array<std::byte*, 2> to, std::byte value,
                    std::uint64_t bytes, std::uint64_t stamp, Transfer& transfer) {
  const std::uint32_t piece = model_->sites[write].bytes;
  transfer.value.fill(value);
  was_refused_ = false;
  for (std::uint64_t done = 0; done < bytes && !was_refused_; done += piece) {
    std::fill_n(access(write, to[0] + done, to[1], stamp_of_piece(stamp, done), transfer), piece,
                value);
  }
}

void Analyser::declare(SiteId id) {
  const VariableId variable = model_->sites[id].variable;
  std::byte* begin = begin_of(variable);
  std::memset(begin, 0, objects_[variable].bytes);
  // The compiler's own temporaries have no name, and are never the learner's fault.
  const bool is_named = model_->variables[variable].place.line != 0;
  std::fill_n(&private_origins_[begin - privates_.begin], objects_[variable].bytes,
              is_named ? static_cast<Origin>(id + 1) : 0);
}

Origin Analyser::undefined_shuffle(SiteId id, std::uint32_t local, std::uint32_t source_lane) {
  const auto origin = static_cast<Origin>(id + 1);
  const Touch touch{id, order_.thread() - local_ + local, kUnknownVariable, source_lane};
  sources_.try_emplace({local, origin}, touch);
  return origin;
}

void Analyser::use(SiteId id, Origin origin) {
  Touch source{static_cast<SiteId>(origin - 1), order_.thread()};
  auto known = sources_.find({local_, origin});
  if (known == sources_.end() && model_->sites[source.site].kind != Site::Kind::declaration) {
    // The value has come from another lane by a shuffle.
    known = std::find_if(sources_.begin(), sources_.end(),
                         [&](const auto& entry) { return entry.first.second == origin; });
  }
  if (known != sources_.end())
    source = {source.site, known->second.thread, known->second.variable, known->second.offset};
  const Site& from = model_->sites[source.site];
  if (from.kind == Site::Kind::read && source.variable != kUnknownVariable) {
    report_unset_read(source);
    return;
  }
  // Keyed by the origin, so that a variable is reported once, at its first use.
  journal_.note({FindingKind::uninitialized, kUnknownVariable, from.place.line,
                 from.place.column + from.variable},
                [&] { return narrator_.unset_use(id, source); });
}

}  // namespace lockstep::inspect
