#pragma once

#include <memory>

#include "backends/opencl/api.hpp"
#include "compute/kernel.hpp"

namespace lockstep::opencl {

class ClKernel : public Kernel {
 public:
  ClKernel(Signature signature, cl::Kernel kernel)
      : Kernel(std::move(signature)), kernel_(std::move(kernel)) {}

  /// A handle to the same kernel, on which arguments can be set.
  [[nodiscard]] cl::Kernel handle() const { return kernel_; }

 private:
  cl::Kernel kernel_;
};

/// Throws KernelError with the driver's build log as findings.
std::unique_ptr<ClKernel> build(const cl::Context& context, const cl::Device& device,
                                const KernelSource& source);

}  // namespace lockstep::opencl
