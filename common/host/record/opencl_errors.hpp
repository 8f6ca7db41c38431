#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "findings/finding.hpp"

namespace lockstep::record {

struct OpenClError {
  cl_int code;
  std::string_view name;
  std::string_view meaning;
};

#define LOCKSTEP_CL_ERROR(code, meaning) \
  OpenClError { code, #code, meaning }
inline constexpr std::array kOpenClErrors{
    LOCKSTEP_CL_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE, "The device has no room for a buffer."),
    LOCKSTEP_CL_ERROR(CL_OUT_OF_RESOURCES,
                      "The device ran out of something, or a kernel went out of bounds."),
    LOCKSTEP_CL_ERROR(CL_OUT_OF_HOST_MEMORY, "The driver ran out of the host's memory."),
    LOCKSTEP_CL_ERROR(CL_MEM_COPY_OVERLAP, "A copy's source and target overlap."),
    LOCKSTEP_CL_ERROR(CL_MISALIGNED_SUB_BUFFER_OFFSET,
                      "A sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN."),
    LOCKSTEP_CL_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                      "A command that this one waits for has failed."),
    LOCKSTEP_CL_ERROR(CL_INVALID_VALUE,
                      "An argument is out of range. For a transfer, the offset plus the size in "
                      "bytes is past the end of the buffer, or the host's pointer is null."),
    LOCKSTEP_CL_ERROR(CL_INVALID_DEVICE, "The device is not one of this context's."),
    LOCKSTEP_CL_ERROR(CL_INVALID_CONTEXT,
                      "The context is empty, or the objects belong to different contexts."),
    LOCKSTEP_CL_ERROR(CL_INVALID_QUEUE_PROPERTIES, "The device has no queue of this sort."),
    LOCKSTEP_CL_ERROR(CL_INVALID_COMMAND_QUEUE, "The queue was never made from a context."),
    LOCKSTEP_CL_ERROR(CL_INVALID_HOST_PTR,
                      "A host pointer goes with CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and "
                      "each of those flags needs one."),
    LOCKSTEP_CL_ERROR(CL_INVALID_MEM_OBJECT, "The buffer was never made, or has been released."),
    LOCKSTEP_CL_ERROR(CL_INVALID_BUILD_OPTIONS, "The compiler does not know one of the options."),
    LOCKSTEP_CL_ERROR(CL_INVALID_PROGRAM, "The program was never made from a source."),
    LOCKSTEP_CL_ERROR(CL_INVALID_PROGRAM_EXECUTABLE,
                      "The program has not been compiled. Call `program.build()` first."),
    LOCKSTEP_CL_ERROR(CL_INVALID_KERNEL_NAME, "The source has no `__kernel` of this name."),
    LOCKSTEP_CL_ERROR(CL_INVALID_KERNEL, "The kernel was never made from a program."),
    LOCKSTEP_CL_ERROR(CL_INVALID_ARG_INDEX,
                      "The kernel has no such parameter. They are counted from 0."),
    LOCKSTEP_CL_ERROR(CL_INVALID_ARG_VALUE, "The value is not of the parameter's kind."),
    LOCKSTEP_CL_ERROR(CL_INVALID_ARG_SIZE,
                      "The value's size is not the parameter's. A `uint` takes a `cl_uint`, which "
                      "has 4 bytes, and not a `size_t`; a `float` does not take a `double`."),
    LOCKSTEP_CL_ERROR(CL_INVALID_KERNEL_ARGS,
                      "An argument has not been set. Call `setArg` for each parameter."),
    LOCKSTEP_CL_ERROR(CL_INVALID_WORK_DIMENSION, "A launch has one, two or three axes."),
    LOCKSTEP_CL_ERROR(CL_INVALID_WORK_GROUP_SIZE,
                      "The global size counts work-items, and must be a multiple of the local "
                      "size: round it up. The local size must also be within the device's limit."),
    LOCKSTEP_CL_ERROR(CL_INVALID_WORK_ITEM_SIZE, "The local size is past the device's limit."),
    LOCKSTEP_CL_ERROR(CL_INVALID_GLOBAL_WORK_SIZE, "The global size is zero, or too great."),
    LOCKSTEP_CL_ERROR(CL_INVALID_EVENT_WAIT_LIST,
                      "The wait list has an event that no command has filled in."),
    LOCKSTEP_CL_ERROR(CL_INVALID_EVENT,
                      "No command has filled in this event. Pass its address to the command."),
    LOCKSTEP_CL_ERROR(CL_INVALID_OPERATION, "The buffer's flags forbid this use of it."),
    LOCKSTEP_CL_ERROR(CL_INVALID_BUFFER_SIZE,
                      "The size is zero, or past CL_DEVICE_MAX_MEM_ALLOC_SIZE."),
};
#undef LOCKSTEP_CL_ERROR

/// An OpenCL call's error code, in words.
inline Finding failure_of(std::string_view function, cl_int code) {
  const auto* known = std::ranges::find(kOpenClErrors, code, &OpenClError::code);
  const OpenClError said = known != kOpenClErrors.end()
                               ? *known
                               : OpenClError{code, "an error", "CL/cl.h has the code's name."};
  return {.kind = FindingKind::bad_launch,
          .title = fmt::format("{} failed", function),
          .label = fmt::format("{} ({})", said.name, code),
          .detail = std::string(said.meaning)};
}

}  // namespace lockstep::record
