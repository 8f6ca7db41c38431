#include "meeting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "backends/isolated/isolated.hpp"
#include "ceilings.hpp"
#include "cli/timing.hpp"
#include "lineup.hpp"
#include "machine.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "transfers.hpp"

namespace lockstep::bench {
namespace {

/// One that memory limits, and one that arithmetic does.
constexpr std::array<std::string_view, 2> kSweptOperations{"saxpy", "sgemm"};
constexpr std::size_t kSweepStart = 1024;
constexpr Pace kBriskPace{.seconds_each = 0.1, .most_rounds = 9};
constexpr Pace kSweepPace{.seconds_each = 0.04, .most_rounds = 9};

template <class Report>
auto& hardware_of(Report& report, std::string_view backend) {
  return *std::ranges::find_if(report.hardware, [&](const Hardware& each) {
    return std::ranges::find(each.routes, backend, &Route::backend) != each.routes.end();
  });
}

}  // namespace

Meeting::Meeting(const cli::Options& options) : context_(options) {
  if (context_.has_workspace())
    tunings_ = TuningFile(context_.workspace().folder(), cli::tell).read();
}

BenchReport Meeting::run() {
  const cli::Options& options = context_.options;
  std::vector<Event> events;
  for (const Lesson* lesson : context_.lessons(true)) {
    for (std::size_t index = 0; index < lesson->steps.size(); ++index) {
      const Step& step = lesson->steps[index];
      if (step.benchmark) events.push_back({*lesson, index, step, *step.benchmark});
    }
  }
  if (events.empty()) throw InputError("these lessons have no benchmarks. Try `lockstep bench 2`.");

  open_devices();
  if (!options.quick) measure_ceilings();
  const bool sweeps = !options.quick && (options.lessons.empty() || !options.html.empty());
  for (const Event& event : events) {
    status_.begin(fmt::format("[{}/{}] Timing {}...", &event - events.data() + 1, events.size(),
                              event.benchmark.operation));
    time_event(event);
    if (sweeps && event.is_headline() &&
        std::ranges::count(kSweptOperations, event.benchmark.operation) > 0)
      sweep_sizes(event);
  }
  status_.clear();
  return std::move(report_);
}

void Meeting::open_devices() {
  std::vector<DeviceInfo> opened;
  for (const Backend backend : context_.backends()) {
    try {
      opened.push_back(devices_[backend] = workbench(backend).device().info());
    } catch (const Unavailable& absent) {
      if (!context_.options.backends.empty()) throw;
      leave_out(fmt::format("{}: {}", words(backend).title, absent.what()));
    }
  }
  if (devices_.empty()) throw MachineError("there is no device. `lockstep doctor` says why.");
  report_.machine = machine_facts();
  report_.hardware = hardware_behind(opened, processor_name());
}

Workbench& Meeting::workbench(Backend backend, bool inspects) {
  std::unique_ptr<Workbench>& slot = workbenches_[backend].at(inspects ? 1 : 0);
  if (!slot || !slot->device().usable()) {
    DeviceOptions options = context_.options.device;
    options.inspect = inspects;
    if (inspects) options.selector = "emulator";
    slot = std::make_unique<Workbench>(open_isolated(backend, options));
  }
  return *slot;
}

void Meeting::leave_out(const std::string& note) {
  if (std::ranges::find(report_.notes, note) == report_.notes.end()) report_.notes.push_back(note);
}

void Meeting::measure_ceilings() {
  status_.begin("Measuring the ceilings...");
  for (const auto& [backend, device] : devices_) {
    if (device.emulated()) continue;
    const std::string_view id = words(backend).id;
    status_.update(std::string(words(backend).title));
    Route& route = *std::ranges::find(hardware_of(report_, id).routes, id, &Route::backend);
    try {
      measure_route(workbench(backend).device(), cache_bytes(), route);
    } catch (const std::runtime_error& error) {
      route.ceilings = {};
      leave_out(fmt::format("The ceilings of {}: {}", words(backend).title, error.what()));
    }
  }
  report_.hardware.front().routes.front().ceilings = measure_host(cache_bytes());
}

Meeting::Lineups Meeting::lineups_for(const Event& event, bool with_yours) {
  Lineups lineups;
  for (const auto& [backend, device] : devices_) {
    if (!provides(device.features, event.step.needs)) {
      leave_out(fmt::format("{} in {}: the driver lacks a feature that it needs.",
                            event.benchmark.operation, words(backend).title));
      continue;
    }
    const auto yours = with_yours
                           ? cli::passing_folder(context_, event.lesson, event.index, backend)
                           : std::nullopt;
    lineups[backend] = lineup(event.lesson, event.step, event.benchmark, device, yours, tunings_);
  }
  return lineups;
}

void Meeting::enter(Heat& heat, const Lineups& lineups) {
  heat.add_baselines();
  for (const auto& [backend, entrants] : lineups) {
    if (devices_.at(backend).emulated()) continue;
    try {
      for (const std::string& reason : heat.add_entrants(workbench(backend), entrants))
        leave_out(reason);
    } catch (const MachineError& error) {
      leave_out(fmt::format("{} in {}: {}", heat.blank_row().operation, words(backend).title,
                            error.what()));
    }
  }
}

void Meeting::run_race(std::vector<Contender>& contenders, const Pace& pace) {
  race(contenders, pace,
       [&](double share) { status_.update(fmt::format("{:.0f}%", 100 * share)); });
}

void Meeting::time_event(const Event& event) {
  const cli::Options& options = context_.options;
  const Lineups lineups = lineups_for(event, true);
  Heat heat(event.lesson, event.step, event.benchmark,
            benchmark_case(event.step, event.benchmark, options.size));
  enter(heat, lineups);
  for (const auto& [backend, device] : devices_) {
    if (!event.is_headline() || device.emulated()) continue;
    for (const std::string& reason : heat.add_peers(device)) leave_out(reason);
  }
  run_race(heat.contenders, event.is_headline() || !options.lessons.empty() ? Pace{} : kBriskPace);
  if (!options.quick && emulator_installed() && (event.is_headline() || !options.lessons.empty()))
    inspect(event, lineups, heat);

  for (Contender& contender : heat.contenders) {
    Measurement& row = contender.row;
    const Hardware& hardware = hardware_of(report_, row.backend);
    if (row.verified() && hardware.ceilings().read > 0) {
      row.standing = standing_of(row, contender.evidence, hardware,
                                 hardware.kind == DeviceKind::cpu ? cache_bytes() : 0);
    }
    report_.results.push_back(row);
  }
  // Their plans must not outlive a device that is opened again.
  heat.contenders.clear();
  for (const auto& [backend, entrants] : lineups) {
    if (devices_.at(backend).emulated())
      verify_on_emulator(event, backend, entrants, heat.blank_row(&devices_.at(backend)));
  }
  if (event.step.shows_costs) time_transfers(heat.blank_row());
}

/// Gathers evidence on why each kernel is as fast as it is. Nothing is being timed, so the
/// languages can run side by side.
void Meeting::inspect(const Event& event, const Lineups& lineups, Heat& heat) {
  std::vector<std::future<void>> running;
  for (const auto& each : lineups) {
    if (devices_.at(each.first).emulated()) continue;
    running.push_back(std::async(std::launch::async, [&] {
      for (const Entrant& entrant : each.second) {
        const auto contender = std::ranges::find_if(heat.contenders, [&](const Contender& other) {
          return other.row.backend == words(each.first).id && other.row.name == entrant.name;
        });
        if (contender == heat.contenders.end() || !contender->row.verified()) continue;
        Trial trial = try_once(workbench(each.first, true), event.step, entrant,
                               case_to_inspect(event.step, entrant));
        if (!trial.fault) contender->evidence.inspected = std::move(trial);
      }
    }));
  }
  for (std::future<void>& language : running) language.get();
}

/// The emulator's times are never shown, so by default a modest size will do.
void Meeting::verify_on_emulator(const Event& event, Backend backend,
                                 const std::vector<Entrant>& entrants, const Measurement& blank) {
  const Step& step = event.step;
  const Case modest = step.large.empty() ? step.cases.front() : step.large.back();
  const Case size = context_.options.size == 0
                        ? modest
                        : benchmark_case(step, event.benchmark, context_.options.size);
  for (const Entrant& entrant : entrants) {
    const Trial trial = try_once(workbench(backend), step, entrant, size);
    Measurement& row = report_.results.emplace_back(blank);
    row.role = entrant.role;
    row.name = entrant.name;
    row.size = size.x * size.y;
    row.shape = step.describe(size);
    row.bytes_moved = trial.bytes_moved;
    row.flops = trial.flops;
    row.seconds = {trial.seconds, trial.seconds, 0, 1};
    if (trial.fault) row.fault = trial.fault->message();
  }
}

void Meeting::time_transfers(const Measurement& blank) {
  for (const bool uploads : {true, false}) {
    std::vector<Contender> contenders;
    for (const auto& [backend, device] : devices_) {
      if (device.emulated() || blank.size * sizeof(float) > device.limits.buffer_bytes) continue;
      place_on(contenders.emplace_back(transfer(workbench(backend).device(), blank, uploads)).row,
               device);
    }
    run_race(contenders);
    for (const Contender& contender : contenders) report_.results.push_back(contender.row);
  }
}

void Meeting::sweep_sizes(const Event& event) {
  status_.begin(fmt::format("Sweeping the sizes of {}...", event.benchmark.operation));
  Lineups lineups = lineups_for(event, false);
  // The last of each is its tuned version, if it has one.
  for (auto& [backend, entrants] : lineups) {
    if (!entrants.empty()) entrants = {entrants.back()};
  }

  const Case largest = benchmark_case(event.step, event.benchmark, context_.options.size);
  for (std::size_t size = kSweepStart; size <= largest.x * largest.y; size *= 4) {
    Heat heat(event.lesson, event.step, event.benchmark,
              benchmark_case(event.step, event.benchmark, size));
    enter(heat, lineups);
    run_race(heat.contenders, kSweepPace);
    std::map<std::string, SweepPoint> best;
    for (const Contender& contender : heat.contenders) {
      const Measurement& row = contender.row;
      if (!row.verified()) {
        report_.results.push_back(row);
      } else if (!best.contains(row.backend) || row.seconds.min < best[row.backend].seconds) {
        best[row.backend] = {row.operation, row.size, row.backend, row.seconds.min,
                             row.phases.upload + row.seconds.min + row.phases.download};
      }
    }
    for (const auto& [backend, point] : best) report_.sweep.push_back(point);
  }
}

}  // namespace lockstep::bench
