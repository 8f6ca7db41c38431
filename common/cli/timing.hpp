#pragma once

#include "cli/context.hpp"

// What bench and tune share.

namespace lockstep::cli {

/// Sets up the drivers for steady times. Throws InputError if --size is past its limit.
void prepare_for_timing(const Options& options);

/// The learner's folder for a lesson, if they have a workspace and their kernels pass that step.
std::optional<fs::path> passing_folder(Context& context, const Lesson& lesson, std::size_t step,
                                       Backend backend);

}  // namespace lockstep::cli
