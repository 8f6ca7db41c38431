#include "report/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/json_document.hpp"
#include "report/style.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// `file` is where a finding with no place of its own is put.
Diagnostic diagnostic_of(const Finding& finding, const std::string& file) {
  Diagnostic diagnostic{finding.place, finding_json(finding)["severity"], finding.code_name(),
                        finding.message(), finding.related};
  if (diagnostic.place.file.empty()) diagnostic.place = {file};
  std::erase_if(diagnostic.related, [](const Related& related) {
    return related.note.empty() || related.place.file.empty();
  });
  return diagnostic;
}

std::vector<Diagnostic> step_diagnostics(const Verdict& verdict, const StepVerdict& step,
                                         bool advice) {
  if (step.status == Status::skip || step.status == Status::error) {
    return {{.severity = "error",
             .code = "not-checked",
             .message = fmt::format("{} in {}, {}: {}", verdict.lesson->folder,
                                    words(verdict.backend).title, step.title, step.reason)}};
  }
  const std::string file = step.files.empty() ? "" : display_path(step.files.begin()->first);
  const bool passed = step.status == Status::pass;
  std::vector<Diagnostic> all;
  if (!passed && (step.missed_goal || !has_error(step.findings))) {
    all.push_back(
        {step.findings.empty() ? Place{file} : diagnostic_of(step.findings[0], file).place, "error",
         step.missed_goal ? "missed-goal" : "failed-step", step.reason});
  }
  for (const Finding& finding : step.findings) all.push_back(diagnostic_of(finding, file));
  if (!passed || !advice) return all;
  for (const Finding& finding : step.inspection.findings)
    all.push_back(diagnostic_of(finding, file));
  return all;
}

std::string diagnostic_line(const Place& place, std::string_view severity,
                            const std::string& message) {
  // An editor follows only a whole place, so what is unknown becomes 1.
  const std::string where = place.file.empty()
                                ? "lockstep"
                                : fmt::format("{}:{}:{}", place.file, std::max(place.line, 1U),
                                              std::max(place.column, 1U));
  return printable(replace_all(fmt::format("{}: {}: {}", where, severity, message), "\n", " ")) +
         '\n';
}

}  // namespace

std::vector<Diagnostic> diagnostics_of(const KernelRun& run) {
  std::vector<Diagnostic> all;
  all.reserve(run.inspection.findings.size());
  for (const Finding& finding : run.inspection.findings)
    all.push_back(diagnostic_of(finding, run.file));
  if (run.has_failed() && !has_error(run.inspection.findings) && run.program) {
    all.push_back(
        {{run.file},
         "error",
         "exit-code",
         fmt::format("The program ended with exit code {}.", run.program->exit_code.value_or(-1))});
  }
  return all;
}

std::vector<Diagnostic> diagnostics_of(const std::vector<Verdict>& verdicts, bool advice) {
  std::vector<Diagnostic> all;
  for (const Verdict& verdict : verdicts) {
    for (const StepVerdict& step : verdict.steps) {
      for (Diagnostic& next : step_diagnostics(verdict, step, advice)) {
        // Steps share kernels, and so meet the same fault.
        const bool is_known = std::ranges::any_of(all, [&](const Diagnostic& earlier) {
          return earlier.place == next.place && earlier.code == next.code &&
                 (next.place.line != 0 || earlier.message == next.message);
        });
        if (!is_known) all.push_back(std::move(next));
      }
    }
  }
  return all;
}

std::string diagnostic_lines(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& each : diagnostics) {
    // Editors know only a compiler's severities.
    text += diagnostic_line(each.place, each.severity == "advice" ? "note" : each.severity,
                            fmt::format("{} [{}]", each.message, each.code));
    for (const Related& related : each.related)
      text += diagnostic_line(related.place, "note", related.note);
  }
  return text;
}

}  // namespace lockstep
