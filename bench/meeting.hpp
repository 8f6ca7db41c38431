#pragma once

#include "ceilings.hpp"
#include "cli/context.hpp"
#include "cli/status_line.hpp"
#include "course/tunings.hpp"
#include "heat.hpp"

namespace lockstep::bench {

/// One run of `lockstep bench`: opens the devices, and holds every heat on them.
class Meeting {
 public:
  explicit Meeting(const cli::Options& options);

  BenchReport run();

 private:
  /// A step that has a benchmark.
  struct Event {
    const Lesson& lesson;
    std::size_t index;
    const Step& step;
    const Benchmark& benchmark;

    [[nodiscard]] bool is_headline() const { return step.approaches.size() > 1; }
  };
  using Lineups = std::map<Backend, std::vector<Entrant>>;

  void open_devices();
  /// Opens a device again if a crash has closed it.
  Workbench& workbench(Backend backend, bool inspects = false);
  void leave_out(const std::string& note);

  void start_probes();
  void sample_ceilings();
  void judge_standings();
  void time_event(const Event& event);
  void time_transfers(const Measurement& blank);
  void sweep_sizes(const Event& event, Lineups lineups, const std::vector<Measurement>& largest);
  void add_sweep_points(const std::vector<Measurement>& rows);

  Lineups lineups_for(const Event& event);
  void enter(Heat& heat, const Lineups& lineups);
  /// Runs each entrant once on the emulator: to verify it if that is its device, or else to inspect
  /// it.
  std::vector<Trial> try_on_emulator(const Event& event, Backend backend,
                                     const std::vector<Entrant>& entrants);
  [[nodiscard]] Case emulated_case(const Event& event) const;
  void add_emulated_row(const Event& event, Measurement row, const Entrant& entrant,
                        const Trial& trial);
  /// Drops the contenders that the machine let down, with a note.
  void run_race(std::vector<Contender>& contenders, const Pace& pace = {});

  cli::Context context_;
  cli::StatusLine status_;
  Tunings tunings_;
  std::map<Backend, DeviceInfo> devices_;
  std::map<Backend, std::array<std::unique_ptr<Workbench>, 2>> workbenches_;
  /// By backend. They hold buffers on the workbenches.
  std::map<std::string, CeilingProbe> probes_;
  BenchReport report_;
  /// By index in the results.
  std::map<std::size_t, Evidence> evidence_;
};

}  // namespace lockstep::bench
