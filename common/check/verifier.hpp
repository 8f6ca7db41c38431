#pragma once

#include "check/checker.hpp"

namespace lockstep {

/// One thing that must be true of a sound lesson.
struct Claim {
  /// "the starter fails".
  std::string statement;
  bool holds = false;
  /// The check that decided it, if one did.
  std::optional<Verdict> verdict;
};

/// The lesson has its text, three hints, a length, points and a list of mistakes.
std::vector<Claim> verify_materials(const Lesson& lesson);

/// Whether a starter or a mutant was shown to be wrong. One that does not even compile proves
/// nothing about the check. Nor does one that a clock stopped, which might pass on a faster
/// machine.
bool fails_when_run(const StepVerdict& step);

enum class Thoroughness : std::uint8_t {
  /// The solution, the starter and the tuned versions, which is enough while a text is being
  /// edited.
  no_mistakes,
  every_mutant,
};

/// In one language: the solution and the tuned versions pass, while each step of the starter, an
/// empty kernel, each listed mistake and the loss of any one barrier or bounds guard all fail.
/// `report` is called for each claim while the files that its findings name still exist.
void verify_lesson(const Lesson& lesson, Backend backend, Checker& checker, std::uint64_t seed,
                   const std::function<void(const Claim&)>& report,
                   Thoroughness thoroughness = Thoroughness::every_mutant);

}  // namespace lockstep
