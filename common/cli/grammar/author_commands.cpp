#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_author_commands(Grammar& grammar) {
  Options& options = grammar.options;
  CLI::App& verify = grammar.command("verify", "Prove that lessons are sound", run_verify);
  verify.add_option("lesson", options.lessons, "Numbers or names; all by default");
  verify.add_flag("--verbose", options.verbose, "Show what a learner is told for each mistake");
  add_number(verify, "--seed", options.seed, "Repeat the inputs of an earlier run");
}

}  // namespace lockstep::cli
