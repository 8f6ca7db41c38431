#include "bench_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <ranges>

#include "backends/isolated/isolated.hpp"
#include "cli/timing.hpp"
#include "machine.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "transfers.hpp"
#include "versions.hpp"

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

BenchRun::BenchRun(const cli::Options& options) : context_(options) {
  if (context_.has_workspace())
    tunings_ = TuningFile(context_.workspace().folder(), cli::tell).read();
}

BenchReport BenchRun::run() {
  const cli::Options& options = context_.options;
  std::vector<TimedStep> timed_steps;
  for (const Lesson* lesson : context_.lessons(true)) {
    for (std::size_t index = 0; index < lesson->steps.size(); ++index) {
      const Step& step = lesson->steps[index];
      if (step.benchmark && (!options.headlines || step.approaches.size() > 1))
        timed_steps.push_back({*lesson, index, step, *step.benchmark});
    }
  }
  if (timed_steps.empty())
    throw InputError("these lessons have no benchmarks. Try `lockstep bench 2`.");

  open_devices();
  if (!options.quick && !report_.is_only_estimated) start_probes();
  for (const TimedStep& timed : timed_steps) {
    status_.begin(fmt::format("[{}/{}] Timing {}...", &timed - timed_steps.data() + 1,
                              timed_steps.size(), timed.benchmark.operation));
    time_step(timed);
    sample_ceilings();
  }
  judge_standings();
  status_.clear();
  return std::move(report_);
}

void BenchRun::open_devices() {
  std::vector<DeviceInfo> opened;
  report_.is_only_estimated = !context_.options.cards.empty();
  for (const Backend backend :
       report_.is_only_estimated ? std::vector<Backend>() : context_.backends()) {
    try {
      opened.push_back(devices_[backend] = cache_for(backend).device().info());
    } catch (const Unavailable& absent) {
      if (!context_.options.backends.empty()) throw;
      leave_out(fmt::format("{}: {}", words(backend).title, absent.what()));
    }
  }
  if (report_.is_only_estimated || (std::ranges::none_of(opened, &DeviceInfo::is_gpu) &&
                                    emulator_installed() && !context_.options.quick)) {
    for (const std::string& card : context_.cards())
      modelled_.emplace_back(card, context_.options.device);
  }
  if (devices_.empty() && !report_.is_only_estimated)
    throw MachineError("there is no device. `lockstep doctor` says why.");
  for (const DeviceInfo& device : opened) {
    if (!device.notice.empty()) leave_out(device.notice);
  }
  report_.machine = machine_facts();
  report_.hardware = hardware_behind(opened, processor_name());
}

KernelCache& BenchRun::cache_for(Backend backend, bool inspects) {
  std::unique_ptr<KernelCache>& slot = caches_[backend].at(inspects ? 1 : 0);
  if (!slot || !slot->device().usable()) {
    DeviceOptions options = context_.options.device;
    options.inspect = inspects;
    // The emulator is never timed, so its code need not be fast.
    options.quick_compile = devices_.contains(backend) && devices_.at(backend).emulated();
    if (slot && !inspects && !options.quick_compile) probes_.erase(std::string(words(backend).id));
    if (inspects) options.selector = "emulator";
    slot = std::make_unique<KernelCache>(open_isolated(backend, options));
  }
  return *slot;
}

void BenchRun::leave_out(const std::string& note) {
  if (std::ranges::find(report_.notes, note) == report_.notes.end()) report_.notes.push_back(note);
}

void BenchRun::start_probes() {
  status_.begin("Measuring the ceilings...");
  probes_.try_emplace(std::string(kHostBackend), cache_bytes());
  for (const auto& [backend, device] : devices_) {
    if (device.emulated()) continue;
    try {
      probes_.try_emplace(std::string(words(backend).id), cache_for(backend).device(),
                          cache_bytes());
    } catch (const std::runtime_error& error) {
      leave_out(fmt::format("The ceilings of {}: {}", words(backend).title, error.what()));
    }
  }
  sample_ceilings();
}

void BenchRun::sample_ceilings() {
  for (const auto& [backend, device] : devices_) cache_for(backend);
  // The host comes last, since its threads go on spinning.
  for (auto& [backend, probe] : std::views::reverse(probes_)) {
    probe.sample(
        *std::ranges::find(hardware_of(report_, backend).routes, backend, &Route::backend));
  }
}

void BenchRun::judge_standings() {
  std::size_t gpu_cache_bytes = 0;
  for (const auto& [backend, device] : devices_) {
    if (device.is_gpu()) gpu_cache_bytes = std::max(gpu_cache_bytes, device.cache_bytes);
  }
  for (const auto& [index, evidence] : evidence_) {
    Measurement& row = report_.results[index];
    const Hardware& hardware = hardware_of(report_, row.backend);
    if (!row.verified() || hardware.ceilings().read == 0) continue;
    row.standing = standing_of(row, evidence, hardware,
                               hardware.kind == DeviceKind::cpu ? cache_bytes() : gpu_cache_bytes);
  }
}

/// Each API tells only a part of what there is to know about a card, so the largest size is taken.
Case BenchRun::size_of(const TimedStep& timed) const {
  Case size = benchmark_case(timed.step, timed.benchmark, context_.options.size);
  for (const auto& [backend, device] : devices_) {
    if (!device.is_gpu() || context_.options.size > 0) continue;
    const Case grown = case_for_gpu(timed.benchmark, device);
    if (grown.x > size.x) size = grown;
  }
  return size;
}

bool BenchRun::has_grown(const TimedStep& timed) const {
  return context_.options.size == 0 && size_of(timed).x > timed.benchmark.size.x;
}

BenchRun::Versions BenchRun::versions_for(const TimedStep& timed) {
  Versions versions;
  for (const auto& [backend, device] : devices_) {
    if (!timed.lesson.speaks(backend)) continue;
    if (device.kind == DeviceKind::cpu && has_grown(timed)) {
      leave_out(
          fmt::format("{} at the sizes that the GPU needs, since it runs on the processor. Give "
                      "--device cpu to time it.",
                      words(backend).title));
      continue;
    }
    if (!provides(device.features, timed.step.needs)) {
      leave_out(fmt::format("{} in {}: the driver lacks a feature that it needs.",
                            timed.benchmark.operation, words(backend).title));
      continue;
    }
    // A lesson's other shapes are there to teach, and differ only in their times.
    const bool shows_shapes = !context_.options.lessons.empty() && !device.emulated();
    versions[backend] =
        versions_to_time(timed.lesson, timed.step, timed.benchmark, device,
                         cli::passing_folder(context_, timed.lesson, timed.index, backend),
                         shows_shapes ? timed.benchmark.sweep : std::vector<Settings>{}, tunings_);
  }
  return versions;
}

std::vector<Measurement> BenchRun::estimates_for(const TimedStep& timed,
                                                 const PosedBenchmark& posed, bool only_tuned) {
  // The three languages are priced alike, so one will do for someone who follows them all.
  std::vector<Backend> languages = timed.lesson.languages_among(context_.followed());
  const bool is_brief = only_tuned || context_.options.lessons.empty();
  std::vector<Measurement> rows;
  for (const Backend backend : modelled_.empty() ? std::vector<Backend>() : languages) {
    const std::optional<fs::path> yours =
        only_tuned ? std::nullopt
                   : cli::passing_folder(context_, timed.lesson, timed.index, backend);
    const bool stands_for_all =
        backend == (languages.size() == kBackends.size() ? Backend::cuda : languages.front());
    if (!yours && !stands_for_all && (only_tuned || context_.options.backends.empty())) continue;
    for (EstimatedRows& card : modelled_) {
      std::vector<Entrant> entrants =
          versions_to_time(timed.lesson, timed.step, timed.benchmark, card.device(backend), yours,
                           is_brief ? std::vector<Settings>() : timed.benchmark.sweep, tunings_);
      if (only_tuned)
        std::erase_if(entrants, [](const Entrant& each) { return each.role != "tuned"; });
      std::ranges::move(card.estimate(timed.step, posed.problem(), posed.posed(), posed.blank_row(),
                                      backend, entrants),
                        std::back_inserter(rows));
    }
  }
  return rows;
}

void BenchRun::enter(PosedBenchmark& posed, const Versions& versions, bool with_serial) {
  posed.add_baselines(with_serial);
  for (const auto& [backend, entrants] : versions) {
    if (devices_.at(backend).emulated()) continue;
    try {
      for (const std::string& reason : posed.add_entrants(cache_for(backend), entrants))
        leave_out(reason);
    } catch (const MachineError& error) {
      leave_out(fmt::format("{} in {}: {}", posed.blank_row().operation, words(backend).title,
                            error.what()));
    }
  }
}

void BenchRun::time_all(std::vector<Subject>& subjects, const Pace& pace) {
  time_in_rounds(subjects, pace,
                 [&](double share) { status_.update(fmt::format("{:.0f}%", 100 * share)); });
  for (const Subject& each : subjects) {
    if (each.is_blameless)
      leave_out(fmt::format("{}, {}: {}", each.row.operation, each.row.name, each.row.fault));
  }
  std::erase_if(subjects, [](const Subject& each) { return each.is_blameless; });
}

void BenchRun::time_step(const TimedStep& timed) {
  const cli::Options& options = context_.options;
  const Versions versions = versions_for(timed);
  const bool is_thorough = timed.is_headline() || !options.lessons.empty();
  // The emulator works while the problem is posed, and has finished before anything is timed.
  std::map<Backend, std::shared_future<std::vector<Trial>>> trials;
  for (const auto& [backend, entrants] : versions) {
    if (devices_.at(backend).emulated() ||
        (is_thorough && !options.quick && emulator_installed())) {
      trials[backend] = std::async(std::launch::async, &BenchRun::try_on_emulator, this, timed,
                                   backend, entrants);
    }
  }
  PosedBenchmark posed(timed.lesson, timed.step, timed.benchmark, size_of(timed));
  enter(posed, versions, !has_grown(timed));
  for (const auto& [backend, device] : devices_) {
    if (!timed.is_headline() || device.emulated() || !versions.contains(backend)) continue;
    for (const std::string& reason : posed.add_peers(device)) leave_out(reason);
  }
  for (const auto& [backend, running] : trials) running.wait();
  time_all(posed.subjects, is_thorough ? Pace{} : kBriskPace);

  std::vector<Measurement> rows;
  for (Subject& subject : posed.subjects) {
    const std::optional<Backend> backend = backend_named(subject.row.backend);
    if (backend && trials.contains(*backend)) {
      const std::vector<Entrant>& entrants = versions.at(*backend);
      const auto entrant = std::ranges::find(entrants, subject.row.name, &Entrant::name);
      if (entrant != entrants.end())
        subject.evidence.inspected = trials[*backend].get().at(entrant - entrants.begin());
    }
    evidence_[report_.results.size()] = subject.evidence;
    report_.results.push_back(rows.emplace_back(subject.row));
  }
  // Their plans must not outlive a device that is opened again.
  posed.subjects.clear();
  for (const auto& [backend, entrants] : versions) {
    for (std::size_t i = 0; devices_.at(backend).emulated() && i < entrants.size(); ++i) {
      add_emulated_row(timed, posed.blank_row(&devices_.at(backend)), entrants[i],
                       trials[backend].get().at(i));
    }
  }

  if (timed.step.shows_costs) time_transfers(posed.blank_row());
  const std::vector<Measurement> estimates = is_thorough || report_.is_only_estimated
                                                 ? estimates_for(timed, posed, false)
                                                 : std::vector<Measurement>();
  for (const Measurement& estimated : estimates) {
    report_.estimates.push_back(estimated);
    for (Measurement& row : report_.results) {
      const auto key = [](const Measurement& each) {
        return std::tie(each.lesson, each.operation, each.backend, each.name, each.size);
      };
      if (key(row) == key(estimated) && !row.estimate) row.estimate = estimated.estimate;
    }
  }

  const bool sweeps = !options.quick && (options.lessons.empty() || !options.html.empty() ||
                                         report_.is_only_estimated);
  if (sweeps && timed.is_headline() &&
      std::ranges::count(kSweptOperations, timed.benchmark.operation) > 0)
    sweep_sizes(timed, versions, rows, estimates);
}

/// The emulator's times are never shown, so by default a modest size will do.
Case BenchRun::emulated_case(const TimedStep& timed) const {
  if (context_.options.size > 0)
    return benchmark_case(timed.step, timed.benchmark, context_.options.size);
  const Step& step = timed.step;
  return step.large.empty() || context_.options.lessons.empty() ? step.cases.front()
                                                                : step.large.back();
}

std::vector<Trial> BenchRun::try_on_emulator(const TimedStep& timed, Backend backend,
                                             const std::vector<Entrant>& entrants) {
  const bool inspects = !devices_.at(backend).emulated();
  std::vector<Trial> trials;
  trials.reserve(entrants.size());
  for (const Entrant& entrant : entrants) {
    try {
      trials.push_back(
          try_once(cache_for(backend, inspects), timed.step, entrant,
                   inspects ? case_to_inspect(timed.step, entrant) : emulated_case(timed)));
    } catch (const InputError& unfit) {
      trials.push_back({.fault = Finding{.kind = FindingKind::bad_launch, .title = unfit.what()}});
    }
  }
  return trials;
}

void BenchRun::add_emulated_row(const TimedStep& timed, Measurement row, const Entrant& entrant,
                                const Trial& trial) {
  const Case size = emulated_case(timed);
  row.role = entrant.role;
  row.name = entrant.name;
  row.size = size.x * size.y;
  row.shape = timed.step.describe(size);
  row.bytes_moved = trial.bytes_moved;
  row.flops = trial.flops;
  row.seconds = {trial.seconds, trial.seconds, 0, 1};
  if (trial.fault) row.fail(*trial.fault);
  report_.results.push_back(std::move(row));
}

void BenchRun::time_transfers(const Measurement& blank) {
  for (const bool uploads : {true, false}) {
    std::vector<Subject> subjects;
    for (const auto& [backend, device] : devices_) {
      if (device.emulated() || blank.size * sizeof(float) > device.limits.buffer_bytes) continue;
      place_on(subjects.emplace_back(transfer(cache_for(backend).device(), blank, uploads)).row,
               device);
    }
    time_all(subjects);
    for (const Subject& subject : subjects) report_.results.push_back(subject.row);
  }
}

void BenchRun::sweep_sizes(const TimedStep& timed, Versions versions,
                           const std::vector<Measurement>& largest,
                           const std::vector<Measurement>& largest_estimates) {
  if (largest.empty()) return;
  status_.begin(fmt::format("Sweeping the sizes of {}...", timed.benchmark.operation));
  for (auto& [backend, entrants] : versions)
    std::erase_if(entrants, [](const Entrant& each) { return each.role != "tuned"; });
  for (std::size_t size = kSweepStart; size * 4 <= largest.front().size; size *= 4) {
    PosedBenchmark posed(timed.lesson, timed.step, timed.benchmark,
                         benchmark_case(timed.step, timed.benchmark, size));
    enter(posed, versions, !has_grown(timed));
    time_all(posed.subjects, kSweepPace);
    std::vector<Measurement> rows;
    for (const Subject& subject : posed.subjects)
      (subject.row.verified() ? rows : report_.results).push_back(subject.row);
    add_sweep_points(rows, estimates_for(timed, posed, true));
  }
  add_sweep_points(largest, largest_estimates);
}

void BenchRun::add_sweep_points(const std::vector<Measurement>& rows,
                                const std::vector<Measurement>& estimates) {
  std::map<std::string, SweepPoint> by_card;
  for (const Measurement& row : estimates) {
    if (!row.estimate || row.role != "tuned") continue;
    const SweepPoint point{row.operation,
                           row.size,
                           row.device + " (estimate)",
                           row.estimate->seconds,
                           row.estimate->seconds_with_transfers,
                           true};
    by_card.try_emplace(row.device, point);
  }
  for (const auto& [card, point] : by_card) report_.sweep.push_back(point);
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
