#include "check/difference_picture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compute/shape.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kPictureColumns = 64;
constexpr std::size_t kMapRows = 6;
constexpr std::size_t kMapColumns = 40;
constexpr std::size_t kElementsBefore = 2;
constexpr std::size_t kMostElements = 8;

std::vector<std::string> beside_each_other(const Difference& difference) {
  std::vector<std::string> lines{"index   ", "yours   ", "expected"};
  const std::size_t first =
      difference.first_wrong - std::min(difference.first_wrong, kElementsBefore);
  for (std::size_t i = first; i < std::min(difference.count, first + kMostElements); ++i) {
    const std::vector<std::string> cells{fmt::format("{}{}", difference.is_right(i) ? "" : "*", i),
                                         difference.got(i), difference.expected(i)};
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size() + 2;
    if (i > difference.first_wrong && lines[0].size() + width > kPictureColumns) break;
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += fmt::format("{:>{}}", cells[row], width);
  }
  return lines;
}

/// Each character stands for a block of elements.
std::vector<std::string> map_of(const Difference& difference) {
  const std::size_t columns = difference.row_length;
  const std::size_t rows = ceil_div(difference.count, columns);
  const std::size_t down = ceil_div(rows, kMapRows);
  const std::size_t across = ceil_div(columns, kMapColumns);
  std::vector<std::string> marks(ceil_div(rows, down), std::string(ceil_div(columns, across), ' '));
  bool any_is_right = false;
  for (std::size_t i = 0; i < difference.count; ++i) {
    const char mine = difference.is_right(i) ? '.' : '#';
    any_is_right |= mine == '.';
    char& mark = marks[i / columns / down][i % columns / across];
    mark = mark == ' ' || mark == mine ? mine : '+';
  }
  if (!any_is_right || rows == 1 || columns == 1) return {};

  std::vector<std::string> lines{fmt::format("{:<9} columns 0 to {}: # wrong, {}. right", "",
                                             columns - 1, down * across > 1 ? "+ partly, " : "")};
  for (std::size_t row = 0; row < marks.size(); ++row)
    lines.push_back(fmt::format("row {:<5} {}", row * down, marks[row]));
  return lines;
}

}  // namespace

std::vector<std::string> draw_difference(const Difference& difference) {
  if (difference.count == 1) return {};
  std::vector<std::string> lines = beside_each_other(difference);
  if (difference.row_length == 0) return lines;
  const std::vector<std::string> map = map_of(difference);
  lines.insert(lines.end(), map.begin(), map.end());
  return lines;
}

}  // namespace lockstep
