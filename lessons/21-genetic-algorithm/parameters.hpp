#pragma once

// The numbers that steer an evolution, on the device and on the CPU alike.

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace lockstep::genetic {

struct Recipe {
  /// The depth of the false valleys. With 0, the cost is the sphere function.
  float ripple = 0;
  std::uint32_t rivals = 3;
  float rate = 0.1F;
  /// How far a mutation may go in the first generation, and what is left of that in each next one.
  float reach = 2;
  float cooling = 0.93F;

  [[nodiscard]] float reach_in(std::size_t generation) const {
    return static_cast<float>(reach * std::pow(double{cooling}, static_cast<double>(generation)));
  }
};

}  // namespace lockstep::genetic
