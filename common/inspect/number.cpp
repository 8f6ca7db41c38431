#include "inspect/number.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace lockstep::inspect {
namespace {

template <class T>
T load_as(const std::byte* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

bool fits_in(long double value, int bits, bool is_signed) {
  const long double limit = std::ldexp(1.0L, is_signed ? bits - 1 : bits);
  return value < limit && value >= (is_signed ? -limit : 0);
}

}  // namespace

Number Number::at(const std::byte* bytes, Arithmetic::Type type, std::size_t lane, bool is_signed) {
  if (lane < type.lanes) bytes += lane * type.bytes;
  if (type.is_float && type.bytes == 2) return {from_half(load_as<std::uint16_t>(bytes)), type};
  if (type.is_float)
    return {type.bytes == 4 ? load_as<float>(bytes) : load_as<double>(bytes), type};
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.bytes);
  const auto value = static_cast<long double>(bits);
  const int width = 8 * type.bytes;
  return {fits_in(value, width, is_signed) ? value : value - std::ldexp(1.0L, width), type};
}

std::string Number::text() const {
  if (is_nan()) return "NaN";
  if (!is_finite()) return value < 0 ? "-infinity" : "infinity";
  if (!type.is_float) return fmt::format("{:.0f}", value);
  return type.bytes == 8 ? fmt::format("{}", static_cast<double>(value))
                         : fmt::format("{}", static_cast<float>(value));
}

long double exact_result(const Arithmetic& operation, const Mishap& lane) {
  const long double a = lane.operands[0].value;
  const long double b = lane.operands[1].value;
  if (operation.name == "*") return a * b;
  return operation.name == "+" ? a + b : a - b;
}

bool has_failed(const Arithmetic& operation, const Mishap& lane) {
  const long double a = lane.operands[0].value;
  const long double b = lane.operands[1].value;
  const int bits = 8 * operation.result.bytes;
  const std::string& name = operation.name;
  switch (operation.risk) {
    case Arithmetic::Risk::overflow:
      return !fits_in(exact_result(operation, lane), bits, operation.is_signed);
    case Arithmetic::Risk::zero_divisor: return b == 0;
    case Arithmetic::Risk::wide_shift: return b < 0 || b >= bits;
    case Arithmetic::Risk::conversion: return !fits_in(std::trunc(a), bits, operation.is_signed);
    default: break;
  }
  if (name == "clamp") return b > lane.operands[2].value;
  if (name == "%") return a < 0 || b < 0;
  if (name == "smoothstep") return a >= b;
  if (name == "atan") return a == 0 && b == 0;
  if (name == "pow") return a < 0 || (a == 0 && b <= 0);
  return !fits_in(a, 24, operation.is_signed) || !fits_in(b, 24, operation.is_signed);
}

}  // namespace lockstep::inspect
