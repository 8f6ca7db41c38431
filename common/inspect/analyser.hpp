#pragma once

#include <memory>

#include "inspect/journal.hpp"
#include "inspect/narrator.hpp"
#include "inspect/profiler.hpp"

namespace lockstep::inspect {

/// The private memory of all the threads of a group, one after another.
struct PrivateMemory {
  std::byte* begin = nullptr;
  std::size_t bytes_each = 0;
};

/// Unlike subtraction, this is defined for unrelated pointers.
inline std::int64_t distance_between(const std::byte* from, const std::byte* to) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(to) -
                                   reinterpret_cast<std::uintptr_t>(from));
}

/// Turns the events of one launch into findings and counts.
class Analyser {
 public:
  /// `bindings` has an entry for each of the model's variables.
  Analyser(const KernelModel& model, const Geometry& geometry, const std::vector<Binding>& bindings,
           PrivateMemory privates, Surroundings* surroundings = nullptr);

  void begin_group(std::uint32_t group);
  /// Later events come from this thread of the group.
  void switch_to(std::uint32_t local) {
    if (local / kModelLanes != local_ / kModelLanes) profiler_.close_requests();
    local_ = local;
    order_.switch_to(local);
  }

  /// `base` is the pointer that `address` was computed from. Returns the address to use, which is
  /// harmless scratch memory if the access is out of bounds.
  std::byte* access(SiteId id, std::byte* address, const std::byte* base, std::uint64_t stamp,
                    Transfer& transfer);
  /// Carries out a memcpy, in pieces of the sites' size. `from` and `to` are each an address and
  /// its base. A source without a base is the kernel's own constant data, and is not watched.
  void copy(SiteId read, SiteId write, std::array<std::byte*, 2> from, std::array<std::byte*, 2> to,
            std::uint64_t bytes, std::uint64_t stamp, Transfer& transfer);
  /// Carries out a memset in the same way.
  void fill(SiteId write, std::array<std::byte*, 2> to, std::byte value, std::uint64_t bytes,
            std::uint64_t stamp, Transfer& transfer);
  void branch(SiteId id, std::uint64_t stamp, std::uint32_t direction) {
    profiler_.note(id, stamp, local_ % kModelLanes, direction);
  }
  [[nodiscard]] const OpenRequest* open_requests() const { return profiler_.open_requests(); }
  void declare(SiteId id);
  [[gnu::noinline]] void use(SiteId id, Origin origin);
  /// Notes that a shuffle by `local` read a lane that took no part, and returns the value's origin.
  Origin undefined_shuffle(SiteId id, std::uint32_t local, std::uint32_t source_lane);

  void pass_barrier(std::uint32_t reach);
  Ordering& ordering() { return order_; }

  /// Call once, at the end. `fatal` is what stopped the launch early, if anything did.
  Inspection finish(const std::optional<Finding>& fatal);

 private:
  struct Object {
    Space space = Space::global;
    std::byte* begin = nullptr;
    std::size_t bytes = 0;
    /// Of the object within its storage.
    std::size_t offset = 0;
    std::uint8_t* is_set = nullptr;
    History* history = nullptr;
  };
  /// An uninitialised read that a racing write may yet explain.
  struct EarlyRead {
    Journal::Key key;
    const std::byte* address;
    std::uint32_t group;
  };

  [[nodiscard]] std::byte* begin_of(VariableId id) const;
  void add_object(const Binding& binding);
  [[nodiscard, gnu::noinline]] VariableId variable_at(const std::byte* base,
                                                      std::size_t element_bytes);
  [[nodiscard]] VariableId nearest_variable(const std::byte* base) const;
  void report_uses() const;
  [[nodiscard]] Journal::Key key_of(FindingKind kind, const Touch& touch) const;
  // access() takes in all that it calls, apart from the rare paths that are marked here.
  [[gnu::noinline]] std::byte* refuse(const Site& site, const Touch& touch, const std::byte* base,
                                      Transfer& transfer);
  [[gnu::noinline]] void access_private(const Site& site, const Touch& touch,
                                        const std::byte* address, Transfer& transfer);
  void access_shared(const Site& site, const Touch& touch, const Object& object,
                     Transfer& transfer);
  [[gnu::noinline]] void read_unset(const Site& site, Touch touch, const std::uint8_t* is_set,
                                    Transfer& transfer);
  void write_origins(const Site& site, const Touch& touch, std::uint8_t* is_set,
                     const Transfer& transfer);
  [[gnu::noinline]] void report_misaligned(const Touch& touch);
  void report_unset_read(const Touch& touch);
  [[gnu::noinline]] void report_conflict(const Site& site, Touch touch, const Conflict& conflict);

  const KernelModel* model_;
  Narrator narrator_;
  Ordering order_;
  Profiler profiler_;
  Journal journal_;
  std::vector<Object> objects_;
  std::map<const std::byte*, std::unique_ptr<History>> histories_;
  Surroundings* surroundings_;
  /// The variables that the surroundings have added, by address. They follow the kernel's own.
  std::map<const std::byte*, VariableId, std::greater<>> adopted_;
  PrivateMemory privates_;
  std::vector<Origin> private_origins_;
  /// For each thread of the group and each origin, the access that last produced it.
  std::map<std::pair<std::uint32_t, Origin>, Touch> sources_;
  std::vector<EarlyRead> early_reads_;
  std::uint32_t group_ = 0;
  std::uint32_t local_ = 0;
  std::uint64_t accesses_ = 0;
  std::uint64_t refusals_in_group_ = 0;
  /// Whether the last access was out of bounds, and whether it was to private memory.
  bool was_refused_ = false;
  bool was_private_ = false;
  alignas(Transfer::kMaxBytes) std::array<std::byte, Transfer::kMaxBytes> scratch_{};
};

}  // namespace lockstep::inspect
