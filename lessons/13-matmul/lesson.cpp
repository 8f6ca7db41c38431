#include "course/lesson.hpp"
#include "support/errors.hpp"

namespace lockstep::matmul {

// Many devices allow a group no more than 16 x 16 threads. With 8 tiles each of a and b,
// a group needs 16 KiB of shared memory, which is as much as Vulkan guarantees.
constexpr std::uint32_t kMaxTile = 16;
constexpr std::uint32_t kMaxTiles = 8;

constexpr const char* kWhole = "whole numbers";

// Past this many multiply-adds, working out the answer would take longer than a benchmark of it.
constexpr std::size_t kMostToMultiply = std::size_t{1} << 24;

/// The problem: c = a b, where a is rows x depth and b is depth x columns, all stored row by row.
struct ProductProblem {
  std::size_t rows;
  std::size_t columns;
  std::size_t depth;
  Array<float> a;
  Array<float> b;
  Array<float> c;

  explicit ProductProblem(Problem& problem)
      : rows(problem.size.x), columns(problem.size.y), depth(problem.size.z) {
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

/// Launches groups of `tile` x `tile` threads, each for `tiles` tiles of c.
void multiply(Plan& plan, const ProductProblem& p, const std::string& kernel,
              const Defines& defines, std::uint32_t tile, Extent tiles = {}) {
  plan.kernel(kernel, defines)
      .launch(cover(ceil_div(p.columns, tiles.x), ceil_div(p.rows, tiles.y), {tile, tile}), p.a,
              p.b, p.c, u32(p.rows), u32(p.columns), u32(p.depth));
}

void naive(Plan& plan, const ProductProblem& p) { multiply(plan, p, "naive", {}, kMaxTile); }

void tiled(Plan& plan, const ProductProblem& p) {
  const std::uint32_t tile = plan.setting("tile", 2, kMaxTile);
  multiply(plan, p, "tiled", {{"TILE", std::to_string(tile)}}, tile);
}

void blocked(Plan& plan, const ProductProblem& p) {
  const std::uint32_t tile = plan.setting("tile", 2, kMaxTile);
  const std::uint32_t down = plan.setting("tiles_down", 1, kMaxTiles);
  const std::uint32_t across = plan.setting("tiles_across", 1, kMaxTiles);
  const Defines defines{{"TILE", std::to_string(tile)},
                        {"TILES_DOWN", std::to_string(down)},
                        {"TILES_ACROSS", std::to_string(across)}};
  multiply(plan, p, "blocked", defines, tile, {across, down});
}

/// A knob whose default depends on the device.
std::uint32_t knob_from(Plan& plan, const std::string& key, std::uint32_t first,
                        std::vector<std::uint32_t> values) {
  std::ranges::rotate(values, std::ranges::find(values, first));
  return plan.knob(key, values);
}

/// Tuned: vector loads, large blocks of registers and two pairs of tiles.
void for_gpu(Plan& plan, const ProductProblem& p) {
  // Tiles of 128 x 128 would load less, but a product of 1024 x 1024 has only 64 of them, and a
  // large GPU has twice as many multiprocessors.
  const std::uint32_t rows = plan.knob("tile_rows", {128, 64});
  const std::uint32_t columns = plan.knob("tile_columns", {64, 128});
  // Deep tiles share each barrier among more work, and take 25 KiB. Vulkan guarantees only 16.
  const Limits& limits = plan.device().limits;
  const bool has_room = limits.shared_bytes >= 32'768;
  const std::uint32_t depth = knob_from(plan, "tile_depth", has_room ? 16 : 8, {8, 16});
  const std::uint32_t thread_rows = plan.knob("thread_rows", {8, 4, 16});
  const std::uint32_t thread_columns = plan.knob("thread_columns", {8, 4});

  const std::uint32_t threads = (rows / thread_rows) * (columns / thread_columns);
  if (const std::uint32_t vectors = std::min(rows, columns) * depth / 4; vectors < threads) {
    throw InputError(fmt::format("a tile of {} x {} has only {} vectors for {} threads to load.",
                                 std::min(rows, columns), depth, vectors, threads));
  }
  // Two of each tile, and the spare vectors of a's.
  const std::size_t bytes = 2 * sizeof(float) * (((rows + columns) * depth) + 32);
  if (bytes > limits.shared_bytes || threads > limits.group_threads) {
    throw InputError(fmt::format(
        "a group needs {} threads and {} bytes of shared memory, and this "
        "device allows {} and {}.",
        threads, with_commas(bytes), limits.group_threads, with_commas(limits.shared_bytes)));
  }
  const bool is_whole = p.rows % rows == 0 && p.columns % columns == 0 && p.depth % depth == 0;
  const Extent tiles{u32(ceil_div(p.columns, columns)), u32(ceil_div(p.rows, rows))};
  plan.kernel("sgemm_gpu", {{"TILE_ROWS", std::to_string(rows)},
                            {"TILE_COLUMNS", std::to_string(columns)},
                            {"TILE_DEPTH", std::to_string(depth)},
                            {"THREAD_ROWS", std::to_string(thread_rows)},
                            {"THREAD_COLUMNS", std::to_string(thread_columns)},
                            {"ALIGNED", p.columns % 4 == 0 && p.depth % 4 == 0 ? "1" : "0"},
                            {"WHOLE_TILES", is_whole ? "1" : "0"}})
      .launch({tiles, {threads}}, p.a, p.b, p.c, u32(p.rows), u32(p.columns), u32(p.depth));
}

/// How many float16s wide a block of six rows can be, and stay in this processor's registers.
std::uint32_t vectors_in_registers() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) return 4;
#endif
  return 1;
}

/// Tuned: b is copied into panels, and then groups of one thread each compute a block of c.
void for_opencl_cpu(Plan& plan, const ProductProblem& p) {
  constexpr std::size_t kLanes = 16;
  constexpr std::size_t kRowsPacked = 16;
  const std::uint32_t rows = plan.knob("thread_rows", {6, 4, 8, 12});
  const std::uint32_t vectors = knob_from(plan, "vectors", vectors_in_registers(), {1, 2, 3, 4});
  const Defines defines{{"ROWS", std::to_string(rows)}, {"VECTORS", std::to_string(vectors)}};

  const std::size_t count = ceil_div(p.columns, vectors * kLanes);
  const Array<float> panels = plan.scratch<float>(count * p.depth * vectors * kLanes);
  plan.kernel("pack_cpu", {{"VECTORS", std::to_string(vectors)}})
      .launch(cover(ceil_div(p.depth, kRowsPacked), 1), p.b, panels, u32(p.columns), u32(p.depth));
  plan.kernel("sgemm_cpu", defines)
      .launch(cover(ceil_div(p.rows, rows), count, {1, 1}), p.a, panels, p.c, u32(p.rows),
              u32(p.columns), u32(p.depth));
}

/// Tuned: one thread for each large block of c, in groups that fill lavapipe's vectors.
void for_vulkan_cpu(Plan& plan, const ProductProblem& p) {
  const std::uint32_t rows = plan.knob("thread_rows", {16, 4, 8});
  const std::uint32_t columns = plan.knob("thread_columns", {16, 4, 8});
  plan.kernel("sgemm_cpu", {{"ROWS", std::to_string(rows)},
                            {"COLUMNS", std::to_string(columns)},
                            {"ALIGNED", p.columns % 2 == 0 && p.depth % 2 == 0 ? "1" : "0"}})
      .launch(cover(ceil_div(p.columns, columns), ceil_div(p.rows, rows), {8, 1}), p.a, p.b, p.c,
              u32(p.rows), u32(p.columns), u32(p.depth));
}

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
  const Case small{64, 64, 16};
  const Case wide{128, 128, 16};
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
  last.benchmark = Benchmark{.operation = "sgemm", .size = {1024, 1024, 1024, kWhole}};
  // Vectors in tiles that hang over every edge, and then whole tiles.
  last.tuned_cases = {{131, 68, 20, kWhole}, {128, 128, 48, kWhole}};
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
