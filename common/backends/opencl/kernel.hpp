#pragma once

#include <memory>

#include "backends/opencl/api.hpp"
#include "compute/kernel.hpp"

namespace lockstep::opencl {

class ClKernel : public Kernel {
 public:
  ClKernel(Signature signature, cl::Kernel kernel)
      : Kernel(std::move(signature)), kernel_(std::move(kernel)) {}

  /// Arguments can be set on it. A copy would cost two of the driver's locks for each launch.
  [[nodiscard]] cl::Kernel& handle() const { return kernel_; }

 private:
  mutable cl::Kernel kernel_;
};

/// Throws KernelError with the driver's build log as findings.
std::unique_ptr<ClKernel> build(const cl::Context& context, const cl::Device& device,
                                const KernelSource& source);

}  // namespace lockstep::opencl
