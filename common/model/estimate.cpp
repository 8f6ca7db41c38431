#include "model/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/explanation.hpp"
#include "model/occupancy.hpp"
#include "support/text.hpp"

namespace lockstep::model {
namespace {

Operation operation_of(Pipe pipe) {
  if (pipe == Pipe::atomic) return Operation::atomic;
  return pipe == Pipe::load ? Operation::read : Operation::write;
}

std::map<std::string, double> counters_of(const SampledLaunch& launch, const LaunchTime& time) {
  const Listing& listing = *launch.listing;
  const Sample& sample = launch.sample;
  const Playback& played = time.playback;
  std::map<std::string, double> counters{
      {"l2_read_bytes", played.l2_read_bytes * sample.typical_groups},
      {"l2_write_bytes", played.l2_write_bytes * sample.typical_groups},
      {"memory_read_bytes", played.memory_read_bytes * sample.typical_groups},
      {"memory_write_bytes", played.memory_write_bytes * sample.typical_groups}};
  for (std::size_t block = 0; block < listing.blocks.size(); ++block) {
    for (std::uint32_t i = listing.blocks[block].first; i < listing.blocks[block].end; ++i) {
      const Instruction& instruction = listing.instructions[i];
      counters["warp_instructions"] += instruction.count * sample.warp_visits[block];
      counters["thread_instructions"] += instruction.count * sample.thread_visits[block];
      if (instruction.pipe == Pipe::tensor)
        counters["tensor_operations"] += 2 * kTensorPart * sample.warp_visits[block];
      counters["f32_operations"] +=
          instruction.pipe != Pipe::twice ? instruction.flops * sample.thread_visits[block] : 0;
      counters["f64_operations"] +=
          instruction.pipe == Pipe::twice ? instruction.flops * sample.thread_visits[block] : 0;
    }
  }
  for (const auto& [space, space_name] : {std::pair(Space::global, "global"),
                                          {Space::shared, "shared"},
                                          {Space::thread_private, "private"},
                                          {Space::constant, "constant"}}) {
    for (const auto& [pipe, pipe_name] :
         {std::pair(Pipe::load, "load"), {Pipe::store, "store"}, {Pipe::atomic, "atomic"}}) {
      if (pipe != Pipe::load &&
          (space == Space::constant || (space == Space::thread_private && pipe == Pipe::atomic)))
        continue;
      const std::string prefix = fmt::format("{}_{}_", space_name, pipe_name);
      const bool has_sectors = space == Space::global || space == Space::thread_private;
      double& requests = counters[prefix + "requests"];
      double& bytes = counters[prefix + "bytes"];
      double& cost = counters[prefix + (has_sectors ? "sectors" : "passes")];
      for (std::size_t i = 0; i < listing.instructions.size(); ++i) {
        const AccessCount& count = sample.accesses[i];
        if (listing.instructions[i].pipe != pipe || count.space != space) continue;
        requests += count.requests;
        bytes += count.lanes * launch.code->sites[listing.instructions[i].site].bytes;
        cost += has_sectors ? count.sectors : count.passes;
      }
    }
  }
  for (auto& [name, value] : counters) value = std::round(value);
  return counters;
}

/// While the busiest unit works, time goes to the lines that use it. The rest goes to the lines
/// that warps wait for.
std::vector<LineShare> line_shares(const SampledLaunch& launch, const LaunchTime& time) {
  const Listing& listing = *launch.listing;
  const std::vector<Step>& steps = time.schedule.steps;
  std::vector<double> shares(listing.lines.size());
  const auto spread = [&](double part, const auto& weight_of) {
    double all = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) all += steps[i].lines.empty() ? 0 : weight_of(i);
    for (std::size_t i = 0; all > 0 && i < steps.size(); ++i) {
      double slots = 0;
      for (const auto& line : steps[i].lines) slots += line.second;
      if (slots == 0) continue;
      for (const auto& [line, own] : steps[i].lines)
        shares[line] += part * weight_of(i) / all * own / slots;
    }
  };
  const Unit unit = busiest_unit(time);
  const double atomics = time.atomic_cycles / time.cycles;
  if (atomics > unit.busy) {
    spread(atomics, [&](std::size_t i) {
      return steps[i].pipe == Pipe::atomic ? launch.sample.accesses[steps[i].instruction].turns : 0;
    });
  } else {
    spread(unit.busy, [&](std::size_t i) {
      double cycles = 0;
      for (const Resource resource : unit.resources) cycles += time.playback.busy[i][resource];
      return cycles;
    });
  }
  spread(1 - std::min(1.0, std::max(atomics, unit.busy)),
         [&](std::size_t i) { return time.playback.waited[i]; });

  const double all = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<LineShare> lines;
  for (std::size_t line = 0; line < shares.size(); ++line) {
    if (shares[line] > 0) lines.push_back({listing.lines[line], shares[line] / all});
  }
  std::ranges::stable_sort(lines, std::greater(), &LineShare::share);
  return lines;
}

std::string extent_text(const std::array<std::uint32_t, 3>& axes) {
  std::string text = with_commas(axes[0]);
  if (axes[1] > 1 || axes[2] > 1) text += " x " + with_commas(axes[1]);
  return axes[2] > 1 ? text + " x " + with_commas(axes[2]) : text;
}

std::string sample_in_words(const SampledLaunch& launch) {
  const Sample& sample = launch.sample;
  const std::string all = counted(launch.geometry.group_count(), words(launch.code->backend).group);
  const char* loops = sample.has_cut_loops ? ", with long loops cut short and scaled up" : "";
  if (sample.groups_run >= launch.geometry.group_count())
    return fmt::format("Ran the whole launch of {}{}.", all, loops);
  return fmt::format("Ran {} of {}, from {}{}.", with_commas(sample.groups_run), all,
                     sample.is_prefix ? "the start, since each waits for those before it"
                                      : "the edges and the inside",
                     loops);
}

}  // namespace

Estimate blank_estimate(const Card& card) {
  return {card.name, card.title, card.peak_flops(card.f32_lanes), card.peak_flops(card.f64_lanes),
          card.memory_read_rate};
}

LaunchEstimate estimate_launch(const Card& card, const SampledLaunch& launch, bool advises) {
  const Vocabulary& say = words(launch.code->backend);
  const Occupancy occupancy =
      occupancy_of(card, *launch.listing, launch.geometry, launch.shared_bytes);
  if (occupancy.groups == 0) {
    throw KernelError(
        Finding{.kind = FindingKind::bad_launch,
                .title = fmt::format("too much {}", say.shared_memory),
                .detail = fmt::format("Each {} needs {} bytes, and the {} has {}.", say.group,
                                      with_commas(launch.shared_bytes), card.title,
                                      with_commas(card.limits.shared_bytes_on_request)),
                .cure = "Use smaller tiles, or choose another card.",
                .code = FindingCode::past_limit});
  }
  const LaunchTime time = time_launch(card, launch, occupancy);
  const auto plural = [](std::uint64_t count) { return count == 1 ? "" : "s"; };
  LaunchEstimate estimate{
      .kernel = launch.kernel,
      .shape = fmt::format("{} {}{} of {} {}{}", extent_text(launch.geometry.groups), say.group,
                           plural(launch.geometry.group_count()),
                           extent_text(launch.geometry.group_size), say.thread,
                           plural(launch.geometry.group_threads())),
      .seconds = time.seconds,
      .lines = line_shares(launch, time),
      .occupancy = occupancy,
      .counters = counters_of(launch, time),
      .sampled = sample_in_words(launch)};
  explain(estimate, card, launch, time);
  if (advises) estimate.change = best_change(estimate, card, launch, time);
  return estimate;
}

LaunchEstimate estimate_transfer(const Card& card, std::string name, double read_bytes,
                                 double written_bytes) {
  const double bytes = read_bytes + written_bytes;
  const bool fits = bytes < card.l2_bytes;
  const double seconds =
      fits ? written_bytes / card.l2_write_rate
           : bytes / (read_bytes > 0 ? card.memory_copy_rate : card.memory_write_rate);
  return {.kernel = std::move(name),
          .shape = in_bytes(static_cast<std::uint64_t>(written_bytes)),
          .seconds = card.launch_seconds + seconds,
          .bound = seconds < card.launch_seconds ? "launch" : "memory",
          .reason = "The driver does this, with no kernel of yours.",
          .counters = {{"memory_read_bytes", fits ? 0 : read_bytes},
                       {"memory_write_bytes", fits ? 0 : written_bytes}}};
}

std::vector<SiteCost> compiled_costs(const SampledLaunch& launch) {
  std::vector<SiteCost> costs;
  const auto whole = [](double count) { return static_cast<std::uint64_t>(std::llround(count)); };
  for (std::size_t i = 0; i < launch.listing->instructions.size(); ++i) {
    const Instruction& access = launch.listing->instructions[i];
    const AccessCount& count = launch.sample.accesses[i];
    if (count.requests == 0) continue;
    const inspect::Site& site = launch.code->sites[access.site];
    const bool is_shared = count.space == Space::shared;
    SiteCost& cost = costs.emplace_back(
        SiteCost{.place = site.place,
                 .space = count.space,
                 .operation = operation_of(access.pipe),
                 .bytes_each = site.bytes,
                 .accesses = whole(count.lanes),
                 .requests = whole(count.requests),
                 .cost = whole(is_shared ? count.passes : count.sectors),
                 .ideal = whole(is_shared ? count.ideal_passes : count.ideal_sectors)});
    if (site.variable != inspect::kUnknownVariable)
      cost.variable = launch.code->variables[site.variable].name;
    if (access.pipe != Pipe::atomic) continue;
    cost.cost = whole(count.turns);
    cost.ideal = cost.requests;
  }
  return costs;
}

}  // namespace lockstep::model
