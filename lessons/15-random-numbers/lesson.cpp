#include <Random123/philox.h>

#include <array>
#include <numbers>
#include <numeric>

#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::random_numbers {

using Words = std::vector<std::uint32_t>;

std::uint32_t any_word(Problem& problem) {
  return static_cast<std::uint32_t>(problem.random.bits());
}

/// The test is all in integers, so every device counts exactly the hits that the CPU does.
std::uint32_t hit(std::uint32_t first, std::uint32_t second) {
  const std::uint32_t x = (first >> 17U) | 1U;
  const std::uint32_t y = (second >> 17U) | 1U;
  return (x * x) + (y * y) < (1U << 30U) ? 1 : 0;
}

/// Says what `hits` make of pi, and how that compares with the error of independent darts. It is
/// shown and never judged, so no right answer fails by chance.
std::string estimate(std::span<const std::uint32_t> hits, std::size_t darts_each) {
  constexpr double kPi = std::numbers::pi;
  const auto darts = static_cast<double>(hits.size() * darts_each);
  const double value = 4 * std::accumulate(hits.begin(), hits.end(), 0.0) / darts;
  const double error = std::abs(value - kPi);
  const double standard_error = std::sqrt(kPi * (4 - kPi) / darts);
  return fmt::format("pi = {:.5f}, off by {:.5f} or {:.1f} standard errors", value, error,
                     error / standard_error);
}

void remark_on(Problem& problem, const std::string& how, Array<std::uint32_t> hits,
               std::size_t darts) {
  problem.remark(
      [=](const Results& results) { return how + ": " + estimate(results[hits], darts); });
}

// Step 1: a generator with state.

/// Three Tausworthe generators and a linear congruential one.
struct Generator {
  std::array<std::uint32_t, 4> state;

  std::uint32_t draw() {
    state = {tausworthe(state[0], 13, 19, 12, 0xFFFFFFFE),
             tausworthe(state[1], 2, 25, 4, 0xFFFFFFF8),
             tausworthe(state[2], 3, 11, 17, 0xFFFFFFF0), (1664525 * state[3]) + 1013904223};
    return state[0] ^ state[1] ^ state[2] ^ state[3];
  }

  std::uint32_t throw_darts(std::size_t darts) {
    std::uint32_t count = 0;
    for (std::size_t dart = 0; dart < darts; ++dart) {
      const std::uint32_t first = draw();
      count += hit(first, draw());
    }
    return count;
  }

  static std::uint32_t tausworthe(std::uint32_t z, int s1, int s2, int s3, std::uint32_t mask) {
    return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
  }
};

/// Every generator's four words, after `draws` more draws.
Words states_after(std::size_t draws, const std::vector<Generator>& generators) {
  Words words;
  for (Generator generator : generators) {
    for (std::size_t i = 0; i < draws; ++i) generator.draw();
    words.insert(words.end(), generator.state.begin(), generator.state.end());
  }
  return words;
}

std::vector<double> as_doubles(const Words& words) { return {words.begin(), words.end()}; }

constexpr const char* kThreeSeedings = "seeded in three ways";

/// The problem: each thread must count its hits, and leave its state ready for the next launch.
struct StatefulProblem {
  struct Run {
    Array<std::uint32_t> states;
    Array<std::uint32_t> hits;
  };

  std::size_t threads;
  std::size_t darts;
  std::vector<Run> runs;

  explicit StatefulProblem(Problem& problem) : threads(problem.size.x), darts(problem.size.y) {
    std::vector<Generator> generators(threads);
    for (Generator& generator : generators) {
      // A Tausworthe word with nothing under its mask would become zero and stay there.
      for (std::uint32_t& word : generator.state) word = problem.random.between(16U, 0xFFFFFFFFU);
    }
    add_run(problem, "a seed for each thread", generators);
    problem.bytes_moved = 9.0 * sizeof(std::uint32_t) * static_cast<double>(threads);
    if (problem.size.flavour != kThreeSeedings) return;

    // The same kernel, seeded badly on purpose.
    for (std::size_t i = 1; i < threads; ++i) {
      generators[i] = generators[i - 1];
      generators[i].throw_darts(1);
    }
    add_run(problem, "one stream, a dart apart", generators);
    add_run(problem, "one seed for all", std::vector(threads, generators.front()));
  }

 private:
  void add_run(Problem& problem, const std::string& how, const std::vector<Generator>& seeded) {
    const Run run{problem.accumulator("states", states_after(0, seeded)),
                  problem.output<std::uint32_t>("hits", threads)};
    runs.push_back(run);
    remark_on(problem, how, run.hits, darts);

    std::vector<Generator> generators = seeded;
    Words counts;
    for (Generator& generator : generators) counts.push_back(generator.throw_darts(darts));
    // The states come first, since a wrong column says which of the four generators is at fault.
    Expectation& states = problem.expect(run.states, states_after(0, generators)).in_rows_of(4);
    problem.expect(run.hits, counts);
    if (!problem.is_small()) return;
    states
        .suspect(as_doubles(states_after(0, seeded)),
                 "The states are still the seeds, so the next launch would throw the same darts. "
                 "`draw` must change the state, and the kernel must store it back in states[i].")
        .suspect(
            as_doubles(states_after(darts, seeded)),
            "Each state has advanced by one draw for each dart. A dart needs two, one for each "
            "coordinate.")
        .suspect(
            as_doubles(states_after(2, seeded)),
            "Each state has advanced by one dart only. Load it once, before the loop, or every "
            "dart is the same dart.");
  }
};

void throw_with_state(Plan& plan, const StatefulProblem& p) {
  for (const StatefulProblem::Run& run : p.runs)
    stateful_darts(plan, run.states, run.hits, p.darts);
}

// Step 2: Philox. The right answers all come from the Random123 library.

using Philox = r123::Philox4x32;
using Counter = Philox::ctr_type;
using Key = Philox::key_type;

enum class Fault : std::uint8_t {
  key_stays,
  key_steps_first,
  no_high_half,
  halves_swapped,
  in_place
};

/// Philox as it is often written at the first attempt.
Counter faulty_philox(Counter c, Key key, Fault fault) {
  const auto step_key = [&] { key = {{key[0] + 0x9E3779B9, key[1] + 0xBB67AE85}}; };
  const auto halves = [&](std::uint64_t multiplier, std::uint32_t word) {
    const auto high = static_cast<std::uint32_t>((multiplier * word) >> 32U);
    const auto low = static_cast<std::uint32_t>(multiplier * word);
    if (fault == Fault::halves_swapped) return std::pair(low, high);
    return std::pair(fault == Fault::no_high_half ? 0U : high, low);
  };
  if (fault == Fault::key_steps_first) step_key();
  for (int turn = 0; turn < 10; ++turn) {
    const auto [high0, low0] = halves(0xD2511F53, c[0]);
    const auto [high1, low1] = halves(0xCD9E8D57, c[2]);
    if (fault == Fault::in_place) c = {{c[0], low1, c[2], low0}};
    c = {{high1 ^ c[1] ^ key[0], low1, high0 ^ c[3] ^ key[1], low0}};
    if (fault != Fault::key_stays) step_key();
  }
  return c;
}

/// The problem: `words` must be Philox4x32-10 of `counters`, bit for bit.
struct ScrambleProblem {
  std::size_t n;
  Key key;
  Array<std::uint32_t> counters;
  Array<std::uint32_t> words;

  explicit ScrambleProblem(Problem& problem)
      : n(problem.size.x), key{{any_word(problem), any_word(problem)}} {
    const Words given = problem.random.uniform<std::uint32_t>(4 * n, 0, 0xFFFFFFFF);
    const auto each_counter = [&](auto scramble) {
      Words all;
      for (std::size_t i = 0; i < given.size(); i += 4) {
        const Counter four =
            scramble(Counter{{given[i], given[i + 1], given[i + 2], given[i + 3]}});
        all.insert(all.end(), four.begin(), four.end());
      }
      return all;
    };
    counters = problem.input("counters", given);
    words = problem.output<std::uint32_t>("words", 4 * n);
    Expectation& wanted =
        problem.expect(words, each_counter([&](Counter c) { return Philox()(c, key); }));
    if (!problem.is_small()) return;

    // One wrong bit changes every word, so the numbers alone would tell the learner nothing.
    wanted.suspect(as_doubles(given),
                   "These are the counters themselves: no round has changed them.");
    for (const unsigned rounds : {1U, 9U, 11U}) {
      wanted.suspect(
          as_doubles(each_counter([&](Counter c) { return philox4x32_R(rounds, c, key); })),
          fmt::format("The round is right, but the count is {} where it should be 10.", rounds));
    }
    const auto suspect = [&](Fault fault, const char* explanation) {
      wanted.suspect(
          as_doubles(each_counter([&](Counter c) { return faulty_philox(c, key, fault); })),
          explanation);
    };
    suspect(Fault::key_stays,
            "Every round used the same key. Step both its words after each round.");
    suspect(Fault::key_steps_first,
            "The key is stepped too early. The first round uses it as it was given.");
    suspect(Fault::no_high_half,
            "The high halves of the products are zero. `*` on 32-bit words has dropped them before "
            "any cast or shift: use the built-in function that returns the high half.");
    suspect(Fault::halves_swapped, "The high and low halves of the products are swapped.");
    suspect(Fault::in_place,
            "Words y and w were replaced before they were used. Make all four new words from the "
            "old ones, and only then assign them.");
  }
};

// Step 3: darts with no state.

/// The problem: thread i must count the hits from the counters (0, i, 0, 0), (1, i, 0, 0), ...
struct CounterProblem {
  std::size_t threads;
  std::size_t pairs;
  Key key;
  Array<std::uint32_t> hits;

  explicit CounterProblem(Problem& problem)
      : threads(problem.size.x),
        pairs(ceil_div(problem.size.y, 2)),
        key{{any_word(problem), any_word(problem)}},
        hits(problem.output<std::uint32_t>("hits", threads)) {
    Expectation& wanted =
        problem.expect(hits, count([](auto pair, auto i) { return Counter{{pair, i, 0, 0}}; }));
    remark_on(problem, "a counter for each pair of darts", hits, 2 * pairs);
    problem.numbers = {{"key0", key[0]}, {"key1", key[1]}};
    problem.bytes_moved = static_cast<double>(sizeof(std::uint32_t) * threads);
    if (!problem.is_small()) return;

    const Words alike = count([](auto pair, auto) { return Counter{{pair, 0, 0, 0}}; });
    wanted
        .suspect(as_doubles(alike),
                 fmt::format("This is one seed for all: every thread threw the same {} darts, and "
                             "they give {}. Put the thread's global number in the counter.",
                             2 * pairs, estimate(alike, 2 * pairs)))
        .suspect(as_doubles(count(
                     [](auto pair, auto i) { return Counter{{pair, i % kGroupSize, 0, 0}}; })),
                 "Every group threw the same darts as the first. The counter needs the thread's "
                 "global number, not its number in the group.")
        .suspect(as_doubles(count([](auto, auto i) { return Counter{{0, i, 0, 0}}; })),
                 "Each thread threw its first two darts over and over. Philox remembers nothing "
                 "between calls: put the number of the pair in the counter.")
        .suspect(as_doubles(count([](auto pair, auto i) { return Counter{{pair + i, 0, 0, 0}}; })),
                 "The streams overlap: with pair + i as the counter, each thread repeats all but "
                 "one of its neighbour's pairs. Give each of the two numbers a word of its own.")
        .suspect(as_doubles(count([](auto pair, auto i) { return Counter{{i, pair, 0, 0}}; })),
                 "These darts are as good as any, but not the ones that the CPU threw. The counter "
                 "is (pair, i, 0, 0), in that order.");
  }

 private:
  /// Each thread's hits, if it scrambles `counter_of(pair, i)`.
  template <class CounterOf>
  [[nodiscard]] Words count(CounterOf counter_of) const {
    Words counts(threads);
    for (std::uint32_t i = 0; i < u32(threads); ++i) {
      for (std::uint32_t pair = 0; pair < u32(pairs); ++pair) {
        const Counter words = Philox()(counter_of(pair, i), key);
        counts[i] += hit(words[0], words[1]) + hit(words[2], words[3]);
      }
    }
    return counts;
  }
};

void define(LessonBuilder& lesson) {
  const std::vector<Case> throws{{263, 50}, {1, 2}, {63, 6}, {64, 4}, {65, 2}};
  const auto timed = [](const char* operation) {
    return Benchmark{.operation = operation, .type = "u32", .size = {16'384, 256}};
  };
  // No number of hits out of 100 darts comes near pi, so one seed for all never looks good by luck.
  lesson.step<StatefulProblem>({.title = "darts from a state",
                                .axes = {"threads", "darts"},
                                .cases = throws,
                                .large = {{10'000, 100, 1, kThreeSeedings}},
                                .benchmark = timed("darts-stateful")},
                               throw_with_state);
  lesson.step<ScrambleProblem>(
      {.title = "Philox", .cases = awkward_sizes(kGroupSize), .large = {{100'003}}},
      [](Plan& plan, const ScrambleProblem& p) {
        scramble(plan, p.counters, p.words, p.key[0], p.key[1]);
      });
  lesson.step<CounterProblem>({.title = "darts from counters",
                               .axes = {"threads", "darts"},
                               .cases = throws,
                               .large = {{10'000, 100}},
                               .benchmark = timed("darts-philox")},
                              [](Plan& plan, const CounterProblem& p) {
                                counter_darts(plan, p.hits, p.pairs, p.key[0], p.key[1]);
                              });
}

const LessonRegistration kRegistration("15-random-numbers", define);

}  // namespace lockstep::random_numbers
