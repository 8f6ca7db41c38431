// Measures the emulator's plain runs: each lesson's solution in CUDA beside the same in OpenCL on a
// CPU driver, and a program's host loops with and without the checks. Exits with 1 if a target is
// missed. Lessons may be named as arguments.

#include <algorithm>
#include <cmath>

#include "backends/isolated/isolated.hpp"
#include "check/speed.hpp"
#include "host/build/build.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "targets.hpp"

namespace lockstep::bench::emulation {

constexpr int kRounds = 5;

constexpr const char* kHostLoops = R"(
#include <chrono>
#include <vector>
int main(int argc, char**) {
  const int n = 400 * argc;
  std::vector<float> a(n * n, 1), b(n * n, 2), c(n * n);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k) c[i * n + j] += a[i * n + k] * b[k * n + j];
  for (int round = 0; round < 200; ++round)
    for (int i = 0; i < n * n; ++i) a[i] = 0.5f * a[i] + c[i];
  printf("%g %g", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), a[n]);
})";

/// The emulator's speed as a share of the driver's, each at its best in alternating rounds.
double share_of_speed(const Lesson& lesson, const Step& step, KernelCache& driver,
                      KernelCache& emulator) {
  Problem problem(estimate_case_of(lesson, step), 0);
  const std::any posed = step.pose(problem);
  std::array plans{Plan(driver, problem, lesson.solutions),
                   Plan(emulator, problem, lesson.solutions)};
  std::array best{HUGE_VAL, HUGE_VAL};
  for (Plan& plan : plans) step.approaches.front().record(plan, posed);
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t side = 0; side < plans.size(); ++side) {
      plans.at(side).reset();
      best.at(side) = std::min(best.at(side), plans.at(side).run().wall_seconds);
    }
  }
  return best[0] / best[1];
}

bool measure_kernels(const std::vector<const Lesson*>& lessons) {
  KernelCache driver(open_isolated(Backend::opencl, {.selector = "cpu", .timeout_seconds = 600}));
  KernelCache emulator(
      open_isolated(Backend::cuda, {.selector = "emulator", .timeout_seconds = 600}));
  fmt::print("The emulator's speed, as a share of that of {}:\n", driver.device().info().name);
  bool all_met = true;
  double logarithms = 0;
  int count = 0;
  for (const Lesson* lesson : lessons) {
    for (const Step& step : lesson->steps) {
      if (step.program || !lesson->speaks(Backend::opencl) ||
          !provides(driver.device().info().features, step.needs))
        continue;
      const double share = share_of_speed(*lesson, step, driver, emulator);
      all_met &= report(fmt::format("{}: {}", lesson->folder, step.title), share, "at least", 0.7);
      logarithms += std::log(share);
      ++count;
    }
  }
  return report("geometric mean", std::exp(logarithms / count), "at least", 1) && all_met;
}

double host_seconds(bool is_watched) {
  const TemporaryFolder folder;
  write_atomically(folder.path() / "loops.cu", kHostLoops);
  const fs::path program = cudart::build_program(
      {.source = folder.path() / "loops.cu", .watch_host = is_watched, .optimise_host = true},
      folder.path());
  double best = HUGE_VAL;
  for (int round = 0; round < kRounds; ++round)
    best = std::min(best, std::stod(run_command({program}).output));
  return best;
}

}  // namespace lockstep::bench::emulation

int main(int argc, char** argv) {
  using namespace lockstep::bench::emulation;
  try {
    const lockstep::Catalogue catalogue;
    std::vector<const lockstep::Lesson*> lessons;
    for (const char* name : std::span(argv + 1, argc - 1)) lessons.push_back(&catalogue.find(name));
    for (std::size_t i = 0; argc == 1 && i < catalogue.lessons().size(); ++i)
      lessons.push_back(&catalogue.lessons()[i]);
    const bool kernels_meet = measure_kernels(lessons);
    const double slowdown = host_seconds(true) / host_seconds(false);
    return lockstep::bench::report("host loops: times as long as unchecked at -O2", slowdown,
                                   "at most", 2) &&
                   kernels_meet
               ? 0
               : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
  }
}
