#pragma once

#include "check/verdict.hpp"
#include "report/style.hpp"
#include "workspace/progress.hpp"

namespace lockstep {

enum class Detail : std::uint8_t {
  /// A pass takes one line, and a failure shows its first failing step.
  brief,
  /// Each step with its remarks.
  steps,
  /// Also the inspector's counts and advice.
  advice,
};

std::string render_verdict(const Verdict& verdict, Detail detail, const Style& style);

/// "18 passed, 0 failed", and how many were skipped or met an error.
std::string render_tally(const std::vector<Verdict>& verdicts);

/// "[#####---------] 2 of 6 lessons".
std::string render_progress_bar(const Catalogue& catalogue, const Progress& progress,
                                const Style& style);

/// Each lesson with the languages in which it has been passed.
std::string render_lessons(const Catalogue& catalogue, const Progress& progress,
                           const Lesson* current, const Style& style);

/// The first step that does not pass, counted from 1; 0 if there is none.
std::size_t failing_step(const Verdict& verdict);

/// A step's hints 1 to `count`, in these languages.
std::string render_hints(const Lesson& lesson, std::size_t step, std::size_t count,
                         const std::vector<Backend>& backends, const Style& style);

/// The device's name, marked if it is no GPU.
std::string device_label(const DeviceInfo& device);

}  // namespace lockstep
