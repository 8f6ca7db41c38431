#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/json.hpp"
#include "report/verdict_text.hpp"

namespace lockstep::cli {

ExitCode run_list(const Options& options) {
  Context context(options);
  if (options.json) {
    print(lessons_json(context.catalogue));
    return kPassed;
  }
  const Progress progress = context.progress();
  print(fmt::format(
      "{}\n{}\n",
      render_lessons(context.catalogue, progress, context.lessons(false).front(), context.style),
      render_progress_bar(context.catalogue, progress, context.style)));
  return kPassed;
}

}  // namespace lockstep::cli
