#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "bench_run.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "cli/timing.hpp"
#include "support/errors.hpp"
#include "timing/bench_output.hpp"

namespace lockstep::bench {
namespace {

void write_report(const std::string& file, const BenchReport& report,
                  std::string (*render)(const BenchReport&)) {
  if (file.empty()) return;
  write_atomically(file, render(report));
  cli::tell(fmt::format("Wrote {}.", file));
}

cli::ExitCode run_bench(const cli::Options& options) {
  cli::prepare_for_timing(options);
  cli::writable_outputs({options.html, options.csv});
  const BenchReport report = BenchRun(options).run();
  cli::print(options.json
                 ? bench_json(report)
                 : render_bench(report, !options.lessons.empty(), Style::of(STDOUT_FILENO)));
  write_report(options.html, report, bench_html);
  write_report(options.csv, report, bench_csv);

  // Another library's wrong answer is shown, but is no failure of ours or the learner's.
  const auto has_failed = [](const Measurement& row) {
    return !row.verified() && row.role != "peer";
  };
  return std::ranges::any_of(report.results, has_failed) ||
                 (report.is_only_estimated && std::ranges::any_of(report.estimates, has_failed))
             ? cli::kKernelFailed
             : cli::kPassed;
}

}  // namespace
}  // namespace lockstep::bench

int main(int argc, char** argv) {
  // OpenBLAS has read these before main. The first two hold it to old instructions. The third stops
  // its threads from spinning for a tenth of a second after each round; 2^23 cycles still span two
  // runs.
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr || std::getenv("OPENBLAS_L2_SIZE") != nullptr ||
      std::getenv("OPENBLAS_THREAD_TIMEOUT") == nullptr) {
    ::unsetenv("OPENBLAS_CORETYPE");
    ::unsetenv("OPENBLAS_L2_SIZE");
    ::setenv("OPENBLAS_THREAD_TIMEOUT", "23", 0);
    ::execv("/proc/self/exe", argv);
  }
  return lockstep::cli::main(argc, argv, lockstep::bench::run_bench);
}
