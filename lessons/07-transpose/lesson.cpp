#include "course/lesson.hpp"
#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::transpose {

/// Inputs whose values say where they came from, so that a misplaced one explains itself.
constexpr const char* kNumbered = "source holding 100 * row + column";

/// The problem: `target` must have the rows of `source` as its columns.
struct TransposeProblem : TransposeData {
  explicit TransposeProblem(Problem& problem)
      : TransposeData{.rows = problem.size.x, .columns = problem.size.y} {
    const bool is_numbered = problem.size.flavour == kNumbered;
    const std::vector<float> values =
        is_numbered ? numbered() : problem.random.uniform<float>(rows * columns, -100, 100);
    std::vector<float> transposed(values.size());
    // Band by band, or a large matrix would miss the cache at every store.
    for (std::size_t top = 0; top < rows; top += kTile) {
      for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t row = top; row < std::min(top + kTile, rows); ++row) {
          transposed[(column * rows) + row] = values[(row * columns) + column];
        }
      }
    }

    source = problem.input("source", values);
    target = problem.output<float>("target", values.size());
    Expectation& wanted = problem.expect(target, transposed).in_rows_of(rows);
    if (is_numbered) name_suspects(wanted, values);
    problem.bytes_moved = 2.0 * sizeof(float) * static_cast<double>(values.size());
  }

  [[nodiscard]] std::vector<float> numbered() const {
    std::vector<float> values(rows * columns);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t row = i / columns;
      values[i] = static_cast<float>((100 * row) + (i % columns));
    }
    return values;
  }

  /// A tiled transpose makes two swaps, and either can be forgotten. For a square of whole tiles.
  void name_suspects(Expectation& wanted, const std::vector<float>& values) const {
    std::vector<double> only_moved;
    std::vector<double> only_turned;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t y = i / columns % kTile;
      const std::size_t x = i % kTile;
      const std::size_t top = (i / columns) - y;
      const std::size_t left = (i % columns) - x;
      only_moved.push_back(values[((left + y) * columns) + top + x]);
      only_turned.push_back(values[((top + x) * columns) + left + y]);
    }
    wanted
        .suspect({values.begin(), values.end()},
                 "This is a plain copy of `source`. An element's column in `source` must become "
                 "its row in `target`.")
        .suspect(only_moved,
                 "Each 32 x 32 square is in the right place, but is not transposed within itself. "
                 "The tile must be read with its two indices the other way round.")
        .suspect(only_turned,
                 "Each 32 x 32 square is transposed within itself, but has not moved. The square "
                 "at row `top`, column `left` of `source` belongs at row `left`, column `top`.");
  }
};

// Goals are counted on whole tiles, where every row starts on a sector's boundary.
constexpr std::size_t kGoalRows = 64;
constexpr std::size_t kGoalColumns = 96;

/// Sectors or passes for every 32 elements. Counting by the element, and not by the request, gives
/// no credit to a kernel whose requests are cheap only because most of its lanes are idle.
double cost_of(const Inspection& inspection, Space space, Operation operation) {
  const auto cost = static_cast<double>(inspection.total(&SiteCost::cost, space, operation));
  return cost * kModelLanes / (kGoalRows * kGoalColumns);
}

Goal::Outcome count_sectors(const Inspection& inspection) {
  constexpr double kFewest = 1.0 * kModelLanes * sizeof(float) / kSectorBytes;
  const double read = cost_of(inspection, Space::global, Operation::read);
  const double written = cost_of(inspection, Space::global, Operation::write);
  return {read <= kFewest && written <= kFewest,
          fmt::format("sectors for every 32 elements: {:g} read, {:g} written ({:g} of each would "
                      "do)",
                      read, written, kFewest)};
}

Goal::Outcome count_passes(const Inspection& inspection) {
  // One pass is enough, but a kernel may clear its tile first.
  constexpr double kMostToFill = 2;
  const double filling = cost_of(inspection, Space::shared, Operation::write);
  const double reading = cost_of(inspection, Space::shared, Operation::read);
  return {filling <= kMostToFill && reading <= 1,
          fmt::format("passes through the banks for every 32 elements: {:g} to fill the tile, {:g} "
                      "to read it (1 of each would do)",
                      filling, reading)};
}

Step step_for(const char* title, std::vector<Goal> goals, const char* operation) {
  return {.title = title,
          .axes = {"rows", "columns"},
          .cases = {{64, 64, 1, kNumbered}, {37, 71}, {71, 37}, {1, 1}, {31, 33}, {33, 1}},
          .large = {{701, 1031}},
          .goal_case = {kGoalRows, kGoalColumns},
          .goals = std::move(goals),
          .benchmark = Benchmark{.operation = operation, .size = {1024, 1024}}};
}

void define(LessonBuilder& lesson) {
  const Goal coalesced{.description = "to coalesce both the reads and the writes",
                       .cure =
                           "Threads with neighbouring `x` must touch neighbouring addresses, in "
                           "`source` and in `target`. Only in the tile may they run down a column.",
                       .measure = count_sectors,
                       .forbidden = {FindingKind::uncoalesced}};
  const Goal conflict_free{.description = "to have no bank conflicts",
                           .cure =
                               "The 32 elements of a column of the tile must lie in 32 different "
                               "banks, and the length of the tile's rows decides whether they do.",
                           .measure = count_passes,
                           .forbidden = {FindingKind::bank_conflict}};

  lesson.step<TransposeProblem>(
      step_for("naive", {Goal::only_showing(count_sectors)}, "transpose-naive"), naive);
  lesson.step<TransposeProblem>(
      step_for("coalesced", {coalesced, Goal::only_showing(count_passes)}, "transpose-tiled"),
      tiled);

  Step last = step_for("free of bank conflicts", {coalesced, conflict_free}, "transpose");
  last.benchmark =
      Benchmark{.operation = "transpose", .size = {4096, 4096}, .most_elements = 1 << 26};
  // Vectors of two, vectors of four in tiles that hang over both edges, and whole tiles.
  last.tuned_cases = {{38, 70}, {80, 72}, {64, 128}};
  last.tuned_is_clean = true;
  using enum Approach::Target;
  using enum Backend;
  lesson.step<TransposeProblem>(std::move(last), padded)
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {opencl}}, for_opencl_cpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {vulkan}, .needs = {.int64 = true}},
             for_vulkan_cpu);
}

const LessonRegistration kRegistration("07-transpose", define);

}  // namespace lockstep::transpose
