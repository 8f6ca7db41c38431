#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/field.hpp"

namespace lockstep {

struct Axis {
  std::string label;
  bool logarithmic = false;
  /// Ends that are left out are chosen to hold the data.
  std::optional<double> low;
  std::optional<double> high;
};

struct Series {
  enum class Mark : std::uint8_t { line, dashes, points };

  /// For the legend.
  std::string name;
  /// Leave it empty for 0, 1, 2, ...
  std::vector<double> x;
  /// A value that the axis cannot show, such as NaN, leaves a gap.
  std::vector<double> y;
  Mark mark = Mark::line;
  /// Half the length of each point's error bar. May be empty.
  std::vector<double> errors;
};

struct Plot {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  /// Fills the whole area, which is then square, so give both axes their ends.
  std::optional<Field> backdrop;
  /// For the backdrop's colour bar.
  std::string backdrop_label;
};

/// The plot with its axes, ticks, labels and legend, as an SVG file that needs no other.
std::string encode_svg(const Plot& plot);

}  // namespace lockstep
