#include "timing/measurements.hpp"

#include <algorithm>

namespace lockstep {

Seconds Seconds::of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const double above = samples[std::min(below + 1, samples.size() - 1)];
    return samples[below] + ((place - static_cast<double>(below)) * (above - samples[below]));
  };
  return {samples.at(0), quantile(0.5), (quantile(0.75) - quantile(0.25)) / quantile(0.5),
          samples.size()};
}

void Measurement::fail(const Finding& finding) {
  fault = finding.message();
  switch (finding.kind) {
    case FindingKind::hang: failure = "timed out"; break;
    case FindingKind::crash: failure = "crashed"; break;
    case FindingKind::compile_error:
    case FindingKind::bad_launch:
    case FindingKind::unsupported: failure = "not run"; break;
    default: failure = "wrong";
  }
}

Ceilings Hardware::ceilings() const {
  Ceilings best;
  for (const Route& route : routes) {
    for (const auto which : {&Ceilings::read, &Ceilings::copy, &Ceilings::update,
                             &Ceilings::f32_flops, &Ceilings::f64_flops}) {
      best.*which = std::max(best.*which, route.ceilings.*which);
    }
  }
  return best;
}

std::vector<Hardware> hardware_behind(const std::vector<DeviceInfo>& devices,
                                      const std::string& processor) {
  std::vector<Hardware> all{
      {processor, DeviceKind::cpu, {{std::string(kHostBackend), "host", "native code"}}}};
  std::vector<DeviceInfo> first_seen_as{{.kind = DeviceKind::cpu}};
  for (const DeviceInfo& device : devices) {
    const auto is_same = [&](const DeviceInfo& other) {
      if (!device.is_gpu() || !other.is_gpu()) return device.kind == other.kind;
      // Each API has its own name for some cards, and two cards may share one.
      const bool have_addresses = !device.pci_address.empty() && !other.pci_address.empty();
      return have_addresses ? device.pci_address == other.pci_address : device.name == other.name;
    };
    const auto index = static_cast<std::size_t>(std::ranges::find_if(first_seen_as, is_same) -
                                                first_seen_as.begin());
    if (index == all.size()) {
      all.push_back({device.name, device.kind});
      first_seen_as.push_back(device);
    }
    all[index].routes.push_back(
        {std::string(words(device.backend).id), device.name, device.driver});
  }
  return all;
}

std::vector<StepRows> rows_by_step(const std::vector<Measurement>& rows) {
  std::vector<StepRows> steps;
  for (auto begin = rows.begin(); begin != rows.end();) {
    const auto end = std::find_if(begin, rows.end(), [&](const Measurement& row) {
      return row.lesson != begin->lesson || row.operation != begin->operation;
    });
    steps.emplace_back(begin, end);
    begin = end;
  }
  return steps;
}

std::vector<Crossover> crossovers(const std::vector<SweepPoint>& sweep) {
  std::vector<Crossover> found;
  for (const SweepPoint& point : sweep) {
    const auto cpu = std::ranges::find_if(sweep, [&](const SweepPoint& other) {
      return other.backend == kHostBackend && other.operation == point.operation &&
             other.size == point.size;
    });
    if (point.backend == kHostBackend || cpu == sweep.end()) continue;
    auto line = std::ranges::find_if(found, [&](const Crossover& other) {
      return other.operation == point.operation && other.backend == point.backend;
    });
    if (line == found.end()) line = found.insert(line, {point.operation, point.backend});
    // The points come in order of size.
    const auto update = [&](std::optional<std::uint64_t>& from, double seconds) {
      from = seconds < cpu->seconds ? std::optional(from.value_or(point.size)) : std::nullopt;
    };
    update(line->on_device, point.seconds);
    update(line->with_transfers, point.seconds_with_transfers);
  }
  return found;
}

}  // namespace lockstep
