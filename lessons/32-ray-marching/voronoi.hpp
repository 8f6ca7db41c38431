#pragma once

// Jump flooding on the CPU, and the true diagram to set beside it.

#include "plan.hpp"

namespace lockstep::marching {

using Cells = std::vector<std::int32_t>;

class Grid {
 public:
  Grid(std::size_t width, std::size_t height)
      : width_(narrow<int>(width)), height_(narrow<int>(height)) {}

  /// Up to `count` seeds: two may fall on one cell.
  [[nodiscard]] Cells sow(Random& random, std::size_t count) const {
    Cells cells(static_cast<std::size_t>(width_) * height_, kNone);
    for (std::size_t i = 0; i < count; ++i) {
      const int seed = random.between(0, (width_ * height_) - 1);
      cells[seed] = seed;
    }
    return cells;
  }

  /// The defaults are right, and the rest are learners' mistakes.
  struct Habits {
    bool asks_itself = true;
    bool jumps = true;
  };

  [[nodiscard]] Cells flooded(Cells cells, Habits habits) const {
    Cells next(cells.size());
    for (auto jump = narrow<int>(first_jump(width_, height_)); jump > 0; jump /= 2) {
      for (int cell = 0; cell < width_ * height_; ++cell)
        next[cell] = best_heard_of(cells, cell, habits.jumps ? jump : 1, habits);
      cells.swap(next);
    }
    return cells;
  }

  /// How many cells have a seed that is nearer than the one they hold.
  [[nodiscard]] std::size_t count_misled(const Cells& seeds,
                                         std::span<const std::int32_t> found) const {
    Cells listed = seeds;
    std::erase(listed, kNone);
    std::size_t misled = 0;
    for (int cell = 0; cell < width_ * height_; ++cell) {
      const int held = squared_distance(found[cell], cell);
      misled += std::ranges::any_of(listed,
                                    [&](int seed) { return squared_distance(seed, cell) < held; });
    }
    return misled;
  }

  /// A colour for each seed's region, and a dark dot on the seed.
  [[nodiscard]] Picture picture(std::span<const std::int32_t> nearest) const {
    Picture drawn{static_cast<std::size_t>(width_), static_cast<std::size_t>(height_), 3};
    for (int cell = 0; cell < width_ * height_; ++cell) {
      const int seed = nearest[cell];
      const bool is_dark =
          seed < 0 || seed >= width_ * height_ || squared_distance(seed, cell) <= width_ / 128;
      std::uint32_t hash = static_cast<std::uint32_t>(seed) * 0x9E3779B1U;
      hash = (hash ^ (hash >> 15)) * 0x85EBCA6BU;
      for (const int shift : {8, 16, 24})
        drawn.values.push_back(is_dark ? 0.1F
                                       : 0.4F + (static_cast<float>((hash >> shift) & 0xFF) / 450));
    }
    return drawn;
  }

 private:
  [[nodiscard]] int squared_distance(int a, int b) const {
    const int dx = (a % width_) - (b % width_);
    const int dy = (a / width_) - (b / width_);
    return (dx * dx) + (dy * dy);
  }

  [[nodiscard]] int best_heard_of(const Cells& cells, int cell, int jump, Habits habits) const {
    // A distance and a seed, so that the lower index wins a tie.
    std::pair best(std::numeric_limits<int>::max(), kNone);
    for (int k = 0; k < 9; ++k) {
      const int x = (cell % width_) + (((k % 3) - 1) * jump);
      const int y = (cell / width_) + (((k / 3) - 1) * jump);
      if (x < 0 || x >= width_ || y < 0 || y >= height_) continue;
      const int neighbour = (y * width_) + x;
      const int seed = cells[neighbour];
      if (seed == kNone || (neighbour == cell && !habits.asks_itself)) continue;
      best = std::min(best, {squared_distance(seed, cell), seed});
    }
    return best.second;
  }

  int width_;
  int height_;
};

}  // namespace lockstep::marching
