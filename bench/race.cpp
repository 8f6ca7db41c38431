#include "race.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <thread>

#include "cli/context.hpp"

namespace lockstep::bench {
namespace {

constexpr int kRounds = 25;
constexpr int kSlowRounds = 3;
constexpr double kSlowSeconds = 0.05;
// OpenMP's and OpenBLAS's threads spin for a while after their work, on the cores that the next
// contender needs.
constexpr auto kSettle = std::chrono::milliseconds(30);

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      seconds[run.run_name.function_name].push_back(run.real_accumulated_time);
    }
  }

  std::map<std::string, std::vector<double>> seconds;
};

void initialise_once() {
  [[maybe_unused]] static const bool done = [] {
    static std::array<std::string, 2> words{"lockstep",
                                            "--benchmark_enable_random_interleaving=true"};
    std::array arguments{words[0].data(), words[1].data()};
    int count = arguments.size();
    benchmark::Initialize(&count, arguments.data());
    return true;
  }();
}

/// Runs `action` unless the contender is out already. A fault of its kernel puts it out.
void attempt(Contender& contender, const std::function<void()>& action) {
  try {
    if (contender.row.verified) action();
  } catch (const std::runtime_error& error) {
    cli::tell(
        fmt::format("{} ({}): {}", contender.row.operation, contender.row.name, error.what()));
    contender.row.verified = false;
  }
}

void run_and_verify(Contender& contender) {
  attempt(contender, [&] {
    contender.reset();
    contender.row.min_seconds = contender.row.median_seconds = contender.run();
    contender.row.verified = contender.is_right();
  });
}

void enter(Contender& contender, const std::string& name) {
  // The first run may have included compiling, so only a second shows how slow it is.
  attempt(contender, [&] { contender.row.min_seconds = contender.run(); });
  const bool is_slow = contender.row.min_seconds > kSlowSeconds;
  const auto round = [&contender, is_slow](benchmark::State& state) {
    std::this_thread::sleep_for(kSettle);
    for ([[maybe_unused]] const auto iteration : state) {
      attempt(contender, [&] {
        if (!is_slow) contender.run();
        state.SetIterationTime(contender.run());
      });
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), round)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(is_slow ? kSlowRounds : kRounds);
}

}  // namespace

std::vector<Measurement> race(std::vector<Contender> contenders) {
  initialise_once();
  bool any_entered = false;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    Measurement& row = contenders[i].row;
    row.verified = true;
    run_and_verify(contenders[i]);
    if (!row.verified || (row.device && row.device->emulated())) continue;
    enter(contenders[i], std::to_string(i));
    any_entered = true;
  }
  Collector collector;
  if (any_entered) benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();

  std::vector<Measurement> rows;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    std::vector<double>& seconds = collector.seconds[std::to_string(i)];
    if (!seconds.empty()) {
      run_and_verify(contenders[i]);
      std::sort(seconds.begin(), seconds.end());
      contenders[i].row.min_seconds = seconds.front();
      contenders[i].row.median_seconds = seconds[seconds.size() / 2];
    }
    rows.push_back(contenders[i].row);
  }
  return rows;
}

}  // namespace lockstep::bench
