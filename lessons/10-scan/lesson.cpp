#include "course/lesson.hpp"

#include <numeric>

#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::scan {

using Numbers = std::vector<std::uint32_t>;

constexpr std::size_t kTile = kScanTiling.tile();
constexpr const char* kAllKept = "all kept";
constexpr const char* kNoneKept = "none kept";
constexpr const char* kWrapping = "sums that wrap round";
/// Makes every group of a tuned version act as if the earlier ones had stalled.
constexpr const char* kNoWaiting = "no group waits for another";

/// The exclusive scan, starting again from zero after every `length` elements.
Numbers scan_in_pieces(const Numbers& values, std::size_t length) {
  Numbers sums(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[i] = i % length == 0 ? 0 : sums[i - 1] + values[i - 1];
  }
  return sums;
}

/// The sum of each `length` elements.
Numbers totals_of_pieces(const Numbers& values, std::size_t length) {
  Numbers totals(ceil_div(values.size(), length));
  for (std::size_t i = 0; i < values.size(); ++i) totals[i / length] += values[i];
  return totals;
}

/// A wrong answer of `n` elements, for suspect().
template <class Element>
std::vector<double> tabulate(std::size_t n, Element element) {
  std::vector<double> values(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = static_cast<double>(element(i));
  return values;
}

/// Step 1: every tile is scanned as if it were alone, and reports its total.
struct TileProblem {
  Array<std::uint32_t> values;
  Array<std::uint32_t> sums;
  Array<std::uint32_t> totals;

  explicit TileProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const Numbers x = problem.random.uniform<std::uint32_t>(n, 1, 9);
    values = problem.input("values", x);
    sums = problem.output<std::uint32_t>("sums", n);
    totals = problem.output<std::uint32_t>("totals", kScanTiling.tiles(n));

    const std::size_t run = kScanTiling.items;
    const Numbers in_tile = scan_in_pieces(x, kTile);
    const Numbers in_run = scan_in_pieces(x, run);
    const Numbers run_totals = totals_of_pieces(x, run);
    problem.expect(sums, in_tile)
        .suspect(tabulate(n, [&](std::size_t i) { return in_tile[i] + x[i]; }),
                 "Each sum includes its own element, so this is the inclusive scan. Store the "
                 "running sum first, and add the element to it afterwards.")
        .suspect(tabulate(n, [&](std::size_t i) { return in_run[i]; }),
                 "Every thread's run starts again from zero. It must start from the total of the "
                 "runs before it in the tile, which the scan of `partial` provides.")
        .suspect(tabulate(n, [&](std::size_t i) { return in_tile[i] + run_totals[i / run]; }),
                 "Each sum is too large by the total of its own thread's run. The doubling scan "
                 "is inclusive, so take `own` away from partial[t] to find where the run starts.");

    const Numbers tile_totals = totals_of_pieces(x, kTile);
    const auto before_last = [&](std::size_t elements) {
      return tabulate(totals.size, [&](std::size_t tile) {
        const std::size_t i = ((tile + 1) * kTile) - elements;
        return i < n ? in_tile[i] : tile_totals[tile];
      });
    };
    problem.expect(totals, tile_totals)
        .suspect(before_last(1),
                 "This is the tile's last sum, which leaves out the tile's last element. The "
                 "total must include it.")
        .suspect(before_last(run),
                 "This is where the last thread's run starts. The total must include that run.");
  }
};

/// Step 2: sums[i] is the sum of everything before values[i].
struct ScanProblem {
  Array<std::uint32_t> values;
  Array<std::uint32_t> sums;
  std::uint32_t patience;

  explicit ScanProblem(Problem& problem)
      : patience(problem.size.flavour == kNoWaiting ? 0 : kPatience) {
    const std::size_t n = problem.size.x;
    const std::uint32_t largest = problem.size.flavour == kWrapping ? 0xFFFF'FFFF : 99;
    const Numbers x = problem.random.uniform<std::uint32_t>(n, 1, largest);
    values = problem.input("values", x);
    sums = problem.output<std::uint32_t>("sums", n);
    problem.bytes_moved = 2.0 * sizeof(std::uint32_t) * static_cast<double>(n);

    Numbers answer(n);
    std::exclusive_scan(x.begin(), x.end(), answer.begin(), 0U);
    Expectation& expectation = problem.expect(sums, answer);
    if (!problem.is_small()) return;
    const Numbers in_tile = scan_in_pieces(x, kTile);
    const auto offset = [&](std::size_t i) { return answer[i] - in_tile[i]; };
    const auto earlier_offset = [&](std::size_t i) { return i < kTile ? 0 : offset(i - kTile); };
    expectation
        .suspect(tabulate(n, [&](std::size_t i) { return in_tile[i]; }),
                 "The wrong elements hold only the sum within their own tile. `add_offsets` must "
                 "add the tile's offset to all GROUP_SIZE * ITEMS elements of the tile.")
        .suspect(tabulate(n, offset),
                 "The tile's offset has replaced the sums. Add it to what is there.")
        .suspect(tabulate(n, [&](std::size_t i) { return in_tile[i] + earlier_offset(i); }),
                 "Each tile got the offset of the tile before it. `offsets` is an exclusive scan "
                 "already, so tile g needs offsets[g].");
  }
};

void scan_everything(Plan& plan, const ScanProblem& p) { record_scan(plan, p.values, p.sums); }

/// Step 3: the values whose flag is 1 move to the front of `kept`, in order, and are counted.
struct CompactionProblem {
  Array<std::uint32_t> values;
  Array<std::uint32_t> keep;
  Array<std::uint32_t> kept;
  Array<std::uint32_t> count;

  explicit CompactionProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const std::string& flavour = problem.size.flavour;
    const Numbers x = problem.random.uniform<std::uint32_t>(n, 1'000'000, 9'999'999);
    Numbers flags = problem.random.uniform<std::uint32_t>(n, flavour == kAllKept ? 1 : 0,
                                                          flavour == kNoneKept ? 0 : 1);
    // A count that forgets the last flag is wrong only if that flag is set.
    if (flavour != kNoneKept) flags.back() = 1;
    values = problem.input("values", x);
    keep = problem.input("keep", flags);
    // The host cannot know how many will be kept, so there is room for all. The rest stays zero.
    kept = problem.accumulator("kept", Numbers(n));
    count = problem.output<std::uint32_t>("count", 1);

    Numbers answer(n);
    std::uint32_t found = 0;
    for (std::size_t i = 0; i < n; ++i) {
      if (flags[i] == 1) answer[found++] = x[i];
    }
    problem.bytes_moved = sizeof(std::uint32_t) * static_cast<double>((2 * n) + found);
    Expectation& expectation = problem.expect(kept, answer);
    if (problem.is_small()) {
      expectation.suspect(tabulate(n, [&](std::size_t i) { return flags[i] * x[i]; }),
                          "The kept values are still at their old indices, with gaps between "
                          "them. Value i belongs at places[i].");
    }
    problem.expect(count, Numbers{found})
        .suspect({found - 1.0},
                 "places[n - 1] counts only the values kept before the last one. Add the last "
                 "flag to it.")
        .suspect({found + 1.0}, "The last value counts only if its flag is set.");
  }
};

void add_tuned(StepBuilder<ScanProblem> step) {
  using enum Approach::Target;
  step.tuned({.name = "for a GPU", .target = gpu}, [](Plan& plan, const ScanProblem& p) {
    scan_by_tiles(plan, p.values, p.sums, p.patience);
  });
  step.tuned(
      {.name = "for a CPU", .target = cpu, .backends = {Backend::opencl}},
      [](Plan& plan, const ScanProblem& p) { scan_by_chunks(plan, p.values, p.sums, p.patience); });
  step.tuned(
      {.name = "for a CPU", .target = cpu, .backends = {Backend::vulkan}, .needs = {.int64 = true}},
      [](Plan& plan, const ScanProblem& p) { scan_by_runs(plan, p.values, p.sums); });
}

void define(LessonBuilder& lesson) {
  // Doubling makes about 60 requests for a tile. Any loop over the runs makes one for each, or
  // more.
  const Goal by_doubling{
      .description = "to add up the runs in seven rounds",
      .cure =
          "Here a thread reads them one by one. Let all threads double their reach in each round.",
      .measure = [](const Inspection& counts) {
        return Goal::Outcome{counts.total(&SiteCost::requests, Space::shared, Operation::read) <
                             kScanTiling.group_size - 1};
      }};
  lesson.step<TileProblem>(
      {.title = "scan each tile",
       .cases = awkward_sizes(kTile),
       .goal_case = {kTile},
       .goals = {by_doubling}},
      [](Plan& plan, const TileProblem& p) { scan_tiles(plan, p.values, p.sums, p.totals); });
  // Anything longer than a tile of tiles takes three levels, as 2^24 elements do.
  add_tuned(lesson.step<ScanProblem>(
      {.title = "scan the whole array",
       .cases = awkward_sizes(kTile),
       .large = {{(kTile * kTile) + 1}, {1'000'003}},
       // Several tiles and a tail; more tiles than one look back covers; and whole tiles alone.
       .tuned_cases = {{.x = 70'003, .flavour = kWrapping},
                       {.x = 280'001, .flavour = kNoWaiting},
                       {65'536}},
       .benchmark =
           Benchmark{
               .operation = "scan", .type = "u32", .size = {1 << 25}, .most_elements = 1 << 27},
       .tuned_is_clean = true},
      scan_everything));
  lesson.step<CompactionProblem>(
      {.title = "compact",
       .cases = awkward_sizes(kTile) + std::vector<Case>{{.x = 600, .flavour = kNoneKept},
                                                         {.x = 600, .flavour = kAllKept}},
       .large = {{300'007}},
       .benchmark = Benchmark{.operation = "compact", .type = "u32", .size = {1 << 22}}},
      [](Plan& plan, const CompactionProblem& p) {
        compact(plan, p.values, p.keep, p.kept, p.count);
      });
}

const LessonRegistration kRegistration("10-scan", define);

}  // namespace lockstep::scan
