#pragma once

#include <future>
#include <set>

#include "compute/driver.hpp"
#include "emulator/launch.hpp"
#include "trace/trace.hpp"

namespace lockstep::emulated {

/// Runs any of the three languages on this processor and, if asked, inspects each launch.
class EmulatedDevice : public Device, public trace::Source {
 public:
  EmulatedDevice(DeviceInfo info, DeviceOptions options)
      : Device(std::move(info)), options_(std::move(options)) {}

  std::unique_ptr<Kernel> compile(const KernelSource& source) override;
  Inspection take_inspection() override;
  Estimates estimate(const Batch& batch, const EstimateRequest& request) override;
  trace::Trace trace(const Batch& batch, const trace::Request& request) override;
  /// Waits for the batches that have been submitted.
  void drain() const;

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override;
  std::unique_ptr<Submission> start(const Batch& batch) override;
  Timing execute(const Batch& batch) override;

  [[nodiscard]] emulator::CompileOptions compile_options() const {
    return {options_.inspect, options_.quick_compile};
  }
  [[nodiscard]] emulator::BoundLaunch bind(const Launch& launch,
                                           const emulator::CompileOptions& options) const;

  using Task = std::function<void()>;
  std::vector<Task> tasks_for(const Batch& batch);
  Task task_for(const Launch& launch);
  static Task task_for(const Copy& copy);
  static Task task_for(const Fill& fill);

  DeviceOptions options_;
  Inspection inspection_;
  /// The kernels that have been sampled since the inspection was last taken, and on how many
  /// groups.
  std::set<std::pair<const Kernel*, std::uint64_t>> sampled_;
  /// Gives the seconds that the latest batch took.
  std::shared_future<double> latest_;
};

}  // namespace lockstep::emulated
