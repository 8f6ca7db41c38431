#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::arrays_2d {

/// A row of `points` holds x, y and z of one point, then of the other.
constexpr std::size_t kAxes = 3;
constexpr std::size_t kRowLength = 2 * kAxes;

/// The first problem: the squared distance between the two points in each row of an n x 6 array.
struct DistanceProblem : DistanceData {
  explicit DistanceProblem(Problem& problem) : DistanceData{.n = problem.size.x} {
    const std::vector<float> values = problem.random.uniform<float>(n * kRowLength, -10, 10);
    points = problem.input("points", values);
    squared = problem.output<float>("squared", n);

    // The answer if rows start `row_step` elements apart, and columns are `column_step` apart.
    const auto on_cpu = [&](std::size_t row_step, std::size_t column_step) {
      std::vector<double> sums(n);
      for (std::size_t row = 0; row < n; ++row) {
        for (std::size_t axis = 0; axis < kAxes; ++axis) {
          const std::size_t at = (row * row_step) + (axis * column_step);
          const double difference = double{values[at]} - values[at + (kAxes * column_step)];
          sums[row] += difference * difference;
        }
      }
      return sums;
    };
    const std::vector<double> reference = on_cpu(kRowLength, 1);
    std::vector<double> roots = reference;
    for (double& root : roots) root = std::sqrt(root);

    // Each axis adds at most 20 squared. The 32 roundings leave room for pow() or distance().
    problem.expect(squared, reference, {rounding_bound<float>(32, kAxes * 20 * 20)})
        .suspect(roots, "These are the distances. The task wants their squares: take no root.")
        .suspect(on_cpu(1, 1), "Row i was read from points[i] onwards, but it starts at 6 * i.")
        .suspect(on_cpu(kAxes, 1), "A row holds two points, so it starts at 6 * i, not 3 * i.")
        .suspect(on_cpu(1, n),
                 "Rows and columns are swapped. The array is stored row by row, so column c of "
                 "row i is points[6 * i + c].");
  }
};

/// Rows start at multiples of 128 bytes.
constexpr std::size_t kPitchUnit = 32;
constexpr float kPadding = -1;

/// The second problem: multiply each row of a pitched matrix by its own factor, in place.
struct ScaleProblem : ScaleData {
  explicit ScaleProblem(Problem& problem)
      : ScaleData{.rows = problem.size.x,
                  .columns = problem.size.y,
                  .pitch = round_up(problem.size.y, kPitchUnit)} {
    // Whole numbers multiply exactly. No value is 0 and no factor is 1, so every write shows.
    const std::vector<float> by = problem.random.whole<float>(rows, 2, 9);
    std::vector<float> before = problem.random.whole<float>(rows * pitch, 1, 99);
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (i % pitch >= columns) before[i] = kPadding;
    }
    matrix = problem.accumulator("matrix", before);
    factors = problem.input("factors", by);

    // The whole buffer, padding too, after scaling `width` elements in rows `row_step` apart.
    const auto on_cpu = [&](std::size_t height, std::size_t width, std::size_t row_step) {
      std::vector<double> after(before.begin(), before.end());
      for (std::size_t row = 0; row < height; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
          after[(row * row_step) + column] *= by[row];
        }
      }
      return after;
    };
    const std::size_t side = std::min(rows, columns);
    problem.expect(matrix, on_cpu(rows, columns, pitch), {0.0})
        .in_rows_of(pitch)
        .suspect(on_cpu(rows, pitch, pitch),
                 "That is the padding, which must stay as it is. Guard with `column < columns`.")
        .suspect(on_cpu(rows, columns, columns),
                 fmt::format("Rows start `pitch` ({}) elements apart, not `columns` ({}).", pitch,
                             columns))
        .suspect(on_cpu(side, side, pitch),
                 "The kernel stops short along the matrix's longer side, as it does when rows and "
                 "columns are swapped. Its x axis must count what `x_counts` in launch.toml says.");
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(rows * columns);
    problem.flops = static_cast<double>(rows * columns);
  }
};

Settings groups_of(int x, int y) { return {{"group_x", x}, {"group_y", y}}; }

void define(LessonBuilder& lesson) {
  const Goal once_each{.description = "to work out each row once",
                       .cure = "Give each thread one row, and no loop over the rows.",
                       .forbidden = {FindingKind::same_value_write}};
  lesson.step<DistanceProblem>({.title = "squared distances",
                                .cases = awkward_sizes(kGroupSize),
                                .large = {{100'003}},
                                .goal_case = {200},
                                .goals = {once_each}},
                               squared_distance);

  // The learner's own shape comes first. It might have no spare threads, so a fixed one follows.
  const Settings square = groups_of(16, 16);
  lesson.step<ScaleProblem>(
      {.title = "a pitched matrix",
       .axes = {"rows", "columns"},
       .cases = {{19, 37},
                 {1, 1},
                 {.x = 37, .y = 19, .settings = square},
                 {.x = 15, .y = 17, .settings = square},
                 {.x = 17, .y = 32, .settings = square}},
       .large = {{307, 1009}},
       .benchmark =
           Benchmark{.operation = "scale_rows",
                     .size = {3000, 5000},
                     .sweep = {groups_of(256, 1), square, groups_of(4, 64), groups_of(1, 256)}}},
      scale_rows);
}

const LessonRegistration kRegistration("03-arrays-2d", define);

}  // namespace lockstep::arrays_2d
