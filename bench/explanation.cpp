#include "explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep::bench {
namespace {

constexpr double kNearCeiling = 0.75;
// The ceiling is a measurement too.
constexpr double kCeilingNoise = 1.05;
constexpr std::size_t kMostCauses = 3;

using Causes = std::vector<std::string>;

/// The seconds that the row's bytes, and its arithmetic, would take at these ceilings.
std::pair<double, double> least_seconds(const Measurement& row, const Evidence& evidence,
                                        const Ceilings& most) {
  const double flops = row.type == "f64" && most.f64_flops > 0 ? most.f64_flops : most.f32_flops;
  return {row.bytes_moved / (most.*evidence.mix), row.flops / flops};
}

void add_advice(Causes& causes, const Inspection& seen, bool on_gpu) {
  for (const Finding& advice : seen.findings) {
    // Sectors and banks are a GPU's; a processor has its own costs.
    const bool matters = advice.kind == FindingKind::atomic_contention ||
                         (on_gpu && (advice.kind == FindingKind::uncoalesced ||
                                     advice.kind == FindingKind::bank_conflict));
    if (!matters) continue;
    causes.push_back(fmt::format("{} at {}:{}", advice.title,
                                 fs::path(advice.place.file).filename().string(),
                                 advice.place.line));
    return;
  }
}

void add_inspected_causes(Causes& causes, const Evidence& evidence, const Trial& trial,
                          bool on_gpu) {
  const Inspection& seen = trial.inspection;
  add_advice(causes, seen, on_gpu);
  const auto traffic = static_cast<double>(seen.bytes(Space::global, Operation::read) +
                                           seen.bytes(Space::global, Operation::write));
  if (trial.bytes_moved > 0 && traffic > 1.4 * trial.bytes_moved) {
    causes.push_back(fmt::format("on a small case it moves {:.1f} times the bytes that it must",
                                 traffic / trial.bytes_moved));
  }
  if (!on_gpu && evidence.largest_group > 8 && seen.bytes(Space::shared, Operation::write) > 0) {
    causes.emplace_back(
        "it works through shared memory, and a processor needs one more loop over the group for "
        "each barrier");
  }
}

Causes causes_of(const Measurement& row, const Evidence& evidence, const Hardware& hardware,
                 const Route& route) {
  const bool on_gpu = hardware.kind != DeviceKind::cpu;
  Causes causes;
  if (row.role == "cpu" && row.name == "serial") causes.emplace_back("it runs on one core");
  if (row.role == "cpu" || row.role == "peer") return causes;

  const double launching =
      static_cast<double>(evidence.launches) * route.launch_seconds / row.seconds.min;
  if (launching > 0.25)
    causes.push_back(fmt::format(
        "it is too small a job for {}",
        evidence.launches == 1 ? "a launch" : with_commas(evidence.launches) + " launches"));
  if (evidence.inspected && !evidence.inspected->fault)
    add_inspected_causes(causes, evidence, *evidence.inspected, on_gpu);

  const double bytes_each = row.bytes_moved / static_cast<double>(evidence.threads);
  const double flops_each = row.flops / static_cast<double>(evidence.threads);
  if (!on_gpu && bytes_each <= 32 && flops_each <= 64) {
    causes.push_back(fmt::format(
        "it has a thread for every {:.0f} bytes, and a processor is slow to start so many",
        bytes_each));
  }
  if (on_gpu && evidence.largest_group < kModelLanes)
    causes.emplace_back("its groups are smaller than a warp");

  const auto [here_memory, here_arithmetic] = least_seconds(row, evidence, route.ceilings);
  const auto [memory, arithmetic] = least_seconds(row, evidence, hardware.ceilings());
  const double reached = std::max(memory, arithmetic) / std::max(here_memory, here_arithmetic);
  if (reached > 0 && reached < 0.6)
    causes.push_back(fmt::format(
        "even the simplest kernel reaches only {:.0f}% through this driver", 100 * reached));
  causes.resize(std::min(causes.size(), kMostCauses));
  return causes;
}

}  // namespace

Evidence Evidence::of(const Problem& problem) {
  Evidence evidence;
  std::map<HostArray::Role, double> bytes;
  for (const HostArray& array : problem.arrays()) {
    bytes[array.role] += static_cast<double>(array.bytes);
    evidence.footprint_bytes += array.bytes;
  }
  const double updated = bytes[HostArray::Role::accumulator];
  const double written = bytes[HostArray::Role::output];
  if (updated > written) evidence.mix = &Ceilings::update;
  if (updated + written < 0.25 * bytes[HostArray::Role::input]) evidence.mix = &Ceilings::read;
  return evidence;
}

void Evidence::add_launches(const Batch& batch) {
  for (const Command& command : batch.commands) {
    const auto* launch = std::get_if<Launch>(&command);
    if (launch == nullptr) continue;
    ++launches;
    threads += launch->shape.groups.count() * launch->shape.group_size.count();
    largest_group = std::max(largest_group, launch->shape.group_size.count());
  }
}

Standing standing_of(const Measurement& row, const Evidence& evidence, const Hardware& hardware,
                     std::size_t cache_bytes) {
  const auto [memory, arithmetic] = least_seconds(row, evidence, hardware.ceilings());
  Standing standing{.bound = memory >= arithmetic ? "memory" : "arithmetic",
                    .share_of_ceiling = std::max(memory, arithmetic) / row.seconds.min};
  standing.above_ceiling = standing.share_of_ceiling > kCeilingNoise;
  const bool fits_cache = memory >= arithmetic && evidence.footprint_bytes <= cache_bytes;

  if (standing.above_ceiling) {
    standing.why = fits_cache
                       ? "Above the ceiling, because its data fits in the cache. Raise --size."
                       : "Above the ceiling. Part of its data stayed in the cache, or the machine "
                         "was busier while the ceiling was measured.";
  } else if (standing.share_of_ceiling >= kNearCeiling) {
    standing.why = fmt::format("At the limit of the hardware's {}.", standing.bound);
  } else {
    const Route& route = *std::ranges::find(hardware.routes, row.backend, &Route::backend);
    const Causes causes = causes_of(row, evidence, hardware, route);
    if (!causes.empty()) standing.why = capitalised(join(causes, "; ")) + '.';
  }
  return standing;
}

}  // namespace lockstep::bench
