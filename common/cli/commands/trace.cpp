#include "cli/commands/trace.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands/inspect.hpp"
#include "cli/commands/lesson_step.hpp"
#include "launch/kernel_file.hpp"
#include "launch/program_file.hpp"
#include "report/findings_text.hpp"
#include "report/trace/trace_report.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

std::vector<std::uint32_t> parse_coordinates(const std::string& text, std::string_view option) {
  std::vector<std::uint32_t> coordinates;
  if (text.empty()) return coordinates;
  const std::string where = fmt::format("{} {}", option, text);
  for (const std::string& part : split(text, ','))
    coordinates.push_back(parse_number<std::uint32_t>(trim(part), where));
  if (coordinates.size() > 3) throw InputError(fmt::format("{} has more than three axes.", where));
  return coordinates;
}

trace::Request trace_request_of(const Options& options, const TraceWords& words) {
  if (words.barrier && (!words.thread.empty() || options.json))
    throw InputError(
        "--barrier draws memory in the terminal. Leave out --thread and --json with it.");
  if (words.launch == 0U)
    throw InputError("launches are counted from 1. Give --launch 1 for the first.");
  trace::Request request{.launch = static_cast<std::uint32_t>(
                             std::min<std::uint64_t>(words.launch.value_or(0), UINT32_MAX)),
                         .group = parse_coordinates(words.group, "--group"),
                         .thread = parse_coordinates(words.thread, "--thread")};
  // What will not be shown is not recorded, so that the limit is reached later.
  if (options.html.empty() && !words.thread.empty()) {
    request.keep = trace::Request::Keep::one_thread;
  } else if (options.html.empty() && !options.json) {
    request.keep = trace::Request::Keep::thread_and_writes;
  }
  return request;
}

trace::Trace trace_own_file(const FileRequest& file, const trace::Request& request) {
  if (is_cuda_program(file)) {
    throw InputError(fmt::format(
        "{} is a whole program, and a trace is of one kernel. Put the kernel in a file of its own, "
        "and give it a launch as for `lockstep inspect`.",
        file.file));
  }
  return trace_kernel(read_launch(file, kInspectLimits), file.device, request);
}

std::string render_trace(const trace::Trace& made, const std::string& title,
                         const TraceWords& words, const Style& style) {
  std::string text;
  if (made.launch != 0) {
    text = render_trace_heading(made, title, style) + '\n' +
           (words.thread.empty() ? render_memory(made, words.barrier, style)
                                 : render_thread(made, style));
    if (made.is_cut)
      text += '\n' + style.wrap(style.paint(Tone::warning, trace_limit_notice()), "");
    if (words.thread.empty() && !words.barrier) {
      text += '\n' +
              style.wrap(style.paint(Tone::faint,
                                     "--barrier N shows all of shared memory there, --thread N "
                                     "follows one thread, and --html FILE steps through them all."),
                         "");
    }
  }
  for (const Finding& finding : made.findings) {
    if (is_error(finding.kind))
      text += (text.empty() ? "" : "\n") + render_finding(finding, style, "");
  }
  return text;
}

}  // namespace

ExitCode trace_file(const Options& options, const TraceWords& words) {
  const trace::Request request = trace_request_of(options, words);
  const FileRequest file = request_of(options, {});
  std::string title = options.file;
  trace::Trace made;
  if (names_a_lesson(options)) {
    Context context(options);
    const LessonCase chosen = LessonCase::find(context);
    title = chosen.title();
    made = chosen.trace(request);
  } else {
    made = trace_own_file(file, request);
  }
  const std::string text = options.json
                               ? trace_json(made, !words.thread.empty())
                               : render_trace(made, title, words, Style::of(STDOUT_FILENO));
  if (!options.html.empty()) write_atomically(options.html, trace_html(made, title));
  print(text);
  return has_error(made.findings) ? kKernelFailed : kPassed;
}

}  // namespace lockstep::cli
