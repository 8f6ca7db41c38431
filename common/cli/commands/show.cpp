#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/layout.hpp"
#include "report/markdown.hpp"

namespace lockstep::cli {

ExitCode run_show(const Options& options) {
  Context context(options);
  const std::string text = read_text(context.lessons(false).front()->text_file);
  print(folded(render_markdown(text, context.style), context.style));
  return kPassed;
}

}  // namespace lockstep::cli
