#include "emulator/estimator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "emulator/runtime/group_runner.hpp"
#include "emulator/runtime/rehearsal.hpp"
#include "inspect/advice.hpp"
#include "inspect/analyser.hpp"
#include "model/estimate.hpp"
#include "model/recorder.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

/// How hard to try.
struct Effort {
  /// For model::take_sample(), and for one timing.
  std::uint64_t events;
  std::uint64_t steps;
  /// The launches of one kernel that are sampled: with one shape and different arguments, and in
  /// all.
  std::size_t each_shape;
  std::size_t each_kernel;
};
constexpr Effort kFullEffort{24'000'000, 3'000'000, 4, 32};
constexpr Effort kQuickEffort{1'500'000, 150'000, 1, 8};

// The loop iterations of one group, under the recorder and under the inspector.
constexpr std::uint64_t kRecordedSteps = 40'000'000;
constexpr std::uint64_t kInspectedSteps = 300'000;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

bool same_shape(const inspect::Geometry& a, const inspect::Geometry& b) {
  return a.groups == b.groups && a.group_size == b.group_size;
}

std::vector<std::uint64_t> numbers_of(const BoundLaunch& launch, const Signature& kernel) {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(launch.bindings.size());
  for (const inspect::Binding& binding : launch.bindings) numbers.push_back(binding.bytes);
  const bool is_shader = launch.program->model.backend == Backend::vulkan;
  for (std::size_t i = 0; !is_shader && i < kernel.parameters.size(); ++i) {
    if (kernel.parameters[i].kind == Parameter::Kind::number) numbers.push_back(launch.slots[i]);
  }
  for (const Mapping& value : launch.values)
    numbers.push_back(stable_hash({value.as<char>(), value.size()}));
  return numbers;
}

double buffer_bytes_of(const BoundLaunch& launch) {
  std::set<std::tuple<const std::byte*, std::size_t, std::size_t>> buffers;
  for (const inspect::Binding& each : launch.bindings) {
    if (each.storage.begin != nullptr) buffers.emplace(each.storage.begin, each.offset, each.bytes);
  }
  double bytes = 0;
  for (const auto& buffer : buffers) bytes += static_cast<double>(std::get<2>(buffer));
  // A struct may hold pointers to any amount.
  return launch.program->held_pointers.empty() || launch.surroundings == nullptr ? bytes : INFINITY;
}

model::Sample sample_of(const BoundLaunch& launch, const Signature& kernel, std::uint64_t budget) {
  const Program& program = *launch.program;
  GroupRunner runner(launch);
  model::Recorder recorder(program.model, program.listing, launch.geometry, runner.memory(),
                           [&](const std::byte* address) {
                             const inspect::Storage found =
                                 launch.surroundings != nullptr
                                     ? launch.surroundings->storage_around(address)
                                     : inspect::Storage{};
                             return std::span<const std::byte>(found.begin, found.bytes);
                           });
  Rehearsal rehearsal(launch, runner.memory(), recorder);
  runner.send_events_to(rehearsal, kRecordedSteps);
  std::optional<Finding> fatal;
  const auto run = [&](std::uint64_t group,
                       std::uint32_t cut_after) -> std::optional<model::GroupTrace> {
    recorder.cut_loops_after(cut_after);
    fatal = runner.run(group);
    // An assertion may fail only because a loop was cut short, and ends a GPU's thread too.
    if (fatal && fatal->kind == FindingKind::hang) return std::nullopt;
    model::GroupTrace trace = recorder.take_trace();
    trace.group = group;
    std::erase_if(trace.warps, [](const auto& warp) { return warp.empty(); });
    return trace;
  };
  std::optional<model::Sample> sample = model::take_sample(
      program.listing, launch.geometry, {run, [&] { rehearsal.undo(); }}, budget);
  if (sample) return std::move(*sample);
  throw KernelError(Finding{
      .kind = FindingKind::hang,
      .place = fatal ? fatal->place : kernel.place,
      .title = "a loop is too long to estimate",
      .detail =
          "Only a loop that counts to a fixed end can be cut short. This one ends by a `break` or "
          "by its data, or never does, and one group's steps are past what can be recorded.",
      .cure = "Profile a smaller size. `lockstep inspect` tells whether the loop ends at all.",
      .code = FindingCode::endless_loop});
}

}  // namespace

Estimator::Estimator(EstimateRequest request) : request_(std::move(request)) {
  for (const std::string& name : request_.cards) cards_.push_back(model::load_card(name));
}

bool Estimator::repeat(const Known& launch) {
  const Effort& effort = request_.quick ? kQuickEffort : kFullEffort;
  std::vector<Known*> same_kernel;
  std::vector<Known*> alike;
  for (Known& each : known_) {
    if (each.program != launch.program) continue;
    same_kernel.push_back(&each);
    if (!same_shape(each.geometry, launch.geometry)) continue;
    alike.push_back(&each);
    if (each.numbers != launch.numbers) continue;
    ++each.count;
    return true;
  }
  if (alike.size() < effort.each_shape && same_kernel.size() < effort.each_kernel) return false;
  const auto groups = [](const Known* each) {
    return static_cast<double>(each->geometry.group_count());
  };
  Known& nearest = alike.empty() ? **std::ranges::min_element(
                                       same_kernel, {},
                                       [&](const Known* each) {
                                         return std::abs(std::log(groups(each) / groups(&launch)));
                                       })
                                 : *alike.back();
  if (!alike.empty()) {
    ++nearest.count;
    return true;
  }
  // Too many shapes to sample each: all but the launch's overhead goes with the groups.
  Known scaled = launch;
  scaled.estimates = nearest.estimates;
  const double factor = groups(&launch) / groups(&nearest);
  for (std::size_t card = 0; card < cards_.size(); ++card) {
    LaunchEstimate& estimate = scaled.estimates[card];
    const double overhead = cards_[card].launch_seconds;
    estimate.seconds = overhead + ((estimate.seconds - overhead) *
                                   std::max(factor, std::min(1.0, 1 / estimate.occupancy.waves)));
    estimate.change = {};
    estimate.sampled =
        fmt::format("Scaled from a launch of {}.",
                    std::exchange(estimate.shape, counted(launch.geometry.group_count(), "group")));
    for (auto& [name, value] : estimate.counters) value *= factor;
  }
  known_.push_back(std::move(scaled));
  return true;
}

void Estimator::add(const Signature& kernel, std::size_t dynamic_shared_bytes, const Binder& bind,
                    const std::function<void()>& prepare) {
  const std::unique_ptr<std::FILE, CloseFile> nowhere(std::fopen("/dev/null", "we"));
  BoundLaunch launch = bind({.model = true});
  launch.output = nowhere.get();
  Known known{launch.program, launch.geometry, numbers_of(launch, kernel), {}, 1};
  if (repeat(known)) return;
  if (prepare && launch.program->listing.is_steered_by_data) prepare();
  if (request_.inspects && !has_error(inspection_.findings)) {
    BoundLaunch inspected = bind({.inspect = true});
    inspected.output = nowhere.get();
    inspect_some_groups(inspected);
  }

  const Effort& effort = request_.quick ? kQuickEffort : kFullEffort;
  std::size_t shared_bytes = dynamic_shared_bytes;
  for (const inspect::Variable& variable : launch.program->model.variables)
    shared_bytes += variable.space == Space::shared && !variable.is_dynamic ? variable.bytes : 0;
  // A shader is called `main`, and goes by its file.
  const bool is_shader = launch.program->model.backend == Backend::vulkan;
  const model::SampledLaunch sampled{
      is_shader ? std::filesystem::path(kernel.place.file).stem().string() : kernel.name,
      &launch.program->model,
      &launch.program->listing,
      launch.geometry,
      shared_bytes,
      buffer_bytes_of(launch),
      sample_of(launch, kernel, effort.events),
      effort.steps};
  for (const model::Card& card : cards_)
    known.estimates.push_back(model::estimate_launch(card, sampled, request_.advises));
  inspect::merge_into(inspection_, {.costs = model::compiled_costs(sampled),
                                    .uses_doubles = launch.program->model.uses_doubles});
  known_.push_back(std::move(known));
}

/// The first groups and the last, which is where most faults show.
void Estimator::inspect_some_groups(const BoundLaunch& launch) {
  if (!launch.program->grid_barriers.empty()) return;
  const std::uint64_t groups = launch.geometry.group_count();
  // The inspector numbers threads and bytes in 32 bits.
  const bool can_reach_last = groups * launch.geometry.group_threads() <= UINT32_MAX;
  if (std::ranges::any_of(launch.bindings, [](const inspect::Binding& each) {
        return each.storage.bytes > std::size_t{UINT32_MAX} + 1;
      }))
    return;
  GroupRunner runner(launch);
  inspect::Analyser analyser(launch.program->model, launch.geometry, runner.memory(),
                             launch.surroundings);
  Rehearsal rehearsal(launch, runner.memory(), analyser);
  runner.send_events_to(rehearsal, kInspectedSteps);
  std::optional<Finding> fatal;
  for (const std::uint64_t group : std::set<std::uint64_t>{
           0, std::min<std::uint64_t>(1, groups - 1), can_reach_last ? groups - 1 : 0}) {
    fatal = runner.run(group);
    if (fatal && fatal->kind != FindingKind::hang) break;
    fatal.reset();
  }
  Inspection seen = analyser.finish(fatal);
  std::erase_if(seen.findings, [](const Finding& each) { return !is_error(each.kind); });
  inspect::merge_into(inspection_, {.findings = seen.findings});
}

void Estimator::add_transfer(const std::string& name, std::size_t read_bytes,
                             std::size_t written_bytes) {
  Known known{.numbers = {read_bytes, written_bytes}, .count = 1};
  for (Known& each : known_) {
    if (each.program != nullptr || each.numbers != known.numbers) continue;
    ++each.count;
    return;
  }
  for (const model::Card& card : cards_)
    known.estimates.push_back(model::estimate_transfer(card, name, static_cast<double>(read_bytes),
                                                       static_cast<double>(written_bytes)));
  known_.push_back(std::move(known));
}

Estimates Estimator::result() const {
  Estimates result{.inspection = inspection_};
  for (std::size_t card = 0; card < cards_.size(); ++card) {
    Estimate& estimate = result.by_card.emplace_back(model::blank_estimate(cards_[card]));
    for (const Known& each : known_)
      estimate.launches.emplace_back(each.estimates[card]).repeat(each.count);
  }
  return result;
}

}  // namespace lockstep::emulator
