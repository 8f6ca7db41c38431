#pragma once

#include "report/kernel_run.hpp"

namespace lockstep {

/// What kernel_run_json() gives and, for a whole program, how it ended.
std::string file_run_json(const KernelRun& run);

}  // namespace lockstep
