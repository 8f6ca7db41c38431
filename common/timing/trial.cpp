#include "timing/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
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

Case case_for_gpu(const Benchmark& benchmark, const DeviceInfo& gpu) {
  constexpr std::size_t kTimesTheCache = 8;
  // A register-blocked kernel gives a thread as many as this.
  constexpr std::size_t kElementsEachThread = 64;
  const std::size_t wanted =
      std::max(kTimesTheCache * gpu.cache_bytes / sizeof(float),
               kElementsEachThread * kEmulatedCard.resident_threads * gpu.compute_units);
  const std::size_t most =
      std::min(benchmark.most_elements, gpu.limits.buffer_bytes / sizeof(float));
  Case size = benchmark.size;
  const bool is_square = size.x == size.y;
  while (size.x * size.y < wanted && size.x * size.y * (is_square ? 4 : 2) <= most) {
    if (size.z == size.x) size.z *= 2;
    if (is_square) size.y *= 2;
    size.x *= 2;
  }
  return size;
}

DeviceInfo as_modelled(DeviceInfo emulator) {
  emulator.kind = DeviceKind::gpu;
  emulator.driver = "the virtual GPU";
  return emulator;
}

double seconds_that_count(const Timing& timing, bool is_gpu) {
  return is_gpu && timing.device_seconds > 0 ? timing.device_seconds : timing.wall_seconds;
}

std::string describe(const Settings& settings) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings) parts.push_back(fmt::format("{} = {}", key, value));
  return join(parts, ", ");
}

}  // namespace lockstep
