#pragma once

#include <memory>
#include <optional>

#include "compute/batch.hpp"
#include "compute/device_info.hpp"
#include "findings/estimate.hpp"
#include "support/stopwatch.hpp"

namespace lockstep {

struct Timing {
  /// From the device's own timestamps around the batch; 0 unless the batch asked for them and the
  /// device has them.
  double device_seconds = 0;
  /// From submitting to seeing it finished.
  double wall_seconds = 0;
};

/// A batch in flight. Destroying it waits for the batch.
class Submission {
 public:
  Submission() = default;
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  virtual ~Submission() = default;

  /// Whether the batch has ended. Never blocks.
  virtual bool finished() = 0;
  /// Blocks until the batch has ended. Throws KernelError if a kernel crashed.
  virtual Timing wait() = 0;
};

class Device;

/// A device's queue. Batches run in the order in which they were submitted.
class Queue {
 public:
  explicit Queue(Device& device) : device_(&device) {}

  /// Starts the batch and returns at once. Throws KernelError if a launch does not fit.
  [[nodiscard]] std::unique_ptr<Submission> submit(const Batch& batch);
  /// Submits and waits.
  Timing run(const Batch& batch);

 private:
  Device* device_;
};

/// One device, seen through one API. Use it from one thread at a time.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] Queue queue() { return Queue(*this); }

  void set_notice(std::string notice) { info_.notice = std::move(notice); }

  /// Throws InputError for no bytes, and MachineError past the device's limit.
  std::unique_ptr<Memory> allocate(std::size_t bytes);
  /// Throws KernelError with the compiler's findings.
  virtual std::unique_ptr<Kernel> compile(const KernelSource& source) = 0;

  /// What the inspector saw since the last call. Empty unless opened with DeviceOptions::inspect.
  virtual Inspection take_inspection() { return {}; }
  /// What the virtual GPU says that the batch would take. It leaves the buffers in no useful state.
  /// Only the emulator can; any other device throws Unavailable.
  virtual Estimates estimate(const Batch& batch, const EstimateRequest& request);

  /// What kernels and the driver printed since the last call, if the device captures that.
  virtual std::string take_output() { return {}; }
  /// False once a crash or a timeout has ended the device.
  [[nodiscard]] virtual bool usable() const { return true; }

 private:
  friend class Queue;

  virtual std::unique_ptr<Memory> make_memory(std::size_t bytes) = 0;
  /// The batch has been checked against the signatures and the limits.
  virtual std::unique_ptr<Submission> start(const Batch& batch) = 0;
  virtual Timing execute(const Batch& batch) { return start(batch)->wait(); }

  DeviceInfo info_;
};

}  // namespace lockstep
