#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"

namespace lockstep::cli {

ExitCode run_solution(const Options& options) {
  Context context(options);
  const Lesson& lesson = *context.lessons(false).front();
  require_solutions(lesson);
  for (const fs::path& file : exercise_files(lesson.solutions, context.followed())) {
    print(fmt::format("{}\n\n{}\n", context.style.paint(Tone::strong, display_path(file)),
                      read_text(file)));
  }
  if (fs::exists(lesson.solutions / "tuned")) {
    print(fmt::format("Faster versions are in {}.\n", display_path(lesson.solutions / "tuned")));
  }
  return kPassed;
}

}  // namespace lockstep::cli
