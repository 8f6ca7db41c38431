#pragma once

#include <map>

#include "inspect/model.hpp"

// What the tracer is told about a kernel before it runs, beyond what the inspector is.

namespace lockstep::trace {

inline constexpr std::uint32_t kNone = ~0U;

/// How to read some bits as a number.
struct Number {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  std::uint8_t bytes = 4;
  Kind kind = Kind::signed_integer;

  auto operator<=>(const Number&) const = default;
};

/// One number in an element of a variable.
struct Field {
  /// What follows the element's name, such as ".x". Empty if the element is one number.
  std::string suffix;
  std::size_t offset = 0;
  Number number;
};

/// An element with more numbers than this is shown by the type of its accesses.
inline constexpr std::size_t kMaxFields = 64;

/// ".x" for the first lane of a short vector, and "[0]" for that of a long one.
inline std::string lane_suffix(std::size_t lane, std::size_t lanes) {
  return lanes <= 4 ? std::string{'.', "xyzw"[lane]} : '[' + std::to_string(lane) + ']';
}

/// A place in the kernel at which a thread does something that a trace shows.
struct Point {
  enum class Kind : std::uint8_t {
    /// The accesses that follow, up to the next point, are made here.
    access,
    /// These two set and use a variable that lives in a register. A recall is never reported.
    assignment,
    recall,
    branch,
    /// A `switch`.
    choice,
    barrier,
    warp_operation,
  };

  Kind kind = Kind::access;
  /// Has its place, and the loops around it.
  inspect::SiteId site = 0;
  /// Of an assignment or a recall.
  inspect::VariableId variable = inspect::kUnknownVariable;
  /// Of each lane of the value, or of the two sides of a branch's comparison.
  Number number;
  /// 0 for a copy of bytes, whose type only the variable knows.
  std::uint32_t lanes = 0;
  /// Such as "<". Empty if the branch's condition is no comparison.
  std::string relation;
  /// The points whose values are computed into this one's.
  std::vector<std::uint32_t> sources;
};

/// A branch leaves its two sides and its outcome at these offsets in Transfer::value.
inline constexpr std::size_t kRightSideOffset = 8;
inline constexpr std::size_t kOutcomeOffset = 16;

struct Watchlist {
  std::vector<Point> points;
  /// By variable and part.
  std::map<std::pair<inspect::VariableId, std::size_t>, std::vector<Field>> fields;
};

}  // namespace lockstep::trace
