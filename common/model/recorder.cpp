#include "model/recorder.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::model {
namespace {

// These keep one group's record under 400 MB.
constexpr std::size_t kMaxEntries = std::size_t{1} << 21;
constexpr std::size_t kMaxSlots = std::size_t{1} << 19;
// They are run, so that a loop ends by its own test and leaves its counters as they should be.
constexpr std::int64_t kLastTrips = 2;
// Above any address of the host, for the threads' private memory as a GPU lays it out.
constexpr std::uint64_t kPrivateBase = std::uint64_t{1} << 60;

bool holds(std::span<const std::byte> area, const std::byte* address, std::size_t bytes) {
  const auto offset =
      std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(area.data());
  return offset < area.size() && bytes <= area.size() - offset;
}

std::uint64_t key_of(std::uint32_t block, std::uint64_t stamp) {
  constexpr std::uint64_t kBlockMixer = 0xC2B2AE3D27D4EB4F;
  return stamp + (block * kBlockMixer);
}

}  // namespace

Recorder::Recorder(const inspect::KernelModel& kernel, const Listing& listing,
                   const inspect::Geometry& geometry, inspect::LaunchMemory memory, Finder find)
    : listing_(&listing),
      privates_(memory.privates),
      find_(std::move(find)),
      sites_(kernel.sites.size()),
      accesses_(listing.blocks.size()),
      warps_((geometry.group_threads() + kModelLanes - 1) / kModelLanes),
      cursors_(geometry.group_threads()),
      gaps_(geometry.group_threads() * listing.loops.size()) {
  areas_.push_back(
      {{privates_.begin, privates_.bytes_each * geometry.group_threads()}, Space::thread_private});
  for (std::size_t id = 0; id < memory.bindings.size(); ++id) {
    const inspect::Storage& storage = memory.bindings[id].storage;
    if (storage.bytes > 0)
      areas_.push_back({{storage.begin, storage.bytes}, kernel.variables[id].space});
  }
  for (std::size_t id = 0; id < sites_.size(); ++id) sites_[id].bytes = kernel.sites[id].bytes;
  for (std::size_t block = 0; block < accesses_.size(); ++block) {
    for (std::uint32_t i = listing.blocks[block].first; i < listing.blocks[block].end; ++i) {
      const Instruction& instruction = listing.instructions[i];
      if (!is_access(instruction.pipe)) continue;
      sites_[instruction.site].slot = static_cast<std::uint32_t>(accesses_[block].size());
      accesses_[block].push_back(i);
    }
  }
}

bool Recorder::has_overflowed() const {
  return entries_.size() > kMaxEntries || slots_.size() > kMaxSlots;
}

void Recorder::begin_group(std::uint32_t group) {
  group_ = group;
  events_ = 0;
  entries_.assign(warps_.size(), {});
  slots_.clear();
  cuts_.clear();
  for (Warp& warp : warps_) warp = {};
  for (std::uint32_t local = 0; local < cursors_.size(); ++local)
    cursors_[local] = local / kModelLanes;
}

void Recorder::switch_to(std::uint32_t local) { local_ = local; }

void Recorder::on_block(std::uint32_t block, std::uint64_t stamp, inspect::Transfer& transfer) {
  std::uint32_t at = entries_[cursors_[local_]].next;
  if (at == kNone || entries_[at].block != block || entries_[at].stamp != stamp) {
    at = find_or_insert(block, stamp);
    if (has_overflowed()) transfer.steps_left = 0;
  }
  cursors_[local_] = at;
  entries_[at].lanes |= 1U << (local_ % kModelLanes);
  events_ += 1 + accesses_[block].size();
}

std::uint32_t Recorder::find_or_insert(std::uint32_t block, std::uint64_t stamp) {
  Warp& warp = warps_[local_ / kModelLanes];
  // While only one lane has added to the list, that lane can find nothing of others' in it.
  if (warp.entries.empty()) warp.first_lane = local_;
  if (warp.first_lane != local_) {
    for (; warp.indexed < warp.entries.size(); ++warp.indexed) {
      const Entry& entry = entries_[warp.entries[warp.indexed]];
      warp.index.emplace(key_of(entry.block, entry.stamp), warp.entries[warp.indexed]);
    }
    const auto found = warp.index.find(key_of(block, stamp));
    if (found != warp.index.end() && entries_[found->second].block == block) return found->second;
    warp.first_lane = kNone;
  }
  const auto added = static_cast<std::uint32_t>(entries_.size());
  const std::uint32_t next = std::exchange(entries_[cursors_[local_]].next, added);
  entries_.push_back({stamp, block, next, static_cast<std::uint32_t>(slots_.size())});
  slots_.resize(slots_.size() + accesses_[block].size());
  warp.entries.push_back(added);
  return added;
}

std::int64_t Recorder::on_iteration(std::uint32_t loop, std::uint64_t stamp, std::uint32_t trips,
                                    std::int64_t gap) {
  if (trips + 2 < cut_after_ || trips >= cut_after_) return 0;
  const std::int64_t before = std::exchange(gaps_[(local_ * listing_->loops.size()) + loop], gap);
  if (trips + 1 != cut_after_ || before == gap) return 0;
  const auto left = static_cast<std::int64_t>(
      static_cast<double>(gap) / (static_cast<double>(before) - static_cast<double>(gap)));
  if (left <= cut_after_ + kLastTrips) return 0;
  float& weight = cuts_[{local_ / kModelLanes, loop, stamp - trips}];
  weight = std::max(weight, static_cast<float>(left - kLastTrips));
  return left - kLastTrips;
}

Recorder::Area Recorder::area_around(const std::byte* address) const {
  for (const Area& area : areas_) {
    if (holds(area.bytes, address, 1)) return area;
  }
  return {find_ ? find_(address) : std::span<const std::byte>()};
}

std::byte* Recorder::on_access(inspect::SiteId id, inspect::DerivedPointer pointer,
                               std::uint64_t /*stamp*/, inspect::Transfer& /*transfer*/) {
  SiteState& site = sites_[id];
  if (!holds(site.known, pointer.address, site.bytes)) {
    site.known = area_around(pointer.address).bytes;
    if (!holds(site.known, pointer.address, site.bytes)) return nowhere_.data();
  }
  if (site.slot != kNone) {
    slots_[entries_[cursors_[local_]].first_slot + site.slot][local_ % kModelLanes] =
        std::bit_cast<std::uintptr_t>(pointer.address);
  }
  return pointer.address;
}

void Recorder::add_requests(const Entry& entry, GroupTrace& trace) {
  std::uint32_t slot = entry.first_slot;
  for (const std::uint32_t i : accesses_[entry.block]) {
    const Instruction& access = listing_->instructions[i];
    Addresses& addresses = slots_[slot++];
    std::uint32_t bytes = sites_[access.site].bytes;
    const Space space =
        area_around(std::bit_cast<const std::byte*>(std::ranges::max(addresses))).space;
    if (space == Space::thread_private) {
      // A GPU interleaves the lanes' private memory, so that one variable of a warp is one row.
      for (std::uint64_t& address : addresses) {
        if (address == 0) continue;
        const std::uint64_t offset = address - std::bit_cast<std::uintptr_t>(privates_.begin);
        const std::uint64_t thread = offset / privates_.bytes_each;
        const std::uint64_t in_warp = (thread / kModelLanes * privates_.bytes_each) +
                                      (offset % privates_.bytes_each / bytes * bytes);
        address = kPrivateBase + (in_warp * kModelLanes) + (thread % kModelLanes * bytes);
      }
    }
    trace.requests.push_back(price_request(addresses, bytes, access.pipe, space, trace.uses));
  }
}

std::vector<Visit> Recorder::visits_of(std::uint32_t warp, GroupTrace& trace) {
  /// One time that the warp went through a loop.
  struct Run {
    std::size_t first_visit = 0;
    std::size_t end_visit = 0;
    std::uint64_t next_stamp = 0;
    float trips = 0;
    float skipped = 0;
  };
  std::vector<Visit> visits;
  std::vector<Run> runs(listing_->loops.size());
  std::vector<std::uint8_t> depths;
  const auto close = [&](const Run& run) {
    for (std::size_t i = run.first_visit; run.skipped > 0 && i < run.end_visit; ++i) {
      visits[i].weight *= 1 + (run.skipped / run.trips);
      trace.cut_depth = std::max<std::uint32_t>(trace.cut_depth, ++depths[i]);
    }
  };
  for (std::uint32_t at = entries_[warp].next; at != kNone; at = entries_[at].next) {
    const Entry& entry = entries_[at];
    const Block& block = listing_->blocks[entry.block];
    if (block.loop != kNone && listing_->loops[block.loop].header == entry.block) {
      Run& run = runs[block.loop];
      if (run.trips == 0 || run.next_stamp != entry.stamp) {
        close(run);
        const auto cut = cuts_.find({warp, block.loop, entry.stamp});
        run = {.first_visit = visits.size(), .skipped = cut == cuts_.end() ? 0 : cut->second};
      }
      run.next_stamp = entry.stamp + 1;
      ++run.trips;
    }
    visits.push_back({entry.block, static_cast<std::uint32_t>(trace.requests.size()), 1,
                      static_cast<std::uint8_t>(std::popcount(entry.lanes))});
    add_requests(entry, trace);
    if (block.predicated != kNone &&
        (entry.next == kNone || entries_[entry.next].block != block.predicated))
      visits.push_back({block.predicated});
    depths.resize(visits.size());
    for (std::uint32_t loop = block.loop; loop != kNone; loop = listing_->loops[loop].outer)
      runs[loop].end_visit = visits.size();
  }
  std::ranges::for_each(runs, close);
  return visits;
}

GroupTrace Recorder::take_trace() {
  GroupTrace trace{.group = group_, .events = events_};
  trace.requests.reserve(slots_.size());
  for (std::uint32_t warp = 0; warp < warps_.size(); ++warp)
    trace.warps.push_back(visits_of(warp, trace));
  return trace;
}

}  // namespace lockstep::model
