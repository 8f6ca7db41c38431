#pragma once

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

  void measure_ceilings();
  void time_event(const Event& event);
  void time_transfers(const Measurement& blank);
  void sweep_sizes(const Event& event);

  Lineups lineups_for(const Event& event, bool with_yours);
  void enter(Heat& heat, const Lineups& lineups);
  void inspect(const Event& event, const Lineups& lineups, Heat& heat);
  void verify_on_emulator(const Event& event, Backend backend, const std::vector<Entrant>& entrants,
                          const Measurement& blank);
  void run_race(std::vector<Contender>& contenders, const Pace& pace = {});

  cli::Context context_;
  cli::StatusLine status_;
  Tunings tunings_;
  std::map<Backend, DeviceInfo> devices_;
  std::map<Backend, std::array<std::unique_ptr<Workbench>, 2>> workbenches_;
  BenchReport report_;
};

}  // namespace lockstep::bench
