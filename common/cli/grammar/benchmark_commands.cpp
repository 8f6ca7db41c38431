#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_benchmark_commands(Grammar& grammar, const Grammar::Action& bench) {
  Options& options = grammar.options;
  CLI::App& timing = grammar.command("bench", "Time kernels beside CPU code", bench);
  timing.add_option("lesson", options.lessons, "Numbers or names; all by default");
  add_number(timing, "--size", options.size, "Elements, in place of each lesson's own size");

  grammar.command("devices", "List the devices and their limits", run_devices);
  grammar.command("doctor", "Try each backend, and say how to mend what is missing", run_doctor);
  grammar.command("pack", "Pack check and bench for a machine with a GPU", run_pack)
      .add_option("archive", options.file, "The .tar.gz file to write");
}

}  // namespace lockstep::cli
