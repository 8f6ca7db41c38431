#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/editor_settings.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

ExitCode run_init(const Options& options) {
  Context context(options);
  const Workspace& workspace = context.make_workspace();
  for (const Lesson& lesson : context.catalogue.lessons()) {
    for (const fs::path& file : workspace.restore_missing(lesson)) {
      print(fmt::format("Restored {}.\n", display_path(file)));
    }
  }
  if (const std::string done = write_editor_settings(workspace, context.catalogue); !done.empty())
    print(printable(done) + '\n');
  const std::string folder = display_path(workspace.folder());
  if (workspace.lessons_added() == 0) {
    print(fmt::format("{} has every lesson. None of your files was changed.\n", folder));
  } else {
    print(fmt::format("Added {} to {}. To start, run lockstep in that folder.\n",
                      counted(workspace.lessons_added(), "lesson"), folder));
  }
  return kPassed;
}

}  // namespace lockstep::cli
