#pragma once

#include "ceilings.hpp"
#include "cli/context.hpp"
#include "cli/status_line.hpp"
#include "estimated_rows.hpp"
#include "posed_benchmark.hpp"
#include "timing/tunings.hpp"

namespace lockstep::bench {

/// One run of `lockstep bench`: opens the devices, and times every step on them.
class BenchRun {
 public:
  explicit BenchRun(const cli::Options& options);

  BenchReport run();

 private:
  /// A step that has a benchmark.
  struct TimedStep {
    const Lesson& lesson;
    std::size_t index;
    const Step& step;
    const Benchmark& benchmark;

    [[nodiscard]] bool is_headline() const { return step.approaches.size() > 1; }
  };
  using Versions = std::map<Backend, std::vector<Entrant>>;

  void open_devices();
  /// Opens a device again if a crash has closed it.
  KernelCache& cache_for(Backend backend, bool inspects = false);
  void leave_out(const std::string& note);

  void start_probes();
  void sample_ceilings();
  void judge_standings();
  void time_step(const TimedStep& timed);
  void time_transfers(const Measurement& blank);
  void sweep_sizes(const TimedStep& timed, Versions versions,
                   const std::vector<Measurement>& largest,
                   const std::vector<Measurement>& largest_estimates);
  void add_sweep_points(const std::vector<Measurement>& rows,
                        const std::vector<Measurement>& estimates);

  [[nodiscard]] Case size_of(const TimedStep& timed) const;
  /// Whether a GPU has made the size too large for one core, or for a software driver.
  [[nodiscard]] bool has_grown(const TimedStep& timed) const;
  /// The rows of the virtual GPU, on each card and in each language that is estimated.
  std::vector<Measurement> estimates_for(const TimedStep& timed, const PosedBenchmark& posed,
                                         bool only_tuned);
  Versions versions_for(const TimedStep& timed);
  void enter(PosedBenchmark& posed, const Versions& versions, bool with_serial);
  /// Runs each entrant once on the emulator: to verify it if that is its device, or else to inspect
  /// it.
  std::vector<Trial> try_on_emulator(const TimedStep& timed, Backend backend,
                                     const std::vector<Entrant>& entrants);
  [[nodiscard]] Case emulated_case(const TimedStep& timed) const;
  void add_emulated_row(const TimedStep& timed, Measurement row, const Entrant& entrant,
                        const Trial& trial);
  /// Drops the subjects that the machine let down, with a note.
  void time_all(std::vector<Subject>& subjects, const Pace& pace = {});

  cli::Context context_;
  cli::StatusLine status_;
  Tunings tunings_;
  std::map<Backend, DeviceInfo> devices_;
  std::map<Backend, std::array<std::unique_ptr<KernelCache>, 2>> caches_;
  /// By backend. They hold buffers on the devices.
  std::map<std::string, CeilingProbe> probes_;
  /// One for each card; none if the machine has a GPU and --gpu names no card.
  std::vector<EstimatedRows> modelled_;
  BenchReport report_;
  /// By index in the results.
  std::map<std::size_t, Evidence> evidence_;
};

}  // namespace lockstep::bench
