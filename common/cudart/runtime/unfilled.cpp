#include "cudart/runtime/unfilled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

// As a float it is too small to show in a sum, so a result is much as it would be with fresh pages.
constexpr std::array kUnfilledWord{std::byte{0xA7}, std::byte{0x5C}, std::byte{0x3D},
                                   std::byte{0x01}};
constexpr std::size_t kWordBytes = kUnfilledWord.size();
// A wider access moves memory, which may have padding in it.
constexpr std::size_t kWidestNumber = 8;
constexpr std::size_t kLookAheadBytes = 4096;

std::uintptr_t address_number(const std::byte* pointer) {
  return std::bit_cast<std::uintptr_t>(pointer);
}

/// Whether the aligned word around `pointer` lies in `block` and holds the pattern.
bool is_unfilled(std::span<const std::byte> block, const std::byte* pointer) {
  pointer -= address_number(pointer) % kWordBytes;
  return pointer >= block.data() && pointer + kWordBytes <= block.data() + block.size() &&
         std::memcmp(pointer, kUnfilledWord.data(), kWordBytes) == 0;
}

}  // namespace

void mark_unfilled(std::byte* begin, std::size_t bytes) {
  if (!marks_unfilled || begin == nullptr || bytes > kMaxInspectedBytes) return;
  for (std::size_t at = 0; at + kWordBytes <= bytes; at += kWordBytes)
    std::memcpy(begin + at, kUnfilledWord.data(), kWordBytes);
}

void UnfilledMemory::note_download(std::span<const std::byte> block, std::span<std::byte> copied,
                                   const std::byte* is_set, const CallSite& site) {
  bool has_gap = is_unfilled(block, copied.data() + copied.size() + kWordBytes - 1);
  if (is_set != nullptr && std::memchr(is_set, 0, copied.size()) != nullptr) {
    for (std::size_t at = -address_number(copied.data()) % kWordBytes;
         at + kWordBytes <= copied.size(); at += kWordBytes) {
      if (std::memchr(is_set + at, 1, kWordBytes) != nullptr) continue;
      mark_unfilled(&copied[at], kWordBytes);
      has_gap = true;
    }
  }
  if (!has_gap) return;
  AddressSpace::watch(block.data(), block.size());
  watched_[block.data()] = {block, copied, site};
}

std::optional<Finding> UnfilledMemory::judge_read(const std::byte* first, std::size_t bytes,
                                                  Range& allowed) {
  std::uintptr_t begin = allowed.begin;
  std::uintptr_t end = allowed.begin + allowed.bytes;
  const auto after = watched_.upper_bound(first);
  if (after != watched_.end()) end = std::min(end, address_number(after->first));
  if (after != watched_.begin()) {
    const auto [block, copied, site] = std::prev(after)->second;
    const std::byte* block_end = block.data() + block.size();
    begin = std::max(begin, address_number(std::min(first, block_end)));
    if (bytes <= kWidestNumber && is_unfilled(block, first) &&
        is_unfilled(block, first + bytes - 1)) {
      watched_.erase(std::prev(after));
      const bool was_copied = first >= copied.data() && first < copied.data() + copied.size();
      return Finding{
          .kind = FindingKind::uninitialized,
          .place = place_of(present_call_site()),
          .title = was_copied ? "the host uses a result that the device never wrote"
                              : "the host uses bytes that a copy never filled",
          .label = fmt::format("the host reads byte {} of {}", with_commas(first - block.data()),
                               with_commas(block.size())),
          .cure = was_copied ? "See which elements the kernel skips. If they are the last, round "
                               "the number of blocks up, as in `(n + threads - 1) / threads`."
                             : "A copy's size counts bytes, as in `n * sizeof(float)`.",
          .related = {{place_of(site),
                       fmt::format("this copies {}", counted(copied.size(), "byte"))}},
          .code = FindingCode::unset_memory};
    }
    const std::byte* next = first;
    while (next < block_end && next < first + kLookAheadBytes && !is_unfilled(block, next))
      next += kWordBytes;
    if (first < block_end) end = std::min(end, address_number(next) / kWordBytes * kWordBytes);
  }
  allowed = {begin, end > begin ? end - begin : 0};
  return std::nullopt;
}

}  // namespace lockstep::cudart
