#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <mutex>
#include <set>

#include "host/inspection/launch_examiner.hpp"

// A layer that OpenCL's loader puts between any program and its driver.

namespace lockstep::cl_layer {

/// The driver's functions.
const cl_icd_dispatch& driver();

/// What a program was made from.
struct Origin {
  std::string text;
  std::string options;
  /// By the name under which they are included.
  std::map<std::string, std::string> headers;
};

/// What clSetKernelArg was given.
struct Given {
  std::size_t bytes = 0;
  /// Empty for a null pointer.
  std::vector<std::byte> value;
  bool is_shared_virtual = false;
};

/// What the driver cannot be asked for. A handle may be used again, so making an object resets it.
struct Notes {
  std::recursive_mutex mutex;
  foreign::LaunchExaminer examiner{Backend::opencl};
  /// Of the programs that have no source of their own.
  std::map<cl_program, Origin> origins;
  std::map<std::uint64_t, Origin> origins_of_binaries;
  std::map<cl_kernel, std::map<cl_uint, Given>> arguments;
  std::set<cl_mem> poisoned;
  /// Those that the host has yet to complete. A wait before then might never end.
  std::set<cl_event> user_events;
};

Notes& notes();

/// The value that `query(subjects..., bytes, place, bytes_needed)` gives.
template <class Value, class Query, class... Subjects>
Value ask(Query query, Subjects... subjects) {
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t bytes = 0;
    query(subjects..., 0, nullptr, &bytes);
    std::string text(bytes, '\0');
    query(subjects..., bytes, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
  } else {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer, and is what is asked for.
    query(subjects..., sizeof value, static_cast<void*>(&value), nullptr);
    return value;
  }
}

/// Its text is empty if that is not known.
Origin origin_of(cl_program program, cl_device_id device);

/// A command's queue, and the events that it waits for.
struct Turn {
  cl_command_queue queue = nullptr;
  cl_uint count = 0;
  const cl_event* events = nullptr;
};

/// A kernel's arguments as the emulator takes them.
class Arguments {
 public:
  /// Throws KernelError if one cannot be followed.
  Arguments(const Signature& kernel, const std::map<cl_uint, Given>& given);

  [[nodiscard]] const std::vector<Argument>& values() const { return values_; }
  /// Copies the buffers as they are when the command's turn comes.
  void load(const Turn& turn) const;
  /// Each access that a buffer's flags forbid.
  [[nodiscard]] std::vector<Finding> breaches(const std::vector<SiteCost>& accesses) const;

 private:
  Region buffer(cl_mem memory);
  Region image(cl_mem memory, const Parameter& parameter);

  std::vector<Argument> values_;
  std::vector<Argument> formats_;
  std::map<cl_mem, std::unique_ptr<foreign::Snapshot>> snapshots_;
  /// By parameter.
  std::map<std::string, cl_mem_flags> flags_;
};

void hook_devices(cl_icd_dispatch& table);
void hook_objects(cl_icd_dispatch& table);
void hook_launches(cl_icd_dispatch& table);

}  // namespace lockstep::cl_layer
