#pragma once

// What the baselines of softmax and of attention share.

#include <cstddef>
#include <limits>
#include <numbers>

namespace lockstep::bench::softmax {

using Sixteen = float __attribute__((vector_size(64)));
using Eight = float __attribute__((vector_size(32)));
using Four = float __attribute__((vector_size(16)));

inline constexpr float kLowest = std::numeric_limits<float>::lowest();

/// Replaces each lane, which is at most 0, by its exponential. The C library's takes one at a time.
template <class Real>
[[gnu::always_inline]] inline void exponentiate(Real& x) {
  using Bits = decltype(x < 0);
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the lowest bits. The 127 makes
  // those bits a float's exponent. At -88 they are zero, and so is the result.
  constexpr float kShift = 0x1.8p23F + 127;
  const Real bounded = x < -88.0F ? -88.0F : x;
  const Real shifted = kShift + (std::numbers::log2e_v<float> * bounded);
  const Real rest = bounded - ((shifted - kShift) * std::numbers::ln2_v<float>);
  Real series = (rest * (1.0F / 720)) + (1.0F / 120);
  for (const float term : {1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) series = (series * rest) + term;
  x = series * __builtin_bit_cast(Real, __builtin_bit_cast(Bits, shifted) << 23);
}

/// `y` may be `x`.
void of_row(const float* x, float* y, std::size_t count);

}  // namespace lockstep::bench::softmax
