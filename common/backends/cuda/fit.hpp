#pragma once

#include <string>
#include <vector>

// Whether a card, NVIDIA's driver and the CUDA Toolkit can work together. Each answer is empty, or
// gives the cause and the remedy.

namespace lockstep::cuda {

struct Setup {
  std::string card;
  /// The compute capability times ten.
  int capability = 0;
  /// The newest CUDA that the driver knows, and the toolkit's own: 12040 for 12.4.
  int driver_version = 0;
  int toolkit_version = 0;
  /// The capabilities that the toolkit compiles for.
  std::vector<int> architectures;
};

/// "12.4" for 12040.
std::string version_text(int version);

std::string misfit_of(const Setup& setup);

/// For a result of cuInit. That there is simply no GPU is no misfit.
std::string misfit_at_start(int result);

}  // namespace lockstep::cuda
