#include "course/step.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep {

Goal Goal::only_showing(Outcome (*count)(const Inspection&)) {
  return {.measure = [count](const Inspection& inspection) {
    return Outcome{true, count(inspection).figure};
  }};
}

bool Approach::speaks(Backend backend) const {
  return std::find(backends.begin(), backends.end(), backend) != backends.end();
}

bool Approach::suits(const DeviceInfo& device) const {
  // The emulator stands in for a GPU.
  const Target kind = device.kind == DeviceKind::cpu ? Target::cpu : Target::gpu;
  return speaks(device.backend) && provides(device.features, needs) &&
         (target == Target::any || target == kind);
}

std::string Step::describe(const Case& instance) const {
  const std::array sizes{instance.x, instance.y, instance.z};
  std::vector<std::string> parts;
  parts.reserve(axes.size());
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    parts.push_back(fmt::format("{} = {}", axes[axis], with_commas(sizes.at(axis))));
  }
  for (const auto& [key, value] : instance.settings) {
    parts.push_back(fmt::format("{} = {}", key, value));
  }
  if (!instance.flavour.empty()) parts.push_back(instance.flavour);
  return join(parts, ", ");
}

bool provides(const Features& offered, const Features& needed) {
  return (offered.doubles || !needed.doubles) && (offered.int64 || !needed.int64) &&
         (offered.subgroups || !needed.subgroups);
}

}  // namespace lockstep
