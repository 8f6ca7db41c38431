#pragma once

#include "cli/options.hpp"
#include "report/kernel_run.hpp"

// `lockstep inspect` and `lockstep run`, on a file of kernels or on a whole CUDA program.

namespace lockstep::cli {

/// What only a whole program takes.
struct ProgramWords {
  std::vector<std::string> include_folders;
  std::vector<std::string> arguments;
};

ExitCode inspect_file(const Options& options, const ProgramWords& words);
ExitCode run_file(const Options& options, const ProgramWords& words);

/// Builds the program and runs it to its end. Without --json, its output goes straight to ours.
KernelRun try_program(const Options& options, const ProgramWords& words, bool inspect);

}  // namespace lockstep::cli
