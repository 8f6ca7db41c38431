#pragma once

#include "findings/language.hpp"
#include "support/files.hpp"

namespace lockstep::programs {

/// An OpenCL or Vulkan program's headers, precompiled in the user's cache by `compiler`, which is
/// a command line. They are made if need be. The path is empty if `source` sets up its headers in
/// some other way than the lessons do, or if they cannot be made.
fs::path precompiled_headers(Backend backend, const std::vector<std::string>& compiler,
                             std::string_view source);

}  // namespace lockstep::programs
