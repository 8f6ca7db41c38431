#include "inspect/request_price.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace lockstep::inspect {
namespace {

/// The offsets of some lanes, in rising order.
class SortedOffsets {
 public:
  explicit SortedOffsets(std::span<const std::uint32_t> offsets) {
    for (const std::uint32_t offset : offsets) {
      if (offset != kIdleLane) values_[count_++] = offset;
    }
    if (!std::is_sorted(begin(), end())) std::sort(values_.data(), values_.data() + count_);
  }

  [[nodiscard]] const std::uint32_t* begin() const { return values_.data(); }
  [[nodiscard]] const std::uint32_t* end() const { return values_.data() + count_; }

  /// Calls `visit` once for each block of `unit` bytes that accesses of `bytes` use.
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

}  // namespace

Price price_sectors(const LaneOffsets& offsets, std::uint32_t bytes) {
  const SortedOffsets sorted(offsets);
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

Price price_banks(const LaneOffsets& offsets, std::uint32_t bytes) {
  // One pass moves 128 bytes, so 8-byte accesses go half a warp at a time, and 16-byte ones a
  // quarter.
  constexpr std::uint32_t kPassBytes = kBanks * kBankBytes;
  const std::uint32_t width = std::clamp(kPassBytes / std::bit_ceil(bytes), 1U, kModelLanes);
  Price price;
  for (std::uint32_t first = 0; first < kModelLanes; first += width) {
    const SortedOffsets sorted({&offsets[first], width});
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

Price price_turns(const LaneOffsets& offsets) {
  std::uint32_t run = 0;
  std::uint32_t longest_run = 0;
  std::uint32_t previous = 0;
  for (const std::uint32_t offset : SortedOffsets(offsets)) {
    run = offset == previous ? run + 1 : 1;
    longest_run = std::max(longest_run, run);
    previous = offset;
  }
  return {longest_run, 1};
}

}  // namespace lockstep::inspect
