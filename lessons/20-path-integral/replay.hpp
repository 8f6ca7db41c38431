#pragma once

// The problems that have one right answer: each kernel against the CPU, on the same random numbers.

#include "setup.hpp"

namespace lockstep::path_integral {

struct Diagnosis {
  Fault fault;
  const char* explanation;
};

inline constexpr std::array kActionDiagnoses{
    Diagnosis{Fault::one_link,
              "The action has only the link to the right. Moving a site stretches the link to its "
              "left as well."},
    Diagnosis{Fault::links_not_halved,
              "The links count double in the action. Each is divided by 2 * spacing."},
    Diagnosis{Fault::links_not_divided,
              "The links are multiplied by the spacing, where the action divides by it. "
              "`links / 2 * spacing` needs brackets."},
    Diagnosis{Fault::potential_not_weighted,
              "The potential counts for too much in the action. Multiply it by the spacing."},
    Diagnosis{Fault::no_quartic,
              "The action lacks the term in x^4. Pass the coupling on to `potential`."}};

inline constexpr std::array kSweepDiagnoses{
    Diagnosis{Fault::one_way,
              "Every move is to the right. A move and its reverse must be proposed equally often: "
              "use reach * (2 * u - 1)."},
    Diagnosis{Fault::downhill_only,
              "Only moves that lower the action are accepted, so every path sinks to zero. Accept "
              "the others too, with probability exp(-change)."},
    Diagnosis{Fault::wrong_sign,
              "The acceptance rule favours moves that raise the action. The change is after less "
              "before, and the test is v < exp(-change)."},
    Diagnosis{Fault::test_reversed,
              "The acceptance rule is the wrong way round. Accept when v is below exp(-change)."},
    Diagnosis{Fault::one_word,
              "One random number both proposes and accepts, so moves to the left pass more easily "
              "than moves to the right. Take u and v from different words."},
    Diagnosis{Fault::all_at_once,
              "Neighbouring sites were updated together: the odd sites saw the even ones as they "
              "were before they moved. Read the neighbours after the barrier."},
    Diagnosis{Fault::halves_at_once,
              "Neighbouring sites were updated together, each judging its move by a neighbour that "
              "was moving too. Thread t takes site 2t and then 2t + 1."},
    Diagnosis{Fault::no_chain,
              "Every chain drew the same random numbers, so they are not independent and their "
              "error bar would be false. The counter is (sweep, t, chain, 0)."},
    Diagnosis{Fault::no_thread,
              "All the threads of a chain drew the same random numbers, so its sites move in "
              "concert. The counter is (sweep, t, chain, 0)."},
    Diagnosis{Fault::restarts,
              "The sweeps are counted from 0, so every launch would use the same random numbers "
              "again. Count from first_sweep."},
    Diagnosis{Fault::overlaps,
              "The streams overlap: with sweep + chain in the counter, each chain repeats its "
              "neighbour's random numbers a sweep later. Give each a word of its own."}};

/// With a spacing of 0.5 or no coupling, several wrong actions would give the right answer.
inline Oscillator awkward_oscillator(std::size_t sites) {
  return {.sites = sites, .spacing = 0.4F, .coupling = 0.25F};
}

/// Step 1: the change in the action if one site alone moved, for every site.
struct ActionProblem {
  Oscillator system;
  Array<float> paths;
  Array<float> shifts;
  Array<float> changes;

  explicit ActionProblem(Problem& problem) : system(awkward_oscillator(problem.size.y)) {
    const std::size_t sites = system.sites;
    const std::size_t n = problem.size.x * sites;
    const std::vector<float> xs = problem.random.uniform<float>(n, -1.5, 1.5);
    const std::vector<float> moves = problem.random.uniform<float>(n, -1, 1);
    paths = problem.input("paths", xs);
    shifts = problem.input("shifts", moves);
    changes = problem.output<float>("changes", n);

    // Site 0 takes site `before_first` for its left neighbour.
    const auto all_changes = [&](Fault fault, std::size_t before_first, double sign = 1) {
      std::vector<double> all(n);
      for (std::size_t i = 0; i < n; ++i) {
        const std::size_t site = i % sites;
        const double left = xs[site == 0 ? i + before_first : i - 1];
        const double right = xs[i - site + ((site + 1) % sites)];
        all[i] = sign * (local_action(system, left, double{xs[i]} + moves[i], right, fault) -
                         local_action(system, left, xs[i], right, fault));
      }
      return all;
    };
    // The two local actions come to less than 75, through some 20 roundings.
    Expectation& wanted =
        problem
            .expect(changes, all_changes(Fault::none, sites - 1), {rounding_bound<float>(20, 75)})
            .in_rows_of(sites);
    if (!problem.is_small()) return;
    for (const auto& [fault, explanation] : kActionDiagnoses) {
      wanted.suspect(all_changes(fault, sites - 1), explanation);
    }
    wanted
        .suspect(all_changes(Fault::none, sites - 1, -1),
                 "The sign is wrong. The change is the action after the move, less that before.")
        .suspect(all_changes(Fault::none, 0xFFFFFFFFU % sites),
                 "Site 0 has the wrong left neighbour. Unsigned 0 - 1 is 4,294,967,295, so add "
                 "`sites` before you subtract and take the remainder.");
  }
};

/// Steps 2 and 5: some sweeps, move for move. Case::x counts updates.
template <class Real>
struct SweepProblem {
  Ensemble<Real> ensemble;
  std::uint32_t first_sweep;
  std::uint32_t sweeps;

  explicit SweepProblem(Problem& problem)
      : ensemble{awkward_oscillator(narrow<std::size_t>(problem.size.settings.at("sites"))),
                 any_key(problem.random)},
        first_sweep(problem.random.between(100U, 1'000'000U)),
        sweeps(narrow<std::uint32_t>(problem.size.settings.at("sweeps"))) {
    const std::size_t sites = ensemble.system.sites;
    const std::size_t chains = ceil_div(problem.size.x, sites * sweeps);
    std::vector<Real> starts;
    std::vector<double> ends;
    std::vector<double> bounds;
    std::vector<std::optional<std::uint32_t>> moves;
    for (std::size_t number = 0; number < chains; ++number) {
      const auto [start, chain] = clear_run(problem.random, number);
      starts.insert(starts.end(), start.begin(), start.end());
      ends.insert(ends.end(), chain.path.begin(), chain.path.end());
      // A move is two roundings of a number below 4. After a close call, a site may be anywhere
      // within its reach.
      bounds.insert(bounds.end(), sites,
                    chain.had_close_call ? 2.0 * sweeps * ensemble.system.reach
                                         : rounding_bound<Real>(2.0 * sweeps, 4));
      for (const std::uint32_t count : chain.accepted) {
        moves.push_back(chain.had_close_call ? std::nullopt : std::optional(count));
      }
    }
    ensemble.paths = problem.accumulator("paths", starts);
    ensemble.accepted = problem.accumulator("accepted", std::vector(moves.size(), kEarlierMoves));
    describe_to_baselines(problem);

    Expectation& wanted = problem.expect(ensemble.paths, ends, bounds).in_rows_of(sites);
    problem.require([accepted = ensemble.accepted, moves](const Results& got) {
      return miscount(got[accepted], moves);
    });
    if (problem.is_small()) list_suspects(wanted, starts, ends);
  }

 private:
  static constexpr std::uint32_t kEarlierMoves = 100;

  static std::optional<std::string> miscount(
      std::span<const std::uint32_t> accepted,
      const std::vector<std::optional<std::uint32_t>>& moves) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const std::optional<std::uint32_t> made = moves[i];
      if (!made || accepted[i] == kEarlierMoves + *made) continue;
      return fmt::format(
          "The paths are right, but accepted[{}] should have gone from {} to {}, and is {}. Add 1 "
          "to "
          "`count` for each accepted move.",
          i, kEarlierMoves, kEarlierMoves + *made, accepted[i]);
    }
    return std::nullopt;
  }

  /// One move decided the other way would change all that follows, so this looks for a start with
  /// no close call. It may find none: a tiny move with v near 1 is close from any start.
  std::pair<std::vector<Real>, Chain> clear_run(Random& random, std::size_t number) const {
    constexpr int kMostTries = 8;
    for (int tries = 1;; ++tries) {
      std::vector<Real> start = random.uniform<Real>(ensemble.system.sites, -1, 1);
      Chain chain = replayed(number, start, Fault::none);
      if (!chain.had_close_call || tries == kMostTries) return {std::move(start), std::move(chain)};
    }
  }

  [[nodiscard]] Chain replayed(std::size_t number, std::span<const Real> start, Fault fault) const {
    Chain chain(ensemble.system, ensemble.key, number, {start.begin(), start.end()}, fault);
    chain.run(first_sweep, sweeps);
    return chain;
  }

  void list_suspects(Expectation& wanted, std::span<const Real> starts,
                     const std::vector<double>& ends) const {
    const std::size_t sites = ensemble.system.sites;
    wanted.suspect({starts.begin(), starts.end()},
                   "No site has moved. An accepted move must be stored in `path`.");
    if (std::is_same_v<Real, double>) {
      wanted.suspect(ends,
                     "The moves are right, but only as accurate as floats. The positions, and u "
                     "before it is multiplied by `reach`, must be REAL.");
    }
    const auto suspect = [&](const Diagnosis& diagnosis) {
      std::vector<double> all;
      for (std::size_t first = 0; first < starts.size(); first += sites) {
        const Chain chain = replayed(first / sites, starts.subspan(first, sites), diagnosis.fault);
        all.insert(all.end(), chain.path.begin(), chain.path.end());
      }
      wanted.suspect(std::move(all), diagnosis.explanation);
    };
    for (const Diagnosis& diagnosis : kActionDiagnoses) suspect(diagnosis);
    for (const Diagnosis& diagnosis : kSweepDiagnoses) suspect(diagnosis);
  }

  void describe_to_baselines(Problem& problem) const {
    const Oscillator& system = ensemble.system;
    problem.numbers = {{"sites", system.sites},       {"spacing", system.spacing},
                       {"coupling", system.coupling}, {"reach", system.reach},
                       {"first_sweep", first_sweep},  {"sweeps", sweeps},
                       {"key0", ensemble.key[0]},     {"key1", ensemble.key[1]}};
    // The paths and the counts, each read and written once.
    problem.bytes_moved = 2.0 * static_cast<double>((sizeof(Real) * ensemble.paths.size) +
                                                    (4 * ensemble.accepted.size));
  }
};

/// Step 3: one measurement, added to those before it.
struct MeasureProblem {
  Array<float> paths;
  Tallies<float> tallies;

  explicit MeasureProblem(Problem& problem) {
    const std::size_t chains = problem.size.x;
    const std::size_t sites = problem.size.y;
    // Some lie beyond each end of the histogram, and none is at the very edge of a bin.
    std::vector<float> xs = problem.random.whole<float>(chains * sites, -40, 39);
    for (float& x : xs) x = (x + problem.random.between(0.01F, 0.99F)) / kBinsPerUnit;
    const std::vector<float> earlier = problem.random.uniform<float>(chains, 1, 2);
    paths = problem.input("paths", xs);
    tallies = {problem.accumulator("sums", earlier),
               problem.accumulator("bins", std::vector<std::uint32_t>(kBins, 1))};

    const auto sums = [&](double kept, std::size_t divisor) {
      std::vector<double> all(chains);
      for (std::size_t i = 0; i < xs.size(); ++i) {
        all[i / sites] += double{xs[i]} * xs[i] / static_cast<double>(divisor);
      }
      for (std::size_t chain = 0; chain < chains; ++chain) all[chain] += kept * earlier[chain];
      return all;
    };
    problem
        .expect(tallies.sums, sums(1, sites),
                {rounding_bound<float>(static_cast<double>(sites) + 5, 27)})
        .suspect(sums(0, sites), "The earlier measurements are lost. Add to sums[chain].")
        .suspect(sums(1, 1), "This is the sum of x * x. Divide it by `sites` to get the mean.")
        .suspect(sums(1, kMeasureGroupSize), "The sum is divided by GROUP_SIZE, not by `sites`.");

    const auto counts = [&](auto bin_of) {
      std::vector<double> all(kBins, 1);
      for (const float x : xs) {
        const int bin = static_cast<int>(bin_of(x * kBinsPerUnit)) + (kBins / 2);
        if (bin >= 0 && bin < kBins) ++all[static_cast<std::size_t>(bin)];
      }
      return all;
    };
    const std::vector<double> right = counts([](float x) { return std::floor(x); });
    problem.expect(tallies.bins, std::vector<std::uint32_t>(right.begin(), right.end()))
        .suspect(counts([](float x) { return x; }),
                 "Negative values are one bin too high. A cast to int rounds towards zero: take "
                 "the floor first.")
        .suspect(counts([](float x) { return std::clamp(std::floor(x), -32.0F, 31.0F); }),
                 "Values beyond the histogram were counted in its end bins. Leave them out.");
  }
};

}  // namespace lockstep::path_integral
