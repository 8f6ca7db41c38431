#include "report/kernel_run_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/findings_text.hpp"
#include "report/layout.hpp"
#include "report/verdict_text.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string text_of(const Scalar& scalar) {
  if (scalar.bits == kPoisonWord || scalar.bits == kPoisonWord * 0x100000001U) return "unset";
  return scalar.visit([](auto value) { return fmt::format("{}", value); });
}

std::string conclusion(const KernelRun& run, const Style& style) {
  const std::vector<Finding>& findings = run.inspection.findings;
  const auto errors = static_cast<std::size_t>(std::count_if(
      findings.begin(), findings.end(), [](const Finding& each) { return is_error(each.kind); }));
  if (errors > 0) return style.paint(Tone::bad, counted(errors, "error"));
  if (run.program && run.has_failed()) {
    const std::string ending = style.paint(
        Tone::bad, fmt::format("ended with exit code {}", run.program->exit_code.value_or(-1)));
    return fmt::format("{} on {}{}", ending, device_label(run.device),
                       run.inspected ? ", though the inspector found no errors" : "");
  }
  // The check of a lesson's program keeps no count.
  if (run.inspected && !run.program && run.inspection.accesses == 0)
    return style.paint(Tone::good, "no errors");
  if (run.inspected) {
    const auto warnings =
        static_cast<std::size_t>(std::ranges::count_if(findings, is_warning, &Finding::kind));
    return fmt::format(
        "{} in {}{}",
        warnings == 0 ? style.paint(Tone::good, "no errors")
                      : style.paint(Tone::warning, counted(warnings, "warning") + " and no errors"),
        run.program ? launches_in_words(*run.program) + " and " : "",
        counted(run.inspection.accesses, "access"));
  }
  if (run.program && run.device.emulated())
    return fmt::format("ran on {}, whose times say nothing about a GPU's",
                       device_label(run.device));
  return fmt::format("ran on {}{}", device_label(run.device),
                     run.timing ? " in " + in_seconds(run.timing->device_seconds) : "");
}

}  // namespace

std::string launches_in_words(const KernelRun::Program& program) {
  return with_commas(program.launches) + (program.launches == 1 ? " launch" : " launches");
}

std::string render_kernel_run(const KernelRun& run, const Style& style) {
  std::string text = printable(run.output);
  if (!text.empty()) text += text.ends_with('\n') ? "\n" : "\n\n";
  // A program has printed for itself.
  if (run.program && run.program->exit_code) text += '\n';
  const bool failed = has_error(run.inspection.findings);
  for (const Finding& finding : in_reading_order(run.inspection.findings)) {
    // Counts from a faulty kernel would only distract.
    if (severity_of(finding.kind) != Severity::advice || !failed)
      text += render_finding(finding, style, "") + '\n';
  }
  const std::string costs = render_costs(run.inspection, style, "");
  if (!failed && !costs.empty()) text += costs + '\n';

  std::vector<std::vector<std::string>> rows;
  for (const KernelRun::Head& buffer : run.buffers) {
    std::vector<std::string> values;
    std::transform(buffer.values.begin(), buffer.values.end(), std::back_inserter(values), text_of);
    if (buffer.count > values.size()) values.emplace_back("...");
    rows.push_back({fmt::format("arg {}", buffer.argument), buffer.name, join(values, " ")});
  }
  if (!rows.empty()) text += fitted_columns(style, rows) + '\n';
  if (!run.device.notice.empty())
    text += style.wrap(style.paint(Tone::warning, printable(run.device.notice)), "");
  return text + fmt::format("{}: {}\n", printable(run.file), conclusion(run, style));
}

}  // namespace lockstep
