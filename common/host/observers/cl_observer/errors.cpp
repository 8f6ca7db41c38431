#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "host/observers/cl_observer/observer.hpp"
#include "host/record/opencl_errors.hpp"

namespace lockstep::cl_observer {
namespace {

[[noreturn]] void refuse(const char* function) {
  stop({.kind = FindingKind::unsupported,
        .title = fmt::format("the check cannot follow {}", function),
        .cure = "Keep to buffers, plain transfers, kernels, markers, barriers and their events."});
}

}  // namespace

void stop(const Finding& finding) {
  record::Call()->add(record::Fault{finding});
  std::fflush(stdout);
  ::_exit(1);
}

cl_int checked(const char* function, cl_int code) {
  if (code == CL_SUCCESS) return code;
  stop(record::failure_of(function, code));
}

}  // namespace lockstep::cl_observer

// These would give work an order, or move data, in ways that the record does not show.
#define LOCKSTEP_CL_REFUSE(name)                   \
  extern "C" void refused_##name() __asm__(#name); \
  extern "C" void refused_##name() { lockstep::cl_observer::refuse(#name); }
LOCKSTEP_CL_REFUSE(clCreateUserEvent)
LOCKSTEP_CL_REFUSE(clSetEventCallback)
LOCKSTEP_CL_REFUSE(clCreateImage)
LOCKSTEP_CL_REFUSE(clSVMAlloc)
LOCKSTEP_CL_REFUSE(clCreateBufferWithProperties)
LOCKSTEP_CL_REFUSE(clEnqueueReadBufferRect)
LOCKSTEP_CL_REFUSE(clEnqueueWriteBufferRect)
LOCKSTEP_CL_REFUSE(clEnqueueCopyBufferRect)
LOCKSTEP_CL_REFUSE(clEnqueueMigrateMemObjects)
LOCKSTEP_CL_REFUSE(clEnqueueNativeKernel)
LOCKSTEP_CL_REFUSE(clEnqueueTask)
LOCKSTEP_CL_REFUSE(clEnqueueMarker)
LOCKSTEP_CL_REFUSE(clEnqueueBarrier)
LOCKSTEP_CL_REFUSE(clEnqueueWaitForEvents)
