#pragma once

#include <variant>

#include "compute/build_options.hpp"
#include "course/npy.hpp"
#include "launch/request.hpp"

namespace lockstep {

/// What one launch of a user's kernel may ask for.
struct LaunchLimits {
  std::size_t buffer_bytes = 0;
  std::uint64_t threads = 0;
  /// A buffer of this size or more gets a pattern, and no bytes.
  std::size_t least_generated_bytes = SIZE_MAX;
  /// A buffer that is past `buffer_bytes` may have this many, if it is unset or all zeros.
  std::size_t blank_bytes = 0;
};

struct BufferSpec {
  /// Without bytes if it is left uninitialised.
  NumpyArray array;
  std::size_t count = 0;
  std::optional<Pattern> pattern;
};

using ArgumentSpec = std::variant<BufferSpec, Argument>;

/// A kernel file with everything needed to launch it.
struct LaunchSpec {
  Backend backend = Backend::opencl;
  KernelSource source;
  LaunchShape shape;
  std::uint32_t subgroup_size = kModelLanes;
  /// The user has chosen it, and so does not ask about other sizes.
  bool has_subgroup_size = false;
  std::vector<ArgumentSpec> arguments;
  /// Files to write afterwards, by the index of their argument.
  std::vector<std::pair<std::size_t, std::string>> saves;
};

/// Reads the file and its `// launch:` comment, which the command line overrides option by option.
/// Throws InputError.
LaunchSpec read_launch(const FileRequest& request, const LaunchLimits& limits);

/// The words of all the `// launch:` comments, so that a long launch can take several lines.
std::string launch_comment(const std::string& text);

}  // namespace lockstep
