#include "cli/commands/inspect.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/commands/lesson_step.hpp"
#include "cli/context.hpp"
#include "cli/outputs.hpp"
#include "launch/kernel_file.hpp"
#include "launch/program_file.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/kernel_run_text.hpp"
#include "report/profile.hpp"
#include "support/errors.hpp"

namespace lockstep::cli {
namespace {

KernelRun try_kernel(const FileRequest& request, const std::string& html) {
  const ProgramWords& words = request.program;
  if (!words.arguments.empty()) {
    throw InputError(
        fmt::format("an argument such as \"{}\" is only for a CUDA program with a main(). A kernel "
                    "takes --arg.",
                    words.arguments[0]));
  }
  if (!request.estimates.cards.empty())
    return profile_kernel(read_launch(request, kProfileLimits), request);
  const LaunchSpec spec =
      read_launch(request, request.device.inspect ? kInspectLimits : kRunLimits);
  std::vector<fs::path> outputs{html};
  for (const auto& [index, file] : spec.saves) outputs.emplace_back(file);
  writable_outputs(outputs, {request.file});
  return run_kernel(spec, request.device);
}

KernelRun carry_out(const FileRequest& request, const std::string& html) {
  if (request.file.empty()) return run_any_command(request);
  KernelRun run = is_cuda_program(request) ? run_program(request) : try_kernel(request, html);
  for (Finding& finding : run.inspection.findings) {
    if (finding.place.file.empty()) finding.place.file = run.file;
  }

  return run;
}

KernelRun inspect_lesson(const Options& options) {
  Context context(options);
  return LessonCase::find(context).inspect();
}

ExitCode try_file(const Options& options, const ProgramWords& words, bool inspect) {
  FileRequest request = request_of(options, words);
  request.device.inspect = inspect;
  const bool is_lesson = inspect && !options.file.empty() && names_a_lesson(options);
  const KernelRun run = is_lesson ? inspect_lesson(options) : carry_out(request, options.html);
  if (!options.html.empty()) write_atomically(options.html, annotated_source_html(run));
  if (options.format != FindingsFormat::none) {
    print_diagnostics(diagnostics_of(run), options.format);
  } else {
    print(options.json ? kernel_run_json(run) : render_kernel_run(run, Style::of(STDOUT_FILENO)));
  }
  return run.has_failed() ? kKernelFailed : kPassed;
}

}  // namespace

FileRequest request_of(const Options& options, const ProgramWords& words) {
  writable_outputs({options.html}, {options.file});
  return {.file = options.file,
          .backends = options.backends,
          .device = options.device,
          .launch = options.launch,
          .parse_comment = parse_launch_comment,
          .saves = options.saves,
          .seed = options.seed,
          .program = words,
          .captures_output = options.json,
          .notify = tell};
}

ExitCode inspect_file(const Options& options, const ProgramWords& words) {
  return try_file(options, words, true);
}

ExitCode run_file(const Options& options, const ProgramWords& words) {
  return try_file(options, words, false);
}

ExitCode profile_file(const Options& options, const ProgramWords& words) {
  Context context(options);
  FileRequest request = request_of(options, words);
  request.estimates = {.cards = context.cards(), .advises = true, .inspects = true};
  const bool is_lesson = !options.file.empty() && names_a_lesson(options);
  const KernelRun run = is_lesson ? profile_lesson(context, request) : carry_out(request, {});
  if (!options.html.empty()) write_atomically(options.html, profile_html(run));
  print(options.json ? profile_json(run, !is_lesson && !run.program)
                     : render_profile(run, context.style));
  return run.has_failed() ? kKernelFailed : kPassed;
}

}  // namespace lockstep::cli
