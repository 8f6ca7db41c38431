#include <array>

#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::image_filter {

constexpr int kRadius = 2;
constexpr std::array kWeights{1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0};

/// A grey picture in the precision of the reference.
struct Plane {
  int width = 0;
  int height = 0;
  std::vector<double> values;

  [[nodiscard]] double at(int x, int y) const { return values[(y * width) + x]; }
  /// The pixel, or the nearest one if it is outside.
  [[nodiscard]] double nearest(int x, int y) const {
    return at(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
  }
};

/// A plane whose pixel (x, y) is `shade(x, y)`.
template <class Shade>
Plane paint(int width, int height, Shade shade) {
  Plane plane{width, height, {}};
  plane.values.reserve(static_cast<std::size_t>(width) * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.values.push_back(shade(x, y));
  }
  return plane;
}

// The filters on the CPU. Each takes a picture with a halo, and uses up as much as it reaches.

/// `picture` and `halo` more pixels on every side, each as `read(x, y)` gives it.
template <class Read>
Plane with_halo(const Plane& picture, int halo, Read read) {
  return paint(picture.width + (2 * halo), picture.height + (2 * halo),
               [&](int x, int y) { return read(x - halo, y - halo); });
}

Plane with_halo(const Plane& picture, int halo) {
  return with_halo(picture, halo, [&](int x, int y) { return picture.nearest(x, y); });
}

Plane blur(const Plane& in) {
  return paint(in.width - (2 * kRadius), in.height - (2 * kRadius), [&](int x, int y) {
    double sum = 0;
    for (int j = 0; j <= 2 * kRadius; ++j) {
      for (int i = 0; i <= 2 * kRadius; ++i) sum += kWeights[j] * kWeights[i] * in.at(x + i, y + j);
    }
    return sum;
  });
}

Plane sobel(const Plane& in) {
  return paint(in.width - 2, in.height - 2, [&](int x, int y) {
    const auto column = [&](int i) {
      return in.at(i, y) + (2 * in.at(i, y + 1)) + in.at(i, y + 2);
    };
    const auto row = [&](int j) { return in.at(x, j) + (2 * in.at(x + 1, j)) + in.at(x + 2, j); };
    return std::hypot(column(x + 2) - column(x), row(y + 2) - row(y));
  });
}

// The default picture. In these three, y runs from 0 at the top to 1, and x from 0 to 1.6.

constexpr double kShore = 0.66;

/// A lighthouse before three ranges of hills.
double landscape(double x, double y) {
  const double from_tower = std::abs(x - 1.27);
  if (y > 0.6 + (0.9 * from_tower * from_tower)) return 0.1;
  if (y > 0.27 && from_tower < 0.012 + (0.06 * y)) return std::sin(95 * y) > 0 ? 0.97 : 0.25;
  if (y > 0.22 && y <= 0.27 && from_tower < 0.024) return std::cos(520 * from_tower) > 0 ? 0.1 : 1;
  if (y <= 0.22 && y > 0.18 + (1.1 * from_tower)) return 0.1;
  for (const double range : {0.0, 1.0, 2.0}) {
    const double ridge = 0.59 - (0.085 * range) +
                         ((0.03 + (0.012 * range)) * std::sin((5 * x) + (2.4 * range) + 4)) +
                         (0.014 * std::sin((17 * x) + range)) + (0.004 * std::sin(53 * x));
    if (y > ridge) return 0.2 + (0.17 * range);
  }
  const double from_sun = std::hypot(x - 0.42, y - 0.24);
  return from_sun < 0.085 ? 1 : 0.5 + (0.55 * y) + (0.25 * std::exp(-7 * from_sun));
}

/// The landscape across a lake, with a boat whose stays are about a pixel thick.
double scene(double x, double y) {
  const double from_mast = x - 0.66;
  const double up = 0.85 - y;
  if (up < 0 && up > -0.04 && std::abs(from_mast) < 0.15 + up) return 0.06;
  if (up >= 0 && up < 0.36) {
    const double stay = 0.4 * (0.36 - up);
    if (std::abs(from_mast) < 0.003 || std::abs(std::abs(from_mast) - stay) < 0.0015) return 0.04;
    if (up > 0.02 && from_mast < 0.8 * stay && from_mast > -0.7 * stay) return 0.98;
  }
  if (y < kShore) return landscape(x, y);
  const double ripple = 0.06 * (y - kShore) * std::sin((210 * y) + (3 * std::sin(9 * x)));
  return 0.12 + (0.7 * landscape(x + ripple, kShore - (1.6 * (y - kShore))));
}

/// The learner's picture, or the scene with fresh grain, which makes every wrong weight show.
Plane source_picture(Problem& problem) {
  const int width = narrow<int>(problem.size.x);
  const int height = narrow<int>(problem.size.y);
  if (const Picture* own = problem.picture) {
    return {width, height, {own->values.begin(), own->values.end()}};
  }
  return paint(width, height, [&](int x, int y) {
    const double level = scene(1.6 * (x + 0.5) / width, (y + 0.5) / height);
    return static_cast<float>((0.92 * level) + problem.random.between(0.0, 0.08));
  });
}

/// The picture whose i-th pixel is `level(i)`, enlarged if it would be too small to look at.
template <class Level>
Picture shown(std::size_t width, std::size_t height, Level level) {
  const std::size_t zoom = std::max<std::size_t>(1, 640 / std::max(width, height));
  Picture picture{.width = width * zoom, .height = height * zoom};
  picture.values.reserve(picture.width * picture.height);
  for (std::size_t y = 0; y < picture.height; ++y) {
    for (std::size_t x = 0; x < picture.width; ++x) {
      picture.values.push_back(static_cast<float>(level((y / zoom * width) + (x / zoom))));
    }
  }
  return picture;
}

/// What the steps share: `target` must be `source` after a filter that reaches `halo` pixels.
struct FilterProblem : FilterData {
  using Filter = Plane (*)(const Plane&);

  explicit FilterProblem(const Problem& problem)
      : FilterData{.width = problem.size.x, .height = problem.size.y} {}

 protected:
  Expectation& pose(Problem& problem, const Plane& picture, Filter filter, int halo, double bound) {
    source =
        problem.input("source", std::vector<float>(picture.values.begin(), picture.values.end()));
    target = problem.output<float>("target", width * height);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(width * height);
    Expectation& wanted =
        problem.expect(target, filter(with_halo(picture, halo)).values, {bound}).in_rows_of(width);
    if (problem.is_small()) suspect_wrong_halos(wanted, picture, filter, halo);
    return wanted;
  }

  /// Writes the input, the result, the right answer, and where those two differ.
  void illustrate(Problem& problem, const std::string& name, const Expectation& wanted) const {
    const auto add = [&](const char* part, auto level) {
      problem.illustrate(name + part, [level, w = width, h = height](const Results& results) {
        return shown(w, h, [&](std::size_t i) { return level(results, i); });
      });
    };
    add("-source", [in = source](const Results& results, std::size_t i) { return results[in][i]; });
    add("-result",
        [out = target](const Results& results, std::size_t i) { return results[out][i]; });
    add("-expected", [&wanted](const Results&, std::size_t i) { return wanted.reference[i]; });
    add("-difference", [&wanted, out = target](const Results& results, std::size_t i) {
      // Black means right. Anything else starts at grey, so that the smallest error is seen.
      const double error = std::abs(results[out][i] - wanted.reference[i]);
      return error <= wanted.bounds.front() ? 0 : 0.3 + (4 * error);
    });
  }

 private:
  static void suspect_wrong_halos(Expectation& wanted, const Plane& picture, Filter filter,
                                  int halo) {
    const auto suspect = [&](auto read, std::string explanation) {
      wanted.suspect(filter(with_halo(picture, halo, read)).values, std::move(explanation));
    };
    suspect(
        [&](int x, int y) {
          const bool inside = x >= 0 && x < picture.width && y >= 0 && y < picture.height;
          return inside ? picture.at(x, y) : 0;
        },
        "Pixels beyond the border were taken as black. Use the nearest pixel of the picture: clamp "
        "each coordinate.");
    suspect(
        [&](int x, int y) {
          return picture.nearest(x < 0 ? picture.width : x, y < 0 ? picture.height : y);
        },
        "Beyond the left and top borders, pixels came from the opposite side. An unsigned -1 is a "
        "huge number, which is clamped to the far end: keep coordinates in `int`.");
    for (int shift = -halo; shift <= halo; ++shift) {
      if (shift == 0) continue;
      for (const std::array<int, 2> by : {std::array{shift, shift}, {shift, 0}, {0, shift}}) {
        suspect([&](int x, int y) { return picture.nearest(x + by[0], y + by[1]); },
                fmt::format("Every window is off centre, by {} in x and {} in y. The pixels that "
                            "are read must start {} to the left of the result and {} above it.",
                            by[0], by[1], halo, halo));
      }
    }
  }
};

/// 25 terms in any order, with a few roundings in each. They add up to 1 at the most.
struct BlurProblem : FilterProblem {
  explicit BlurProblem(Problem& problem, const std::string& name = "blur")
      : FilterProblem(problem) {
    const double bound = rounding_bound<float>(32, 1);
    illustrate(problem, name, pose(problem, source_picture(problem), blur, kRadius, bound));
  }
};

/// The same problem, with pictures of its own.
struct TiledBlurProblem : BlurProblem {
  explicit TiledBlurProblem(Problem& problem) : BlurProblem(problem, "blur_tiled") {}
};

/// Each gradient is at worst 49 terms whose sizes add up to 8, and the strength has two of them.
struct EdgesProblem : FilterProblem {
  explicit EdgesProblem(Problem& problem) : FilterProblem(problem) {
    const Plane picture = source_picture(problem);
    const Filter edges = [](const Plane& in) { return sobel(blur(in)); };
    Expectation& wanted = pose(problem, picture, edges, kRadius + 1, rounding_bound<float>(64, 16));
    illustrate(problem, "edges", wanted);
    if (!problem.is_small()) return;

    std::vector<double> squares = wanted.reference;
    for (double& value : squares) value *= value;
    wanted.suspect(squares, "This is gx * gx + gy * gy. The strength is its square root.")
        .suspect(sobel(with_halo(picture, 1)).values,
                 "These are the edges of the picture before it is blurred. The Sobel filter must "
                 "read the blurred pixels.")
        .suspect(sobel(with_halo(blur(with_halo(picture, kRadius)), 1)).values,
                 "The blurred picture was clamped at its border. Clamp only when loading from "
                 "`source`, and blur the cells beyond the border like any others.");
  }
};

auto run(const char* kernel) {
  return [kernel](Plan& plan, const FilterData& data) { filter_with(plan, kernel, data); };
}

// Goals are counted on whole tiles, so that the figures can be worked out by hand.
constexpr std::size_t kGoalWidth = 48;
constexpr std::size_t kGoalHeight = 32;

Goal::Outcome traffic(const Inspection& seen, double limit) {
  const double each =
      static_cast<double>(seen.bytes(Space::global, Operation::read)) / (kGoalWidth * kGoalHeight);
  return {each <= limit, fmt::format("{:.3g} bytes of global memory read for each pixel", each)};
}

Step filter_step(std::string title, std::string operation, Goal goal) {
  return {.title = std::move(title),
          .axes = {"width", "height"},
          .cases = {{71, 43}, {1, 1}, {15, 17}, {17, 15}, {16, 16}, {2, 35}},
          .large = {{641, 401}},
          .goal_case = {kGoalWidth, kGoalHeight},
          .goals = {std::move(goal)},
          .benchmark = Benchmark{.operation = std::move(operation), .size = {2400, 2000}},
          .takes_picture = true};
}

void define(LessonBuilder& lesson) {
  const Goal count_only{.measure = [](const Inspection& seen) {
    return traffic(seen, std::numeric_limits<double>::infinity());
  }};
  const Goal read_once{
      .description =
          "to work from a shared tile, reading at most 10 bytes of global memory a pixel",
      .cure =
          "Load each cell of the tile and its halo once in each group, and take every window "
          "from that copy.",
      .measure = [](const Inspection& seen) {
        Goal::Outcome outcome = traffic(seen, 10);
        outcome.met &= seen.bytes(Space::shared, Operation::read) > 0;
        return outcome;
      }};
  lesson.step<BlurProblem>(filter_step("blur", "blur", count_only), run("blur"));
  lesson.step<TiledBlurProblem>(filter_step("blur from a tile", "blur-tiled", read_once),
                                run("blur_tiled"));
  lesson.step<EdgesProblem>(filter_step("blur and edges", "edges", read_once), run("edges"));
}

const LessonRegistration kRegistration("12-image-filter", define);

}  // namespace lockstep::image_filter
