#include "authoring/handout.hpp"

#include <fmt/core.h>

#include "cli/commands/authoring.hpp"
#include "cli/context.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

ExitCode run_handout(const Options& options) {
  Context context(options, course_named(options));
  const std::vector<const Lesson*> lessons = context.lessons(true);
  write_handout(context.catalogue, lessons, options.file);
  // Students' checks set their kernels beside the solutions, which they do not get.
  for (const Lesson* lesson : lessons) {
    if (!lesson->virtual_gpu && lesson->speed_points == 0) continue;
    write_atomically(fs::path(options.file) / "lessons" / lesson->folder / kSolutionSecondsFile,
                     solution_seconds_json(context.check(*lesson, context.backends(),
                                                         {.folder = lesson->solutions})));
  }
  print(
      fmt::format("Wrote {} without solutions, known mistakes or last hints. Students run:\n  "
                  "lockstep --course {}\n",
                  counted(lessons.size(), "lesson"), shell_word(options.file)));
  if (course_named(options).empty())
    print("The answers to the built-in lessons are public, and every Lockstep has them.\n");
  return kPassed;
}

}  // namespace lockstep::cli
