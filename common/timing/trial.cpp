#include "timing/trial.hpp"

#include <fmt/core.h>

#include <cmath>

#include "check/checker.hpp"
#include "check/comparison.hpp"
#include "support/text.hpp"

namespace lockstep {

Trial try_once(KernelCache& cache, const Step& step, const Entrant& entrant, const Case& instance) {
  Problem problem(instance, fresh_seed());
  const std::any posed = step.pose(problem);
  Trial trial{.bytes_moved = problem.bytes_moved, .flops = problem.flops};
  try {
    Plan plan = Plan(cache, problem, {}).sibling(entrant.folder, entrant.settings);
    entrant.approach->record(plan, posed);
    plan.reset();
    trial.seconds = plan.run().wall_seconds;
    trial.inspection = cache.device().take_inspection();
    const std::vector<Finding>& seen = trial.inspection.findings;
    trial.fault = has_error(seen) ? seen.front() : judge(problem, plan.download());
  } catch (const KernelError& error) {
    trial.fault = error.findings().front();
  }
  return trial;
}

Case benchmark_case(const Step& step, const Benchmark& benchmark, std::size_t elements) {
  Case size = benchmark.size;
  if (elements == 0) return size;
  size.x = elements;
  if (size.y > 1) size.x = size.y = static_cast<std::size_t>(std::ceil(std::sqrt(elements)));
  if (size.z > 1 && step.axes.size() == 3) size.z = size.x;
  return size;
}

std::string describe(const Settings& settings) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings) parts.push_back(fmt::format("{} = {}", key, value));
  return join(parts, ", ");
}

}  // namespace lockstep
