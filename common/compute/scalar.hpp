#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

namespace lockstep {

enum class ScalarType : std::uint8_t { f32, f64, i32, u32, i64, u64, u8, i8, i16, u16, f16, bf16 };

inline constexpr std::array kScalarTypes{ScalarType::f32, ScalarType::f64, ScalarType::i32,
                                         ScalarType::u32, ScalarType::i64, ScalarType::u64,
                                         ScalarType::u8,  ScalarType::i8,  ScalarType::i16,
                                         ScalarType::u16, ScalarType::f16, ScalarType::bf16};

/// Calls `visitor` with a zero of the C++ type that `type` stands for. C++20 has none for f16 and
/// bf16, so they are visited as their 16 bits: see Scalar::widened().
template <class Visitor>
constexpr auto visit_type(ScalarType type, Visitor visitor) {
  switch (type) {
    case ScalarType::f32: return visitor(float{});
    case ScalarType::f64: return visitor(double{});
    case ScalarType::i32: return visitor(std::int32_t{});
    case ScalarType::u32: return visitor(std::uint32_t{});
    case ScalarType::i64: return visitor(std::int64_t{});
    case ScalarType::u64: return visitor(std::uint64_t{});
    case ScalarType::i8: return visitor(std::int8_t{});
    case ScalarType::i16: return visitor(std::int16_t{});
    case ScalarType::u16:
    case ScalarType::f16:
    case ScalarType::bf16: return visitor(std::uint16_t{});
    case ScalarType::u8: break;
  }
  return visitor(std::uint8_t{});
}

/// The scalar type of `T`; nothing for a struct.
template <class T>
constexpr std::optional<ScalarType> scalar_type_of() {
  for (const ScalarType type : kScalarTypes) {
    if (visit_type(type, [](auto zero) { return std::is_same_v<decltype(zero), T>; })) return type;
  }
  return std::nullopt;
}

constexpr std::size_t size_of(ScalarType type) {
  return visit_type(type, [](auto zero) { return sizeof zero; });
}

constexpr bool is_short_float(ScalarType type) {
  return type == ScalarType::f16 || type == ScalarType::bf16;
}

constexpr bool is_floating(ScalarType type) {
  return type == ScalarType::f32 || type == ScalarType::f64 || is_short_float(type);
}

constexpr std::string_view name_of(ScalarType type) {
  constexpr std::array<std::string_view, kScalarTypes.size()> kNames{
      "f32", "f64", "i32", "u32", "i64", "u64", "u8", "i8", "i16", "u16", "f16", "bf16"};
  return kNames.at(static_cast<std::size_t>(type));
}

/// A number passed to a kernel by value.
struct Scalar {
  ScalarType type = ScalarType::u32;
  /// The value's bytes, then zeros.
  std::uint64_t bits = 0;

  template <class T>
  static Scalar of(T value) {
    Scalar scalar{std::integral_constant<ScalarType, scalar_type_of<T>().value()>()};
    std::memcpy(&scalar.bits, &value, sizeof value);
    return scalar;
  }

  /// The f16 or bf16 that is nearest to `value`.
  static Scalar short_float(ScalarType type, float value);

  /// An f16 or a bf16 as the f32 of the same value, and any other number as it is.
  [[nodiscard]] Scalar widened() const;

  /// Calls `visitor` with the value, as the C++ type of widened().
  template <class Visitor>
  [[nodiscard]] auto visit(Visitor visitor) const {
    const Scalar wide = widened();
    return visit_type(wide.type, [&](auto value) {
      std::memcpy(&value, &wide.bits, sizeof value);
      return visitor(value);
    });
  }
};

}  // namespace lockstep
