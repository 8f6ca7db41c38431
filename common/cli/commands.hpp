#pragma once

#include "cli/options.hpp"

namespace lockstep::cli {

using Handler = ExitCode(const Options&);

/// Bare `lockstep`.
Handler run_watch;
Handler run_list;
Handler run_show;
Handler run_hint;
Handler run_solution;
Handler run_reset;
Handler run_init;
Handler run_check;
Handler run_verify;
Handler run_devices;
Handler run_doctor;
Handler run_pack;
Handler run_tune;

/// `choice` is a card to keep for the learner's estimates, or empty.
ExitCode run_gpus(const Options& options, const std::string& choice);

struct ComparedFiles {
  std::string a;
  std::string b;
};
ExitCode run_compare(const Options& options, const ComparedFiles& files);

struct SelfTestWords {
  std::string file;
  /// A little under eight, so that what is running then can end.
  double minutes = 7.5;
};
ExitCode self_test(const Options& options, const SelfTestWords& words);

/// Parses the command line, runs its command, and turns exceptions into exit codes. `bench` is
/// null in the main program, which then hands that command over to lockstep-bench.
int main(int argc, char** argv, Handler* bench);

/// Parses the words after `// launch:`. Throws InputError.
LaunchWords parse_launch_comment(const std::string& words);

}  // namespace lockstep::cli
