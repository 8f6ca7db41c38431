#include "cudart/runtime/address_space.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <bit>

#include "compute/shape.hpp"
#include "cudart/runtime/properties.hpp"
#include "cudart/runtime/trace.hpp"
#include "host/build/build.hpp"
#include "support/text.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler fixes the first name.
extern "C" {

/// A watched program looks up a flag here before each load and store, and calls us only if it is
/// set.
std::int8_t* __asan_shadow_memory_dynamic_address = nullptr;

/// The program calls this before any library starts, since they may use its copy of a template.
void __lockstep_map_flags() {
  using lockstep::cudart::AddressSpace;
  void* flags = ::mmap(
      nullptr, std::size_t{1} << (AddressSpace::kAddressBits - lockstep::cudart::kWatchScale),
      PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (flags == MAP_FAILED) {
    std::fputs("lockstep: cannot reserve 4 GiB of addresses. Raise `ulimit -v`.\n", stderr);
    std::_Exit(EXIT_FAILURE);
  }
  __asan_shadow_memory_dynamic_address = static_cast<std::int8_t*>(flags);
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace lockstep::cudart {
namespace {

// On each side of an allocation. A small overrun lands there when nothing checks it, as on a GPU.
constexpr std::size_t kMarginBytes = std::size_t{64} << 10;
constexpr std::size_t kRememberedFrees = 4096;

std::uintptr_t number_of(const void* pointer) { return std::bit_cast<std::uintptr_t>(pointer); }

// The compiler's code takes any negative flag to cover all its bytes.
constexpr std::int8_t kWatched = INT8_MIN;

std::int8_t* watch_flags() { return __asan_shadow_memory_dynamic_address; }

std::size_t mapped_bytes(std::size_t bytes) {
  return round_up(bytes, kMarginBytes) + (2 * kMarginBytes);
}

}  // namespace

bool Allocation::holds(const std::byte* first, std::size_t count) const {
  const std::size_t offset = number_of(first) - number_of(begin);
  return offset <= bytes && count <= bytes - offset;
}

std::string Allocation::title() const {
  if (!symbol.empty()) return fmt::format("`{}`", symbol);
  if (kind == Kind::device) return "device memory";
  return kind == Kind::managed ? "managed memory" : "pinned memory";
}

std::vector<Related> Allocation::history() const {
  std::vector<Related> lines;
  if (symbol.empty()) {
    lines.push_back(
        {place_of(made), fmt::format("{} {} here", counted(bytes, "byte"),
                                     kind == Kind::registered ? "pinned" : "allocated")});
  }
  if (freed) lines.push_back({place_of(*freed), "freed here"});
  std::erase_if(lines, [](const Related& each) { return each.place.line == 0; });
  return lines;
}

std::byte* AddressSpace::map_fresh_pages(std::size_t bytes) {
  // The unmapped gaps between allocations stop a kernel that runs far past the end.
  const std::size_t step = mapped_bytes(bytes) + (2 * kMarginBytes);
  for (std::size_t tried = 0; tried < kWindow.bytes; tried += step) {
    if (next_ + step > kWindow.bytes) next_ = 0;
    auto* wanted = std::bit_cast<std::byte*>(kWindow.begin + next_ + kMarginBytes);
    next_ += step;
    void* got = ::mmap(wanted, mapped_bytes(bytes), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (got == wanted) return wanted + kMarginBytes;
    if (got == MAP_FAILED) break;
    ::munmap(got, mapped_bytes(bytes));
  }
  return nullptr;
}

Allocation* AddressSpace::allocate(Allocation::Kind kind, std::size_t bytes, const CallSite& site,
                                   bool tracks_writes) {
  std::byte* begin = bytes <= emulated_card().limits.memory_bytes - bytes_in_use_
                         ? map_fresh_pages(bytes)
                         : nullptr;
  if (begin == nullptr) return nullptr;
  // Once the window has gone round, the new pages may be where freed ones were.
  const std::uintptr_t first = number_of(begin) - kMarginBytes;
  allocations_.erase(allocations_.lower_bound(first),
                     allocations_.lower_bound(first + mapped_bytes(bytes)));
  bytes_in_use_ += bytes;
  return &(allocations_[number_of(begin)] = {
               .kind = kind,
               .begin = begin,
               .bytes = bytes,
               .made = site,
               .is_set = Mapping(tracks_writes ? bytes : 0),
               .traced = trace::memory(bytes, kind == Allocation::Kind::pinned)});
}

void AddressSpace::watch(const std::byte* begin, std::size_t bytes) {
  const std::uintptr_t first = number_of(begin) >> kWatchScale;
  std::fill_n(watch_flags() + first, ((number_of(begin) + bytes) >> kWatchScale) + 1 - first,
              kWatched);
}

bool AddressSpace::is_watched(const void* address) {
  return number_of(address) >> kAddressBits == 0 &&
         watch_flags()[number_of(address) >> kWatchScale] != 0;
}

AddressSpace::AddressSpace() { watch(std::bit_cast<std::byte*>(kWindow.begin), kWindow.bytes); }

Allocation& AddressSpace::add_foreign(Allocation::Kind kind, std::byte* begin, std::size_t bytes,
                                      const CallSite& site) {
  watch(begin, bytes);
  Allocation& added =
      allocations_[number_of(begin)] = {.kind = kind, .begin = begin, .bytes = bytes, .made = site};
  if (kind != Allocation::Kind::shadow)
    added.traced = trace::memory(bytes, kind == Allocation::Kind::registered);
  return added;
}

void AddressSpace::release(Allocation& allocation, const CallSite& site) {
  trace::release(allocation.traced);
  if (allocation.kind == Allocation::Kind::registered) {
    allocations_.erase(number_of(allocation.begin));
    return;
  }
  bytes_in_use_ -= allocation.bytes;
  allocation.is_set = {};
  allocation.freed = site;
  if (allocation.is_a_graphs) {
    ::madvise(allocation.begin, allocation.bytes, MADV_DONTNEED);
    return;
  }
  ::munmap(allocation.begin - kMarginBytes, mapped_bytes(allocation.bytes));
  freed_.push_back(number_of(allocation.begin));
  if (freed_.size() <= kRememberedFrees) return;
  const auto oldest = allocations_.find(freed_.front());
  if (oldest != allocations_.end() && oldest->second.freed) allocations_.erase(oldest);
  freed_.pop_front();
}

bool AddressSpace::revive(Allocation& allocation, bool tracks_writes) {
  if (!allocation.freed) return true;
  if (allocation.bytes > emulated_card().limits.memory_bytes - bytes_in_use_) return false;
  bytes_in_use_ += allocation.bytes;
  allocation.freed.reset();
  allocation.is_set = Mapping(tracks_writes ? allocation.bytes : 0);
  allocation.traced = trace::memory(allocation.bytes, false);
  return true;
}

std::vector<Allocation*> AddressSpace::live() {
  std::vector<Allocation*> found;
  for (auto& [address, allocation] : allocations_) {
    if (!allocation.freed && allocation.symbol.empty()) found.push_back(&allocation);
  }
  return found;
}

void AddressSpace::release_all(const CallSite& site) {
  for (Allocation* allocation : live()) {
    if (allocation->device == present_device) release(*allocation, site);
  }
}

Allocation* AddressSpace::around(const void* pointer) {
  const std::size_t margin = kWindow.has(pointer) ? kMarginBytes : 0;
  const auto after = allocations_.upper_bound(number_of(pointer) + margin);
  if (after == allocations_.begin()) return nullptr;
  auto& [begin, allocation] = *std::prev(after);
  return number_of(pointer) < begin + allocation.bytes + margin ? &allocation : nullptr;
}

Range AddressSpace::gap_around(const void* pointer) const {
  const auto after = allocations_.upper_bound(number_of(pointer));
  const std::uintptr_t begin =
      after == allocations_.begin() ? 0 : std::prev(after)->first + std::prev(after)->second.bytes;
  return {begin, (after == allocations_.end() ? INTPTR_MAX : after->first) - begin};
}

}  // namespace lockstep::cudart
