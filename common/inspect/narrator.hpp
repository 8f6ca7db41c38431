#pragma once

#include <optional>

#include "inspect/number.hpp"
#include "inspect/shadow_memory.hpp"

namespace lockstep::inspect {

/// One access, as a message describes it.
struct ThreadAccess {
  SiteId site = 0;
  /// The thread's number in the launch.
  std::uint32_t thread = 0;
  VariableId variable = kUnknownVariable;
  /// From the start of the variable.
  std::int64_t offset = 0;
};

/// Where a thread is held up.
struct Waiter {
  std::uint32_t thread = 0;
  /// Nothing if it has returned.
  std::optional<SiteId> site;
};

/// What stands between two accesses that race, and fails to order them.
enum class Between : std::uint8_t { nothing, barrier, hand_over };

/// Puts faults into words, in the terms of the kernel's own language.
class Narrator {
 public:
  Narrator(const KernelModel& model, const Geometry& geometry);

  [[nodiscard]] Finding out_of_bounds(const ThreadAccess& access, std::size_t variable_bytes) const;
  [[nodiscard]] Finding inner_out_of_bounds(const ThreadAccess& access,
                                            const Transfer& transfer) const;
  [[nodiscard]] Finding stray_pointer(const ThreadAccess& access, bool is_null) const;
  /// Completes what Surroundings::why_unreachable() has said.
  [[nodiscard]] Finding unreachable(const ThreadAccess& access, Finding why) const;
  [[nodiscard]] Finding misaligned(const ThreadAccess& access) const;
  [[nodiscard]] Finding race(const ThreadAccess& access, const Conflict& conflict,
                             Between between) const;
  [[nodiscard]] Finding same_value_write(const ThreadAccess& access,
                                         const Conflict& conflict) const;
  /// In analyser_prints.cpp.
  [[nodiscard]] Finding printed_race(const ThreadAccess& access, const Conflict& conflict) const;
  [[nodiscard]] Finding copy_in_flight(const ThreadAccess& access, SiteId copy) const;
  [[nodiscard]] Finding copy_never_awaited(SiteId copy) const;
  [[nodiscard]] Finding copy_with_other_arguments(SiteId copy, std::uint32_t thread) const;
  /// The same bytes have been used through `other` too.
  [[nodiscard]] Finding aliasing(const ThreadAccess& access, VariableId other) const;

  [[nodiscard]] FindingKind kind_of(const Mishap& mishap) const;
  /// Its result matters at `use`. `cause` made one of its operands.
  [[nodiscard]] Finding bad_arithmetic(const Mishap& mishap, SiteId use,
                                       const std::optional<Mishap>& cause) const;
  [[nodiscard]] Finding overflowed_index(const ThreadAccess& access, const Mishap& overflow) const;
  void blame_overflow(Finding& overrun, const Mishap& overflow) const;

  [[nodiscard]] Finding unset_read(const ThreadAccess& access) const;
  /// `source` is a declaration, or a shuffle whose `offset` is the lane that it read.
  [[nodiscard]] Finding unset_use(SiteId use, const ThreadAccess& source) const;

  /// `waiting` threads of the group are at `first`'s barrier, and `other` is not.
  [[nodiscard]] Finding divergent_barrier(const Waiter& first, std::uint32_t waiting,
                                          const Waiter& other) const;
  [[nodiscard]] Finding outside_own_mask(const Waiter& caller, std::uint64_t mask) const;
  [[nodiscard]] Finding absent_from_warp(const Waiter& caller, std::uint64_t mask,
                                         const Waiter& absent) const;
  /// `trips` counts the iterations of each loop around `stuck`.
  [[nodiscard]] Finding hang(const Waiter& stuck,
                             const std::array<std::uint32_t, kMaxLoopDepth>& trips,
                             std::uint64_t max_steps) const;
  /// `spinner` waits for a lock that `holder`, of its own subgroup, gives up only at `release`.
  [[nodiscard]] Finding lock_in_subgroup(const Waiter& spinner, std::uint32_t holder,
                                         SiteId release) const;
  [[nodiscard]] Finding trap(const Waiter& thread) const;

 private:
  [[nodiscard]] const Site& site(SiteId id) const { return model_->sites[id]; }
  [[nodiscard]] const Variable& variable(const ThreadAccess& access) const {
    return model_->variables[access.variable];
  }
  /// A finding at a site, with the calls that led there and the variable's declaration.
  [[nodiscard]] Finding start(FindingKind kind, SiteId at,
                              VariableId about = kUnknownVariable) const;
  static std::string_view verb_of(const Site& site);
  /// "thread 5 of block 2".
  [[nodiscard]] std::string who(std::uint32_t thread) const;
  /// "thread 5 of block 2 reads tile[3][4]".
  [[nodiscard]] std::string deed(const ThreadAccess& access) const;
  /// "`tile` (shared memory)".
  [[nodiscard]] std::string subject(const ThreadAccess& access) const;
  [[nodiscard]] std::string bounds_cure(const ThreadAccess& access) const;
  [[nodiscard]] bool is_lost_update(const ThreadAccess& access, const Conflict& conflict) const;
  [[nodiscard]] std::pair<std::string, std::string> why_unordered(const ThreadAccess& access,
                                                                  const Conflict& conflict,
                                                                  Between between) const;
  [[nodiscard]] std::pair<std::string, std::string> why_not_received(const ThreadAccess& access,
                                                                     bool is_between_groups) const;
  /// Whether a barrier stands between a variable's declaration and a use of it.
  [[nodiscard]] bool seems_meant_for_sharing(const Variable& local, const Site& use) const;
  [[nodiscard]] const Arithmetic& operation_of(const Mishap& mishap) const {
    return model_->arithmetic[site(mishap.site).arithmetic];
  }

  const KernelModel* model_;
  Geometry geometry_;
  const Vocabulary* say_;
};

}  // namespace lockstep::inspect
