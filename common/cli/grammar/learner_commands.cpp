#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {
namespace {

void add_check(CLI::App& check, Options& options) {
  CLI::Option* named =
      check.add_option("lesson", options.lessons, "Numbers or names; yours by default");
  check.add_flag("--all", options.all, "Check every lesson")->excludes(named);
  CLI::Option* solutions = check.add_flag("--solutions", options.solutions, "Check the solutions");
  check.add_flag("--tuned", options.tuned, "Check their tuned versions")->needs(solutions);
  check.add_flag("--full", options.full,
                 "Also run at full size, in lessons that stream their data");
  check.add_flag("--advice", options.advice, "Show the inspector's counts and advice on speed");
  check.add_option("--picture", options.picture, "Your own PNG or JPEG, for lessons on images")
      ->type_name("FILE");
  add_number(check, "--seed", options.seed, "Repeat the inputs of an earlier run");
}

}  // namespace

void add_learner_commands(Grammar& grammar) {
  grammar.command("list", "List the lessons and your progress", run_list);
  const auto on_lesson = [&](const char* name, const char* help, Handler* handler) {
    CLI::App& command = grammar.command(name, help, handler);
    command.add_option("lesson", grammar.options.lessons, "A number or a name")->expected(0, 1);
    return &command;
  };
  on_lesson("show", "Show a lesson's text", run_show);
  add_number(*on_lesson("hint", "Show one more hint", run_hint), "--step", grammar.options.step,
             "Which step; by default the one that fails");
  on_lesson("solution", "Show a lesson's solution", run_solution);
  on_lesson("reset", "Put a lesson's starters back, keeping a backup", run_reset);
  grammar.command("init", "Make a workspace, or add what it lacks", run_init)
      .add_option("folder", grammar.options.workspace, "Where");
  add_check(grammar.command("check", "Check your work on some lessons", run_check),
            grammar.options);
}

}  // namespace lockstep::cli
