#include <array>
#include <numeric>

#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::subgroups {

// With subgroups of 8, a group has more subgroups than a subgroup has lanes.
constexpr std::array<std::uint32_t, 3> kSubgroupSizes{8, 32, 64};

constexpr const char* kWhole = "whole numbers";
constexpr const char* kFractions = "fractions";

/// Positive, so that no lost element goes unnoticed, and with a sum that a float holds exactly.
template <class T>
std::vector<T> whole_numbers(Random& random, std::size_t n) {
  const std::size_t largest = std::clamp<std::size_t>((std::size_t{1} << 24) / n, 1, 1000);
  return random.whole<T>(n, 1, narrow<int>(largest));
}

/// The sum of the first `count` of every `period` values.
template <class T>
double sum_of_first(const std::vector<T>& values, std::size_t count, std::size_t period) {
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % period < count) sum += values[i];
  }
  return sum;
}

/// The totals that come of leaving out some lanes, or some subgroups. For a single group.
template <class T>
void name_suspects(Expectation& wanted, const std::vector<T>& values) {
  wanted.suspect({0}, "Nothing has been added to the total yet.");
  for (const std::size_t size : kSubgroupSizes) {
    wanted.suspect({sum_of_first(values, size, kGroupSize)},
                   fmt::format("This is the sum of only the first {} values. Every subgroup's sum "
                               "must be added in, however many subgroups the group has.",
                               size));
    wanted.suspect({sum_of_first(values, 1, size)},
                   "This is the sum of lane 0's own values. The other lanes' values never reach "
                   "it: add what each shuffle returns, and use what `sum_of_lanes` returns.");
    for (std::size_t lanes = 2; lanes < size; lanes *= 2) {
      wanted.suspect({sum_of_first(values, lanes, size)},
                     fmt::format("Only the first {} of each subgroup's {} lanes were added. The "
                                 "gap must start at half the size that the device reports.",
                                 lanes, size));
    }
    wanted.suspect({static_cast<double>(size) * sum_of_first(values, 1, 1)},
                   fmt::format("This is {} times the answer. Every lane ends up with the "
                               "subgroup's sum, so only one of them may pass it on.",
                               size));
  }
}

/// The first problem: the sum of some integers, which atomics can add in every language.
struct IntegerSum : IntegerData {
  explicit IntegerSum(Problem& problem) : IntegerData{.n = problem.size.x} {
    const std::vector<std::int32_t> values = whole_numbers<std::int32_t>(problem.random, n);
    x = problem.input("x", values);
    total = problem.output<std::int32_t>("total", 1);
    Expectation& wanted = problem.expect(total, {std::accumulate(values.begin(), values.end(), 0)});
    if (n <= kGroupSize) name_suspects(wanted, values);
    problem.bytes_moved = sizeof(std::int32_t) * static_cast<double>(n);
  }
};

/// The second problem: the sum of some floats.
struct FloatSum : FloatData {
  explicit FloatSum(Problem& problem) : FloatData{.n = problem.size.x} {
    const bool is_exact = problem.size.flavour == kWhole;
    const std::vector<float> values = is_exact ? whole_numbers<float>(problem.random, n)
                                               : problem.random.uniform<float>(n, -1, 1);
    double magnitude = 0;
    for (const float value : values) magnitude += std::abs(value);
    // In whatever order a group adds, a value meets fewer than kGroupSize additions in each pass.
    double roundings = 0;
    for (std::size_t left = n; left > 1; left = ceil_div(left, kGroupSize)) roundings += kGroupSize;

    x = problem.input("x", values);
    total = problem.output<float>("total", 1);
    Expectation& wanted =
        problem.expect(total, {sum_of_first(values, 1, 1)},
                       {is_exact ? 0 : rounding_bound<float>(roundings, magnitude)});
    if (n <= kGroupSize) name_suspects(wanted, values);
    problem.bytes_moved = sizeof(float) * static_cast<double>(n);
    problem.flops = static_cast<double>(n);
  }
};

// Goals are counted on one full group, in subgroups of 32.
constexpr std::uint64_t kGoalSubgroups = kGroupSize / kModelLanes;

std::uint64_t shared_accesses(const Inspection& inspection) {
  std::uint64_t accesses = 0;
  for (const Operation operation : {Operation::read, Operation::write, Operation::atomic}) {
    accesses += inspection.total(&SiteCost::accesses, Space::shared, operation);
  }
  return accesses;
}

Goal::Outcome count_atomics(const Inspection& inspection) {
  const std::uint64_t atomics =
      inspection.total(&SiteCost::accesses, Space::global, Operation::atomic);
  const std::uint64_t shared = shared_accesses(inspection);
  return {atomics <= kGoalSubgroups && shared == 0,
          fmt::format("for a group of {} in subgroups of {}: global atomics {}, accesses to shared "
                      "memory {}",
                      kGroupSize, kModelLanes, atomics, shared)};
}

Goal::Outcome count_shared(const Inspection& inspection) {
  // Room for every subgroup to read every partial sum, but not for every thread to store a value.
  const std::uint64_t shared = shared_accesses(inspection);
  return {shared <= kGroupSize / 2,
          fmt::format("for a group of {} in subgroups of {}: {} accesses to shared memory (a tree "
                      "makes about {})",
                      kGroupSize, kModelLanes, shared, 4 * kGroupSize)};
}

/// A lane that reads all its subgroup's elements needs no shuffles, but makes a request for each.
Goal::Outcome count_reads(const Inspection& inspection) {
  return {inspection.total(&SiteCost::requests, Space::global, Operation::read) <=
          2 * kGoalSubgroups};
}

void define(LessonBuilder& lesson) {
  const Goal one_atomic_each{
      .description = "one atomic for each subgroup, and no shared memory",
      .cure = "Add up the lanes' values with shuffles, and let one lane add the result to `total`.",
      .measure = count_atomics};
  const Goal little_shared_memory{
      .description = "at most 128 accesses to shared memory for each group",
      .cure =
          "Add within each subgroup by shuffles. Only the subgroups' sums need to pass through "
          "`partial`, and it need not be cleared first.",
      .measure = count_shared};
  const Goal one_element_each{
      .description = "for each thread to read only its own element",
      .cure = "The other elements are in the other lanes already: fetch them with shuffles.",
      .measure = count_reads};

  lesson.step<IntegerSum>(
      {.title = "the sum of a subgroup",
       .cases = std::vector<Case>{{251}} + awkward_sizes(kGroupSize),
       .large = {{250'007}},
       .needs = {.subgroups = true},
       .subgroup_sizes = {kSubgroupSizes.begin(), kSubgroupSizes.end()},
       .goal_case = {kGroupSize},
       .goals = {one_atomic_each, one_element_each},
       .benchmark = Benchmark{.operation = "sum-atomic", .type = "i32", .size = {12'000'000}}},
      by_subgroups);
  lesson.step<FloatSum>({.title = "the sum of a group",
                         .cases = std::vector<Case>{{.x = 251, .flavour = kWhole}} +
                                  awkward_sizes(kGroupSize, kWhole) +
                                  std::vector<Case>{{.x = 521, .flavour = kFractions}},
                         .large = {{.x = 250'007, .flavour = kWhole}},
                         .needs = {.subgroups = true},
                         .subgroup_sizes = {kSubgroupSizes.begin(), kSubgroupSizes.end()},
                         .goal_case = {.x = kGroupSize, .flavour = kWhole},
                         .goals = {little_shared_memory, one_element_each},
                         .benchmark = Benchmark{.operation = "sum",
                                                .size = {.x = 12'000'000, .flavour = kFractions}}},
                        by_groups);
}

const LessonRegistration kRegistration("09-subgroups", define);

}  // namespace lockstep::subgroups
