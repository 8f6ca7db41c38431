#pragma once

// The simulation on the CPU, in double: the reference, and the usual ways to get it wrong.

#include <Random123/philox.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "parameters.hpp"

namespace lockstep::path_integral {

using Philox = r123::Philox4x32;

enum class Fault : std::uint8_t {
  none,
  // In the action.
  one_link,
  links_not_halved,
  links_not_divided,
  potential_not_weighted,
  no_quartic,
  // In the move and its acceptance.
  one_way,
  downhill_only,
  wrong_sign,
  test_reversed,
  one_word,
  // In the order of the sites.
  all_at_once,
  halves_at_once,
  // In the counter.
  no_chain,
  no_thread,
  restarts,
  overlaps,
};

/// The terms of the action that depend on x.
inline double local_action(const Oscillator& system, double left, double x, double right,
                           Fault fault = Fault::none) {
  const double a = system.spacing;
  double links = (right - x) * (right - x);
  if (fault != Fault::one_link) links += (x - left) * (x - left);
  if (fault == Fault::links_not_halved) links *= 2;
  if (fault == Fault::links_not_divided) links *= a * a;
  const double quartic = fault == Fault::no_quartic ? 0 : system.coupling * x * x * x * x;
  const double weight = fault == Fault::potential_not_weighted ? 1 : a;
  return (links / (2 * a)) + (weight * ((x * x / 2) + quartic));
}

/// One Markov chain, which draws the same random numbers as the kernel's group of that number.
class Chain {
 public:
  /// Rounding moves the change in the action by less than this in up to 16 sweeps of floats: about
  /// 1e-4 from its own arithmetic, and 3e-4 from the 1e-5 by which the positions may have drifted.
  static constexpr double kCloseCall = 1e-3;

  Chain(const Oscillator& system, Key key, std::size_t number, std::vector<double> start,
        Fault fault = Fault::none)
      : path(std::move(start)),
        accepted(system.sites / 2),
        system_(system),
        key_(key),
        number_(static_cast<std::uint32_t>(number)),
        fault_(fault),
        words_(system.sites / 2) {}

  /// What one launch of `metropolis` does.
  void run(std::uint32_t first_sweep, std::uint32_t sweeps) {
    if (fault_ == Fault::restarts) first_sweep = 0;
    for (std::uint32_t done = 0; done < sweeps; ++done) sweep(first_sweep + done);
  }

  [[nodiscard]] double mean_square() const {
    double sum = 0;
    for (const double x : path) sum += x * x;
    return sum / static_cast<double>(path.size());
  }

  std::vector<double> path;
  /// For each thread.
  std::vector<std::uint32_t> accepted;
  /// Whether a device might rightly have decided some move the other way.
  bool had_close_call = false;

 private:
  static double fraction(std::uint32_t word) { return (word >> 8U) * 0x1p-24; }

  void sweep(std::uint32_t number) {
    const std::size_t threads = words_.size();
    for (std::uint32_t t = 0; t < threads; ++t) {
      Philox::ctr_type counter{{number, t, number_, 0}};
      if (fault_ == Fault::no_thread) counter[1] = 0;
      if (fault_ == Fault::no_chain) counter[2] = 0;
      if (fault_ == Fault::overlaps) counter = {{number + number_, t, 0, 0}};
      words_[t] = Philox()(counter, key_);
    }
    const bool by_halves = fault_ == Fault::halves_at_once;
    for (std::size_t odd = 0; odd < 2; ++odd) {
      if (odd == 0 || fault_ != Fault::all_at_once) seen_ = path;
      for (std::size_t t = 0; t < threads; ++t) {
        const std::size_t site = by_halves ? t + (odd * threads) : (2 * t) + odd;
        accepted[t] += update(site, fraction(words_[t][2 * odd]), fraction(words_[t][2 * odd + 1]));
      }
    }
  }

  /// Returns 1 if the site moved.
  std::uint32_t update(std::size_t site, double u, double v) {
    const double left = site == 0 ? seen_.back() : seen_[site - 1];
    const double right = site + 1 == seen_.size() ? seen_.front() : seen_[site + 1];
    const double x = path[site];
    const double moved = x + (system_.reach * (fault_ == Fault::one_way ? u : (2 * u) - 1));
    const double change = local_action(system_, left, moved, right, fault_) -
                          local_action(system_, left, x, right, fault_);
    const double odds = std::exp(fault_ == Fault::wrong_sign ? change : -change);
    // The last term is for odds that a float rounds to zero.
    if (std::abs(v - odds) < (kCloseCall * odds) + 1e-30) had_close_call = true;

    bool accept = (fault_ == Fault::one_word ? u : v) < odds;
    if (fault_ == Fault::downhill_only) accept = change < 0;
    if (fault_ == Fault::test_reversed) accept = v > odds;
    path[site] = accept ? moved : x;
    return accept ? 1 : 0;
  }

  Oscillator system_;
  Key key_;
  std::uint32_t number_;
  Fault fault_;
  std::vector<Philox::ctr_type> words_;
  /// The path as the sites that are moving see it.
  std::vector<double> seen_;
};

/// Each chain's own estimate of <x^2>.
inline std::vector<double> simulate(const Oscillator& system, const Schedule& schedule, Key key,
                                    std::size_t chains, Fault fault = Fault::none) {
  std::vector<double> means(chains);
  for (std::size_t number = 0; number < chains; ++number) {
    Chain chain(system, key, number, std::vector<double>(system.sites), fault);
    chain.run(0, schedule.warm_up);
    for (std::uint32_t k = 0; k < schedule.measurements; ++k) {
      chain.run(schedule.warm_up + (k * schedule.sweeps_between), schedule.sweeps_between);
      means[number] += chain.mean_square() / schedule.measurements;
    }
  }
  return means;
}

}  // namespace lockstep::path_integral
