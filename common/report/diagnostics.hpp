#pragma once

#include "check/verdict.hpp"
#include "launch/kernel_run.hpp"

// Findings in the forms that editors and code hosts read. docs/editors.md describes them.

namespace lockstep {

/// A finding, or a failure that has none, as other tools want it: with a file and one message.
struct Diagnostic {
  /// Without a file only if nothing could be checked.
  Place place;
  /// As in JSON: "error", "warning" or "advice".
  std::string severity;
  std::string code;
  std::string message;
  std::vector<Related> related;
};

std::vector<Diagnostic> diagnostics_of(const KernelRun& run);
/// What fails each step; with `advice`, also the inspector's advice on the steps that pass.
std::vector<Diagnostic> diagnostics_of(const std::vector<Verdict>& verdicts, bool advice);

/// "file:line:column: severity: message [code]", as a compiler prints them.
std::string diagnostic_lines(const std::vector<Diagnostic>& diagnostics);

/// A SARIF 2.1.0 log.
std::string sarif_log(const std::vector<Diagnostic>& diagnostics, std::string_view version);

}  // namespace lockstep
