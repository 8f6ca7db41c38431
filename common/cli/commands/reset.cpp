#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "support/errors.hpp"

namespace lockstep::cli {

ExitCode run_reset(const Options& options) {
  if (options.lessons.empty())
    throw InputError("name the lesson to reset, as in `lockstep reset 4`.");
  Context context(options);
  const Lesson& lesson = *context.lessons(false).front();
  const Workspace& workspace = context.workspace();
  const std::optional<fs::path> backup = workspace.reset(lesson, context.followed());
  print(fmt::format("The starters are back in {}.\n", display_path(workspace.folder_of(lesson))));
  if (backup) print(fmt::format("Your files are kept in {}.\n", display_path(*backup)));
  return kPassed;
}

}  // namespace lockstep::cli
