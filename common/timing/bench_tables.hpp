#pragma once

#include "timing/measurements.hpp"

// The tables that the terminal and the page both show. The first row of each is its heading.

namespace lockstep {

using Cells = std::vector<std::vector<std::string>>;

/// "OpenCL" for "opencl", and "CPU" for plain CPU code.
std::string backend_title(std::string_view backend);
/// "saxpy (f32), n = 33,554,432".
std::string step_title(StepRows step);

/// One row for each of the step's. A row without a speed has three cells, the last saying why.
Cells results_table(StepRows step);
/// For rows of BenchReport::estimates.
Cells estimates_table(StepRows step);
/// Compile, upload, launch, kernel and download, for the rows on a device.
Cells phases_table(StepRows step);
/// For each operation with a tuned version: the best time on each backend, and the winner.
Cells summary_table(const BenchReport& report);
Cells ceilings_table(const Hardware& hardware);
Cells crossover_table(const BenchReport& report);

/// What the times of this kind of hardware mean, if that needs saying.
std::string_view caution_about(const Hardware& hardware);

}  // namespace lockstep
