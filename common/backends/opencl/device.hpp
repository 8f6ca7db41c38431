#pragma once

#include "backends/opencl/api.hpp"
#include "compute/device.hpp"

namespace lockstep::opencl {

class ClDevice : public Device {
 public:
  ClDevice(DeviceInfo info, const cl::Device& device);

  std::unique_ptr<Kernel> compile(const KernelSource& source) override;

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override;
  std::unique_ptr<Submission> start(const Batch& batch) override;

  void enqueue(const Launch& launch, cl::Event* event);
  void enqueue(const Copy& copy, cl::Event* event);
  void enqueue(const Fill& fill, cl::Event* event);

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
};

}  // namespace lockstep::opencl
