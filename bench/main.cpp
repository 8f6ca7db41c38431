#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "backends/isolated/isolated.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "contenders.hpp"
#include "machine.hpp"
#include "report/json.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::bench {
namespace {

constexpr std::size_t kMaxSize = std::size_t{1} << 28;

/// --size counts elements, so a step with two or three axes gets a square of that area.
Case size_for(const Step& step, const Benchmark& benchmark, std::size_t elements) {
  Case size = benchmark.size;
  if (elements == 0) return size;
  size.x = elements;
  if (size.y > 1) size.x = size.y = static_cast<std::size_t>(std::ceil(std::sqrt(elements)));
  if (size.z > 1 && step.axes.size() == 3) size.z = size.x;
  return size;
}

class Meeting {
 public:
  explicit Meeting(const cli::Options& options) : context_(options) {}

  std::vector<Measurement> run() {
    const std::vector<const Lesson*> lessons = context_.lessons(true);
    for (const Backend backend : context_.backends()) {
      try {
        open(backend);
      } catch (const Unavailable& absent) {
        if (!context_.options.backends.empty()) throw;
        cli::tell(fmt::format("Leaving out {}: {}", words(backend).title, absent.what()));
      }
    }
    if (workbenches_.empty()) throw MachineError("there is no device. `lockstep doctor` says why.");

    std::vector<Measurement> rows;
    for (const Lesson* lesson : lessons) {
      for (std::size_t index = 0; index < lesson->steps.size(); ++index) {
        const std::vector<Measurement> more = time_step(*lesson, index);
        rows.insert(rows.end(), more.begin(), more.end());
      }
    }
    if (rows.empty()) throw InputError("these lessons have no benchmarks. Try `lockstep bench 2`.");
    return rows;
  }

 private:
  void open(Backend backend) {
    auto opened = std::make_unique<Workbench>(open_isolated(backend, context_.options.device));
    workbenches_[backend] = std::move(opened);
  }

  /// The learner's folder, if their kernels for this step pass.
  std::optional<fs::path> yours(const Lesson& lesson, std::size_t index, Backend backend) {
    if (!context_.has_workspace() && context_.options.workspace.empty()) return std::nullopt;
    const fs::path folder = context_.workspace().folder_of(lesson);
    const Verdict verdict = context_.checker(backend).check(
        lesson, {.folder = folder, .seed = fresh_seed(), .wants_step = [&](std::size_t step) {
                   return step == index;
                 }});
    return verdict.status() == Status::pass ? std::optional(folder) : std::nullopt;
  }

  std::vector<Measurement> time_step(const Lesson& lesson, std::size_t index) {
    const Step& step = lesson.steps[index];
    if (!step.benchmark) return {};
    const Case size = size_for(step, *step.benchmark, context_.options.size);
    cli::tell(fmt::format("Timing {} with {}...", step.benchmark->operation, step.describe(size)));
    for (const auto& [backend, workbench] : workbenches_) {
      if (!workbench->device().usable()) open(backend);
    }

    Heat heat(lesson, step, *step.benchmark, size);
    heat.add_baselines();
    for (const auto& [backend, workbench] : workbenches_) {
      try {
        if (!provides(workbench->device().info().features, step.needs)) {
          throw Unavailable("its driver lacks a feature that this step needs.");
        }
        heat.add_device(*workbench, yours(lesson, index, backend));
      } catch (const MachineError& error) {
        cli::tell(fmt::format("Leaving out {}: {}", words(backend).title, error.what()));
      }
    }
    return heat.run();
  }

  cli::Context context_;
  std::map<Backend, std::unique_ptr<Workbench>> workbenches_;
};

cli::ExitCode run_bench(const cli::Options& options) {
  if (options.size > kMaxSize) {
    throw InputError(fmt::format("--size goes up to {}.", with_commas(kMaxSize)));
  }
  const std::vector<Measurement> rows = Meeting(options).run();
  cli::print(options.json
                 ? measurements_json(rows, machine_facts())
                 : '\n' + render_measurements(rows, machine_facts(), Style::of(STDOUT_FILENO)));
  const bool all_right =
      std::all_of(rows.begin(), rows.end(), [](const Measurement& row) { return row.verified; });
  return all_right ? cli::kPassed : cli::kKernelFailed;
}

}  // namespace
}  // namespace lockstep::bench

int main(int argc, char** argv) {
  // These hold OpenBLAS to old instructions and weaken the baseline. It has read them before main.
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr || std::getenv("OPENBLAS_L2_SIZE") != nullptr) {
    ::unsetenv("OPENBLAS_CORETYPE");
    ::unsetenv("OPENBLAS_L2_SIZE");
    ::execv("/proc/self/exe", argv);
  }
  return lockstep::cli::main(argc, argv, lockstep::bench::run_bench);
}
