#pragma once

#include <optional>

#include "findings/finding.hpp"

// Vulkan's validation layer, which is set up by a file and answers in another.

namespace lockstep::programs {

/// Core and synchronization validation, which log an error and then raise SIGTRAP.
std::string validation_settings(const std::string& log_file);

/// The first error in a log, in plainer words where it is a common one.
std::optional<Finding> validation_finding(std::string_view log);

}  // namespace lockstep::programs
