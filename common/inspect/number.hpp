#pragma once

#include <cmath>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// One operand or result of a kernel's arithmetic.
struct Number {
  /// Takes one lane of a vector. A single number stands for every lane.
  static Number at(const std::byte* bytes, Arithmetic::Type type, std::size_t lane, bool is_signed);

  [[nodiscard]] bool is_nan() const { return std::isnan(value); }
  [[nodiscard]] bool is_finite() const { return std::isfinite(value); }
  [[nodiscard]] std::string text() const;

  /// Holds every 64-bit integer exactly.
  long double value = 0;
  Arithmetic::Type type;
};

/// One lane of an operation that has gone wrong.
struct Mishap {
  SiteId site = 0;
  std::uint32_t thread = 0;
  std::array<Number, Arithmetic::kMaxOperands> operands{};
  /// Only of an operation on floating-point numbers.
  Number result;
};

/// What a sum, a difference or a product of integers would be in a type that is wide enough.
long double exact_result(const Arithmetic& operation, const Mishap& lane);

/// Whether an operation that is not on floating-point numbers has gone wrong with these operands.
bool has_failed(const Arithmetic& operation, const Mishap& lane);

}  // namespace lockstep::inspect
