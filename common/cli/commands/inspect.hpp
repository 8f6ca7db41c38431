#pragma once

#include "cli/context.hpp"
#include "launch/kernel_run.hpp"

// `lockstep inspect`, `run` and `profile`, on a file of kernels or on a whole CUDA program.

namespace lockstep::cli {

/// Throws InputError if --html cannot be written.
FileRequest request_of(const Options& options, const ProgramWords& words);

/// Also takes a lesson in place of the file.
ExitCode inspect_file(const Options& options, const ProgramWords& words);
ExitCode run_file(const Options& options, const ProgramWords& words);

/// Also takes a lesson in place of the file.
ExitCode profile_file(const Options& options, const ProgramWords& words);

/// Estimates the learner's kernels for a step of the lesson that `request.file` names.
KernelRun profile_lesson(Context& context, FileRequest request);

}  // namespace lockstep::cli
