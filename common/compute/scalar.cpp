#include "compute/scalar.hpp"

#include <bit>
#include <cmath>

namespace lockstep {

Scalar Scalar::short_float(ScalarType type, float value) {
  if (type == ScalarType::f16)
    return {type, std::bit_cast<std::uint16_t>(static_cast<_Float16>(value))};
  // A bf16 is the upper half of a float. A tie goes to the even one.
  const auto whole = std::bit_cast<std::uint32_t>(value);
  return {type, std::isnan(value) ? 0x7FC0U : (whole + 0x7FFFU + ((whole >> 16U) & 1U)) >> 16U};
}

Scalar Scalar::widened() const {
  if (type == ScalarType::bf16) return {ScalarType::f32, bits << 16U};
  if (type != ScalarType::f16) return *this;
  return of(static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits))));
}

}  // namespace lockstep
