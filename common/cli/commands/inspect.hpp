#pragma once

#include "cli/options.hpp"

// `lockstep inspect` and `lockstep run`, on a file of kernels or on a whole CUDA program.

namespace lockstep::cli {

ExitCode inspect_file(const Options& options, const ProgramWords& words);
ExitCode run_file(const Options& options, const ProgramWords& words);

}  // namespace lockstep::cli
