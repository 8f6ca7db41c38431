#include "cli/commands/demo.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "backends/isolated/isolated.hpp"
#include "cli/context.hpp"
#include "report/demo_report.hpp"
#include "report/json.hpp"
#include "report/progress_meter.hpp"
#include "report/verdict_text.hpp"
#include "support/errors.hpp"

namespace lockstep::cli {
namespace {

DemoDefinition demo_for(const Lesson& lesson, const Catalogue& catalogue) {
  if (const DemoDefinition define = find_demo(lesson.folder)) return define;
  std::vector<std::string> others;
  for (const Lesson& other : catalogue.lessons()) {
    if (find_demo(other.folder) != nullptr) others.push_back(other.folder);
  }
  if (others.empty()) throw InputError("no lesson of this course has a demo.");
  throw InputError(
      fmt::format("{} has no demo. Name one that has: {}.", lesson.folder, join(others, ", ")));
}

/// Of the learner's languages, those that have passed this lesson; of those, the one with the
/// best kind of device.
std::unique_ptr<Device> open_demo_device(Context& context, const Lesson& lesson) {
  const Options& options = context.options;
  if (options.backends.size() > 1)
    throw InputError("a demo runs in one language. Give --backend only one.");
  std::vector<Backend> languages = context.followed();
  if (!options.solutions) {
    const Progress progress = context.progress();
    const auto failing = [&](Backend each) { return !progress.has_passed(lesson.folder, each); };
    if (!std::ranges::all_of(languages, failing)) std::erase_if(languages, failing);
  }

  std::unique_ptr<Device> best;
  std::vector<std::string> reasons;
  for (const Backend language : languages) {
    try {
      std::unique_ptr<Device> device = open_isolated(language, options.device);
      if (!best || device->info().kind < best->info().kind) best = std::move(device);
    } catch (const Unavailable& absent) {
      reasons.emplace_back(absent.what());
    }
  }
  if (!best) throw Unavailable(join(reasons, "\n"));
  return best;
}

/// A wrong kernel at full size would give a wrong picture or a crash, and no explanation.
ExitCode check_before_demo(const Options& options, const Lesson& lesson, Backend language,
                           const Workspace& workspace, std::uint64_t seed) {
  tell(fmt::format("Checking your {} kernels first.", words(language).title));
  const Verdict verdict = Checker(language, options.device, open_isolated)
                              .check(lesson, {.folder = workspace.folder_of(lesson), .seed = seed});
  workspace.record(verdict);
  if (verdict.status() == Status::pass) return kPassed;
  print(options.json ? verdicts_json({verdict}, seed)
                     : render_verdict(verdict, Detail::steps, Style::of(STDOUT_FILENO)));
  tell(fmt::format(
      "\nThe demo runs once every step passes. To see the goal: lockstep demo {} --solutions",
      lesson.number));
  return exit_code_of({verdict}, true);
}

}  // namespace

ExitCode run_demo(const Options& options, const DemoOptions& own) {
  Context context(options);
  const Lesson& lesson = *context.lessons(false).front();
  const DemoDefinition define = demo_for(lesson, context.catalogue);
  DemoSettings usual;
  define(usual);
  const std::string menu = render_demo_settings(usual.entries(), context.style);
  if (own.list_settings) {
    print(options.json ? demo_settings_json(usual.entries()) : menu);
    return kPassed;
  }
  try {
    DemoSettings(own.settings).require_known(usual.entries());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}\n{}", error.what(), trim(menu)));
  }

  std::unique_ptr<Device> device = open_demo_device(context, lesson);
  DemoSettings settings(own.settings, device->info().emulated());
  const DemoRun run = define(settings);
  settings.require_given();
  DemoReport report{.lesson = &lesson,
                    .device = device->info(),
                    .seed = options.seed.value_or(fresh_seed()),
                    .settings = settings.entries()};
  const Backend language = report.device.backend;
  if (!options.solutions) {
    const ExitCode checked =
        check_before_demo(options, lesson, language, context.workspace(), report.seed);
    if (checked != kPassed) return checked;
  }

  bool has_streamed = false;
  ProgressMeter meter(::isatty(STDERR_FILENO) != 0);
  Demo demo(
      std::move(device),
      {.kernels = options.solutions ? lesson.solutions : context.workspace().folder_of(lesson),
       .out = own.out.empty() ? context.workspace().folder_of(lesson) / "demo" /
                                    (options.solutions ? "solution" : "")
                              : fs::path(own.out),
       .seed = report.seed,
       .open_emulator =
           [&] {
             DeviceOptions emulator = options.device;
             emulator.selector = "emulator";
             return open_isolated(language, emulator);
           },
       .show_progress =
           [&](const std::string& task, std::size_t done, std::size_t total) {
             fmt::print(stderr, "{}", meter.update(task, done, total));
           },
       .tuned_kernels = lesson.solutions / "tuned",
       .card = context.cards().front(),
       .show_text =
           [&](std::string_view text) {
             if (options.json) return;
             if (!std::exchange(has_streamed, true)) print("\n");
             print(printable(text));
           }});
  if (!options.json) print(render_demo_start(report, context.style));
  const Stopwatch stopwatch;
  try {
    run(demo);
  } catch (...) {
    fmt::print(stderr, "{}", meter.close());
    if (has_streamed) print("\n");
    throw;
  }
  fmt::print(stderr, "{}", meter.close());
  report.seconds = stopwatch.seconds();
  report.outcome = demo.outcome();
  print(options.json ? demo_json(report) : render_demo_end(report, context.style));
  return kPassed;
}

}  // namespace lockstep::cli
