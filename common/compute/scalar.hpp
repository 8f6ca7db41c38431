#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

namespace lockstep {

enum class ScalarType : std::uint8_t { f32, f64, i32, u32, i64, u64, u8 };

inline constexpr std::array kScalarTypes{ScalarType::f32, ScalarType::f64, ScalarType::i32,
                                         ScalarType::u32, ScalarType::i64, ScalarType::u64,
                                         ScalarType::u8};

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
constexpr auto visit_type(ScalarType type, Visitor visitor) {
  switch (type) {
    case ScalarType::f32: return visitor(float{});
    case ScalarType::f64: return visitor(double{});
    case ScalarType::i32: return visitor(std::int32_t{});
    case ScalarType::u32: return visitor(std::uint32_t{});
    case ScalarType::i64: return visitor(std::int64_t{});
    case ScalarType::u64: return visitor(std::uint64_t{});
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

constexpr bool is_floating(ScalarType type) {
  return type == ScalarType::f32 || type == ScalarType::f64;
}

constexpr std::string_view name_of(ScalarType type) {
  constexpr std::array<std::string_view, 7> kNames{"f32", "f64", "i32", "u32", "i64", "u64", "u8"};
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
};

}  // namespace lockstep
