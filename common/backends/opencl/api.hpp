#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <fmt/core.h>

#include <CL/opencl.hpp>

#include "support/errors.hpp"

namespace lockstep::opencl {

/// Runs `action`, turning the API's exceptions into ours.
template <class Action>
auto guarded(Action action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    const bool no_memory = error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                           error.err() == CL_OUT_OF_RESOURCES ||
                           error.err() == CL_OUT_OF_HOST_MEMORY;
    throw MachineError(fmt::format("the OpenCL driver refused {} with error {}.{}", error.what(),
                                   error.err(),
                                   no_memory ? " It is out of memory: try a smaller size." : ""));
  }
}

}  // namespace lockstep::opencl
