#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>

#include <set>

#include "host/record/recorder.hpp"

// Preloaded into a learner's program, where its functions take the place of the OpenCL loader's.

/// The loader's own function.
#define LOCKSTEP_CL_NEXT(name) reinterpret_cast<decltype(&(name))>(::dlsym(RTLD_NEXT, #name))

namespace lockstep::cl_observer {

struct Buffer {
  /// `writes` says whether a kernel may.
  record::Access whole;
  std::size_t references = 1;
  /// A sub-buffer does not.
  bool owns_memory = true;
};

struct Queue {
  record::Id id = 0;
  bool in_order = true;
  record::Id barrier = 0;
  /// The commands that the driver need not have sent to the device yet.
  std::set<record::Id> unflushed;
};

/// The program's objects. Use it only during a record::Call.
struct Objects {
  std::map<cl_mem, Buffer> buffers;
  std::map<cl_command_queue, Queue> queues;
  /// By kernel and argument.
  std::map<cl_kernel, std::map<cl_uint, record::Access>> arguments;
  std::map<cl_event, record::Id> commands;
  std::map<record::Id, cl_event> events;
  std::set<cl_event> polled;
  /// The parts of buffers that are mapped, by their address.
  std::map<void*, record::Access> mappings;
};

Objects& objects();

/// Records a finding at the present call, and ends the program.
[[noreturn]] void stop(const Finding& finding);

/// Ends the program, with the code in words, unless it is CL_SUCCESS.
cl_int checked(const char* function, cl_int code);

/// A text that `query(bytes, text, bytes_needed)` gives.
template <class Query>
std::string text_from(Query query) {
  std::size_t bytes = 0;
  if (query(0, nullptr, &bytes) != CL_SUCCESS || bytes == 0) return {};
  std::string text(bytes, '\0');
  query(bytes, text.data(), nullptr);
  text.pop_back();
  return text;
}

}  // namespace lockstep::cl_observer
