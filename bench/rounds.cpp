#include "rounds.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <thread>

#include "support/errors.hpp"
#include "timing/trial.hpp"

namespace lockstep::bench {
namespace {

constexpr int kLeastRounds = 3;
/// Above this, the noise is small beside the run, and two rounds will do.
constexpr double kLongSeconds = 0.2;
/// Below this, a run is over before the caches and the cores' clocks have adapted to it.
constexpr double kBriefSeconds = 0.03;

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

/// OpenMP's and OpenBLAS's threads spin for a while after their work, on the cores that the next
/// subject needs.
void wait_until_idle() {
  constexpr auto kStep = std::chrono::milliseconds(5);
  constexpr std::clock_t kIdleTicks = CLOCKS_PER_SEC / 2000;
  for (int step = 0; step < 60; ++step) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(kStep);
    if (std::clock() - before < kIdleTicks) return;
  }
}

/// Runs `action` unless the subject is out already. A fault of its kernel puts it out.
void attempt(Subject& subject, const std::function<void()>& action) {
  try {
    if (subject.row.verified()) action();
  } catch (const MachineError& error) {
    subject.row.fault = error.what();
    subject.is_blameless = true;
  } catch (const KernelError& error) {
    subject.row.fail(error.findings().front());
    subject.is_blameless =
        error.findings().front().code == FindingCode::past_limit && subject.row.role != "yours";
  } catch (const std::runtime_error& error) {
    subject.row.fault = error.what();
    subject.row.failure = "not run";
  }
  if (subject.row.backend == kHostBackend) wait_until_idle();
}

double time_once(Subject& subject) {
  const bool is_gpu = subject.row.on_device_clock;
  return seconds_that_count(subject.run(is_gpu), is_gpu);
}

/// Returns the seconds of the first run, which may include compiling, and then of any other that
/// was needed to tell how many rounds there is time for.
std::vector<double> warm_up(Subject& subject, bool needs_inputs) {
  std::vector<double> seconds;
  attempt(subject, [&] {
    if (needs_inputs) subject.reset();
    seconds.push_back(subject.run(false).wall_seconds);
    // Only OpenCL's drivers and libraries take this long to compile at a launch.
    const bool is_surely_long =
        subject.row.backend != words(Backend::opencl).id && seconds[0] > 2 * kLongSeconds;
    if (!is_surely_long || subject.row.on_device_clock) seconds.push_back(time_once(subject));
  });
  return seconds;
}

void finish(Subject& subject, std::vector<double> seconds, double first) {
  Measurement& row = subject.row;
  attempt(subject, [&] {
    // Timestamps slow a brief run down, so it gets further runs for them.
    const bool is_brief = seconds.back() < kBriefSeconds;
    row.phases.upload = subject.reset();
    const Timing verified = subject.run(!is_brief || row.on_device_clock);
    row.on_device_clock &= verified.device_seconds > 0;
    seconds.push_back(seconds_that_count(verified, row.on_device_clock));
    subject.verify(row);
    row.seconds = Seconds::of(seconds);
    if (row.backend == kHostBackend) return;

    // Drivers put off part of their compiling until the first launch.
    row.phases.compile += std::max(0.0, first - std::ranges::max(seconds));
    if (row.role == "peer") return;
    Timing stamped = verified;
    for (int round = 0; is_brief && round < kLeastRounds; ++round) {
      const Timing next = subject.run(true);
      if (round == 0 || next.wall_seconds < stamped.wall_seconds) stamped = next;
    }
    row.phases.kernel = stamped.device_seconds;
    if (row.phases.kernel > 0) row.phases.launch = stamped.wall_seconds - stamped.device_seconds;
  });
}

}  // namespace

void time_in_rounds(std::vector<Subject>& subjects, const Pace& pace,
                    const std::function<void(double)>& progress) {
  initialise_once();
  // Warming up, the rounds and verifying each count as a third.
  double done = 0;
  const auto advance = [&](double share) {
    progress(done += share / (3 * static_cast<double>(subjects.size())));
  };

  std::vector<std::vector<double>> warm_ups;
  bool any_entered = false;
  for (Subject& subject : subjects) {
    // Neighbours on one device share their buffers, but each library has its own.
    const Measurement& row = subject.row;
    const bool needs_inputs = warm_ups.empty() || row.role == "peer" ||
                              (&subject - 1)->row.backend != row.backend ||
                              !(&subject - 1)->row.verified();
    warm_ups.push_back(warm_up(subject, needs_inputs));
    advance(1);
    if (!row.verified() || warm_ups.back().back() > kLongSeconds) continue;
    const double seconds = warm_ups.back().back();

    const bool is_brief = seconds < kBriefSeconds;
    const double affordable = pace.seconds_each / ((is_brief ? 2 : 1) * seconds);
    // The last warm-up and the verified run count as rounds too.
    const int rounds =
        static_cast<int>(std::clamp<double>(affordable, kLeastRounds, pace.most_rounds)) - 2;
    const auto round = [&, is_brief, rounds](benchmark::State& state) {
      double taken = 0;
      for ([[maybe_unused]] const auto iteration : state) {
        attempt(subject, [&] {
          if (is_brief) subject.run(false);
          taken = time_once(subject);
        });
        state.SetIterationTime(taken);
      }

      advance(1.0 / rounds);
    };
    benchmark::RegisterBenchmark(std::to_string(warm_ups.size() - 1).c_str(), round)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(rounds);
    any_entered = true;
  }

  Collector collector;
  if (any_entered) benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();

  for (std::size_t i = 0; i < subjects.size(); ++i) {
    if (!subjects[i].row.verified()) continue;
    std::vector<double>& seconds = collector.seconds[std::to_string(i)];
    seconds.push_back(warm_ups[i].back());
    finish(subjects[i], seconds, warm_ups[i].front());
    advance(1);
  }
}

}  // namespace lockstep::bench
