#include "baselines/baseline.hpp"

#include <algorithm>

#include "compute/memory.hpp"
#include "compute/shape.hpp"

namespace lockstep::bench {
namespace {

std::vector<Baseline>& registry() {
  static std::vector<Baseline> all;
  return all;
}

}  // namespace

HostData::HostData(const Problem& problem) : problem_(&problem) {
  for (const HostArray& array : problem.arrays()) arrays_.emplace_back(array.bytes);
}

const Mapping& HostData::find(std::string_view name) const {
  for (std::size_t id = 0; id < arrays_.size(); ++id) {
    if (problem_->arrays()[id].name == name) return arrays_[id];
  }
  throw std::logic_error("a baseline wants an array that its problem lacks: " + std::string(name));
}

void HostData::reset() const {
  for (std::size_t id = 0; id < arrays_.size(); ++id) {
    const std::vector<std::byte>& content = problem_->arrays()[id].content;
    if (content.empty())
      std::fill_n(arrays_[id].as<std::uint32_t>(), arrays_[id].size() / 4, kPoisonWord);
    std::copy(content.begin(), content.end(), arrays_[id].data());
  }
}

Results HostData::results() const {
  Results results;
  for (const Mapping& each : arrays_)
    results.contents.emplace_back(each.data(), each.data() + each.size());
  return results;
}

BaselineRegistration::BaselineRegistration(std::initializer_list<Baseline> added) {
  registry().insert(registry().end(), added);
}

std::vector<const Baseline*> baselines_for(const std::string& operation) {
  std::vector<const Baseline*> found;
  for (const Baseline& baseline : registry()) {
    if (baseline.operation == operation) found.push_back(&baseline);
  }
  const std::size_t hyphen = operation.rfind('-');
  return found.empty() && hyphen != std::string::npos ? baselines_for(operation.substr(0, hyphen))
                                                      : found;
}

std::size_t openmp_threads() {
  static const std::size_t count = [] {
    std::size_t threads = 0;
#pragma omp parallel reduction(+ : threads)
    ++threads;
    return threads;
  }();
  return count;
}

float in_parallel(std::size_t count, const std::function<float(std::size_t, std::size_t)>& part) {
  constexpr std::size_t kGranule = 64;
  const std::size_t each = round_up(ceil_div(count, openmp_threads()), kGranule);
  float total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total)
  for (std::size_t first = 0; first < count; first += each)
    total += part(first, std::min(each, count - first));
  return total;
}

}  // namespace lockstep::bench
