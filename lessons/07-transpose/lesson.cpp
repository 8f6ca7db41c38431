#include <numeric>

#include "course/lesson.hpp"
#include "support/errors.hpp"

namespace lockstep::transpose {

// A row of a tile is one warp's request. A group is less tall than its tile, so in the tiled
// kernels each thread moves several elements.
constexpr std::uint32_t kTile = 32;
constexpr std::uint32_t kGroupHeight = 8;
constexpr Extent kGroupShape{kTile, kGroupHeight};

/// Inputs whose values say where they came from, so that a misplaced one explains itself.
constexpr const char* kNumbered = "source holding 100 * row + column";

/// The problem: `target` must have the rows of `source` as its columns.
struct TransposeProblem {
  std::size_t rows;
  std::size_t columns;
  Array<float> source;
  Array<float> target;

  explicit TransposeProblem(Problem& problem) : rows(problem.size.x), columns(problem.size.y) {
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

Defines defines() {
  return {{"TILE", std::to_string(kTile)}, {"GROUP_HEIGHT", std::to_string(kGroupHeight)}};
}

/// The first plan: one thread for each element.
void by_elements(Plan& plan, const TransposeProblem& p) {
  plan.kernel("naive", defines())
      .launch(cover(p.columns, p.rows, kGroupShape), p.source, p.target, u32(p.rows),
              u32(p.columns));
}

/// The other plans: one group for each tile.
auto by_tiles(const char* kernel) {
  return [kernel](Plan& plan, const TransposeProblem& p) {
    const Extent tiles{u32(ceil_div(p.columns, kTile)), u32(ceil_div(p.rows, kTile))};
    plan.kernel(kernel, defines())
        .launch({tiles, kGroupShape}, p.source, p.target, u32(p.rows), u32(p.columns));
  };
}

/// Tuned: each thread moves squares of vectors through a larger tile.
void for_gpu(Plan& plan, const TransposeProblem& p) {
  const Limits& limits = plan.device().limits;
  const std::uint32_t tile = plan.knob("tile", {64, 32});
  const std::uint32_t widest = plan.knob("vector_width", {4, 2, 1});
  const std::uint32_t group_size =
      plan.knob("group_size", limits.group_threads >= 256 ? std::vector{256U, 64U, 128U, 512U}
                                                          : std::vector{64U, 128U});
  const std::uint32_t squares = (tile / widest) * (tile / widest);
  if (squares < group_size) {
    throw InputError(fmt::format("a tile of {} has only {} squares of {} x {} for {} threads.",
                                 tile, squares, widest, widest, group_size));
  }
  // Every row of both matrices must start on a vector.
  const std::size_t width = std::gcd(widest, std::gcd(p.rows, p.columns));
  const Extent tiles{u32(ceil_div(p.columns, tile)), u32(ceil_div(p.rows, tile))};
  plan.kernel("transpose_gpu", {{"TILE", std::to_string(tile)},
                                {"WIDTH", std::to_string(width)},
                                {"GROUP_SIZE", std::to_string(group_size)}})
      .launch({tiles, {group_size}}, p.source, p.target, u32(p.rows), u32(p.columns));
}

/// Tuned: groups of one thread, each for a long band of source.
void for_opencl_cpu(Plan& plan, const TransposeProblem& p) {
  const std::uint32_t height = plan.knob("tile_rows", {32, 16, 64});
  const std::uint32_t length = plan.knob("tile_columns", {2048, 256, 1024, 4096});
  plan.kernel("transpose_cpu",
              {{"TILE_ROWS", std::to_string(height)}, {"TILE_COLUMNS", std::to_string(length)}})
      .launch(cover(ceil_div(p.rows, height), ceil_div(p.columns, length), {1, 1}), p.source,
              p.target, u32(p.rows), u32(p.columns));
}

/// Tuned: one thread for each square of 8 x 8.
void for_vulkan_cpu(Plan& plan, const TransposeProblem& p) {
  constexpr std::size_t kSquare = 8;
  const Extent group{plan.knob("group_width", {8, 2, 32}), plan.knob("group_height", {8, 4, 16})};
  plan.kernel("transpose_cpu")
      .launch(cover(ceil_div(p.columns, kSquare), ceil_div(p.rows, kSquare), group), p.source,
              p.target, u32(p.rows), u32(p.columns));
}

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
      step_for("naive", {Goal::only_showing(count_sectors)}, "transpose-naive"), by_elements);
  lesson.step<TransposeProblem>(
      step_for("coalesced", {coalesced, Goal::only_showing(count_passes)}, "transpose-tiled"),
      by_tiles("tiled"));

  Step last = step_for("free of bank conflicts", {coalesced, conflict_free}, "transpose");
  last.benchmark = Benchmark{.operation = "transpose", .size = {4096, 4096}};
  // Vectors of two, vectors of four in tiles that hang over both edges, and whole tiles.
  last.tuned_cases = {{38, 70}, {80, 72}, {64, 128}};
  last.tuned_is_clean = true;
  using enum Approach::Target;
  using enum Backend;
  lesson.step<TransposeProblem>(std::move(last), by_tiles("padded"))
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {opencl}}, for_opencl_cpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {vulkan}, .needs = {.int64 = true}},
             for_vulkan_cpu);
}

const LessonRegistration kRegistration("07-transpose", define);

}  // namespace lockstep::transpose
