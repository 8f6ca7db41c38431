#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/layout.hpp"
#include "report/verdict_text.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

/// Of several languages, the one that has come furthest is taken to be the one being worked on.
std::size_t step_in_need(Context& context, const Lesson& lesson) {
  if (context.options.step > lesson.steps.size()) {
    throw InputError(fmt::format("{} has {}. Give --step one of those.", lesson.folder,
                                 counted(lesson.steps.size(), "step")));
  }
  if (context.options.step > 0) return context.options.step;
  if (std::ranges::all_of(lesson.hints, [](const Hint& hint) { return hint.steps.empty(); }))
    return 1;
  const CheckRequest request{.folder = context.workspace().folder_of(lesson),
                             .seed = fresh_seed(),
                             .stop_at_first_failure = true,
                             .starts = note_case};
  std::size_t furthest = 0;
  for (const Verdict& verdict : context.check(lesson, context.followed(), request))
    furthest = std::max(furthest, failing_step(verdict));
  return furthest > 0 ? furthest : lesson.steps.size();
}

}  // namespace

ExitCode run_hint(const Options& options) {
  Context context(options);
  const Lesson& lesson = *context.lessons(false).front();
  const std::size_t step = step_in_need(context, lesson);
  const std::size_t seen = context.workspace().take_hint(lesson, step);
  print(folded(render_hints(lesson, step, seen, context.followed(), context.style), context.style));
  if (seen < hints_for(lesson, step).size()) {
    print(fmt::format("\nRun `lockstep hint {}{}` again for the next.\n", lesson.number,
                      options.step > 0 ? fmt::format(" --step {}", step) : ""));
  } else if (fs::exists(lesson.solutions)) {
    print(fmt::format("\nThat was the last. `lockstep solution {}` shows the answer.\n",
                      lesson.number));
  }
  return kPassed;
}

}  // namespace lockstep::cli
