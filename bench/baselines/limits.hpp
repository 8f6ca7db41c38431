#pragma once

#include <cstddef>
#include <vector>

// The simplest native code there is, which shows the limits of the processor.

namespace lockstep::bench::limits {

/// Moves `n` floats, a multiple of 64.
using Stream = float (*)(const float* x, float* y, std::size_t n);
float read(const float* x, float* y, std::size_t n);
float copy(const float* x, float* y, std::size_t n);
float update(const float* x, float* y, std::size_t n);

/// Does multiply-adds for a few milliseconds, and returns the operations that makes.
using Arithmetic = double (*)(float one);
/// Which is fastest depends on how many vector registers the processor has.
std::vector<Arithmetic> float_versions();
std::vector<Arithmetic> double_versions();
double on_all_cores(Arithmetic version);

}  // namespace lockstep::bench::limits
