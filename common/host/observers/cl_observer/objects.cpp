// The calls that make queues, buffers and kernels.

#include <fmt/core.h>

#include <cstring>

#include "findings/compiler_log.hpp"
#include "host/observers/cl_observer/observer.hpp"
#include "support/text.hpp"

namespace lockstep::cl_observer {

Objects& objects() {
  // Never destroyed, since CLHPP's static objects release theirs at exit.
  static auto* const all = new Objects;
  return *all;
}

namespace {

/// Runs `make(&code)`, which returns a new object.
template <class Make>
auto created(const char* function, cl_int* error, Make make) {
  cl_int code = CL_SUCCESS;
  const auto object = make(&code);
  checked(function, code);
  if (error != nullptr) *error = code;
  return object;
}

/// The line of the kernel's source goes in the picture, for the checker to find in a file.
Finding build_failure(cl_program program) {
  std::array<cl_device_id, 64> devices{};
  clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, static_cast<void*>(devices.data()),
                   nullptr);
  const std::string log = text_from([&](auto... place) {
    return clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_LOG, place...);
  });
  const std::vector<std::string> source =
      split(text_from([&](auto... place) {
              return clGetProgramInfo(program, CL_PROGRAM_SOURCE, place...);
            }),
            '\n');
  Finding finding =
      compile_error(log + "\nThe driver refused it.", "the kernel").findings().front();
  finding.title = "compile error in the kernel";
  if (contains(log, "-cl-std")) {
    finding.cure =
        "`cl::Program(context, source, true)` asks for OpenCL C 2.0, which is optional. Leave out "
        "`true`, and call `program.build()` with no `-cl-std`.";
  }
  if (finding.place.line >= 1 && finding.place.line <= source.size()) {
    finding.code = FindingCode::quoted_line;
    finding.picture = {source[finding.place.line - 1]};
  }
  finding.place = {};
  return finding;
}

template <class Value>
Value about_argument(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what) {
  Value value = 0;
  clGetKernelArgInfo(kernel, index, what, sizeof value, &value, nullptr);
  return value;
}

}  // namespace
}  // namespace lockstep::cl_observer

using namespace lockstep;
using namespace lockstep::cl_observer;

// The parameters have shorter names than in cl.h.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
  const record::Call call;
  cl_command_queue queue = created(__func__, error, [&](cl_int* code) {
    return LOCKSTEP_CL_NEXT(clCreateCommandQueue)(context, device,
                                                  properties | CL_QUEUE_PROFILING_ENABLE, code);
  });
  call->add(record::Device{
      text_from([&](auto... place) { return clGetDeviceInfo(device, CL_DEVICE_NAME, place...); })});
  objects().queues[queue] = {call->add_queue(),
                             (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0};
  return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* pairs,
                                                    cl_int* error) {
  cl_command_queue_properties properties = 0;
  for (; pairs != nullptr && pairs[0] != 0; pairs += 2) {
    if (pairs[0] == CL_QUEUE_PROPERTIES) properties = pairs[1];
  }
  return clCreateCommandQueue(context, device, properties, error);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* error) {
  const record::Call call;
  cl_mem buffer = created(__func__, error, [&](cl_int* code) {
    return LOCKSTEP_CL_NEXT(clCreateBuffer)(context, flags, bytes, host, code);
  });
  const record::Id memory = call->add_memory(bytes, (flags & CL_MEM_ALLOC_HOST_PTR) != 0);
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0) call->add(record::Mapped{memory});
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) call->map(memory, host, 0, bytes);
  objects().buffers[buffer] = {{memory, 0, bytes, (flags & CL_MEM_READ_ONLY) == 0}};
  return buffer;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info, cl_int* error) {
  const record::Call call;
  cl_mem buffer = created(__func__, error, [&](cl_int* code) {
    return LOCKSTEP_CL_NEXT(clCreateSubBuffer)(parent, flags, type, info, code);
  });
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  const record::Access whole = objects().buffers[parent].whole;
  objects().buffers[buffer] = {.whole = {whole.memory, region.origin, region.size,
                                         whole.writes && (flags & CL_MEM_READ_ONLY) == 0},
                               .owns_memory = false};
  return buffer;
}

cl_int clRetainMemObject(cl_mem buffer) {
  const record::Call call;
  if (objects().buffers.contains(buffer)) ++objects().buffers[buffer].references;
  return LOCKSTEP_CL_NEXT(clRetainMemObject)(buffer);
}

cl_int clReleaseMemObject(cl_mem buffer) {
  const record::Call call;
  const auto known = objects().buffers.find(buffer);
  if (known != objects().buffers.end() && --known->second.references == 0) {
    if (known->second.owns_memory) call->add(record::Release{known->second.whole.memory});
    objects().buffers.erase(known);
  }
  return LOCKSTEP_CL_NEXT(clReleaseMemObject)(buffer);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  const record::Call call;
  const std::string given = options != nullptr ? options : "";
  // The extra option tells which parameters are buffers, and which of those are const.
  const cl_int code = LOCKSTEP_CL_NEXT(clBuildProgram)(
      program, count, devices, (given + " -cl-kernel-arg-info").c_str(), notify, data);
  if (code == CL_BUILD_PROGRAM_FAILURE) stop(build_failure(program));
  call->add(record::Build{.specialised = contains(given, "-D")});
  return checked(__func__, code);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  const record::Call call;
  cl_kernel kernel = created(__func__, error, [&](cl_int* code) {
    return LOCKSTEP_CL_NEXT(clCreateKernel)(program, name, code);
  });
  objects().arguments.erase(kernel);
  return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
  const record::Call call;
  const auto space = about_argument<cl_kernel_arg_address_qualifier>(
      kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const bool is_buffer =
      space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
  cl_mem buffer = nullptr;
  if (value != nullptr && bytes == sizeof(cl_mem))
    std::memcpy(static_cast<void*>(&buffer), value, bytes);
  objects().arguments[kernel].erase(index);
  if (objects().buffers.contains(buffer)) {
    record::Access access = objects().buffers[buffer].whole;
    const auto qualifiers =
        about_argument<cl_kernel_arg_type_qualifier>(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    access.writes &= (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    objects().arguments[kernel][index] = access;
  } else if (is_buffer && (buffer != nullptr || bytes != sizeof(cl_mem))) {
    // A driver would follow the pointer, and most likely crash.
    stop({.kind = FindingKind::bad_launch,
          .title = "a host pointer or value is given to a kernel in place of a buffer",
          .label = fmt::format("argument {} is no `cl::Buffer`", index),
          .detail = "The device has its own memory, and cannot follow the host's pointers.",
          .cure = "Upload the data to a `cl::Buffer`, and pass that."});
  }
  return checked(__func__, LOCKSTEP_CL_NEXT(clSetKernelArg)(kernel, index, bytes, value));
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
