#pragma once

#include "launch/kernel_run.hpp"
#include "report/style.hpp"

namespace lockstep {

/// "3 launches".
std::string launches_in_words(const KernelRun::Program& program);

std::string render_kernel_run(const KernelRun& run, const Style& style);

}  // namespace lockstep
