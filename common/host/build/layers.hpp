#pragma once

#include "host/build/report.hpp"

// Running any OpenCL or Vulkan program under the layers of host/layers/.

namespace lockstep::foreign {

/// The entries of an environment under which Vulkan's loader finds Lockstep's layers.
std::vector<std::string> vulkan_layer_paths();

/// Those that put both layers into a program. Its `settings.report` is a folder.
std::vector<std::string> layered_environment(const cudart::RunSettings& settings);

/// What the processes of such a run have left in the folder, by the API that each used.
std::vector<std::pair<Backend, cudart::Report>> read_reports(const fs::path& folder);

}  // namespace lockstep::foreign
