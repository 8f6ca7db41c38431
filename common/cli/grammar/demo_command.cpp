#include "cli/commands/demo.hpp"
#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_demo_command(Grammar& grammar) {
  const auto own = std::make_shared<DemoOptions>();
  Options& options = grammar.options;
  CLI::App& demo =
      grammar.command("demo", "Run a project at full size, and draw the result", own, run_demo);
  demo.add_option("lesson", options.lessons, "A number or a name; yours by default")
      ->expected(0, 1);
  demo.add_flag("--solutions", options.solutions, "Run the solutions in place of your kernels");
  demo.add_option("--set", own->settings, "Change a setting; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  demo.add_flag("--settings", own->list_settings, "List what --set can change, and run nothing");
  demo.add_option("--out", own->out, "Where to write; the lesson's demo/ folder by default")
      ->type_name("DIR");
  add_number(demo, "--seed", options.seed, "Repeat the random numbers of an earlier run");
}

}  // namespace lockstep::cli
