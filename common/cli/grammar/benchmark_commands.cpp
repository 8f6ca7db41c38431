#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_benchmark_commands(Grammar& grammar, const Grammar::Action& bench) {
  Options& options = grammar.options;
  CLI::App& timing = grammar.command("bench", "Time kernels beside CPU code and libraries", bench);
  timing.add_option("lesson", options.lessons, "Numbers or names; all by default");
  add_number(timing, "--size", options.size, "Elements, in place of each lesson's own size");

  timing.add_option("--html", options.html, "Write a report that works offline")->type_name("FILE");
  timing.add_option("--csv", options.csv, "Write the rows for a spreadsheet")->type_name("FILE");
  timing.add_flag("--quick", options.quick,
                  "Leave out the ceilings, the reasons and the size sweep");

  timing.add_flag("--headlines", options.headlines, "Only the steps that have tuned versions");

  CLI::App& tuning =
      grammar.command("tune", "Find the fastest launch shape on each device", run_tune);
  tuning.add_option("lesson", options.lessons, "A number or a name")->expected(0, 1);
  tuning.add_flag("--solutions", options.solutions, "Tune the worked answer in place of yours");
  tuning.add_flag("--tuned", options.tuned, "Tune the version in tuned/");
  add_number(tuning, "--size", options.size, "Elements, in place of the lesson's own size");

  const auto files = std::make_shared<ComparedFiles>();
  CLI::App& comparing =
      grammar.command("compare", "Compare two runs of bench --json", files, run_compare);
  comparing.add_option("a", files->a, "The first run")->required();
  comparing.add_option("b", files->b, "The second run")->required();

  const auto choice = std::make_shared<std::string>();
  grammar.command("gpus", "List the cards that can be modelled", choice, run_gpus)
      .add_option("--choose", *choice, "Keep this card for your estimates")
      ->type_name("CARD");
  grammar.command("devices", "List the devices and their limits", run_devices);
  grammar.command("doctor", "Try each backend, and say how to mend what is missing", run_doctor);

  const auto words = std::make_shared<SelfTestWords>();
  CLI::App& testing = grammar.command(
      "self-test", "Try everything on this machine, and write a report", words, self_test);
  testing.add_option("lesson", options.lessons, "Numbers or names; all by default");
  testing.add_option("--out", words->file, "The report (self-test.json)")->type_name("FILE");
  testing.add_option("--minutes", words->minutes, "When to stop (7.5)")
      ->check(CLI::Range(0.001, 1440.0).description(""));

  CLI::App& packing = grammar.command("pack", "Pack Lockstep for another machine", run_pack);
  packing.add_option("archive", options.file, "The .tar.gz file to write");
  packing.add_flag("--full", options.full,
                   "With the emulator, the compilers and drivers for the CPU");
}

}  // namespace lockstep::cli
