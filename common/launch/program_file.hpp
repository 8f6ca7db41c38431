#pragma once

#include "launch/kernel_run.hpp"
#include "launch/request.hpp"

namespace lockstep {

/// Whether a word is named as a source file of a CUDA program is.
bool is_source_name(const std::string& word);

/// Whether the file is CUDA with a main().
bool is_cuda_program(const FileRequest& request);

/// Builds the program and runs it to its end. Its faults are among the result's findings.
KernelRun run_program(const FileRequest& request);

/// Inspects or estimates the launches of any OpenCL or Vulkan program. The command is the request's
/// arguments, and it has no file.
KernelRun run_any_command(const FileRequest& request);

}  // namespace lockstep
