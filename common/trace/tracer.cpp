#include "trace/tracer.hpp"

#include <algorithm>

#include "trace/suspects.hpp"

namespace lockstep::trace {
namespace {

constexpr std::size_t kMaxSources = 16;

std::uint64_t bits_at(const std::byte* address, Number number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, address, number.bytes);
  return bits;
}

Deed deed_of(const inspect::Site& site) {
  if (site.kind != inspect::Site::Kind::atomic)
    return site.kind == inspect::Site::Kind::read ? Deed::read : Deed::write;
  if (!site.atomic_writes) return Deed::read;
  return Deed::atomic;
}

bool ends_round(const inspect::KernelModel& model, const inspect::Site& barrier) {
  using Kind = inspect::Site::Kind;
  const auto line_in_kernel = [](const inspect::Site& site) {
    return (site.callers.empty() ? site.place : site.callers.back()).line;
  };
  return !barrier.loops.empty() &&
         std::ranges::none_of(model.sites, [&](const inspect::Site& site) {
           return (site.kind <= Kind::atomic || site.kind == Kind::barrier) &&
                  line_in_kernel(site) > line_in_kernel(barrier) &&
                  std::ranges::count(site.loops, barrier.loops.back()) > 0;
         });
}

}  // namespace

Tracer::Tracer(const inspect::KernelModel& model, const Watchlist& watchlist,
               const inspect::Geometry& geometry, const inspect::LaunchMemory& memory,
               Trace subject, Request::Keep keep)
    : Analyser(model, geometry, memory),
      kernel_(&model),
      watchlist_(&watchlist),
      memory_(memory),
      keep_(keep),
      trace_(std::move(subject)),
      cells_(model, watchlist, memory_),
      lockstep_(model) {}

void Tracer::begin_group(std::uint32_t group) {
  is_recording_ = group == trace_.group;
  Analyser::begin_group(group);
}

void Tracer::switch_to(std::uint32_t local) {
  thread_ = local;
  is_next_reported_ = false;
  Analyser::switch_to(local);
}

void Tracer::on_declaration(inspect::SiteId id) {
  settle();
  Analyser::on_declaration(id);
}

void Tracer::on_unset_use(inspect::SiteId id, inspect::Origin origin) {
  const std::uint64_t examples = log().examples();
  Analyser::on_unset_use(id, origin);
  is_next_reported_ |= log().examples() != examples;
}

void Tracer::on_barrier(std::uint32_t reach) {
  if (is_recording_) {
    const inspect::Site& site = kernel_->sites[barrier_];
    trace_.barriers.push_back(
        {site.place, site.loops.empty() ? 0 : ++rounds_[barrier_], ends_round(*kernel_, site)});
  }
  Analyser::on_barrier(reach);
}

std::byte* Tracer::on_access(inspect::SiteId id, inspect::DerivedPointer pointer,
                             std::uint64_t stamp, inspect::Transfer& transfer) {
  settle();
  const std::uint64_t examples = log().examples();
  std::byte* used = Analyser::on_access(id, pointer, stamp, transfer);
  if (is_recording_) add_access(id, pointer, used, log().examples() != examples);
  return used;
}

void Tracer::on_point(std::uint32_t id, const Trips& trips, const inspect::Transfer& transfer) {
  settle();
  if (!is_recording_) return;
  point_ = id;
  trips_ = trips;
  if (point().kind == Point::Kind::barrier) barrier_ = point().site;
  if (point().kind == Point::Kind::access || !keeps(Deed::assign)) return;

  const std::uint32_t begin = event_count();
  switch (point().kind) {
    case Point::Kind::assignment: add_assignment(transfer); break;
    case Point::Kind::branch: add_branch(transfer); break;
    case Point::Kind::choice:
      add_event(Deed::choose, point().number).value =
          bits_at(transfer.value.data(), point().number);
      break;
    default: add_event(point().kind == Point::Kind::barrier ? Deed::barrier : Deed::warp);
  }
  link_from(begin);
  if (point().kind == Point::Kind::assignment)
    assignments_[of_this_thread(point().variable)] = {begin, event_count()};
}

bool Tracer::keeps(Deed deed, Space space) const {
  if (keep_ == Request::Keep::everything || thread_ == trace_.thread) return true;
  return keep_ == Request::Keep::thread_and_writes && space != Space::thread_private &&
         deed != Deed::read;
}

Event& Tracer::add_event(Deed deed, Number number, std::uint32_t array) {
  const auto [action, is_new] =
      actions_.try_emplace({point_, deed, number, array}, trace_.actions.size());
  if (is_new)
    trace_.actions.push_back(
        {kernel_->sites[point().site].place, deed, array, number, point().relation});
  const auto phase = static_cast<std::uint32_t>(trace_.barriers.size());
  if (trace_.events.size() + 1 >= kMaxEvents) {
    trace_.is_cut = true;
    is_recording_ = false;
  }
  Event& event =
      trace_.events.emplace_back(Event{.action = action->second,
                                       .step = lockstep_.moment(phase, point().site, trips_),
                                       .thread = static_cast<std::uint16_t>(thread_)});
  if (std::exchange(is_next_reported_, false)) event.flags = Event::kReported;
  return event;
}

void Tracer::add_access(inspect::SiteId id, inspect::DerivedPointer pointer, const std::byte* used,
                        bool was_reported) {
  const inspect::Site& site = kernel_->sites[id];
  const Deed deed = deed_of(site);
  const inspect::VariableId variable =
      site.variable != inspect::kUnknownVariable ? site.variable : nearest_variable(pointer.base);
  const bool is_known = variable != inspect::kUnknownVariable;
  const Space space = is_known ? kernel_->variables[variable].space : Space::global;
  const bool is_temporary =
      space == Space::thread_private && kernel_->variables[variable].place.line == 0;
  if (is_temporary || !keeps(deed, space)) return;

  const std::int64_t offset =
      is_known ? inspect::distance_between(begin_of(variable), pointer.address) : 0;
  const bool is_refused = used != pointer.address;
  const std::uint8_t* is_set = is_refused ? nullptr : memory_.bindings[variable].storage.is_set;
  if (is_set != nullptr) is_set += memory_.bindings[variable].offset + offset;

  const std::uint32_t begin = event_count();
  for (const CellTable::Piece& piece : cells_.pieces(variable, offset, site.bytes, point())) {
    Event& event = add_event(deed, piece.number, piece.array);
    event.cell = piece.cell;
    event.value = event.other = bits_at(used + piece.at, piece.number);
    if (is_refused) event.flags |= Event::kOutOfBounds;
    if (was_reported) event.flags |= Event::kReported;
    if (deed != Deed::write && is_set != nullptr && is_set[piece.at] == 0)
      event.flags |= Event::kUnset;
    if (deed != Deed::read) unsettled_.push_back({event_count() - 1, used + piece.at});
  }
  if (deed == Deed::read) {
    latest_[of_this_thread(point_)] = {begin, event_count()};
  } else {
    link_from(begin);
  }
}

void Tracer::add_assignment(const inspect::Transfer& transfer) {
  const std::size_t bytes = std::size_t{point().lanes} * point().number.bytes;
  for (const CellTable::Piece& piece : cells_.pieces(point().variable, 0, bytes, point())) {
    Event& event = add_event(Deed::assign, piece.number, piece.array);
    event.cell = piece.cell;
    event.value = bits_at(&transfer.value[piece.at], piece.number);
  }
}

void Tracer::add_branch(const inspect::Transfer& transfer) {
  Event& event = add_event(Deed::branch, point().number);
  if (transfer.value[kOutcomeOffset] != std::byte{0}) event.flags |= Event::kHolds;
  if (point().relation.empty()) return;
  event.value = bits_at(transfer.value.data(), point().number);
  event.other = bits_at(&transfer.value[kRightSideOffset], point().number);
}

void Tracer::link_from(std::uint32_t begin) {
  Span& latest = latest_[of_this_thread(point_)];
  const std::uint32_t count = event_count() - begin;
  std::vector<std::uint32_t> sources;
  // A copy reads a piece and then writes it, both at one point.
  const bool is_copy = point().lanes == 0 && latest.end == begin &&
                       latest.end - latest.begin == count && count > 0 &&
                       trace_.actions[trace_.events[latest.begin].action].deed == Deed::read;
  for (const std::uint32_t id : point().sources) {
    const Point& source = watchlist_->points[id];
    const bool is_variable = source.kind == Point::Kind::recall;
    const auto& table = is_variable ? assignments_ : latest_;
    const auto found = table.find(of_this_thread(is_variable ? source.variable : id));
    if (found == table.end() || (!is_variable && found->second.begin < latest.end)) continue;
    for (std::uint32_t each = found->second.begin; each < found->second.end; ++each) {
      if (sources.size() < kMaxSources && std::ranges::count(sources, each) == 0)
        sources.push_back(each);
    }
  }
  std::ranges::sort(sources);
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    if (is_copy) sources = {latest.begin + lane};
    Event& event = trace_.events[begin + lane];
    if (is_copy || lane == 0)
      trace_.sources.insert(trace_.sources.end(), sources.begin(), sources.end());
    event.first_source = static_cast<std::uint32_t>(trace_.sources.size() - sources.size());
    event.source_count = static_cast<std::uint8_t>(sources.size());
  }
  latest = {begin, event_count()};
}

void Tracer::settle() {
  for (const auto& [index, address] : unsettled_) {
    Event& event = trace_.events[index];
    event.value = bits_at(address, trace_.actions[event.action].number);
  }
  unsettled_.clear();
}

Trace Tracer::finish_trace(const std::optional<Finding>& fatal) {
  settle();
  trace_.findings = finish(fatal).findings;
  trace_.arrays = cells_.arrays();
  lockstep_.make_steps(trace_);
  const auto error = std::ranges::find_if(trace_.findings,
                                          [](const Finding& each) { return is_error(each.kind); });
  if (error != trace_.findings.end()) trace_.suspects = suspects_of(*error, trace_);
  return std::move(trace_);
}

}  // namespace lockstep::trace
