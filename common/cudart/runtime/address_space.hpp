#pragma once

#include <atomic>
#include <deque>
#include <map>

#include "cudart/runtime/call_site.hpp"
#include "findings/card.hpp"
#include "support/mapping.hpp"

namespace lockstep::cudart {

inline constexpr int kDevices = 2;
/// As cudaSetDevice has left it for this thread.
inline thread_local int present_device = 0;

/// Memory that CUDA knows of.
struct Allocation {
  enum class Kind : std::uint8_t {
    device,
    managed,
    pinned,
    /// The program's own memory, pinned by cudaHostRegister.
    registered,
    /// What the name of a `__device__` variable stands for in host code: an address, and no data.
    shadow,
    /// The program's own, ordinary memory. The address space keeps no record of it.
    pageable,
  };

  Kind kind = Kind::device;
  std::byte* begin = nullptr;
  std::size_t bytes = 0;
  /// Of a variable. Empty for what the program has allocated.
  std::string symbol;
  CallSite made;
  std::optional<CallSite> freed;
  /// When inspecting device memory, a flag for each byte that has been written.
  Mapping is_set;
  record::Id traced = 0;
  /// How many kernels had run when it was made.
  std::uint64_t launches_before = 0;
  int device = present_device;
  /// It keeps its addresses when it is freed, since each launch of the graph allocates it again.
  bool is_a_graphs = false;

  [[nodiscard]] bool is_on_both_sides() const {
    return kind != Kind::device && kind != Kind::shadow;
  }
  [[nodiscard]] bool holds(const std::byte* first, std::size_t count) const;
  /// "device memory", or "`name`" for a variable.
  [[nodiscard]] std::string title() const;
  /// The lines on which it was allocated and freed.
  [[nodiscard]] std::vector<Related> history() const;
};

/// A stretch of addresses that can be tested with one comparison.
struct Range {
  std::uintptr_t begin = 0;
  std::uintptr_t bytes = 0;

  [[nodiscard]] bool has(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - begin < bytes;
  }
};

/// Hands out memory from a window of addresses that nothing else uses, far apart and not reusing an
/// address for as long as it can. A pointer then tells what it is, even when it is stale or astray.
class AddressSpace {
 public:
  /// Free on every 64-bit Linux, down to those with 39 bits of address.
  static constexpr Range kWindow{std::uintptr_t{64} << 30, std::uintptr_t{192} << 30};

  static constexpr unsigned kAddressBits = 48;

  /// Null if there is no room. `tracks_writes` gives it Allocation::is_set.
  Allocation* allocate(Allocation::Kind kind, std::size_t bytes, const CallSite& site,
                       bool tracks_writes);
  /// Notes memory that the program owns.
  Allocation& add_foreign(Allocation::Kind kind, std::byte* begin, std::size_t bytes,
                          const CallSite& site);
  void release(Allocation& allocation, const CallSite& site);
  /// For an allocation of a graph's. Returns false if there is no room.
  bool revive(Allocation& allocation, bool tracks_writes);
  /// All that the present device has, but the variables.
  void release_all(const CallSite& site);

  /// The allocation, live or lately freed, that `pointer` is in or just outside; null if none.
  [[nodiscard]] Allocation* around(const void* pointer);
  /// What the program has allocated and not freed.
  [[nodiscard]] std::vector<Allocation*> live();
  /// The stretch around a pointer of the program's own in which there is no allocation.
  [[nodiscard]] Range gap_around(const void* pointer) const;
  [[nodiscard]] std::size_t bytes_in_use() const { return bytes_in_use_; }

  AddressSpace();

  /// Has the host's accesses to some of the program's own memory looked at.
  static void watch(const std::byte* begin, std::size_t bytes);

  /// Whether watch() may have been given this address. It needs no lock.
  static bool is_watched(const void* address);

 private:
  std::byte* map_fresh_pages(std::size_t bytes);

  std::map<std::uintptr_t, Allocation> allocations_;
  /// The addresses of those that have been freed, oldest first.
  std::deque<std::uintptr_t> freed_;
  std::uintptr_t next_ = 0;
  std::size_t bytes_in_use_ = 0;
};

}  // namespace lockstep::cudart
