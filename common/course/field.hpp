#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "course/picture.hpp"

namespace lockstep {

enum class Palette : std::uint8_t {
  /// Dark blue through green to yellow, ever lighter.
  rising,
  /// Pale blue through white to pale orange, for drawing on.
  diverging,
};

/// Red, green and blue for a level from 0 to 1.
std::array<float, 3> colour_at(Palette palette, float level);

/// A number at each point of a grid, row by row from the top, to be shown as colours.
struct Field {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<float> values;
  /// The values at the two ends of the palette.
  float low = 0;
  float high = 1;
  Palette palette = Palette::rising;

  /// Where a value lies between `low` and `high`, from 0 to 1. NaN stays NaN.
  [[nodiscard]] float level(float value) const;
  [[nodiscard]] Picture picture() const;
};

/// Fields of one size, shown one after another in the first one's palette.
class Animation {
 public:
  void add(const Field& frame);
  /// A GIF that loops, and rests on its last frame. NaN is magenta.
  [[nodiscard]] std::string encode_gif() const;

 private:
  std::size_t width_ = 0;
  std::size_t height_ = 0;
  Palette palette_ = Palette::rising;
  std::vector<std::vector<std::uint8_t>> frames_;
};

}  // namespace lockstep
