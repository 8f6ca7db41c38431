// Judges the operations that a kernel's own tests have found to go wrong.
//
// The idea. Most of them are no fault until their result matters: `1 / (1 + exp(x))` may pass
// through an infinity and be right. So an operation is first only remembered, with its operands.
// A meaningless integer is followed as an unset value is, and is blamed when it is used. A NaN or
// an infinity marks itself, so when one is stored or compared, the latest that the thread made is
// blamed, or else the latest of its group.
//
// The invariant. A value that nothing in the group made, such as an input's -INFINITY, is never
// reported.
//
// An example: `e = exp(x); y[i] = e / (1 + e);` with x = 100. The first line gives birth to an
// infinity. The division makes a NaN of it, and the store reports the division, with the `exp` as
// its cause.
#pragma once

#include "inspect/finding_log.hpp"
#include "inspect/narrator.hpp"

namespace lockstep::inspect {

class ArithmeticJudge {
 public:
  ArithmeticJudge(const KernelModel& model, const Geometry& geometry, const Narrator& narrator,
                  const std::vector<LineId>& lines, FindingLog& log);

  void begin_group();
  /// `thread` is a number in the launch.
  void on_operation(SiteId id, std::uint32_t thread, const Transfer& transfer);
  /// The meaningless result of the operation at `origin` is used at `use`.
  void on_use(SiteId use, SiteId origin, std::uint32_t thread);
  /// Whether on_output() could find anything.
  [[nodiscard]] bool has_births() const { return group_.nan || group_.infinity; }
  /// Floating-point numbers, or a struct that may hold some, are written to a buffer.
  [[gnu::noinline]] void on_output(SiteId id, std::uint32_t thread, const Transfer& transfer);
  /// The thread's latest integer overflow.
  [[nodiscard]] std::optional<Mishap> overflow_of(std::uint32_t thread) const;

 private:
  struct Latest {
    std::optional<Mishap> nan;
    std::optional<Mishap> infinity;
    std::optional<Mishap> overflow;
  };

  Latest& latest_of(std::uint32_t thread);
  /// The operation that most likely made `value`, if that is not finite.
  [[nodiscard]] std::optional<Mishap> birth_of(const Number& value, std::uint32_t thread) const;
  void note_birth(const Mishap& mishap);
  /// A NaN or an infinity is stored or compared.
  void on_arrival(SiteId id, std::uint32_t thread, const Number& value);
  void report(const Mishap& mishap, SiteId use);

  const KernelModel* model_;
  const Narrator* narrator_;
  const std::vector<LineId>* lines_;
  FindingLog* log_;
  std::uint32_t group_threads_;
  /// By thread of the group. Empty until something goes wrong there.
  std::vector<Latest> threads_;
  Latest group_;
  /// By site and thread.
  std::map<std::pair<SiteId, std::uint32_t>, Mishap> meaningless_;
};

}  // namespace lockstep::inspect
