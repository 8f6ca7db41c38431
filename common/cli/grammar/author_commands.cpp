#include "cli/commands/authoring.hpp"
#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_author_commands(Grammar& grammar) {
  Options& options = grammar.options;
  const auto wanted = std::make_shared<NewOptions>();
  CLI::App& scaffold = grammar.command("new", "Start a lesson of your own", wanted, run_new);
  scaffold.add_option("name", wanted->name, "Such as edge-detection")->required();
  scaffold.add_option("--in", wanted->folder, "The course's folder; this one by default")
      ->type_name("DIR");

  CLI::App& handout =
      grammar.command("handout", "Export lessons without their answers", run_handout);
  handout.add_option("folder", options.file, "A new folder")->required();
  handout.add_option("lessons,--lessons", options.lessons, "Numbers or names; all by default")
      ->delimiter(',');

  CLI::App& verify = grammar.command("verify", "Prove that lessons are sound", run_verify);
  verify.add_option("lesson", options.lessons, "Numbers or names; all by default");
  verify.add_flag("--verbose", options.verbose, "Show what a learner is told for each mistake");
  verify.add_flag("--quick", options.quick, "Try the solutions and starters, but no mistakes");
  add_number(verify, "--seed", options.seed, "Repeat the inputs of an earlier run");
}

}  // namespace lockstep::cli
