#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/json.hpp"
#include "report/verdict_text.hpp"
#include "workspace/languages.hpp"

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
  for (const Lesson& lesson : context.catalogue.lessons()) {
    const std::string note = about_languages(lesson, context.catalogue, context.followed());
    if (!note.empty()) print(context.style.wrap(note, ""));
  }
  return kPassed;
}

}  // namespace lockstep::cli
