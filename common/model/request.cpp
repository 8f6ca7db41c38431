#include "model/request.hpp"

#include <algorithm>
#include <span>

#include "inspect/request_price.hpp"

namespace lockstep::model {
namespace {

std::uint8_t saturated(std::uint64_t count) {
  return static_cast<std::uint8_t>(std::min<std::uint64_t>(count, UINT8_MAX));
}

/// Whether each lane wants the same address as the lane `distance` away, unless one is idle.
bool lanes_pair_up(const Addresses& addresses, std::uint32_t distance) {
  for (std::uint32_t lane = 0; lane < kModelLanes; ++lane) {
    const std::uint64_t other = addresses[lane ^ distance];
    if (addresses[lane] != 0 && other != 0 && other != addresses[lane]) return false;
  }
  return true;
}

inspect::Price bank_price(const Addresses& addresses, std::uint32_t bytes, Pipe pipe) {
  // A wide load whose lanes agree in pairs is served as if there were half as many lanes.
  std::uint32_t distance = 0;
  if (pipe == Pipe::load && bytes > kBankBytes) {
    if (lanes_pair_up(addresses, 2)) distance = 2;
    if (lanes_pair_up(addresses, 1)) distance = 1;
  }
  std::array<std::uint32_t, kModelLanes> offsets;
  offsets.fill(inspect::kIdleLane);
  std::size_t next = 0;
  for (std::uint32_t lane = 0; lane < kModelLanes; ++lane) {
    if ((lane & distance) != 0) continue;
    const std::uint64_t address = std::max(addresses[lane], addresses[lane | distance]);
    if (address != 0) offsets[next] = static_cast<std::uint32_t>(address & INT32_MAX);
    ++next;
  }
  return inspect::price_banks(offsets, bytes);
}

void add_sectors(std::span<const std::uint64_t> sorted, std::uint32_t bytes, Request& request,
                 std::vector<LineUse>& uses) {
  constexpr std::uint32_t kSectorsInLine = kLineBytes / kSectorBytes;
  std::uint64_t covered = 0;
  std::uint64_t sector = 0;
  std::uint64_t in_sector = kSectorBytes;
  std::uint64_t useful = 0;
  std::uint64_t sectors = 0;
  std::uint64_t partial = 0;
  for (const std::uint64_t address : sorted) {
    for (covered = std::max(covered, address); covered < address + bytes;) {
      if (covered / kSectorBytes != sector) {
        partial += in_sector < kSectorBytes ? 1 : 0;
        in_sector = 0;
        sector = covered / kSectorBytes;
        if (sectors++ == 0 || uses.back().line != sector / kSectorsInLine)
          uses.push_back({sector / kSectorsInLine});
        uses.back().sectors |= 1U << (sector % kSectorsInLine);
      }
      const std::uint64_t piece = std::min(address + bytes, (sector + 1) * kSectorBytes) - covered;
      in_sector += piece;
      useful += piece;
      covered += piece;
    }
  }
  request.uses = static_cast<std::uint16_t>(uses.size() - request.first_use);
  request.sectors = saturated(sectors);
  request.ideal_sectors = saturated((useful + kSectorBytes - 1) / kSectorBytes);
  request.partial_sectors = saturated(partial + (in_sector < kSectorBytes ? 1 : 0));
}

}  // namespace

Request price_request(const Addresses& addresses, std::uint32_t bytes, Pipe pipe, Space space,
                      std::vector<LineUse>& uses) {
  Request request{.first_use = static_cast<std::uint32_t>(uses.size()), .space = space};
  Addresses active;
  const std::span sorted(active.begin(),
                         std::remove_copy(addresses.begin(), addresses.end(), active.begin(), 0));
  if (sorted.empty()) return request;
  if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);

  // Words that all lie within one row of the banks cannot clash.
  const bool is_compact =
      bytes <= kBankBytes && sorted.back() - sorted.front() <= kLineBytes - kBankBytes;
  const inspect::Price banks =
      is_compact ? inspect::Price{1, 1} : bank_price(addresses, bytes, pipe);
  request.passes = saturated(banks.cost);
  request.ideal_passes = saturated(banks.ideal);
  if (space == Space::global || space == Space::thread_private)
    add_sectors(sorted, bytes, request, uses);
  if (pipe != Pipe::atomic && space != Space::constant) return request;

  std::uint8_t distinct = 0;
  std::uint8_t run = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    run = i > 0 && sorted[i] == sorted[i - 1] ? run + 1 : 1;
    distinct += run == 1 ? 1 : 0;
    request.turns = std::max(request.turns, run);
  }
  // The constant cache serves one address at a time.
  if (space == Space::constant) request.passes = distinct;
  return request;
}

}  // namespace lockstep::model
