#pragma once

#include <optional>

#include "grading/sandbox/policy.hpp"

namespace lockstep::grading {

/// What a sandbox has to keep from students' code.
struct SandboxNeeds {
  /// Empty takes the best that works, but never `none`.
  std::optional<Isolation> wanted;
  /// Folders of answers, hints and submissions.
  std::vector<fs::path> hidden;
  /// Some files in those, which a trial run must be unable to read.
  std::vector<fs::path> secrets;
  /// Folders that results go to, which a trial run must be unable to write in.
  std::vector<fs::path> result_folders;
  /// Drivers or compilers in unusual places.
  std::vector<fs::path> also_visible;
  std::uint64_t memory_bytes = 0;
  /// A host program picks its own device, so only hiding the GPUs keeps it off them.
  bool shows_gpus = true;
};

/// Tries each way to confine code on this machine, and takes the first that proves to meet the
/// needs. `scratch` must last as long as the policy. Throws Unavailable if none does.
SandboxPolicy choose_sandbox(const SandboxNeeds& needs, const fs::path& scratch);

/// What a trial run under `policy` showed to be wrong with it; empty if nothing was.
std::string flaw_of(const SandboxPolicy& policy, const SandboxNeeds& needs);

}  // namespace lockstep::grading
