#pragma once

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <memory>
#include <string_view>

#include "support/errors.hpp"

namespace lockstep {

/// The whole of `text` as a `T`; integers may be in hexadecimal. Throws InputError naming `where`.
template <class T>
T parse_number(std::string_view text, std::string_view where) {
  T value{};
  const char* begin = std::to_address(text.begin());
  const char* end = std::to_address(text.end());
  std::from_chars_result result{};
  if constexpr (std::is_floating_point_v<T>) {
    result = std::from_chars(begin, end, value);
  } else {
    const bool is_hex = text.starts_with("0x");
    result = std::from_chars(begin + (is_hex ? 2 : 0), end, value, is_hex ? 16 : 10);
  }
  if (result.ec == std::errc() && result.ptr == end) return value;
  if constexpr (std::is_floating_point_v<T>) {
    throw InputError(fmt::format(
        "in {}, \"{}\" is not a number of that type. Write it as 2.5 or 1e-3.", where, text));
  } else {
    throw InputError(fmt::format("in {}, \"{}\" is not a whole number from {} to {}.", where, text,
                                 std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  }
}

}  // namespace lockstep
