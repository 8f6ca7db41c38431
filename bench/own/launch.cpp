// What a launch through compute/ costs beside the raw API, in one process.

#include <fmt/core.h>

#include "compute/buffer.hpp"
#include "compute/driver.hpp"
#include "raw_launch.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"
#include "timing/measurements.hpp"

namespace lockstep::bench {
namespace {

constexpr int kLaunchesInAll = 40'000;

void compare_launches(Backend backend) {
  const std::unique_ptr<Device> device = open_device(backend);
  const DeviceInfo& info = device->info();
  if (info.emulated()) return;
  const KernelSource source = KernelSource::load(
      share_folder() / "bench" / fmt::format("multiply_add{}", words(backend).extension),
      "multiply_add",
      {{"REAL", "float"}, {"VECTOR", "float"}, {"GROUP_SIZE", std::to_string(kRawGroupSize)}});
  const std::unique_ptr<Kernel> kernel = device->compile(source);
  const Buffer<float> results(*device, kRawGroupSize);

  const auto ours = [&](int launches) {
    Batch batch;
    for (int i = 0; i < launches; ++i)
      batch.launch(*kernel, {{1}, {kRawGroupSize}}, results, 0U, 1.0F);
    device->queue().run(batch);
  };
  const auto compare = [&](const std::function<void(int)>& raw) {
    for (const int launches : {1, 20}) {
      std::array<std::vector<double>, 2> samples;
      for (int round = 0; round < kLaunchesInAll / launches; ++round) {
        // In turns of 50, so that each has its driver's threads warm and both meet the same noise.
        const int side = round / 50 % 2;
        const Stopwatch stopwatch;
        side == 0 ? raw(launches) : ours(launches);
        samples.at(side).push_back(stopwatch.seconds() / launches);
      }
      const double raw_median = Seconds::of(samples[0]).median;
      const double our_median = Seconds::of(samples[1]).median;
      fmt::print("{:<6}  {:>2} at a time: raw {:>8}, compute/ {:>8} a launch: {:.2f}x\n",
                 words(backend).title, launches, in_seconds(raw_median), in_seconds(our_median),
                 our_median / raw_median);
    }
  };
  if (backend == Backend::opencl) with_raw_opencl(source, info.name, compare);
  if (backend == Backend::vulkan) with_raw_vulkan(source, info.name, compare);
  if (backend == Backend::cuda)
    with_raw_cuda(source, std::stoi(split(info.id, ':').at(1)), compare);
}

}  // namespace
}  // namespace lockstep::bench

int main() {
  int exit_code = 0;
  for (const lockstep::Backend backend : lockstep::kBackends) {
    try {
      lockstep::bench::compare_launches(backend);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      exit_code = 3;
    }
  }
  return exit_code;
}
