#include "authoring/handout.hpp"

#include <fmt/core.h>

#include "cli/commands/authoring.hpp"
#include "cli/context.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

ExitCode run_handout(const Options& options) {
  Context context(options);
  const std::vector<const Lesson*> lessons = context.lessons(true);
  write_handout(context.catalogue, lessons, options.file);
  print(
      fmt::format("Wrote {} without solutions, known mistakes or last hints. Students run:\n  "
                  "lockstep --course {}\n",
                  counted(lessons.size(), "lesson"), shell_word(options.file)));
  if (options.course.empty())
    print("The answers to the built-in lessons are public, and every Lockstep has them.\n");
  return kPassed;
}

}  // namespace lockstep::cli
