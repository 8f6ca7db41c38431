#include "inspect/analyser.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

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

/// Whether the unset bytes of a word, which is `offset` into its variable, look like a struct's
/// padding: a gap that starts in the middle of a word, and runs at most to the next multiple of 8.
bool has_padding(const std::uint8_t* flags, std::size_t bytes, std::int64_t offset) {
  if (std::memchr(flags, 1, bytes) != nullptr) return true;
  return bytes == 4 && offset % 8 == 4 && *(flags - 4) != 0 && *(flags - 1) == 0;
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
  end_group();
  arithmetic_.begin_group();
  has_made_up_zeros_ = false;
  group_ = group;
  order_.begin_group(group);
  sources_.clear();
  refusals_in_group_ = 0;
  for (const Object& object : objects_) {
    if (object.space == Space::shared && object.is_set != nullptr)
      std::memset(object.is_set, 0, object.bytes);
  }
}

void Analyser::switch_to(std::uint32_t local) {
  if (local / kModelLanes != local_ / kModelLanes) profiler_.close_requests();
  local_ = local;
  order_.switch_to(local);
}

void Analyser::on_branch(SiteId id, std::uint64_t stamp, std::uint32_t direction) {
  profiler_.note(id, stamp, local_ % kModelLanes, direction);
}

void Analyser::on_barrier(std::uint32_t reach) {
  profiler_.close_requests();
  order_.pass_barrier(reach);
  if (!copies_.in_flight().empty()) copies_.pass_barrier();
}

std::byte* Analyser::begin_of(VariableId id) const {
  const Object& object = objects_[id];
  if (object.space != Space::thread_private) return object.begin;
  return privates_.begin + (local_ * privates_.bytes_each) + object.offset;
}

FindingLog::Key Analyser::key_of(FindingKind kind, const ThreadAccess& access) const {
  return {kind, access.variable, lines_[access.site]};
}

[[gnu::flatten]] std::byte* Analyser::on_access(SiteId id, DerivedPointer pointer,
                                                std::uint64_t stamp, Transfer& transfer) {
  const auto [address, base] = pointer;
  const Site& site = model_->sites[id];
  ThreadAccess access{id, order_.thread(), site.variable};
  if (access.variable == kUnknownVariable) access.variable = variable_at(base, site.bytes);
  if (access.variable == kUnknownVariable) return refuse(site, access, base, transfer);

  const Object& object = objects_[access.variable];
  access.offset = distance_between(begin_of(access.variable), address);
  const auto offset = static_cast<std::size_t>(access.offset);
  if (offset > object.bytes || site.bytes > object.bytes - offset ||
      (site.has_inner_index &&
       static_cast<std::uint64_t>(transfer.inner_index) >= transfer.inner_length)) {
    return refuse(site, access, base, transfer);
  }
  if ((reinterpret_cast<std::uintptr_t>(address) & (site.alignment - 1)) != 0) {
    report_misaligned(access);
    // The processor may refuse a misaligned atomic.
    if (site.kind == Site::Kind::atomic) return scratch_.data();
  }

  if (offset > INT32_MAX) look_for_overflowed_index(site, access);

  was_private_ = object.space == Space::thread_private;
  if (was_private_) {
    access_private(site, access, address, transfer);
    return address;
  }
  ++accesses_;
  profiler_.name(id, access.variable);
  const std::size_t counted_from = object.space == Space::global ? object.offset : 0;
  profiler_.note(id, stamp, local_ % kModelLanes,
                 static_cast<std::uint32_t>(counted_from + offset));
  if (site.may_take_lock || !locks_.empty()) follow_locks(id, address, stamp, transfer);
  access_shared(site, access, object, transfer);
  return address;
}

std::byte* Analyser::refuse(const Site& site, const ThreadAccess& access, const std::byte* base,
                            Transfer& transfer) {
  const auto describe = [&] {
    if (surroundings_ != nullptr && (access.variable == kUnknownVariable ||
                                     (begin_of(access.variable) == nullptr &&
                                      objects_[access.variable].space != Space::shared))) {
      if (auto why = surroundings_->why_unreachable(base))
        return narrator_.unreachable(access, *why);
    }
    if (access.variable == kUnknownVariable)
      return narrator_.stray_pointer(access, base == nullptr);
    const std::size_t bytes = objects_[access.variable].bytes;
    const bool is_inside =
        access.offset >= 0 && static_cast<std::size_t>(access.offset) + site.bytes <= bytes;
    if (is_inside) return narrator_.inner_out_of_bounds(access, transfer);
    Finding finding = narrator_.out_of_bounds(access, bytes);
    if (const auto overflow = arithmetic_.overflow_of(access.thread))
      narrator_.blame_overflow(finding, *overflow);
    return finding;
  };
  const bool is_null = access.variable == kUnknownVariable && base == nullptr;
  if (!is_null || !has_made_up_zeros_)
    log_.note(key_of(FindingKind::out_of_bounds, access), describe);
  has_made_up_zeros_ |= !is_null && site.kind != Site::Kind::write;
  // A read gets zeros that count as set, so that one fault does not breed others.
  was_refused_ = true;
  ++refusals_in_group_;
  transfer.steps_left -= kStepsPerRefusal;
  transfer.counted_steps_left = std::min(transfer.counted_steps_left, transfer.steps_left);
  scratch_.fill({});
  std::fill_n(transfer.origins.begin(), site.lanes, 0);
  return scratch_.data();
}

void Analyser::access_private(const Site& site, const ThreadAccess& access,
                              const std::byte* address, Transfer& transfer) {
  Origin* origins = &private_origins_[address - privates_.begin];
  const std::uint32_t lane_bytes = site.bytes / site.lanes;
  for (std::uint32_t lane = 0; lane < site.lanes; ++lane, origins += lane_bytes) {
    if (site.kind == Site::Kind::write) {
      std::fill_n(origins, lane_bytes, site.tracks_origins ? transfer.origins[lane] : 0);
      continue;
    }
    const Origin origin = transfer.origins[lane] = *std::max_element(origins, origins + lane_bytes);
    if (origin == 0) continue;
    if (model_->sites[origin - 1].variable == access.variable) sources_[{local_, origin}] = access;
    if (!site.tracks_origins) on_unset_use(access.site, origin);
  }
}

void Analyser::access_shared(const Site& site, const ThreadAccess& access, const Object& object,
                             Transfer& transfer) {
  const auto offset = static_cast<std::size_t>(access.offset);
  const std::byte* address = object.begin + offset;
  const bool is_atomic = site.kind == Site::Kind::atomic;
  const bool races_with_copy = !copies_.in_flight().empty() && meets_copy(site, access, address);
  if (object.uses != nullptr) look_for_aliasing(site, access);
  if (object.shadow != nullptr && !site.is_only_printed) {
    const PastAccess now = order_.now(access.site);
    const std::size_t at = object.offset + offset;
    std::optional<Conflict> conflict;
    if (site.kind == Site::Kind::read) {
      conflict = object.shadow->read(order_, now, at, site.bytes, site.sight);
    } else if (is_atomic) {
      conflict = access_atomically(site, access.site, object, offset, transfer);
    } else {
      conflict = object.shadow->write(order_, now, at, site.bytes, address, transfer.value.data());
    }
    if (conflict && !races_with_copy) report_conflict(site, access, *conflict);
  }
  if (arithmetic_.has_births() && object.space == Space::global &&
      (site.float_bytes != 0 || (site.is_copy && site.kind == Site::Kind::write)))
    arithmetic_.on_output(access.site, access.thread, transfer);

  if (has_printed_reads_ && object.shadow != nullptr)
    compare_with_prints(site, access, object, transfer);
  std::uint8_t* is_set = object.is_set == nullptr ? nullptr : object.is_set + offset;
  if (site.kind == Site::Kind::write) {
    write_origins(site, access, is_set, transfer);
  } else if (is_set != nullptr && site.atomic_reads && !all_set(is_set, site.bytes)) {
    read_unset(site, access, is_set, transfer);
  } else if (site.tracks_origins) {
    std::fill_n(transfer.origins.begin(), site.lanes, 0);
  }
  // An atomic update leaves an unset value unset; a store replaces it.
  if (is_atomic && !site.atomic_reads && is_set != nullptr) std::memset(is_set, 1, site.bytes);
}

std::optional<Conflict> Analyser::access_atomically(const Site& site, SiteId id,
                                                    const Object& object, std::size_t offset,
                                                    const Transfer& transfer) {
  const std::byte* address = object.begin + offset;
  const bool fails =
      site.is_compare_swap && std::memcmp(address, transfer.value.data(), site.bytes) != 0;
  const bool writes = site.atomic_writes && !fails;
  // One that is atomic only within its group is judged first: it learns nothing from other groups.
  if (site.atomic_reads && !site.is_group_scoped) order_.acquire(address, object.space);
  std::optional<Conflict> conflict = object.shadow->atomic(
      order_, order_.now(id), object.offset + offset, site.bytes, writes, site.is_group_scoped);
  if (site.atomic_reads && site.is_group_scoped) order_.acquire(address, object.space);
  if (writes) order_.release(address, object.space);
  return conflict;
}

void Analyser::read_unset(const Site& site, ThreadAccess access, const std::uint8_t* is_set,
                          Transfer& transfer) {
  const auto origin = static_cast<Origin>(access.site + 1);
  const std::uint32_t lane_bytes = site.bytes / site.lanes;
  for (std::size_t lane = 0; lane < site.lanes; ++lane) {
    const std::uint8_t* flags = is_set + (lane * lane_bytes);
    const bool counts_as_set =
        all_set(flags, lane_bytes) ||
        (site.is_moved && has_padding(flags, lane_bytes, access.offset + (flags - is_set)));
    transfer.origins[lane] = counts_as_set ? 0 : origin;
  }
  if (std::count(transfer.origins.begin(), transfer.origins.begin() + site.lanes, origin) == 0)
    return;
  const auto* gap = static_cast<const std::uint8_t*>(std::memchr(is_set, 0, site.bytes));
  access.offset += gap - is_set;
  if (site.tracks_origins && (site.is_copy || !all_unset(transfer.origins.data(), site.lanes))) {
    // No fault yet: the unset part may be padding, or a lane that nobody uses.
    sources_.try_emplace({local_, origin}, access);
    return;
  }
  report_unset_read(access);
  std::fill_n(transfer.origins.begin(), site.lanes, 0);
}

void Analyser::use_meaningless_lanes(const Site& site, SiteId id, Transfer& transfer) {
  Origin reported = 0;
  for (Origin& origin : std::span(transfer.origins).first(site.lanes)) {
    if (origin == 0 || model_->sites[origin - 1].kind != Site::Kind::arithmetic) continue;
    if (origin != reported) on_unset_use(id, origin);
    reported = std::exchange(origin, 0);
  }
}

void Analyser::write_origins(const Site& site, const ThreadAccess& access, std::uint8_t* is_set,
                             Transfer& transfer) {
  if (site.tracks_origins && (site.lanes > 1 || transfer.origins[0] != 0))
    use_meaningless_lanes(site, access.site, transfer);
  bool keeps_gaps = site.tracks_origins;
  if (keeps_gaps && !site.is_copy && all_unset(transfer.origins.data(), site.lanes)) {
    // The idle lanes of a warp reduction may store their leftovers in a slot that nobody reads.
    keeps_gaps = objects_[access.variable].space == Space::shared &&
                 model_->sites[transfer.origins[0] - 1].kind == Site::Kind::warp_operation;
    if (!keeps_gaps) on_unset_use(access.site, transfer.origins[0]);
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

/// A signed index that overflows and is then made unsigned can land on the right element by luck.
void Analyser::look_for_overflowed_index(const Site& site, const ThreadAccess& access) {
  const std::optional<Mishap> overflow = arithmetic_.overflow_of(access.thread);
  const auto index = static_cast<std::uint64_t>(access.offset) / site.bytes;
  // GLSL defines how its integers wrap.
  if (!overflow || model_->backend == Backend::vulkan || index <= INT32_MAX || index > UINT32_MAX)
    return;
  const Arithmetic& operation = model_->arithmetic[model_->sites[overflow->site].arithmetic];
  const long double exact = exact_result(operation, *overflow);
  if (!operation.is_signed || exact < 0 || exact > static_cast<long double>(index)) return;
  log_.note(key_of(FindingKind::out_of_bounds, access),
            [&] { return narrator_.overflowed_index(access, *overflow); });
}

void Analyser::report_misaligned(const ThreadAccess& access) {
  log_.note(key_of(FindingKind::misaligned, access), [&] { return narrator_.misaligned(access); });
}

void Analyser::report_unset_read(const ThreadAccess& access) {
  const FindingLog::Key key = key_of(FindingKind::uninitialized, access);
  if (log_.note(key, [&] { return narrator_.unset_read(access); })) {
    early_reads_.push_back({key, begin_of(access.variable) + access.offset, group_});
  }
}

void Analyser::withdraw_early_reads(const Site& site, const ThreadAccess& access) {
  const Object& object = objects_[access.variable];
  if (object.is_set == nullptr || object.is_set[access.offset] != 0) return;
  const std::byte* address = object.begin + access.offset;
  for (const EarlyRead& early : early_reads_) {
    const bool same_memory = object.space != Space::shared || early.group == group_;
    if (same_memory && early.address < address + site.bytes && early.address >= address)
      log_.retract(early.key);
  }
}

void Analyser::report_conflict(const Site& site, ThreadAccess access, const Conflict& conflict) {
  const Object& object = objects_[access.variable];
  const std::byte* address = object.begin + access.offset;
  if (model_->sites[conflict.other.site].kind == Site::Kind::atomic && !conflict.is_out_of_scope &&
      order_.has_received(conflict.other, address, object.space))
    return;
  if (site.kind == Site::Kind::write) withdraw_early_reads(site, access);
  access.offset = static_cast<std::int64_t>(conflict.offset - object.offset);
  const auto [line, other_line] = std::minmax(lines_[access.site], lines_[conflict.other.site]);
  if (conflict.same_value) {
    log_.note({FindingKind::same_value_write, access.variable, line, other_line},
              [&] { return narrator_.same_value_write(access, conflict); });
  } else {
    // A barrier would mend only the part of a race that is within one group.
    const bool spans_groups = order_.is_of_earlier_group(conflict.other);
    const bool is_of_other_kind = model_->sites[conflict.other.site].kind != site.kind;
    const bool is_telling = spans_groups && is_of_other_kind && !conflict.both_read;
    const auto describe = [&] {
      Between between = order_.barrier_since(conflict.other) ? Between::barrier : Between::nothing;
      if (site.kind == Site::Kind::read && order_.follows(conflict.other, object.space))
        between = Between::hand_over;
      return narrator_.race(access, conflict, between);
    };
    log_.note({FindingKind::race, access.variable, line, other_line}, describe, is_telling);
  }
}

void Analyser::on_copy(SiteId read, SiteId write, DerivedPointer from, DerivedPointer to,
                       std::uint64_t bytes, std::uint64_t stamp, Transfer& transfer) {
  const std::uint32_t piece = model_->sites[write].bytes;
  // Copying nothing but unset bytes, into or out of a buffer, is no matter of padding.
  Origin only_unset = 0;
  bool any_set = false;
  bool stays_private = true;
  was_refused_ = false;
  for (std::uint64_t done = 0; done < bytes && !was_refused_; done += piece) {
    const std::uint64_t piece_stamp = stamp_of_piece(stamp, done);
    const std::byte* source = from.address + done;
    std::fill_n(transfer.origins.begin(), piece, 0);
    if (from.base != nullptr || from.address == nullptr) {
      source = on_access(read, {from.address + done, from.base}, piece_stamp, transfer);
      stays_private &= was_private_;
    }
    std::memcpy(transfer.value.data(), source, piece);
    any_set |= !all_unset(transfer.origins.data(), piece);
    if (done == 0) only_unset = transfer.origins[0];
    std::memcpy(on_access(write, {to.address + done, to.base}, piece_stamp, transfer),
                transfer.value.data(), piece);
    stays_private &= was_private_;
  }
  if (!any_set && !stays_private && only_unset != 0) on_unset_use(write, only_unset);
}

void Analyser::on_fill(SiteId write, DerivedPointer to, std::byte value, std::uint64_t bytes,
                       std::uint64_t stamp, Transfer& transfer) {
  const std::uint32_t piece = model_->sites[write].bytes;
  transfer.value.fill(value);
  was_refused_ = false;
  for (std::uint64_t done = 0; done < bytes && !was_refused_; done += piece) {
    std::fill_n(
        on_access(write, {to.address + done, to.base}, stamp_of_piece(stamp, done), transfer),
        piece, value);
  }
}

void Analyser::on_declaration(SiteId id) {
  const VariableId variable = model_->sites[id].variable;
  std::byte* begin = begin_of(variable);
  std::memset(begin, 0, objects_[variable].bytes);
  // The compiler's own temporaries have no name, and are never the learner's fault.
  const bool is_named = model_->variables[variable].place.line != 0;
  std::fill_n(&private_origins_[begin - privates_.begin], objects_[variable].bytes,
              is_named ? static_cast<Origin>(id + 1) : 0);
}

Origin Analyser::on_undefined_shuffle(SiteId id, std::uint32_t local, std::uint32_t source_lane) {
  const auto origin = static_cast<Origin>(id + 1);
  const ThreadAccess access{id, order_.thread() - local_ + local, kUnknownVariable, source_lane};
  sources_.try_emplace({local, origin}, access);
  return origin;
}

void Analyser::on_unset_use(SiteId id, Origin origin) {
  ThreadAccess source{static_cast<SiteId>(origin - 1), order_.thread()};
  if (model_->sites[source.site].kind == Site::Kind::arithmetic) {
    arithmetic_.on_use(id, source.site, source.thread);
    return;
  }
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
  log_.note({FindingKind::uninitialized, kUnknownVariable, lines_[source.site],
             from.place.column + from.variable},
            [&] { return narrator_.unset_use(id, source); });
}

}  // namespace lockstep::inspect
