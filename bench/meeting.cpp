#include "meeting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <ranges>

#include "backends/isolated/isolated.hpp"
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
  if (!options.quick) start_probes();
  for (const Event& event : events) {
    status_.begin(fmt::format("[{}/{}] Timing {}...", &event - events.data() + 1, events.size(),
                              event.benchmark.operation));
    time_event(event);
    sample_ceilings();
  }
  judge_standings();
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
    // The emulator is never timed, so its code need not be fast.
    options.quick_compile = devices_.contains(backend) && devices_.at(backend).emulated();
    if (slot && !inspects && !options.quick_compile) probes_.erase(std::string(words(backend).id));
    if (inspects) options.selector = "emulator";
    slot = std::make_unique<Workbench>(open_isolated(backend, options));
  }
  return *slot;
}

void Meeting::leave_out(const std::string& note) {
  if (std::ranges::find(report_.notes, note) == report_.notes.end()) report_.notes.push_back(note);
}

void Meeting::start_probes() {
  status_.begin("Measuring the ceilings...");
  probes_.try_emplace(std::string(kHostBackend), cache_bytes());
  for (const auto& [backend, device] : devices_) {
    if (device.emulated()) continue;
    try {
      probes_.try_emplace(std::string(words(backend).id), workbench(backend).device(),
                          cache_bytes());
    } catch (const std::runtime_error& error) {
      leave_out(fmt::format("The ceilings of {}: {}", words(backend).title, error.what()));
    }
  }
  sample_ceilings();
}

void Meeting::sample_ceilings() {
  for (const auto& [backend, device] : devices_) workbench(backend);
  // The host comes last, since its threads go on spinning.
  for (auto& [backend, probe] : std::views::reverse(probes_)) {
    probe.sample(
        *std::ranges::find(hardware_of(report_, backend).routes, backend, &Route::backend));
  }
}

void Meeting::judge_standings() {
  for (const auto& [index, evidence] : evidence_) {
    Measurement& row = report_.results[index];
    const Hardware& hardware = hardware_of(report_, row.backend);
    if (!row.verified() || hardware.ceilings().read == 0) continue;
    row.standing =
        standing_of(row, evidence, hardware, hardware.kind == DeviceKind::cpu ? cache_bytes() : 0);
  }
}

Meeting::Lineups Meeting::lineups_for(const Event& event) {
  Lineups lineups;
  for (const auto& [backend, device] : devices_) {
    if (!provides(device.features, event.step.needs)) {
      leave_out(fmt::format("{} in {}: the driver lacks a feature that it needs.",
                            event.benchmark.operation, words(backend).title));
      continue;
    }
    // A lesson's other shapes are there to teach, and differ only in their times.
    const bool shows_shapes = !context_.options.lessons.empty() && !device.emulated();
    lineups[backend] =
        lineup(event.lesson, event.step, event.benchmark, device,
               cli::passing_folder(context_, event.lesson, event.index, backend),
               shows_shapes ? event.benchmark.sweep : std::vector<Settings>{}, tunings_);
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
  for (const Contender& each : contenders) {
    if (each.is_blameless)
      leave_out(fmt::format("{}, {}: {}", each.row.operation, each.row.name, each.row.fault));
  }
  std::erase_if(contenders, [](const Contender& each) { return each.is_blameless; });
}

void Meeting::time_event(const Event& event) {
  const cli::Options& options = context_.options;
  const Lineups lineups = lineups_for(event);
  const bool is_thorough = event.is_headline() || !options.lessons.empty();
  // The emulator works while the problem is posed, and has finished before anything is timed.
  std::map<Backend, std::shared_future<std::vector<Trial>>> trials;
  for (const auto& [backend, entrants] : lineups) {
    if (devices_.at(backend).emulated() ||
        (is_thorough && !options.quick && emulator_installed())) {
      trials[backend] =
          std::async(std::launch::async, &Meeting::try_on_emulator, this, event, backend, entrants);
    }
  }
  Heat heat(event.lesson, event.step, event.benchmark,
            benchmark_case(event.step, event.benchmark, options.size));
  enter(heat, lineups);
  for (const auto& [backend, device] : devices_) {
    if (!event.is_headline() || device.emulated()) continue;
    for (const std::string& reason : heat.add_peers(device)) leave_out(reason);
  }
  for (const auto& [backend, running] : trials) running.wait();
  run_race(heat.contenders, is_thorough ? Pace{} : kBriskPace);

  std::vector<Measurement> rows;
  for (Contender& contender : heat.contenders) {
    const std::optional<Backend> backend = backend_named(contender.row.backend);
    if (backend && trials.contains(*backend)) {
      const std::vector<Entrant>& entrants = lineups.at(*backend);
      const auto entrant = std::ranges::find(entrants, contender.row.name, &Entrant::name);
      if (entrant != entrants.end())
        contender.evidence.inspected = trials[*backend].get().at(entrant - entrants.begin());
    }
    evidence_[report_.results.size()] = contender.evidence;
    report_.results.push_back(rows.emplace_back(contender.row));
  }
  // Their plans must not outlive a device that is opened again.
  heat.contenders.clear();
  for (const auto& [backend, entrants] : lineups) {
    for (std::size_t i = 0; devices_.at(backend).emulated() && i < entrants.size(); ++i) {
      add_emulated_row(event, heat.blank_row(&devices_.at(backend)), entrants[i],
                       trials[backend].get().at(i));
    }
  }

  if (event.step.shows_costs) time_transfers(heat.blank_row());
  const bool sweeps = !options.quick && (options.lessons.empty() || !options.html.empty());
  if (sweeps && event.is_headline() &&
      std::ranges::count(kSweptOperations, event.benchmark.operation) > 0)
    sweep_sizes(event, lineups, rows);
}

/// The emulator's times are never shown, so by default a modest size will do.
Case Meeting::emulated_case(const Event& event) const {
  if (context_.options.size > 0)
    return benchmark_case(event.step, event.benchmark, context_.options.size);
  const Step& step = event.step;
  return step.large.empty() || context_.options.lessons.empty() ? step.cases.front()
                                                                : step.large.back();
}

std::vector<Trial> Meeting::try_on_emulator(const Event& event, Backend backend,
                                            const std::vector<Entrant>& entrants) {
  const bool inspects = !devices_.at(backend).emulated();
  std::vector<Trial> trials;
  trials.reserve(entrants.size());
  for (const Entrant& entrant : entrants) {
    try {
      trials.push_back(
          try_once(workbench(backend, inspects), event.step, entrant,
                   inspects ? case_to_inspect(event.step, entrant) : emulated_case(event)));
    } catch (const InputError& unfit) {
      trials.push_back({.fault = Finding{.title = unfit.what()}});
    }
  }
  return trials;
}

void Meeting::add_emulated_row(const Event& event, Measurement row, const Entrant& entrant,
                               const Trial& trial) {
  const Case size = emulated_case(event);
  row.role = entrant.role;
  row.name = entrant.name;
  row.size = size.x * size.y;
  row.shape = event.step.describe(size);
  row.bytes_moved = trial.bytes_moved;
  row.flops = trial.flops;
  row.seconds = {trial.seconds, trial.seconds, 0, 1};
  if (trial.fault) row.fault = trial.fault->message();
  report_.results.push_back(std::move(row));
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

void Meeting::sweep_sizes(const Event& event, Lineups lineups,
                          const std::vector<Measurement>& largest) {
  if (largest.empty()) return;
  status_.begin(fmt::format("Sweeping the sizes of {}...", event.benchmark.operation));
  for (auto& [backend, entrants] : lineups)
    std::erase_if(entrants, [](const Entrant& each) { return each.role != "tuned"; });
  for (std::size_t size = kSweepStart; size * 4 <= largest.front().size; size *= 4) {
    Heat heat(event.lesson, event.step, event.benchmark,
              benchmark_case(event.step, event.benchmark, size));
    enter(heat, lineups);
    run_race(heat.contenders, kSweepPace);
    std::vector<Measurement> rows;
    for (const Contender& contender : heat.contenders)
      (contender.row.verified() ? rows : report_.results).push_back(contender.row);
    add_sweep_points(rows);
  }
  add_sweep_points(largest);
}

void Meeting::add_sweep_points(const std::vector<Measurement>& rows) {
  for (const std::string_view backend : {"cpu", "opencl", "cuda", "vulkan"}) {
    const Measurement* best = fastest(rows, [&](const Measurement& row) {
      return row.backend == backend && (row.role == "tuned" || row.role == "cpu");
    });
    if (best == nullptr) continue;
    report_.sweep.push_back({best->operation, best->size, best->backend, best->seconds.min,
                             best->phases.upload + best->seconds.min + best->phases.download});
  }
}

}  // namespace lockstep::bench
