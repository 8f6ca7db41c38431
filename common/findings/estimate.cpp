#include "findings/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

LaunchEstimate added_up(const std::vector<const LaunchEstimate*>& launches) {
  if (launches.empty()) return {};
  const LaunchEstimate& longest =
      **std::ranges::max_element(launches, {}, &LaunchEstimate::seconds);
  LaunchEstimate sum = longest;
  sum.count = 0;
  sum.seconds = 0;
  sum.lines.clear();
  sum.counters.clear();
  for (const LaunchEstimate* launch : launches) {
    sum.count += launch->count;
    sum.seconds += launch->seconds;
    for (const auto& [name, value] : launch->counters) sum.counters[name] += value;
  }
  for (const LaunchEstimate* launch : launches) {
    for (const auto& [place, share] : launch->lines) {
      auto line = std::ranges::find(sum.lines, place, &LineShare::place);
      if (line == sum.lines.end()) line = sum.lines.insert(line, {place});
      line->share += share * launch->seconds / sum.seconds;
    }
  }
  std::ranges::stable_sort(sum.lines, std::greater(), &LineShare::share);
  sum.change.seconds += sum.seconds - longest.seconds;
  return sum;
}

}  // namespace

double LaunchEstimate::counter(const std::string& name) const {
  const auto found = counters.find(name);
  return found == counters.end() ? 0 : found->second;
}

void LaunchEstimate::repeat(std::uint64_t times) {
  const auto factor = static_cast<double>(times);
  count *= times;
  seconds *= factor;
  change.seconds *= factor;
  for (auto& [name, value] : counters) value *= factor;
}

double Estimate::seconds() const {
  double sum = 0;
  for (const LaunchEstimate& launch : launches) sum += launch.seconds;
  return sum;
}

std::vector<LaunchEstimate> Estimate::by_kernel() const {
  std::map<std::string, std::vector<const LaunchEstimate*>> alike;
  for (const LaunchEstimate& launch : launches) alike[launch.kernel].push_back(&launch);
  std::vector<LaunchEstimate> sums;
  sums.reserve(alike.size());
  for (const auto& [kernel, members] : alike) sums.push_back(added_up(members));
  std::ranges::stable_sort(sums, std::greater(), &LaunchEstimate::seconds);
  return sums;
}

LaunchEstimate Estimate::whole() const {
  const std::vector<LaunchEstimate> kernels = by_kernel();
  std::vector<const LaunchEstimate*> all;
  all.reserve(kernels.size());
  for (const LaunchEstimate& each : kernels) all.push_back(&each);
  return added_up(all);
}

std::string Estimate::card_in_words() const {
  // Cards' names start with letters that are read one by one.
  const bool starts_with_vowel = title.find_first_of("AEFHILMNORSX") == 0;
  return fmt::format("{} {}", starts_with_vowel ? "an" : "a", title);
}

std::string about(double seconds) {
  const double last_digit = std::pow(10.0, std::floor(std::log10(std::max(seconds, 1e-9))) - 1);
  const double rounded = std::round(seconds / last_digit) * last_digit;
  if (rounded >= 0.9995) return fmt::format("about {:g} s", rounded);
  return rounded >= 0.9995e-3 ? fmt::format("about {:g} ms", rounded * 1e3)
                              : fmt::format("about {:g} us", rounded * 1e6);
}

}  // namespace lockstep
