#include "host/build/layers.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/installation.hpp"

namespace lockstep::foreign {
namespace {

/// `variable` with `entry` added to its list.
std::string extended(const std::string& variable, const std::string& entry,
                     const char* otherwise = "") {
  const char* value = std::getenv(variable.c_str());
  const std::string list = value != nullptr && *value != '\0' ? value : otherwise;
  return variable + '=' + (list.empty() ? entry : list + ':' + entry);
}

}  // namespace

std::vector<std::string> vulkan_layer_paths() {
  std::vector<std::string> entries{
      extended("XDG_DATA_DIRS", share_folder(), "/usr/local/share:/usr/share")};
  if (std::getenv("VK_LAYER_PATH") != nullptr)
    entries.push_back(extended("VK_LAYER_PATH", share_folder() / "vulkan/explicit_layer.d"));
  return entries;
}

std::vector<std::string> layered_environment(const cudart::RunSettings& settings) {
  if (!emulator_installed())
    throw Unavailable("this copy of Lockstep has no emulator. Run ./lockstep in a full checkout.");
  std::vector<std::string> entries = settings.environment();
  std::ranges::copy(vulkan_layer_paths(), std::back_inserter(entries));
  entries.push_back(extended("VK_INSTANCE_LAYERS", "VK_LAYER_LOCKSTEP_inspector"));
  entries.push_back(
      extended("OPENCL_LAYERS", installation_root() / "lib" / "liblockstep_cl_layer.so"));
  // A kernel that comes from a cache of binaries has no source.
  entries.emplace_back("PYOPENCL_NO_CACHE=1");
  return entries;
}

std::vector<std::pair<Backend, cudart::Report>> read_reports(const fs::path& folder) {
  std::vector<std::pair<Backend, cudart::Report>> reports;
  for (const fs::path& file : sorted_entries(folder)) {
    if (!file.has_extension()) continue;
    if (const std::optional<Backend> api = backend_named(file.extension().string().substr(1)))
      reports.emplace_back(*api, cudart::read_report(file));
  }
  return reports;
}

}  // namespace lockstep::foreign
