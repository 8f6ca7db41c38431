#include "course/lesson.hpp"

#include <algorithm>
#include <numeric>

#include "plan.hpp"
#include "tuned_plans.hpp"

namespace lockstep::radix_sort {

using Numbers = std::vector<std::uint32_t>;
using Keys = std::span<const std::uint32_t>;

constexpr std::size_t kTile = kTiling.tile();
constexpr const char* kFewKeys = "four different keys";
constexpr const char* kOneDigit = "keys of one digit";

std::uint32_t digit_of(std::uint32_t key, std::uint32_t shift) { return (key >> shift) % kRadix; }

Numbers make_keys(Problem& problem) {
  const std::size_t n = problem.size.x;
  if (problem.size.flavour == kOneDigit) {
    return problem.random.uniform<std::uint32_t>(n, 0, kRadix - 1);
  }
  Numbers keys = problem.random.uniform<std::uint32_t>(n, 0, 0xFFFF'FFFF);
  if (problem.size.flavour == kFewKeys) {
    // The extremes, which a kernel may be tempted to use for "no key", and both sides of the sign.
    constexpr std::array<std::uint32_t, 4> kChoices{0, 0x7FFF'FFFF, 0x8000'0000, 0xFFFF'FFFF};
    for (std::uint32_t& key : keys) key = kChoices.at(key % kChoices.size());
  }
  return keys;
}

/// A row for each digit and a column for each tile.
Numbers count_on_cpu(const Numbers& keys, std::uint32_t shift) {
  const std::size_t tiles = kTiling.tiles(keys.size());
  Numbers counts(kRadix * tiles);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    ++counts[(digit_of(keys[i], shift) * tiles) + (i / kTile)];
  }
  return counts;
}

/// Step 1: how many keys in each tile have each digit.
struct CountProblem {
  std::uint32_t shift;
  Array<std::uint32_t> keys;
  Array<std::uint32_t> counts;

  explicit CountProblem(Problem& problem) : shift(u32(problem.size.y)) {
    const Numbers x = make_keys(problem);
    const std::size_t tiles = kTiling.tiles(x.size());
    keys = problem.input("keys", x);
    counts = problem.output<std::uint32_t>("counts", kRadix * tiles);

    const Numbers answer = count_on_cpu(x, shift);
    std::vector<double> tile_by_tile(answer.size());
    for (std::size_t i = 0; i < answer.size(); ++i) {
      tile_by_tile[(i % tiles * kRadix) + (i / tiles)] = answer[i];
    }
    const Numbers lowest = count_on_cpu(x, 0);
    Numbers padded = x;
    padded.resize(tiles * kTile);
    const Numbers with_padding = count_on_cpu(padded, shift);
    problem.expect(counts, answer)
        .in_rows_of(tiles)
        .suspect(tile_by_tile,
                 "The counts are right, but stored tile by tile. The scan must meet every tile's "
                 "count of digit 0 before any count of digit 1: use counts[digit * tiles + tile].")
        .suspect({lowest.begin(), lowest.end()},
                 "These are the counts of the lowest digit. Move the key right by `shift` first.")
        .suspect({with_padding.begin(), with_padding.end()},
                 "The places past the last key were counted as keys of 0. That is harmless in a "
                 "sum, but here they must not be counted at all.");
  }
};

/// Says why `got` is not `keys` in order of their digit, unless it is.
std::optional<std::string> grouping_fault(Numbers keys, Keys got, std::uint32_t shift) {
  std::sort(keys.begin(), keys.end());
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (std::binary_search(keys.begin(), keys.end(), got[i])) continue;
    if (got[i] == kPoisonWord) {
      return fmt::format(
          "sorted[{}] was never written. Every key of the tile must be stored, each in a place of "
          "its own, counting up from starts[digit * tiles + tile].",
          i);
    }
    return fmt::format(
        "sorted[{}] is {:#010x}, which is not one of the keys. The digit chooses the place, but "
        "what is stored there is the whole key.",
        i, got[i]);
  }
  Numbers delivered(got.begin(), got.end());
  std::sort(delivered.begin(), delivered.end());
  const auto [key, other] = std::mismatch(keys.begin(), keys.end(), delivered.begin());
  if (key != keys.end()) {
    return fmt::format(
        "The key {:#010x} is in `sorted` {} often than in `keys`. Check that each thread stores "
        "the same keys that it counted.",
        std::min(*key, *other), *key < *other ? "less" : "more");
  }
  for (std::size_t i = 1; i < got.size(); ++i) {
    if (digit_of(got[i - 1], shift) <= digit_of(got[i], shift)) continue;
    return fmt::format(
        "sorted[{}] = {:#010x} has the digit {:x}, but follows {:#010x}, which has {:x}. A key's "
        "digit is (key >> shift) % RADIX, and the tile's keys with that digit begin at "
        "starts[digit * tiles + tile].",
        i, got[i], digit_of(got[i], shift), got[i - 1], digit_of(got[i - 1], shift));
  }
  return std::nullopt;
}

/// Names two keys that have changed places, if any have. `got` is grouped by digit already.
std::optional<std::string> stability_fault(const Numbers& keys, Keys got, std::uint32_t shift) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return digit_of(keys[a], shift) < digit_of(keys[b], shift);
  });
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] == keys[order[i]]) continue;
    std::size_t later = i;
    while (keys[order[later]] != got[i]) ++later;
    return fmt::format(
        "The pass is not stable. keys[{}] = {:#010x} and keys[{}] = {:#010x} both have the digit "
        "{:x}, but the second has overtaken the first, into sorted[{}]. That undoes the order "
        "that earlier passes gave them. Each thread must take a run of neighbouring keys, from "
        "first to last, and use counters of its own: a shared atomic counter hands out places in "
        "whatever order threads arrive.",
        order[i], keys[order[i]], order[later], got[i], digit_of(got[i], shift), i);
  }
  return std::nullopt;
}

/// Steps 2 and 3: one pass. The host counts and scans, so that `scatter` is judged alone.
template <bool kMustBeStable>
struct PassProblem {
  std::uint32_t shift;
  Array<std::uint32_t> keys;
  Array<std::uint32_t> starts;
  Array<std::uint32_t> sorted;

  explicit PassProblem(Problem& problem) : shift(u32(problem.size.y)) {
    const Numbers x = make_keys(problem);
    Numbers table = count_on_cpu(x, shift);
    std::exclusive_scan(table.begin(), table.end(), table.begin(), 0U);
    keys = problem.input("keys", x);
    starts = problem.input("starts", table);
    sorted = problem.output<std::uint32_t>("sorted", x.size());
    problem.require([x, *this](const Results& results) {
      std::optional<std::string> fault = grouping_fault(x, results[sorted], shift);
      if (kMustBeStable && !fault) fault = stability_fault(x, results[sorted], shift);
      return fault;
    });
  }
};

/// Step 4: `sorted` holds the keys in rising order.
struct SortProblem {
  /// Every key is below 2^bits.
  std::uint32_t bits;
  Array<std::uint32_t> keys;
  Array<std::uint32_t> sorted;

  explicit SortProblem(Problem& problem)
      : bits(problem.size.flavour == kOneDigit ? kDigitBits : 32) {
    Numbers x = make_keys(problem);
    keys = problem.input("keys", x);
    sorted = problem.output<std::uint32_t>("sorted", x.size());
    std::sort(x.begin(), x.end());
    problem.expect(sorted, x);
    problem.bytes_moved = 2.0 * sizeof(std::uint32_t) * static_cast<double>(x.size());
  }
};

/// A device that runs threads in order gives a stable result even with an atomic counter, so the
/// result alone cannot show that a pass is stable.
Goal::Outcome uses_no_atomics(const Inspection& inspection) {
  const std::uint64_t atomics =
      inspection.total(&SiteCost::accesses, Space::shared, Operation::atomic) +
      inspection.total(&SiteCost::accesses, Space::global, Operation::atomic);
  return {atomics == 0,
          atomics == 0 ? "" : fmt::format("`scatter` made {} atomic updates", atomics)};
}

void add_tuned(StepBuilder<SortProblem> step) {
  using enum Approach::Target;
  using enum Backend;
  // A key's digit and its rank choose its words of shared memory, so the keys choose the banks.
  const std::vector by_digit{FindingKind::bank_conflict};
  step.tuned(
      {.name = "for a GPU", .target = gpu, .backends = {cuda}, .tolerated = by_digit},
      [](Plan& plan, const SortProblem& p) { sort_by_sweeps(plan, p.keys, p.sorted, p.bits); });
  step.tuned(
      {.name = "for a GPU", .target = gpu, .backends = {opencl, vulkan}, .tolerated = by_digit},
      [](Plan& plan, const SortProblem& p) { sort_by_tiles(plan, p.keys, p.sorted, p.bits); });
  step.tuned({.name = "for a CPU", .target = cpu, .backends = {opencl}},
             [](Plan& plan, const SortProblem& p) { sort_by_buckets(plan, p.keys, p.sorted); });
  step.tuned(
      {.name = "for a CPU", .target = cpu, .backends = {vulkan}, .needs = {.int64 = true}},
      [](Plan& plan, const SortProblem& p) { sort_by_runs(plan, p.keys, p.sorted, p.bits); });
}

void define(LessonBuilder& lesson) {
  const std::vector<std::string> axes{"n", "shift"};
  const std::vector<Case> one_pass{{2'203, 8},      {1, 0},
                                   {kTile - 1, 28}, {kTile, 0},
                                   {kTile + 1, 12}, {.x = 1'500, .y = 28, .flavour = kFewKeys}};
  const Goal no_atomics{
      .description = "a pass that is stable on every device, and so one without atomics",
      .cure =
          "Threads reach an atomic counter in no fixed order, and a GPU need not repeat the "
          "order that they had here. Give each thread its own counters, and scan those.",
      .measure = uses_no_atomics};

  const auto one_scatter = [](Plan& plan, const auto& p) {
    scatter(plan, p.keys, p.starts, p.sorted, p.shift);
  };

  lesson.step<CountProblem>(
      {.title = "count the digits", .axes = axes, .cases = one_pass},
      [](Plan& plan, const CountProblem& p) { count_digits(plan, p.keys, p.counts, p.shift); });
  lesson.step<PassProblem<false>>({.title = "group by digit", .axes = axes, .cases = one_pass},
                                  one_scatter);
  lesson.step<PassProblem<true>>({.title = "keep the order within a digit",
                                  .axes = axes,
                                  .cases = one_pass,
                                  .goal_case = {kTile, 0},
                                  .goals = {no_atomics}},
                                 one_scatter);
  // More than 32 tiles need the scan's second level. A single pass keeps that case quick to
  // inspect.
  add_tuned(lesson.step<SortProblem>(
      {.title = "sort",
       .cases =
           {{1'103}, {1}, {.x = 300, .flavour = kFewKeys}, {.x = 32'771, .flavour = kOneDigit}},
       .large = {{100'003}},
       // Whole tiles, and buckets on both sides of the length at which a CPU changes its method.
       .tuned_cases = {{16'384}},
       .benchmark =
           Benchmark{
               .operation = "sort", .type = "u32", .size = {1 << 22}, .most_elements = 1 << 26},
       .tuned_is_clean = true},
      [](Plan& plan, const SortProblem& p) { sort_keys(plan, p.keys, p.sorted, p.bits); }));
}

const LessonRegistration kRegistration("11-sort", define);

}  // namespace lockstep::radix_sort
