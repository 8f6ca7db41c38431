#include <fmt/core.h>

#include "backends/isolated/isolated.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/json.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

std::string render_device(const DeviceInfo& device, const Style& style) {
  std::vector<std::string> facts{
      fmt::format("groups of up to {}", device.limits.group_threads),
      fmt::format("{} shared", in_bytes(device.limits.shared_bytes)),
      fmt::format("buffers of up to {}", in_bytes(device.limits.buffer_bytes)),
      device.features.doubles ? "doubles" : "no doubles",
      device.features.subgroups ? "subgroups" : "no subgroups"};
  if (device.features.subgroups && device.subgroup_size != 0) {
    facts.back() += fmt::format(" of {}", device.subgroup_size);
  }
  return fmt::format("  {}  {} ({})\n", style.paint(Tone::code, device.id), device.name,
                     name_of(device.kind)) +
         style.wrap(fmt::format("{}; {}", device.driver, join(facts, ", ")), "      ");
}

}  // namespace

ExitCode run_devices(const Options& options) {
  const Context context(options);
  std::vector<DeviceInfo> devices;
  std::vector<Absence> absences;
  std::string text;
  for (const Backend backend : context.backends()) {
    text += context.style.paint(Tone::strong, words(backend).title) + '\n';
    for (const std::string_view driver : {words(backend).id, kEmulatorDriver}) {
      try {
        for (const DeviceInfo& device : list_devices(driver, backend)) {
          devices.push_back(device);
          text += render_device(device, context.style);
        }
      } catch (const MachineError& error) {
        absences.push_back({backend, capitalised(error.what())});
        text += context.style.wrap(absences.back().reason, "  ");
      }
    }
  }
  print(options.json ? devices_json(devices, absences)
                     : text + "\nA GPU is used when there is one. --device chooses another.\n");
  return devices.empty() ? kMachineFault : kPassed;
}

}  // namespace lockstep::cli
