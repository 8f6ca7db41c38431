#include "launch/profile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/isolated/isolated.hpp"
#include "support/errors.hpp"

namespace lockstep {

DeviceOptions options_for_estimates(DeviceOptions options, const EstimateRequest& request) {
  options.selector.clear();
  options.subgroup_size = kModelLanes;
  options.card = request.cards.front();
  options.estimates = true;
  return options;
}

double least_seconds(const std::function<Timing()>& run) {
  constexpr int kRuns = 5;
  double least = run().device_seconds;
  for (int i = 1; i < kRuns; ++i) least = std::min(least, run().device_seconds);
  return least;
}

void measure_on_gpu(KernelRun& run, DeviceOptions options,
                    const std::function<double(std::unique_ptr<Device>)>& measure,
                    const std::function<void(const std::string&)>& notify) {
  if (run.has_failed()) return;
  if (options.selector.empty()) options.selector = "gpu";
  try {
    std::unique_ptr<Device> gpu = open_isolated(run.device.backend, options);
    if (!gpu->info().is_gpu()) return;
    const DeviceInfo info = gpu->info();
    run.measured_seconds = measure(std::move(gpu));
    run.device = info;
  } catch (const Unavailable&) {
    return;  // Having no GPU is what the estimate is for.
  } catch (const std::runtime_error& error) {
    notify(fmt::format("It could not be measured on this machine's GPU: {}", error.what()));
  }
}

KernelRun profile_step(const Step& step, const Approach& approach, const fs::path& folder,
                       const Case& size, const FileRequest& request) {
  Problem problem(size, request.seed.value_or(0));
  const std::any posed = step.pose(problem);
  const auto plan_on = [&](KernelCache& cache) {
    Plan plan(cache, problem, folder);
    approach.record(plan, posed);
    plan.reset();
    return plan;
  };
  KernelCache emulator(open_isolated(request.backends.front(),
                                     options_for_estimates(request.device, request.estimates)));
  KernelRun run{.file = request.file, .device = emulator.device().info()};
  try {
    Estimates estimates = plan_on(emulator).estimate(request.estimates);
    run.inspection = std::move(estimates.inspection);
    run.estimates = std::move(estimates.by_card);
  } catch (const KernelError& error) {
    run.inspection.findings = error.findings();
  }
  measure_on_gpu(
      run, request.device,
      [&](std::unique_ptr<Device> gpu) {
        KernelCache cache(std::move(gpu));
        Plan plan = plan_on(cache);
        return least_seconds([&] { return plan.run(true); });
      },
      request.notify);
  return run;
}

}  // namespace lockstep
