#include "course/lesson.hpp"
#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::histogram {

/// The worst input for atomics: every thread wants the same bin.
constexpr const char* kAllEqual = "all values equal";

/// The problem: `bins[v]` must be the number of `values` that equal v.
struct HistogramProblem : HistogramData {
  explicit HistogramProblem(Problem& problem) : HistogramData{.n = problem.size.x} {
    std::vector<std::uint32_t> data = problem.random.uniform<std::uint32_t>(n, 0, kBins - 1);
    if (problem.size.flavour == kAllEqual) data.assign(n, std::uint32_t{data.front()});
    std::vector<std::uint32_t> counts(kBins);
    for (const std::uint32_t value : data) ++counts[value];

    values = problem.input("values", data);
    bins = problem.output<std::uint32_t>("bins", kBins);
    name_suspects(problem.expect(bins, counts), counts);
    problem.bytes_moved = sizeof(std::uint32_t) * static_cast<double>(n + kBins);
  }

  void name_suspects(Expectation& wanted, const std::vector<std::uint32_t>& counts) const {
    const std::vector<double> right(counts.begin(), counts.end());

    std::vector<double> first_only = right;
    std::fill(first_only.begin() + kGroupSize, first_only.end(), 0);
    wanted.suspect(first_only,
                   "Only the first 128 bins were filled. A group has 128 threads for the 256 bins, "
                   "so each thread must take more than one.");
    wanted.suspect(std::vector<double>(kBins, 0),
                   "These bins are still zero, as the host left them: nothing adds to them yet.");
    for (const std::size_t unit : {kGroupSize, kChunk}) {
      std::vector<double> padded = right;
      padded[0] += static_cast<double>(round_up(n, unit) - n);
      wanted.suspect(padded,
                     "Bin 0 has one too many for each index past the end of `values`. Zero changes "
                     "no sum, but a histogram counts it: skip those indices altogether.");
    }
    wanted.suspect(std::vector<double>(kBins, static_cast<double>(ceil_div(n, kChunk))),
                   "Each of these bins holds the number of groups. A group must add its count for "
                   "the bin, not 1.");
    std::vector<double> repeated = right;
    for (double& count : repeated) count *= kGroupSize;
    wanted.suspect(repeated,
                   "Everything was counted once by each of a group's 128 threads. They must share "
                   "the work, each taking different values and different bins.");
  }
};

constexpr std::size_t kGoalGroups = 4;
constexpr std::size_t kGoalValues = kGoalGroups * kChunk;

Goal::Outcome count_atomics(const Inspection& inspection) {
  const std::uint64_t global =
      inspection.total(&SiteCost::accesses, Space::global, Operation::atomic);
  const std::uint64_t shared =
      inspection.total(&SiteCost::accesses, Space::shared, Operation::atomic);
  return {global <= kGoalGroups * kBins,
          fmt::format("atomics for {} values: {} on global memory, {} on shared memory",
                      with_commas(kGoalValues), with_commas(global), with_commas(shared))};
}

/// Atomics can also be avoided by leaving one thread to count alone, or by having each thread
/// search all the values for its own bin. Both need many times the requests.
Goal::Outcome count_reads(const Inspection& inspection) {
  return {inspection.total(&SiteCost::requests, Space::global, Operation::read) <=
          4 * kGoalValues / kModelLanes};
}

void define(LessonBuilder& lesson) {
  const Goal few_global_atomics{
      .description = "at most 256 global atomics for each group, one for each bin",
      .cure =
          "Count the group's values in `counts`, and touch `bins` only once they are all counted.",
      .measure = count_atomics};
  const Goal shared_work{
      .description = "to share the values among all the threads",
      .cure = "Each value should be read by one thread, and each thread should read its share.",
      .measure = count_reads};
  const std::vector<Case> all_equal{{.x = 1000, .flavour = kAllEqual}};
  const std::vector<Case> large{{.x = 100'003, .flavour = kAllEqual}, {1'000'003}};

  lesson.step<HistogramProblem>(
      {.title = "global atomics",
       .cases = awkward_sizes(kGroupSize) + all_equal,
       .large = large,
       .goal_case = {kGoalValues},
       .goals = {Goal::only_showing(count_atomics)},
       .benchmark = Benchmark{.operation = "histogram-global", .type = "u32", .size = {1 << 22}}},
      with_global_bins);
  auto private_bins = lesson.step<HistogramProblem>(
      {.title = "bins private to a group",
       .cases = awkward_sizes(kChunk) + all_equal,
       .large = large,
       // More tiles than groups, several chunks and a tail. Then whole tiles alone.
       .tuned_cases = {{.x = 530'003, .settings = {{"groups", 128}}}, {16'384}},
       .goal_case = {kGoalValues},
       .goals = {few_global_atomics, shared_work},
       .benchmark = Benchmark{.operation = "histogram",
                              .type = "u32",
                              .size = {1 << 25},
                              .most_elements = 1 << 27},
       .tuned_is_clean = true},
      with_group_bins);

  using enum Approach::Target;
  using enum Backend;
  private_bins.tuned({.name = "for a GPU", .target = gpu}, tuned_for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {opencl}}, tuned_for_cpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {vulkan}, .needs = {.int64 = true}},
             tuned_for_cpu);
}

const LessonRegistration kRegistration("08-histogram", define);

}  // namespace lockstep::histogram
