#pragma once

#include <fmt/core.h>
#include <sys/resource.h>

#include <string_view>

namespace lockstep::bench {

/// Of the largest process that has been started and has ended so far.
inline double peak_mebibytes() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

/// Prints a figure beside its target, and says whether it is met. `relation` is "at least" or "at
/// most".
inline bool report(std::string_view what, double figure, std::string_view relation, double target) {
  const bool is_met = relation == "at least" ? figure >= target : figure <= target;
  fmt::print("{:<56}{:>8.2f}   {} {:g}{}\n", what, figure, relation, target,
             is_met ? "" : "   MISSED");
  return is_met;
}

}  // namespace lockstep::bench
