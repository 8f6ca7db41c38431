#pragma once

// The three rules on the CPU, in double.

#include <numeric>

#include "course/lesson.hpp"

namespace lockstep::reaction {

using Values = std::vector<double>;

/// Which column or row is on each side of every other.
struct Grid {
  /// All but the first are mistakes.
  enum class Edges : std::uint8_t { wrapped, clamped, underflowed };

  struct Line {
    std::vector<std::size_t> before;
    std::vector<std::size_t> after;

    Line(std::size_t size, Edges edges) : before(size), after(size) {
      std::iota(before.begin() + 1, before.end(), 0);
      std::iota(after.begin(), after.end() - 1, 1);
      if (edges == Edges::wrapped) before.front() = size - 1;
      if (edges == Edges::underflowed) before.front() = UINT32_MAX % size;
      if (edges == Edges::clamped) after.back() = size - 1;
    }
  };

  Grid(std::size_t columns, std::size_t rows, Edges sides = Edges::wrapped,
       Edges ends = Edges::wrapped)
      : width(columns), height(rows), across(columns, sides), down(rows, ends) {}

  [[nodiscard]] std::size_t cells() const { return width * height; }

  /// The sum of the cells to the left and right of each cell, and above and below it.
  [[nodiscard]] double around(const Values& values, std::size_t x, std::size_t y) const {
    return values[(y * width) + across.before[x]] + values[(y * width) + across.after[x]] +
           values[(down.before[y] * width) + x] + values[(down.after[y] * width) + x];
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) visit(x, y, (y * width) + x);
    }
  }

  std::size_t width;
  std::size_t height;
  Line across;
  Line down;
};

/// Whether a cell lives on, from whether it is alive and from its living neighbours.
using LifeRule = bool (*)(bool alive, int neighbours);

inline bool conway(bool alive, int neighbours) {
  return neighbours == 3 || (alive && neighbours == 2);
}

inline Values life(const Grid& grid, Values cells, std::size_t steps, LifeRule lives = conway) {
  Values next(cells.size());
  for (std::size_t step = 0; step < steps; ++step, cells.swap(next)) {
    grid.for_each([&](std::size_t x, std::size_t y, std::size_t i) {
      double neighbours = -cells[i];
      for (const std::size_t row : {grid.down.before[y], y, grid.down.after[y]}) {
        for (const std::size_t column : {grid.across.before[x], x, grid.across.after[x]})
          neighbours += cells[(row * grid.width) + column];
      }
      next[i] = lives(cells[i] == 1, static_cast<int>(neighbours)) ? 1 : 0;
    });
  }
  return cells;
}

/// The Laplacian takes `centre` times the cell from its neighbours. Anything but 4 is a mistake.
inline Values diffuse(const Grid& grid, Values u, std::size_t steps, double rate,
                      double centre = 4) {
  Values next(u.size());
  for (std::size_t step = 0; step < steps; ++step, u.swap(next)) {
    grid.for_each([&](std::size_t x, std::size_t y, std::size_t i) {
      next[i] = u[i] + (rate * (grid.around(u, x, y) - (centre * u[i])));
    });
  }
  return u;
}

struct Recipe {
  double feed = 0;
  double kill = 0;
  double du = 0.16F;
  double dv = 0.08F;
};

/// Both chemicals, and how far from them rounding may have taken a device, cell by cell.
struct Mixture {
  Values u;
  Values v;
  Values u_bound = Values(u.size());
  Values v_bound = Values(v.size());
};

inline Mixture gray_scott(const Grid& grid, Mixture old, std::size_t steps, const Recipe& recipe) {
  const auto [feed, kill, du, dv] = recipe;
  Mixture next = old;
  for (std::size_t step = 0; step < steps; ++step, std::swap(old, next)) {
    for (std::size_t y = 0, i = 0; y < grid.height; ++y) {
      for (std::size_t x = 0; x < grid.width; ++x, ++i) {
        const double u = old.u[i];
        const double v = old.v[i];
        const double in_u = du * grid.around(old.u, x, y);
        const double in_v = dv * grid.around(old.v, x, y);
        const double reaction = u * v * v;
        next.u[i] = u + in_u - (4 * du * u) - reaction + (feed * (1 - u));
        next.v[i] = v + in_v - (4 * dv * v) + reaction - ((feed + kill) * v);

        // Old errors are passed on by the rule's derivatives, and this step adds its own.
        const double from_u = v * v;
        const double from_v = std::abs(2 * u * v);
        next.u_bound[i] = (std::abs(1 - (4 * du) - feed - from_u) * old.u_bound[i]) +
                          (from_v * old.v_bound[i]) + (du * grid.around(old.u_bound, x, y)) +
                          rounding_bound<float>(10, std::abs((2 * u) + in_u + reaction + feed));
        next.v_bound[i] = (std::abs(1 - (4 * dv) - feed - kill + from_v) * old.v_bound[i]) +
                          (from_u * old.u_bound[i]) + (dv * grid.around(old.v_bound, x, y)) +
                          rounding_bound<float>(10, std::abs((2 * v) + in_v + reaction));
      }
    }
  }
  return old;
}

}  // namespace lockstep::reaction
