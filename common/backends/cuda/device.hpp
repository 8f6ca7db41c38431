#pragma once

#include "backends/cuda/api.hpp"
#include "compute/device.hpp"

namespace lockstep::cuda {

/// A card's primary context. All work goes to the default stream, which orders it with transfers.
class CudaDevice : public Device {
 public:
  CudaDevice(DeviceInfo info, int card, int capability);
  ~CudaDevice() override;

  std::unique_ptr<Kernel> compile(const KernelSource& source) override;

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override;
  std::unique_ptr<Submission> start(const Batch& batch) override;

  const Api& api_ = api();
  int card_;
  int capability_;
  Handle context_ = nullptr;
};

}  // namespace lockstep::cuda
