#include "course/lesson.hpp"
#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::matmul {

constexpr const char* kWhole = "whole numbers";

// Past this many multiply-adds, working out the answer would take longer than a benchmark of it.
constexpr std::size_t kMostToMultiply = std::size_t{1} << 24;

/// The problem: c = a b, where a is rows x depth and b is depth x columns, all stored row by row.
struct ProductProblem : ProductData {
  explicit ProductProblem(Problem& problem)
      : ProductData{.rows = problem.size.x, .columns = problem.size.y, .depth = problem.size.z} {
    const bool is_whole = problem.size.flavour == kWhole;
    const auto matrix = [&](std::size_t count) {
      return is_whole ? problem.random.whole<float>(count, 1, 9)
                      : problem.random.uniform<float>(count, -1, 1);
    };
    const std::vector<float> left = matrix(rows * depth);
    const std::vector<float> right = matrix(depth * columns);
    a = problem.input("a", left);
    b = problem.input("b", right);
    c = problem.output<float>("c", rows * columns);
    problem.flops = 2.0 * static_cast<double>(rows * columns * depth);
    problem.bytes_moved = static_cast<double>(sizeof(float) * (a.size + b.size + c.size));

    if (is_whole && rows * columns * depth > kMostToMultiply) {
      require_product(problem, left, right);
      return;
    }
    const std::vector<double> answer = product(left, right, 0, depth);
    if (is_whole) {
      // Small whole numbers add up exactly in any order, so one lost term is seen.
      Expectation& wanted = problem.expect(c, std::vector<float>(answer.begin(), answer.end()));
      suspect_usual_faults(wanted.in_rows_of(columns), left, right);
    } else {
      // A term is rounded as a product, and then by at most depth - 1 additions.
      std::vector<double> bounds = product(absolute(left), absolute(right), 0, depth);
      for (double& bound : bounds) bound = rounding_bound<float>(static_cast<double>(depth), bound);
      problem.expect(c, answer, std::move(bounds)).in_rows_of(columns);
    }
  }

 private:
  /// The product on the CPU, of the terms from k = `first` up to `end`.
  [[nodiscard]] std::vector<double> product(const std::vector<float>& left,
                                            const std::vector<float>& right, std::size_t first,
                                            std::size_t end) const {
    std::vector<double> sums(rows * columns);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t k = first; k < end; ++k) {
        const double factor = left[(row * depth) + k];
        for (std::size_t column = 0; column < columns; ++column) {
          sums[(row * columns) + column] += factor * right[(k * columns) + column];
        }
      }
    }
    return sums;
  }

  /// A matrix of whole numbers times a vector, modulo 2^64.
  static std::vector<std::uint64_t> times(std::span<const float> matrix,
                                          const std::vector<std::uint64_t>& vector) {
    std::vector<std::uint64_t> sums(matrix.size() / vector.size());
    for (std::size_t row = 0; row < sums.size(); ++row) {
      for (std::size_t i = 0; i < vector.size(); ++i) {
        sums[row] += static_cast<std::uint32_t>(matrix[(row * vector.size()) + i]) * vector[i];
      }
    }
    return sums;
  }

  /// Freivalds' check: c x must equal a (b x) for a random x, which takes no product of matrices.
  /// It is exact, and a wrong c passes less often than once in 2^39 times.
  void require_product(Problem& problem, const std::vector<float>& left,
                       const std::vector<float>& right) const {
    const auto x = problem.random.uniform<std::uint64_t>(columns, 0, UINT64_MAX);
    problem.require([c = c, x, wanted = times(left, times(right, x))](
                        const Results& results) -> std::optional<std::string> {
      const auto is_whole = [](float value) {
        return value >= 0 && value <= 0x1p24F && value == std::floor(value);
      };
      if (std::ranges::all_of(results[c], is_whole) && times(results[c], x) == wanted) return {};
      return "`c` is not the product of `a` and `b`. A smaller size will show which elements are "
             "wrong.";
    });
  }

  static std::vector<float> absolute(std::vector<float> values) {
    for (float& value : values) value = std::abs(value);
    return values;
  }

  /// What is seen by a kernel that takes a matrix of `height` rows to be stored column by column.
  static std::vector<float> misread(const std::vector<float>& values, std::size_t height) {
    const std::size_t width = values.size() / height;
    std::vector<float> seen(values.size());
    for (std::size_t i = 0; i < seen.size(); ++i)
      seen[i] = values[(i % width * height) + (i / width)];
    return seen;
  }

  void suspect_usual_faults(Expectation& wanted, const std::vector<float>& left,
                            const std::vector<float>& right) const {
    wanted
        .suspect(product(misread(left, rows), right, 0, depth),
                 "`a` was read as if it were stored column by column. Its element in a given row "
                 "and column k is a[row * depth + k].")
        .suspect(product(left, misread(right, depth), 0, depth),
                 "`b` was read as if it were stored column by column. Its element in row k and a "
                 "given column is b[k * columns + column].");
    // The last round starts somewhere among the last kMaxTile terms, whatever the tile.
    for (std::size_t k = depth - 1; k > 0 && k + kMaxTile >= depth; --k) {
      wanted
          .suspect(
              product(left, right, 0, k),
              fmt::format("Each sum has only the first {} of its {} terms. The loop must reach "
                          "the last term, even if that leaves a tile partly empty.",
                          k, depth))
          .suspect(
              product(left, right, k, depth),
              fmt::format("Each sum has only the last {} of its {} terms. Set it to zero once, "
                          "before all the loops, and only add to it after that.",
                          depth - k, depth));
    }
  }
};

/// Counts the floats loaded from `space` for each multiply-add of `size`, which may be `limit` at
/// the most.
auto loads_within(double limit, Space space, const Case& size) {
  const auto multiply_adds = static_cast<double>(size.x * size.y * size.z);
  return [=](const Inspection& seen) {
    std::uint64_t bytes = seen.bytes(space, Operation::read);
    // Constant memory is global memory behind another cache.
    if (space == Space::global) bytes += seen.bytes(Space::constant, Operation::read);
    const double each = static_cast<double>(bytes) / sizeof(float) / multiply_adds;
    return Goal::Outcome{
        each <= limit, fmt::format("{:.4g} {} loads for each multiply-add", each, name_of(space))};
  };
}

Step product_step(std::string title, const Case& goal_case, std::vector<Goal> goals,
                  std::string operation, std::vector<Settings> sweep = {}) {
  return {
      .title = std::move(title),
      .axes = {"rows", "columns", "depth"},
      // The two with a side of 131 need a second group, however many tiles a group has.
      .cases = {{37, 21, 43, kWhole},
                {1, 1, 1, kWhole},
                {15, 17, 16, kWhole},
                {17, 15, 17},
                {131, 3, 5, kWhole},
                {2, 131, 15, kWhole}},
      .large = {{149, 139, 67, kWhole}, {211, 263, 157}},
      .goal_case = goal_case,
      .goals = std::move(goals),
      .benchmark = Benchmark{
          .operation = std::move(operation), .size = {256, 256, 256}, .sweep = std::move(sweep)}};
}

void define(LessonBuilder& lesson) {
  // Any shape made of powers of two divides these, so the figures can be worked out by hand.
  const Case small{64, 64, 32};
  const Case wide{128, 128, 32};
  constexpr double kAny = std::numeric_limits<double>::infinity();

  const Goal count_global{.measure = loads_within(kAny, Space::global, small)};
  lesson.step<ProductProblem>(product_step("naive", small, {count_global}, "sgemm-naive"), naive);

  const Goal share_loads{
      .description = "at most 0.25 global loads for each multiply-add",
      .cure =
          "Take both factors of every product from the tiles. Each load then serves `tile` "
          "threads, so choose a large enough `tile` in launch.toml.",
      .measure = loads_within(0.25, Space::global, small)};
  const Goal count_shared{.measure = loads_within(kAny, Space::shared, small)};
  lesson.step<ProductProblem>(product_step("tiled", small, {share_loads, count_shared},
                                           "sgemm-tiled", {{{"tile", 4}}, {{"tile", 8}}}),
                              tiled);

  const Goal share_further{
      .description = "at most 0.0625 global loads for each multiply-add",
      .cure =
          "Load each tile once a round, and raise `tile`, `tiles_down` or `tiles_across` in "
          "launch.toml: the count is (1 / tiles_down + 1 / tiles_across) / tile.",
      .measure = loads_within(0.0625, Space::global, wide)};
  const Goal reuse_registers{
      .description = "at most 0.75 shared loads for each multiply-add",
      .cure =
          "For each k, read each value from its tile once, into a variable, and multiply the "
          "variables. The count is then 1 / tiles_down + 1 / tiles_across, if the numbers in "
          "launch.toml are powers of two; others waste loads on padding.",
      .measure = loads_within(0.75, Space::shared, wide)};
  Step last = product_step("register-blocked", wide, {share_further, reuse_registers}, "sgemm");
  last.benchmark =
      Benchmark{.operation = "sgemm", .size = {1024, 1024, 1024, kWhole}, .most_elements = 1 << 24};
  // The 8 x 16 sums of a large product, in tiles small enough for any device.
  const Settings most_sums{{"tile_rows", 64},
                           {"tile_columns", 128},
                           {"tile_depth", 8},
                           {"thread_rows", 8},
                           {"thread_columns", 16}};
  // Vectors in tiles that hang over every edge, and then whole tiles.
  last.tuned_cases = {
      {67, 132, 12, kWhole, most_sums}, {131, 68, 20, kWhole}, {128, 128, 48, kWhole}};
  last.tuned_is_clean = true;
  using enum Approach::Target;
  using enum Backend;
  lesson.step<ProductProblem>(std::move(last), blocked)
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {opencl}}, for_opencl_cpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {vulkan}, .needs = {.int64 = true}},
             for_vulkan_cpu);
}

const LessonRegistration kRegistration("13-matmul", define);

}  // namespace lockstep::matmul
