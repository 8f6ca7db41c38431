#pragma once

#include <functional>

#include "course/catalogue.hpp"
#include "launch/kernel_run.hpp"
#include "launch/request.hpp"

// What `lockstep profile` does for a file and for a lesson alike.

namespace lockstep {

/// Opens the emulator with the first card's limits.
DeviceOptions options_for_estimates(DeviceOptions options, const EstimateRequest& request);

/// The least of a few runs, by the device's timestamps.
double least_seconds(const std::function<Timing()>& run);

/// If the machine has a GPU and the kernel has no fault, puts what `measure` gives into `run`.
/// `notify` is told if that fails.
void measure_on_gpu(KernelRun& run, DeviceOptions options,
                    const std::function<double(std::unique_ptr<Device>)>& measure,
                    const std::function<void(const std::string&)>& notify);

/// Estimates one approach to a lesson's step, with the kernels in `folder`.
KernelRun profile_step(const Step& step, const Approach& approach, const fs::path& folder,
                       const Case& size, const FileRequest& request);

}  // namespace lockstep
