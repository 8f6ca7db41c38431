#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lockstep {

/// An array that is not what was expected.
struct Difference {
  std::size_t count = 0;
  std::size_t first_wrong = 0;
  /// 0 unless it is a table.
  std::size_t row_length = 0;
  std::function<bool(std::size_t)> is_right;
  std::function<std::string(std::size_t)> got;
  std::function<std::string(std::size_t)> expected;
};

/// For Finding::picture: the two side by side around the first wrong element and, for a table that
/// is partly right, a map of where it is wrong. It fits a small terminal.
std::vector<std::string> draw_difference(const Difference& difference);

}  // namespace lockstep
