#include <fmt/core.h>

#include "backends/isolated/isolated.hpp"
#include "cli/commands.hpp"
#include "cli/status_line.hpp"
#include "cli/timing.hpp"
#include "course/launch_file.hpp"
#include "launch/profile.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "timing/tuning_output.hpp"

namespace lockstep::cli {
namespace {

class TuningSession {
 public:
  explicit TuningSession(const Options& options)
      : context_(options),
        lesson_(*context_.lessons(false).front()),
        file_(context_.workspace().folder(), tell),
        // Only a lesson with a launch.toml leaves anything for the learner to tune.
        tunes_exercise_(!options.tuned && fs::exists(lesson_.starters / kLaunchFileName)) {
    // A file that would be refused is better refused before the search.
    static_cast<void>(file_.read());
  }

  ExitCode run() {
    const Options& options = context_.options;
    bool has_device = false;
    for (const Backend backend : context_.followed()) {
      try {
        tune_on(backend);
        has_device = true;
      } catch (const Unavailable& absent) {
        if (!options.backends.empty()) throw;
        tell(fmt::format("Leaving out {}: {}", words(backend).title, absent.what()));
      }
    }
    if (!has_device)
      throw Unavailable("there is no device to time. `lockstep devices` lists what there is.");
    if (runs_.empty() && !has_failing_kernel_) {
      throw InputError(
          fmt::format("{} has nothing to tune{}. Try `lockstep tune work-group-tuning`.",
                      lesson_.folder, options.tuned ? " with --tuned" : ""));
    }
    if (options.json) {
      print(tunings_json(runs_));
    } else if (!runs_.empty()) {
      print(fmt::format("Stored in {}. `lockstep bench {}` now uses these values.\n",
                        display_path(file_.path()), lesson_.number));
    }
    return runs_.empty() ? kKernelFailed : kPassed;
  }

 private:
  void tune_on(Backend backend) {
    const Options& options = context_.options;
    // With no GPU, a learner is shown the virtual one. --device asks for a driver, and a program
    // that reads the JSON gets measurements unless it gives --gpu.
    const bool estimates =
        !options.cards.empty() ||
        (options.device.selector.empty() && !options.json && emulator_installed() &&
         !open_isolated(backend, options.device)->info().is_gpu());
    Tuner tuner(backend,
                estimates ? options_for_estimates(options.device, {.cards = context_.cards()})
                          : options.device,
                open_isolated);
    const DeviceInfo device = tuner.device();
    if (device.emulated()) {
      throw Unavailable(
          "it runs on the emulator here, whose times say nothing of a GPU's. Give --gpu to tune it "
          "on estimates.");
    }
    for (std::size_t index = 0; index < lesson_.steps.size(); ++index) {
      const Step& step = lesson_.steps[index];
      if (!step.benchmark || !provides(device.features, step.needs)) continue;
      for (const Entrant& entrant : entrants_of(index, device))
        tune_one(tuner, step, *step.benchmark, entrant);
    }
  }

  std::vector<Entrant> entrants_of(std::size_t index, const DeviceInfo& device) {
    const Step& step = lesson_.steps[index];
    const Approach& exercise = step.approaches.front();
    std::vector<Entrant> entrants;
    if (!tunes_exercise_) {
      for (const Approach& tuned : step.approaches) {
        if (&tuned != &exercise && tuned.suits(device) && fs::exists(lesson_.solutions))
          entrants.push_back({&tuned, lesson_.solutions / "tuned", {}, "tuned"});
      }
    } else if (context_.options.solutions) {
      entrants.push_back({&exercise, lesson_.solutions, {}, "solution"});
    } else if (const std::optional<fs::path> yours =
                   passing_folder(context_, lesson_, index, device.backend)) {
      entrants.push_back({&exercise, *yours, {}, "yours"});
    } else {
      has_failing_kernel_ = true;
      tell(
          fmt::format("Your {} kernel does not pass \"{}\" yet. `lockstep check {}` says why, and "
                      "--solutions tunes the worked answer instead.",
                      words(device.backend).title, step.title, lesson_.number));
    }
    return entrants;
  }

  void tune_one(Tuner& tuner, const Step& step, const Benchmark& benchmark,
                const Entrant& entrant) {
    StatusLine status;
    status.begin(fmt::format("Tuning {} in {}...", benchmark.operation,
                             words(tuner.device().backend).title));
    TuningRun run =
        tuner.tune(step, benchmark, entrant, benchmark_case(step, benchmark, context_.options.size),
                   [&](const TuningRun& so_far) {
                     status.update(fmt::format("{}: {}", so_far.candidates.size(),
                                               describe(so_far.candidates.back().settings)));
                   });
    status.clear();
    if (run.knobs.empty()) return;
    run.key = TuningKey::of(lesson_, benchmark, entrant, run.device);
    file_.store(run.key, run.best().settings);
    if (!context_.options.json) print(render_tuning(run, context_.style));
    runs_.push_back(std::move(run));
  }

  Context context_;
  const Lesson& lesson_;
  TuningFile file_;
  bool tunes_exercise_;
  bool has_failing_kernel_ = false;
  std::vector<TuningRun> runs_;
};

}  // namespace

ExitCode run_tune(const Options& options) {
  prepare_for_timing(options);
  return TuningSession(options).run();
}

}  // namespace lockstep::cli
