#pragma once

// The numbers that describe a simulation, on the device and on the CPU alike.

#include <Random123/philox.h>

#include <cstddef>
#include <cstdint>

namespace lockstep::path_integral {

/// Two words, which choose the random numbers.
using Key = r123::Philox4x32::key_type;

/// A particle of mass 1 in the potential x^2 / 2 + coupling * x^4, on a ring of time steps. The
/// numbers are floats, so that kernels in either precision solve exactly the same problem.
struct Oscillator {
  std::size_t sites = 64;
  float spacing = 0.5F;
  float coupling = 0;
  /// The furthest that one update moves a site.
  float reach = 1.25F;
};

/// When a chain is measured. It starts from a path of zeros.
struct Schedule {
  std::uint32_t warm_up = 0;
  std::uint32_t measurements = 0;
  std::uint32_t sweeps_between = 0;
};

}  // namespace lockstep::path_integral
