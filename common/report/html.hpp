#pragma once

#include "launch/kernel_run.hpp"

namespace lockstep {

/// One page that needs no other file: the source, with findings, counts and a picture of the worst
/// request under each line.
std::string annotated_source_html(const KernelRun& run);

}  // namespace lockstep
