#include <array>

#include "course/lesson.hpp"
#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::tensor_cores {

constexpr std::size_t kFragment = 16;
/// Whole numbers up to this add up exactly in floats, in any order, and soon outgrow a half.
constexpr std::uint8_t kLargest = 15;
/// Past this many multiply-adds, working out the answer would take longer than a benchmark of it.
constexpr std::size_t kMostToMultiply = std::size_t{1} << 24;

using Matrix = std::vector<std::uint8_t>;

std::vector<std::uint16_t> as_halves(const Matrix& matrix) {
  std::array<std::uint16_t, kLargest + 1> bits{};
  for (std::size_t i = 0; i < bits.size(); ++i)
    bits.at(i) = static_cast<std::uint16_t>(
        Scalar::short_float(ScalarType::f16, static_cast<float>(i)).bits);
  std::vector<std::uint16_t> halves(matrix.size());
  std::ranges::transform(matrix, halves.begin(),
                         [&](std::uint8_t value) { return bits.at(value); });
  return halves;
}

/// What is seen of a matrix if each fragment is taken to have its rows `down` elements apart, and
/// its columns `across`. Zero stands for what lies outside.
template <class T>
std::vector<T> misread(const std::vector<T>& matrix, std::size_t width, std::size_t down,
                       std::size_t across) {
  std::vector<T> seen(matrix.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const std::size_t row = i / width % kFragment;
    const std::size_t column = i % width % kFragment;
    const std::size_t at = i - (row * width) - column + (row * down) + (column * across);
    if (at < matrix.size()) seen[i] = matrix[at];
  }
  return seen;
}

/// Sizes from `--size` are rounded up to what the kernel takes: `columns` and `depth` to a multiple
/// of kMultiple, and `rows` too if that is a whole fragment.
template <std::size_t kMultiple>
struct HalfProductProblem : HalfProduct {
  explicit HalfProductProblem(Problem& problem)
      : HalfProduct{.rows = round_up(problem.size.x, kMultiple == kFragment ? kFragment : 1),
                    .columns = round_up(problem.size.y, kMultiple),
                    .depth = round_up(problem.size.z, kMultiple)} {
    const Matrix left = problem.random.whole<std::uint8_t>(rows * depth, 1, kLargest);
    const Matrix right = problem.random.whole<std::uint8_t>(depth * columns, 1, kLargest);
    a = problem.input("a", as_halves(left));
    b = problem.input("b", as_halves(right));
    c = problem.output<float>("c", rows * columns);
    problem.flops = 2.0 * static_cast<double>(rows * columns * depth);
    problem.bytes_moved = static_cast<double>((2 * (a.size + b.size)) + (sizeof(float) * c.size));

    if (rows * columns * depth > kMostToMultiply) {
      require_weighted_rows(problem, left, right);
      return;
    }
    const std::vector<double> answer = product(left, right);
    Expectation& wanted =
        problem.expect(c, std::vector<float>(answer.begin(), answer.end())).in_rows_of(columns);
    if (problem.is_small()) suspect_usual_faults(wanted, left, right, answer);
  }

  [[nodiscard]] std::vector<double> product(const Matrix& left, const Matrix& right) const {
    std::vector<double> sums(rows * columns);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t k = 0; k < depth; ++k) {
        for (std::size_t column = 0; column < columns; ++column)
          sums[(row * columns) + column] += left[(row * depth) + k] * right[(k * columns) + column];
      }
    }
    return sums;
  }

  /// Freivalds' test: for random weights w, c w must be a (b w). All of it is exact in doubles.
  void require_weighted_rows(Problem& problem, const Matrix& left, const Matrix& right) const {
    const auto times = [](const auto& matrix, const std::vector<double>& vector) {
      std::vector<double> sums(matrix.size() / vector.size());
      for (std::size_t row = 0; row < sums.size(); ++row) {
        for (std::size_t k = 0; k < vector.size(); ++k)
          sums[row] += matrix[(row * vector.size()) + k] * vector[k];
      }
      return sums;
    };
    const std::vector<double> weights = problem.random.whole<double>(columns, 1, 999);
    problem.require([times, weights, found = c, wanted = times(left, times(right, weights))](
                        const Results& results) -> std::optional<std::string> {
      if (times(results[found], weights) == wanted) return {};
      return "`c` is not the product of `a` and `b`. A smaller size will show which elements are "
             "wrong.";
    });
  }

  void suspect_usual_faults(Expectation& wanted, const Matrix& left, const Matrix& right,
                            const std::vector<double>& answer) const {
    const auto transposed = [](char name) {
      return fmt::format(
          "Each fragment of `{}` is transposed. The matrix is stored row by row, so its layout is "
          "row_major.",
          name);
    };
    wanted.suspect(product(misread(left, depth, 1, depth), right), transposed('a'))
        .suspect(product(left, misread(right, columns, 1, columns)), transposed('b'))
        .suspect(misread(answer, columns, 1, columns),
                 "Each fragment of `c` is transposed. Store it with mem_row_major.");
    const auto wrong_stride = [](char name, std::size_t used, const char* length) {
      return fmt::format(
          "`{}` was loaded with a leading dimension of {}. That is the distance from one row to "
          "the next in memory, which here is `{}`.",
          name, used, length);
    };
    for (const std::size_t used : {kFragment, rows, columns, depth}) {
      wanted
          .suspect(product(misread(left, depth, used, 1), right), wrong_stride('a', used, "depth"))
          .suspect(product(left, misread(right, columns, used, 1)),
                   wrong_stride('b', used, "columns"));
    }
  }
};

Goal::Outcome tensor_work(const Estimate& estimate) {
  const LaunchEstimate whole = estimate.whole();
  const double busy = whole.busy.contains("tensor") ? whole.busy.at("tensor") : 0;
  return {busy > 0, fmt::format("the tensor cores are busy for an estimated {:.0f}% of the time",
                                100 * busy)};
}

/// By the estimate, since the emulator's own fragments do not meet the banks as a card's do.
Goal::Outcome shared_passes(const Estimate& estimate) {
  const LaunchEstimate whole = estimate.whole();
  const double least = whole.counter("shared_load_bytes") / (kBanks * kBankBytes);
  if (least == 0) return {false, "nothing is loaded from shared memory"};
  const double times = whole.counter("shared_load_passes") / least;
  return {times <= 1.1,
          fmt::format("shared loads take {:.2g} times the passes that their bytes need", times)};
}

void define(LessonBuilder& lesson) {
  const std::vector<std::string> axes{"rows", "columns", "depth"};
  const Case estimated{512, 512, 256};
  const Goal use_tensor_cores{
      .description = "to multiply on the tensor cores",
      .cure = "Multiply fragments with wmma::mma_sync, and not single numbers.",
      .estimated = tensor_work};
  lesson.step<HalfProductProblem<kFragment>>({.title = "fragments",
                                              .axes = axes,
                                              .cases = {{48, 32, 64}, {16, 16, 16}, {80, 16, 32}},
                                              .large = {{144, 80, 112}},
                                              .goal_case = {16, 16, 16},
                                              .goals = {use_tensor_cores},
                                              .estimate_case = estimated},
                                             fragments);

  const Goal no_conflicts{
      .description = "to load fragments from shared memory with no bank conflict",
      .cure =
          "Pad the rows of a_tile and b_tile, so that each is an odd number of 16-byte pieces "
          "long.",
      .estimated = shared_passes};
  lesson
      .step<HalfProductProblem<8>>({.title = "staged in shared memory",
                                    .axes = axes,
                                    .cases = {{37, 24, 40}, {1, 8, 8}, {65, 72, 32}},
                                    .large = {{149, 72, 104}},
                                    // A whole tile, with others that hang over each edge.
                                    .tuned_cases = {{131, 136, 72}},
                                    .goal_case = {1, 8, 8},
                                    .goals = {use_tensor_cores, no_conflicts},
                                    .benchmark = Benchmark{.operation = "hgemm",
                                                           .type = "f16",
                                                           .size = {1024, 1024, 1024},
                                                           .most_elements = 1 << 24},
                                    .estimate_case = estimated},
                                   staged)
      .tuned({.name = "for a GPU", .target = Approach::Target::gpu, .backends = {Backend::cuda}},
             for_gpu);

  // So that whatever tries every lesson on a device looks for no kernel in another language.
  for (Step& step : lesson.steps) step.approaches.front().backends = {Backend::cuda};
}

const LessonRegistration kRegistration("28-tensor-cores", define);

}  // namespace lockstep::tensor_cores
