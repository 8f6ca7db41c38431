#include "inspect/profiler.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace lockstep::inspect {
namespace {

// A warp that runs longer than this between barriers is priced on its first requests only.
constexpr std::uint32_t kMaxOpenRequests = 1U << 16;
constexpr unsigned kSlotBits = 17;
constexpr std::uint32_t kIdle = ~0U;

/// The offsets of some lanes, in rising order.
class SortedOffsets {
 public:
  explicit SortedOffsets(std::span<const std::uint32_t> offsets) {
    for (const std::uint32_t offset : offsets) {
      if (offset != kIdle) values_[count_++] = offset;
    }
    if (!std::is_sorted(begin(), end())) std::sort(values_.data(), values_.data() + count_);
  }

  [[nodiscard]] const std::uint32_t* begin() const { return values_.data(); }
  [[nodiscard]] const std::uint32_t* end() const { return values_.data() + count_; }

  /// Calls `visit` once for each block of `unit` bytes that accesses of `bytes` access.
  template <class Visit>
  void for_each_block(std::uint32_t bytes, std::uint32_t unit, Visit visit) const {
    std::uint32_t next = 0;
    for (const std::uint32_t offset : *this) {
      for (next = std::max(next, offset / unit); next <= (offset + bytes - 1) / unit; ++next)
        visit(next);
    }
  }

 private:
  std::array<std::uint32_t, kModelLanes> values_;
  std::uint32_t count_ = 0;
};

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
    if (open_ == kMaxOpenRequests) {
      ++tallies_[site].accesses;
      return false;
    }
    Request& request = requests[open_];
    request.stamp = stamp;
    request.site = site;
    request.slot = slot;
    request.offsets.fill(kIdle);
    slots_[slot] = ++open_;
  }
  latest_[site] = {requests[slots_[slot] - 1].offsets.data(), stamp};
  return true;
}

void Profiler::close_requests() {
  for (const Request& request : std::span(requests_.as<Request>(), open_)) {
    slots_[request.slot] = 0;
    const Price paid = price(request);
    Tally& tally = tallies_[request.site];
    latest_[request.site] = {};
    tally.accesses +=
        kModelLanes - std::count(request.offsets.begin(), request.offsets.end(), kIdle);
    tally.cost += paid.cost;
    tally.ideal += paid.ideal;
    const Price& worst = tally.worst_price;
    if (tally.requests++ == 0 || paid.cost - paid.ideal > worst.cost - worst.ideal) {
      tally.worst_price = paid;
      tally.worst = request;
    }
  }
  open_ = 0;
}

Profiler::Price Profiler::price(const Request& request) const {
  const Site& site = model_->sites[request.site];
  if (site.kind == Site::Kind::read || site.kind == Site::Kind::write) {
    const Space space = model_->variables[tallies_[request.site].variable].space;
    return space == Space::shared ? price_banks(request, site.bytes)
                                  : price_sectors(request, site.bytes);
  }
  if (site.kind == Site::Kind::branch) {
    std::uint32_t least = kIdle;
    std::uint32_t most = 0;
    for (const std::uint32_t direction : request.offsets) {
      least = std::min(least, direction);
      most = std::max(most, direction + 1);  // An idle lane wraps to zero.
    }
    return {least + 1 == most ? 1U : 2U, 1};
  }
  std::uint32_t run = 0;
  std::uint32_t longest_run = 0;
  std::uint32_t previous = 0;
  for (const std::uint32_t offset : SortedOffsets(request.offsets)) {
    run = offset == previous ? run + 1 : 1;
    longest_run = std::max(longest_run, run);
    previous = offset;
  }
  return {longest_run, 1};
}

Profiler::Price Profiler::price_sectors(const Request& request, std::uint32_t bytes) {
  const SortedOffsets sorted(request.offsets);
  std::uint32_t sectors = 0;
  sorted.for_each_block(bytes, kSectorBytes, [&](std::uint32_t /*sector*/) { ++sectors; });
  std::uint32_t useful = 0;
  std::uint32_t covered = 0;
  for (const std::uint32_t offset : sorted) {
    useful += offset + bytes - std::max(offset, covered);
    covered = offset + bytes;
  }
  return {sectors, (useful + kSectorBytes - 1) / kSectorBytes};
}

Profiler::Price Profiler::price_banks(const Request& request, std::uint32_t bytes) {
  // One pass moves 128 bytes, so 8-byte accesses go half a warp at a time, and 16-byte ones a
  // quarter.
  constexpr std::uint32_t kPassBytes = kBanks * kBankBytes;
  const std::uint32_t width = std::clamp(kPassBytes / std::bit_ceil(bytes), 1U, kModelLanes);
  Price price;
  for (std::uint32_t first = 0; first < kModelLanes; first += width) {
    const SortedOffsets sorted(std::span(request.offsets).subspan(first, width));
    if (sorted.begin() == sorted.end()) continue;
    std::array<std::uint8_t, kBanks> words{};
    std::uint8_t passes = 0;
    sorted.for_each_block(bytes, kBankBytes, [&](std::uint32_t word) {
      passes = std::max(passes, ++words[word % kBanks]);
    });
    price.cost += passes;
    ++price.ideal;
  }
  return price;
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
      const bool is_active = tally.requests != 0 && tally.worst.offsets[lane] != kIdle;
      cost.worst_request.push_back(is_active ? std::int64_t{tally.worst.offsets[lane]} : -1);
    }
  }
  return costs;
}

}  // namespace lockstep::inspect
