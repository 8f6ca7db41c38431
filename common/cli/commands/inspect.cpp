#include "cli/commands/inspect.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/outputs.hpp"
#include "launch/kernel_file.hpp"
#include "launch/program_file.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/kernel_run_text.hpp"
#include "support/errors.hpp"

namespace lockstep::cli {
namespace {

KernelRun try_kernel(const FileRequest& request, const std::string& html) {
  const ProgramWords& words = request.program;
  if (!words.include_folders.empty() || !words.arguments.empty()) {
    throw InputError(fmt::format(
        "{} is only for a CUDA program with a main(). A kernel takes --arg, and includes files "
        "from its own folder.",
        words.arguments.empty() ? "-I"
                                : fmt::format("an argument such as \"{}\"", words.arguments[0])));
  }
  const LaunchSpec spec =
      read_launch(request, request.device.inspect ? kInspectLimits : kRunLimits);
  std::vector<fs::path> outputs{html};
  for (const auto& [index, file] : spec.saves) outputs.emplace_back(file);
  writable_outputs(outputs, {request.file});
  return run_kernel(spec, request.device);
}

ExitCode try_file(const Options& options, const ProgramWords& words, bool inspect) {
  writable_outputs({options.html}, {options.file});
  FileRequest request{.file = options.file,
                      .backends = options.backends,
                      .device = options.device,
                      .launch = options.launch,
                      .parse_comment = parse_launch_comment,
                      .saves = options.saves,
                      .seed = options.seed,
                      .program = words,
                      .captures_output = options.json,
                      .notify = tell};
  request.device.inspect = inspect;
  KernelRun run =
      is_cuda_program(request) ? run_program(request) : try_kernel(request, options.html);
  for (Finding& finding : run.inspection.findings) {
    if (finding.place.file.empty()) finding.place.file = run.file;
  }

  if (!options.html.empty()) write_atomically(options.html, annotated_source_html(run));
  print(options.json ? kernel_run_json(run) : render_kernel_run(run, Style::of(STDOUT_FILENO)));
  return run.has_failed() ? kKernelFailed : kPassed;
}

}  // namespace

ExitCode inspect_file(const Options& options, const ProgramWords& words) {
  return try_file(options, words, true);
}

ExitCode run_file(const Options& options, const ProgramWords& words) {
  return try_file(options, words, false);
}

}  // namespace lockstep::cli
