#pragma once

#include "check/verdict.hpp"
#include "launch/kernel_run.hpp"

// The documents that --json prints. docs/commands.md describes them.

namespace lockstep {

std::string lessons_json(const Catalogue& catalogue);
std::string verdicts_json(const std::vector<Verdict>& verdicts, std::uint64_t seed);
std::string kernel_run_json(const KernelRun& run);

/// A backend's driver that has no devices, and why.
struct Absence {
  Backend backend = Backend::opencl;
  std::string reason;
};
std::string devices_json(const std::vector<DeviceInfo>& devices,
                         const std::vector<Absence>& absences);

/// One thing that `lockstep doctor` tried.
struct Diagnosis {
  std::string subject;
  bool works = false;
  /// What was found or, if it does not work, the cause and the remedy.
  std::string detail;
};
std::string diagnoses_json(const std::vector<Diagnosis>& diagnoses);

}  // namespace lockstep
