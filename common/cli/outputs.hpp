#pragma once

#include "cli/options.hpp"
#include "report/diagnostics.hpp"
#include "support/files.hpp"

namespace lockstep::cli {

/// The whole paths of the outputs that are not empty. Throws InputError, before any long work, for
/// one that cannot be written, is named twice, or would replace an input or a learner's code.
std::vector<fs::path> writable_outputs(const std::vector<fs::path>& outputs,
                                       const std::vector<fs::path>& inputs = {});

/// Prints findings in the form that --format names.
void print_diagnostics(const std::vector<Diagnostic>& diagnostics, FindingsFormat format);

}  // namespace lockstep::cli
