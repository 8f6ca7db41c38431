// The analyser judges each access of a launch as it happens.
//
// The idea. An access passes three tests, in order of cause. Is it inside the variable that its
// pointer was computed from? Is it ordered after the others to the same bytes (shadow_memory.hpp)?
// Has what it reads been written? For the last, each byte of a buffer has a flag, and each byte of
// a local variable has an origin: the site at which its unset value came into being.
//
// The invariant. One fault gives one finding. An access that is out of bounds goes to scratch
// memory and reads zeros that count as set, so that it neither damages other data nor breeds
// further findings. A read that is unset only because it won a race is withdrawn when the write
// arrives.
//
// An example. `tile[t] = x[i]; y[i] = tile[t + 1];` lacks a barrier. Thread 0 runs first and reads
// tile[1], which nothing has written: that is logged as an uninitialised read. Thread 1 then writes
// tile[1], and shadow memory finds thread 0's read unordered with it. The first finding is
// withdrawn, and the learner is told of the race alone.
#pragma once

#include <memory>

#include "inspect/arithmetic.hpp"
#include "inspect/async_copies.hpp"
#include "inspect/event_sink.hpp"
#include "inspect/finding_log.hpp"
#include "inspect/narrator.hpp"
#include "inspect/profiler.hpp"

namespace lockstep::inspect {

/// Unlike subtraction, this is defined for unrelated pointers.
inline std::int64_t distance_between(const std::byte* from, const std::byte* to) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(to) -
                                   reinterpret_cast<std::uintptr_t>(from));
}

/// Turns the events of one launch into findings and counts.
class Analyser : public EventSink {
 public:
  Analyser(const KernelModel& model, const Geometry& geometry, const LaunchMemory& memory,
           Surroundings* surroundings = nullptr);

  void begin_group(std::uint32_t group) override;
  void switch_to(std::uint32_t local) override;
  std::byte* on_access(SiteId id, DerivedPointer pointer, std::uint64_t stamp,
                       Transfer& transfer) override;
  void on_copy(SiteId read, SiteId write, DerivedPointer from, DerivedPointer to,
               std::uint64_t bytes, std::uint64_t stamp, Transfer& transfer) override;
  void on_fill(SiteId write, DerivedPointer to, std::byte value, std::uint64_t bytes,
               std::uint64_t stamp, Transfer& transfer) override;
  void on_branch(SiteId id, std::uint64_t stamp, std::uint32_t direction) override;
  [[nodiscard]] const OpenRequest* open_requests() const override {
    return profiler_.open_requests();
  }
  void on_barrier(std::uint32_t reach) override;
  void on_warp_barrier(std::uint32_t first_local, std::uint64_t lanes) override {
    order_.pass_warp_barrier(first_local, lanes);
  }
  void on_fence(std::uint32_t reach) override { order_.fence(reach); }
  void on_declaration(SiteId id) override;
  [[gnu::noinline]] void on_unset_use(SiteId id, Origin origin) override;
  Origin on_undefined_shuffle(SiteId id, std::uint32_t local, std::uint32_t source_lane) override;
  void on_arithmetic(SiteId id, const Transfer& transfer) override {
    arithmetic_.on_operation(id, order_.thread(), transfer);
  }
  std::uint64_t on_copy_start(SiteId id, std::uint64_t event, std::uint64_t digest) override;
  void on_copy_end() override { copies_.end(); }
  void on_copy_wait(std::uint64_t event) override { copies_.wait(event); }

  /// What the launch has touched so far, which sets the size of its shadow memory.
  [[nodiscard]] std::size_t touched_bytes() const;
  [[nodiscard]] std::vector<Finding> findings_so_far() const { return log_.findings(); }
  /// Call once, at the end. `fatal` is what stopped the launch early, if anything did.
  Inspection finish(const std::optional<Finding>& fatal);

 protected:
  // For the tracer, which is an analyser that also takes notes.
  [[nodiscard]] const FindingLog& log() const { return log_; }
  [[nodiscard]] std::byte* begin_of(VariableId id) const;
  [[nodiscard]] VariableId nearest_variable(const std::byte* base) const;

 private:
  struct Object {
    Space space = Space::global;
    std::byte* begin = nullptr;
    std::size_t bytes = 0;
    /// Of the object within its storage.
    std::size_t offset = 0;
    std::uint8_t* is_set = nullptr;
    ShadowMemory* shadow = nullptr;
    /// If it breaks a promise by sharing its storage: for each byte there, how it has been used.
    std::uint8_t* uses = nullptr;
  };
  /// A lock that a thread has taken in a loop.
  struct HeldLock {
    std::uint32_t holder;
    SiteId site;
    std::uint64_t stamp;
    /// A lane of the same subgroup that has failed to take it since.
    std::optional<std::uint32_t> spinner;
  };
  /// An uninitialised read that a racing write may yet explain.
  struct EarlyRead {
    FindingLog::Key key;
    const std::byte* address;
    std::uint32_t group;
  };

  void add_object(const Binding& binding);
  [[nodiscard, gnu::noinline]] VariableId variable_at(const std::byte* base,
                                                      std::size_t element_bytes);
  void report_uses() const;
  void watch_for_aliasing();
  void end_group();
  [[gnu::noinline]] void look_for_aliasing(const Site& site, const ThreadAccess& access);
  /// Returns whether the access races with a copy.
  [[gnu::noinline]] bool meets_copy(const Site& site, const ThreadAccess& access,
                                    const std::byte* address);
  [[gnu::noinline]] void follow_locks(SiteId id, const std::byte* address, std::uint64_t stamp,
                                      const Transfer& transfer);
  [[gnu::noinline]] std::optional<Conflict> access_atomically(const Site& site, SiteId id,
                                                              const Object& object,
                                                              std::size_t offset,
                                                              const Transfer& transfer);
  [[gnu::noinline]] void use_meaningless_lanes(const Site& site, SiteId id, Transfer& transfer);
  [[nodiscard]] FindingLog::Key key_of(FindingKind kind, const ThreadAccess& access) const;
  // on_access() takes in all that it calls, apart from the rare paths that are marked here.
  [[gnu::noinline]] std::byte* refuse(const Site& site, const ThreadAccess& access,
                                      const std::byte* base, Transfer& transfer);
  [[gnu::noinline]] void access_private(const Site& site, const ThreadAccess& access,
                                        const std::byte* address, Transfer& transfer);
  void access_shared(const Site& site, const ThreadAccess& access, const Object& object,
                     Transfer& transfer);
  [[gnu::noinline]] void read_unset(const Site& site, ThreadAccess access,
                                    const std::uint8_t* is_set, Transfer& transfer);
  void write_origins(const Site& site, const ThreadAccess& access, std::uint8_t* is_set,
                     Transfer& transfer);
  [[gnu::noinline]] void look_for_overflowed_index(const Site& site, const ThreadAccess& access);
  [[gnu::noinline]] void report_misaligned(const ThreadAccess& access);
  [[gnu::noinline]] void compare_with_prints(const Site& site, ThreadAccess access,
                                             const Object& object, const Transfer& transfer);
  /// For a write that an unset read has won a race with.
  void withdraw_early_reads(const Site& site, const ThreadAccess& access);
  void report_unset_read(const ThreadAccess& access);
  [[gnu::noinline]] void report_conflict(const Site& site, ThreadAccess access,
                                         const Conflict& conflict);

  const KernelModel* model_;
  Narrator narrator_;
  HappensBefore order_;
  Profiler profiler_;
  FindingLog log_;
  /// By site.
  std::vector<LineId> lines_;
  ArithmeticJudge arithmetic_;
  AsyncCopies copies_;
  std::uint32_t subgroup_size_;
  std::map<const std::byte*, HeldLock> locks_;
  std::vector<Object> objects_;
  std::vector<Mapping> uses_;
  std::map<const std::byte*, std::unique_ptr<ShadowMemory>> shadows_;
  /// Beside each of those, if the kernel has reads that are only printed.
  std::map<const ShadowMemory*, std::unique_ptr<ShadowMemory>> print_shadows_;
  bool has_printed_reads_ = std::ranges::any_of(model_->sites, &Site::is_only_printed);
  Surroundings* surroundings_;
  /// The variables that the surroundings have added, by address. They follow the kernel's own.
  std::map<const std::byte*, VariableId, std::greater<>> adopted_;
  PrivateMemory privates_;
  std::vector<Origin> private_origins_;
  /// For each thread of the group and each origin, the access that last produced it.
  std::map<std::pair<std::uint32_t, Origin>, ThreadAccess> sources_;
  std::vector<EarlyRead> early_reads_;
  std::uint32_t group_ = 0;
  std::uint32_t local_ = 0;
  std::uint64_t accesses_ = 0;
  std::uint64_t refusals_in_group_ = 0;
  /// Whether a refused read has given the group zeros that are not in its memory.
  bool has_made_up_zeros_ = false;
  /// Whether the last access was out of bounds, and whether it was to private memory.
  bool was_refused_ = false;
  bool was_private_ = false;
  alignas(Transfer::kMaxBytes) std::array<std::byte, Transfer::kMaxBytes> scratch_{};
};

}  // namespace lockstep::inspect
