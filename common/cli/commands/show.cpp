#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/markdown.hpp"

namespace lockstep::cli {

ExitCode run_show(const Options& options) {
  Context context(options);
  print(render_markdown(read_text(context.lessons(false).front()->text_file), context.style));
  return kPassed;
}

}  // namespace lockstep::cli
