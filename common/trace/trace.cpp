#include "trace/trace.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace lockstep::trace {
namespace {

float half_value(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace

Source::~Source() = default;

std::string_view name_of(Deed deed) {
  constexpr std::array<std::string_view, 8> kNames{"read",   "write",  "atomic",  "assign",
                                                   "branch", "switch", "barrier", "subgroup"};
  return kNames.at(static_cast<std::size_t>(deed));
}

std::uint64_t Array::cell_count() const {
  std::uint64_t count = members.size();
  for (const std::uint64_t extent : extents) count *= extent;
  return count;
}

std::int64_t Array::element_of(std::int64_t cell) const {
  const std::int64_t width = std::ssize(members);
  return (cell < 0 ? cell - width + 1 : cell) / width;
}

std::string Array::cell_name(std::int64_t cell) const {
  std::int64_t rest = element_of(cell);
  std::string indices = members[static_cast<std::size_t>(cell - (rest * std::ssize(members)))];
  for (std::size_t axis = extents.size(); axis-- > 1;) {
    const auto extent = static_cast<std::int64_t>(extents[axis]);
    const std::int64_t index = ((rest % extent) + extent) % extent;
    indices.insert(0, fmt::format("[{}]", index));
    rest = (rest - index) / extent;
  }
  return extents.empty() && rest == 0 ? name + indices
                                      : fmt::format("{}[{}]{}", name, rest, indices);
}

std::string Barrier::round_in_words() const {
  return round == 0 ? "" : fmt::format("{} round {}", ends_round ? "after" : "in", round);
}

std::string number_text(std::uint64_t bits, Number number) {
  if (number.kind == Number::Kind::unsigned_integer) return std::to_string(bits);
  if (number.kind == Number::Kind::signed_integer) {
    const int spare = 64 - (8 * number.bytes);
    return std::to_string(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  if (number.bytes == 8) return fmt::format("{}", std::bit_cast<double>(bits));
  if (number.bytes == 2) return fmt::format("{:.5g}", half_value(bits));
  return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

std::string coordinates_text(std::uint64_t number, const Extent& extent) {
  const std::uint64_t x = number % extent.x;
  const std::uint64_t y = number / extent.x % extent.y;
  if (extent.z > 1) return fmt::format("({}, {}, {})", x, y, number / extent.x / extent.y);
  return extent.y > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

}  // namespace lockstep::trace
