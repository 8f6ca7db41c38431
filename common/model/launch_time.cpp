#include "model/launch_time.hpp"

#include <algorithm>
#include <cmath>

namespace lockstep::model {
namespace {

constexpr double kMostWaves = 6;
// Past this many, the last wave's being part empty no longer shows.
constexpr double kManyWaves = 16;
constexpr double kLeastL1Bytes = 24 << 10;

double steps_in(const GroupTrace& trace, const Schedule& schedule) {
  double steps = 0;
  for (const std::vector<Visit>& warp : trace.warps) {
    for (const Visit& visit : warp)
      steps += schedule.first_step[visit.block + 1] - schedule.first_step[visit.block];
  }
  return steps + static_cast<double>(trace.uses.size());
}

}  // namespace

double LaunchTime::busy(Resource resource) const {
  double sum = 0;
  for (const auto& step : playback.busy) sum += step[resource];
  return sum * groups_each / cycles;
}

LaunchTime time_launch(const Card& card, const SampledLaunch& launch, const Occupancy& occupancy,
                       Relief relief) {
  const Sample& sample = launch.sample;
  const Listing& listing = *launch.listing;
  const double groups = std::clamp(std::round(sample.typical_groups), 1.0,
                                   2.0 * static_cast<double>(launch.geometry.group_count()));
  LaunchTime time{.schedule = schedule_of(card, listing, occupancy.registers),
                  .groups_each = std::ceil(groups / card.multiprocessors)};
  const double resident = std::min<double>(occupancy.groups, time.groups_each);
  L2Misses misses =
      l2_misses(card, *launch.code, listing, launch.geometry, sample,
                std::min(groups, resident * card.multiprocessors), launch.buffer_bytes);
  coalesce(misses, listing, sample, relief.coalesced);
  Setting setting{.card = &card,
                  .listing = &listing,
                  .schedule = &time.schedule,
                  .trace = &sample.typical,
                  .common_lines = &sample.common_lines,
                  .misses = &misses,
                  .resident = static_cast<std::uint32_t>(resident),
                  .l1_bytes = std::max(kLeastL1Bytes,
                                       card.l1_bytes - (occupancy.groups *
                                                        (static_cast<double>(launch.shared_bytes) +
                                                         card.reserved_shared_bytes))),
                  .share = time.groups_each / groups,
                  .relief = relief};

  const double affordable = static_cast<double>(launch.step_budget) /
                            (resident * steps_in(sample.typical, time.schedule));
  const double played =
      std::min(time.groups_each, resident * std::clamp(std::floor(affordable), 1.0, kMostWaves));
  time.playback = play(setting, static_cast<std::uint32_t>(played));
  const double stragglers =
      time.groups_each < kManyWaves * resident ? std::fmod(time.groups_each - played, resident) : 0;
  time.cycles =
      time.playback.cycles + ((time.groups_each - played - stragglers) * time.playback.cycles_each);
  if (stragglers > 0) time.cycles += play(setting, static_cast<std::uint32_t>(stragglers)).cycles;
  if (sample.longest) {
    setting.trace = &*sample.longest;
    time.cycles = std::max(time.cycles, play(setting, 1).cycles);
  }

  // Scaling a sample up can leave the time a little under what one resource needs alone.
  double busiest = time.busy(kL1) + time.busy(kShared);
  for (std::uint8_t resource = 0; resource < kResources; ++resource)
    busiest = std::max(busiest, time.busy(static_cast<Resource>(resource)));
  time.atomic_cycles = sample.hottest_atomics * card.atomic_cycles;
  time.starting_cycles = static_cast<double>(launch.geometry.group_count());
  time.cycles =
      std::max({time.cycles * std::max(1.0, busiest), time.atomic_cycles, time.starting_cycles});
  time.seconds = card.launch_seconds + (time.cycles / card.clock_hz);
  return time;
}

}  // namespace lockstep::model
