#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/verdict_text.hpp"

namespace lockstep::cli {

ExitCode run_hint(const Options& options) {
  Context context(options);
  const Lesson& lesson = *context.lessons(false).front();
  const std::size_t seen = context.workspace().take_hint(lesson);
  print(render_hints(lesson, seen, context.followed(), context.style));
  if (seen < lesson.hints.size()) {
    print(fmt::format("\nRun `lockstep hint {}` again for the next.\n", lesson.number));
  } else if (fs::exists(lesson.solutions)) {
    print(fmt::format("\nThat was the last. `lockstep solution {}` shows the answer.\n",
                      lesson.number));
  }
  return kPassed;
}

}  // namespace lockstep::cli
