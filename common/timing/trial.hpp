#pragma once

#include "course/step.hpp"

namespace lockstep {

/// One version of a step's kernels, as it is timed or tuned.
struct Entrant {
  const Approach* approach = nullptr;
  std::filesystem::path folder;
  /// In place of launch.toml's values and the knobs' defaults.
  Settings settings;
  /// "yours", "solution" or "tuned".
  std::string role;
  std::string name;
};

/// What one run on one case showed.
struct Trial {
  /// Why it failed; nothing if it passed.
  std::optional<Finding> fault;
  double seconds = 0;
  double bytes_moved = 0;
  double flops = 0;
  Inspection inspection;
};

/// Poses the case, runs the entrant and judges it. The inspector's errors count, if it is watching.
Trial try_once(KernelCache& cache, const Step& step, const Entrant& entrant, const Case& instance);

/// The size of a step's benchmark, scaled to `elements` unless that is 0. A step with two or three
/// axes gets a square of that area.
Case benchmark_case(const Step& step, const Benchmark& benchmark, std::size_t elements);

/// The benchmark's size, doubled until it is well past the GPU's cache and gives every
/// multiprocessor work, or reaches Benchmark::most_elements. A square stays a square.
Case case_for_gpu(const Benchmark& benchmark, const DeviceInfo& gpu);

/// The emulator that has been opened for estimates, as the GPU that it stands for.
DeviceInfo as_modelled(DeviceInfo emulator);

/// The time that ratios come from. On a GPU that is from its timestamps, since there the host's
/// share of a launch can outweigh the kernel.
double seconds_that_count(const Timing& timing, bool is_gpu);

/// "group_size = 64, items = 4".
std::string describe(const Settings& settings);

}  // namespace lockstep
