#include "inspect/profiler.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace lockstep::inspect {
namespace {

// A warp that makes more than this between barriers has the rest kept as runs.
constexpr std::uint32_t kMaxOpenRequests = 1U << 16;
constexpr unsigned kSlotBits = 17;

Operation operation_of(Site::Kind kind) {
  switch (kind) {
    case Site::Kind::read: return Operation::read;
    case Site::Kind::write: return Operation::write;
    case Site::Kind::atomic: return Operation::atomic;
    default: return Operation::branch;
  }
}

}  // namespace

Profiler::Profiler(const KernelModel& model)
    : model_(&model),
      tallies_(model.sites.size()),
      latest_(model.sites.size()),
      requests_(kMaxOpenRequests * sizeof(Request)),
      slots_(std::size_t{1} << kSlotBits) {}

bool Profiler::find_or_open(SiteId site, std::uint64_t stamp) {
  constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
  auto slot = static_cast<std::uint32_t>(((stamp + (std::uint64_t{site} << 40)) * kMixer) >>
                                         (64 - kSlotBits));
  auto* requests = requests_.as<Request>();
  for (; slots_[slot] != 0; slot = (slot + 1) % (1U << kSlotBits)) {
    const Request& request = requests[slots_[slot] - 1];
    if (request.site == site && request.stamp == stamp) break;
  }
  if (slots_[slot] == 0) {
    if (open_ == kMaxOpenRequests) return false;
    Request& request = requests[open_];
    request.stamp = stamp;
    request.site = site;
    request.slot = slot;
    request.offsets.fill(kIdleLane);
    slots_[slot] = ++open_;
  }
  latest_[site] = {requests[slots_[slot] - 1].offsets.data(), stamp};
  return true;
}

void Profiler::add_to_run(SiteId site, std::uint64_t stamp, std::uint32_t lane,
                          std::uint32_t offset) {
  if (runs_.empty()) runs_.resize(tallies_.size());
  std::vector<Run>& runs = runs_[site];
  if (!runs.empty() && runs.back().lane == lane && runs.back().stamp + runs.back().count == stamp) {
    Run& run = runs.back();
    if (run.count == 1) run.stride = offset - run.offset;
    if (offset == run.offset + (run.count * run.stride)) {
      ++run.count;
      return;
    }
  }
  runs.push_back({stamp, lane, offset});
}

void Profiler::close_runs(SiteId site, std::vector<Run>& runs) {
  std::ranges::sort(runs, {}, &Run::stamp);
  std::vector<Run> open;
  Request request{.site = site};
  for (auto next = runs.begin(); next != runs.end() || !open.empty(); ++request.stamp) {
    if (open.empty()) request.stamp = next->stamp;
    for (; next != runs.end() && next->stamp == request.stamp; ++next) open.push_back(*next);
    request.offsets.fill(kIdleLane);
    for (Run& run : open) {
      request.offsets[run.lane] = std::exchange(run.offset, run.offset + run.stride);
      --run.count;
    }
    std::erase_if(open, [](const Run& run) { return run.count == 0; });
    add_up(request);
  }
}

void Profiler::close_requests() {
  for (const Request& request : std::span(requests_.as<Request>(), open_)) {
    slots_[request.slot] = 0;
    latest_[request.site] = {};
    add_up(request);
  }
  open_ = 0;
  for (SiteId site = 0; site < runs_.size(); ++site) close_runs(site, runs_[site]);
  runs_.clear();
}

void Profiler::add_up(const Request& request) {
  const Price paid = price(request);
  Tally& tally = tallies_[request.site];
  tally.accesses +=
      kModelLanes - std::count(request.offsets.begin(), request.offsets.end(), kIdleLane);
  tally.cost += paid.cost;
  tally.ideal += paid.ideal;
  const Price& worst = tally.worst_price;
  if (tally.requests++ == 0 || paid.cost - paid.ideal > worst.cost - worst.ideal) {
    tally.worst_price = paid;
    tally.worst = request;
  }
}

Price Profiler::price(const Request& request) const {
  const Site& site = model_->sites[request.site];
  if (site.kind == Site::Kind::read || site.kind == Site::Kind::write) {
    const Space space = model_->variables[tallies_[request.site].variable].space;
    return space == Space::shared ? price_banks(request.offsets, site.bytes)
                                  : price_sectors(request.offsets, site.bytes);
  }
  if (site.kind == Site::Kind::branch) {
    std::uint32_t least = kIdleLane;
    std::uint32_t most = 0;
    for (const std::uint32_t direction : request.offsets) {
      least = std::min(least, direction);
      most = std::max(most, direction + 1);  // An idle lane wraps to zero.
    }
    return {least + 1 == most ? 1U : 2U, 1};
  }
  return price_turns(request.offsets);
}

std::vector<SiteCost> Profiler::costs() const {
  std::vector<SiteCost> costs;
  for (SiteId id = 0; id < tallies_.size(); ++id) {
    const Tally& tally = tallies_[id];
    if (tally.accesses == 0) continue;
    const Site& site = model_->sites[id];
    SiteCost& cost = costs.emplace_back(SiteCost{.place = site.place,
                                                 .operation = operation_of(site.kind),
                                                 .bytes_each = site.bytes,
                                                 .accesses = tally.accesses,
                                                 .requests = tally.requests,
                                                 .cost = tally.cost,
                                                 .ideal = tally.ideal});
    if (tally.variable != kUnknownVariable) {
      cost.variable = model_->variables[tally.variable].name;
      cost.space = model_->variables[tally.variable].space;
    }
    for (std::uint32_t lane = 0; lane < kModelLanes; ++lane) {
      const bool is_active = tally.requests != 0 && tally.worst.offsets[lane] != kIdleLane;
      cost.worst_request.push_back(is_active ? std::int64_t{tally.worst.offsets[lane]} : -1);
    }
  }
  return costs;
}

}  // namespace lockstep::inspect
