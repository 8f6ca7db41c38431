#pragma once

#include "grading/marker/marker.hpp"
#include "grading/records.hpp"

namespace lockstep::grading {

/// What a marker is told, as CBOR, which keeps a path's bytes whatever they are.
struct Order {
  fs::path course;
  std::uint64_t seed = 0;
  Backend backend = Backend::opencl;
  std::string device;
  double timeout_seconds = 0;
  double lesson_seconds = 0;
  bool validate = false;
  bool every_step = false;
  SandboxPolicy sandbox;
  CellAddress cell;
  std::vector<std::string> lessons;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SandboxPolicy, isolation, changes_user, landlock, installation,
                                   visible, hidden, devices, memory_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellAddress, folder, user)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, course, seed, backend, device, timeout_seconds,
                                   lesson_seconds, validate, every_step, sandbox, cell, lessons)

}  // namespace lockstep::grading
